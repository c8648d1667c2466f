"""Files that describe their own columns: those of SAS, Stata and SPSS, and Parquet's metadata."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from kgfe.errors import InputError
from kgfe.tables.arrow_types import whole

Described = dict[str, dict[str, Any]]
"""For each column, a `description` and perhaps `missing_values`."""
STATISTICAL = {".dta": "dta", ".sav": "sav", ".zsav": "sav", ".por": "por"}
STATISTICAL |= {".sas7bdat": "sas7bdat", ".xpt": "xport"}
MOST_CODES = 60
_NO_ANSWER = re.compile(
    r"missing|unknown|refus(ed|al)|(do not|don.?t) know|no (answer|response)|dk|n/a"
    r"|not (applicable|ascertained|stated|recorded|asked|known)",
    re.I,
)
_DESCRIPTION_KEYS = ("description", "comment", "label", "doc", "long_name", "title")


def read_statistical(path: Path, metadata_only: bool = False) -> tuple[pd.DataFrame, Any]:
    """The rows and the metadata of a SAS, Stata or SPSS file, as pyreadstat gives them."""
    import pyreadstat

    kind = STATISTICAL[path.suffix.lower()]
    options: dict[str, Any] = {"metadataonly": metadata_only, "dates_as_pandas_datetime": True}
    if kind == "xport" and path.stat().st_size % 80:  # It has no count of rows to check.
        raise InputError("The file is cut short, or is no SAS transport file.")
    if kind == "sav":
        options["user_missing"] = True
    if kind == "sas7bdat":  # SAS keeps the labels of codes in a catalogue beside the data.
        beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
        catalogue = next(filter(Path.is_file, beside), None)
    try:
        frame, meta = getattr(pyreadstat, f"read_{kind}")(str(path), **options)
        if kind == "sas7bdat" and catalogue:
            formats = pyreadstat.read_sas7bcat(str(catalogue))[1].value_labels
            used = meta.variable_to_label.items()
            meta.variable_value_labels = {name: formats.get(own, {}) for name, own in used}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        raise InputError(f"Cannot read the file: {str(error).rstrip('.')}.") from error
    return frame, meta


def statistical_table(path: Path) -> tuple[pa.Table, Described]:
    """A SAS, Stata or SPSS file. Codes stay numbers, and those for "missing" become missing."""
    frame, meta = read_statistical(path)
    columns, described = {}, {}
    for name, cells in frame.items():
        labels = meta.variable_value_labels.get(name, {})
        ranges = [(each["lo"], each["hi"]) for each in meta.missing_ranges.get(name, ())]
        ranges += [(code, code) for code, text in labels.items() if _NO_ANSWER.fullmatch(text)]
        if cells.dtype == object and meta.readstat_variable_types[name] != "string":
            cells = cells.infer_objects()  # Stata's integers, where some are missing
        cells, codes = _without(cells, ranges)
        if meta.readstat_variable_types[name] == "float" and cells.dtype == float:
            cells = cells.astype("float32")
        columns[name] = pa.array(whole(cells) if cells.dtype.kind == "f" else cells)
        legend = _legend(labels, set(cells.dropna().unique())) if labels else ""
        text = ": ".join(filter(None, [meta.column_names_to_labels.get(name), legend]))
        described[str(name)] = {"description": text} | ({"missing_values": codes} if codes else {})
    return pa.table(columns), {name: each for name, each in described.items() if any(each.values())}


def _without(cells: pd.Series, ranges: list[tuple[Any, Any]]) -> tuple[pd.Series, list[float]]:
    """The cells without those in the ranges, and the numbers that stand for a missing value."""
    codes = set()
    for low, high in ranges:
        if cells.dtype.kind in "if" and not isinstance(low, str):
            found = cells.between(low, high)
            codes |= {*cells[found].unique(), *([low] if low == high else [])}
        else:
            found = cells == low
        cells = cells.mask(found)
    return cells, sorted(map(float, codes))


def _legend(labels: dict[Any, str], present: set[Any]) -> str:
    """The codes and their labels, if they cover the column. An amount may have a few, too."""
    used = {code: text for code, text in labels.items() if code in present}
    if 3 * len(used) < len(present):
        return ""
    pairs = [f"{str(code).removesuffix('.0')} = {text}" for code, text in used.items()]
    return ", ".join(pairs[:MOST_CODES])


def field_descriptions(schema: pa.Schema) -> Described:
    """The descriptions and units in the metadata of a Parquet file's fields, Spark's included."""
    spark: dict[str, Any] = {}
    with suppress(KeyError, TypeError, ValueError):
        fields = json.loads(schema.metadata[b"org.apache.spark.sql.parquet.row.metadata"])["fields"]
        spark = {field["name"]: dict(field["metadata"]) for field in fields}
    described = {}
    for field in schema:
        said = spark.get(field.name, {}) | {
            key.decode(errors="replace").lower(): value.decode(errors="replace")
            for key, value in (field.metadata or {}).items()
        }
        text = next((str(said[key]) for key in _DESCRIPTION_KEYS if said.get(key)), "")
        if unit := said.get("unit") or said.get("units"):
            text = f"{text.rstrip('. ')}, in {unit}" if text else f"In {unit}"
        if text:
            described[field.name] = {"description": text}
    return described
