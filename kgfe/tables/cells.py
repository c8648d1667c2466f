"""Convert text cells to typed values. Formats found in the first chunks hold for the rest."""

from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kgfe.errors import InputError
from kgfe.tables import arrow_types, dates, numbers
from kgfe.tables.arrow_types import NULLABLE, as_texts, stored_kind, text_columns
from kgfe.tables.column_kinds import blank_out, judge, one_spelling, tidy
from kgfe.tables.numbers import MISSING, NO_VALUE, first, matches
from kgfe.tables.offsets import ENDS_IN_ZONE, split_offsets, with_offsets
from kgfe.tables.reading import Reading, Spelling, column_named, match_names

_FLAGS = {"true": "1", "false": "0"}


class Interpreter:
    """Reads the chunks of one file, each column as it was at fit where `fitted` knows it."""

    def __init__(
        self, reading: Reading, fitted: Reading, streaming: bool = False, keys: Iterable[str] = ()
    ) -> None:
        self.reading, self.fitted, self.streaming = reading, fitted, streaming
        self.missing = {*reading.missing, *fitted.missing}
        known = match_names(fitted.columns, reading.names)
        self.expected = {name: fitted.columns[old] for old, name in known.items()}
        self.as_text = {column_named(name, reading.names) for name in reading.text}
        self.keys = set(match_names(keys, reading.names).values())
        self.columns: dict[str, Spelling] = {}
        self.rows_before = 0

    def frame(
        self, chunk: pa.Table, names: Mapping[str, str], spare: Container[str] = ()
    ) -> pd.DataFrame:
        """Convert a chunk. `names` maps each column of the result to its name in the file.

        An odd value in a `spare` column leaves that column text, and stops nothing.
        """
        columns = {}
        for new, name in names.items():
            try:
                columns[new] = self.values(chunk, name)
            except InputError:
                if new not in spare:
                    raise
                self.columns[name] = Spelling("text")
                columns[new] = chunk[name].to_pandas()
        self.rows_before += len(chunk)
        return pd.DataFrame(columns, index=pd.RangeIndex(len(chunk)), copy=False)

    def settled(self) -> Reading:
        def agreed(option: str) -> Any:
            found = {getattr(column, option) for column in self.columns.values()} - {None}
            return found.pop() if len(found) == 1 else getattr(self.reading, option)

        decimal, dayfirst = agreed("decimal"), agreed("dayfirst")
        return replace(self.reading, columns=self.columns, decimal=decimal, dayfirst=dayfirst)

    def has_decimal_commas(self, chunk: pa.Table) -> bool:
        """Whether the numbers use decimal commas, judged by the columns read, or else by all."""
        if (self.reading.separator or ",")[0] == ",":
            return False
        marks = {column.decimal for column in self.columns.values()} - {None}
        return (marks or set(map(_proven_mark, text_columns(chunk).values())) - {None}) == {","}

    def values(self, chunk: pa.Table, name: str) -> pd.Series:
        column, expected = chunk[name], self.expected.get(name)
        if name in self.as_text and not (expected and expected.kind == "text"):
            expected = Spelling("text", labels=("NA",))
        if pa.types.is_time(column.type) and (expected is None or expected.kind == "date"):
            column = pa.chunked_array([arrow_types.to_text(column)])
        if expected is None and name not in self.columns and _holds_serial_dates(column, name):
            expected = self.expected[name] = Spelling("date", format=dates.SERIAL)
        stored = stored_kind(column.type)
        if stored != "text" and (expected is None or stored in (expected.kind, None)):
            if stored:
                self.columns[name] = Spelling(stored)
            return arrow_types.stored_values(column, self.reading.sheet is not None)
        categories = map(tidy, expected.labels if expected else ())
        texts = blank_out(as_texts(column, name), MISSING.difference(categories) | self.missing)
        if name not in self.columns:
            fresh = expected and replace(expected, decimal=None, dayfirst=None)
            self.columns[name] = fresh or self._judge(chunk, name, texts)
        spelling = self.columns[name]
        if spelling.kind == "text":
            texts = texts if "NA" in spelling.labels else blank_out(texts, ["NA"])
            if name in self.keys:
                return texts.to_pandas()
            return one_spelling(texts, spelling.labels, vote=not self.streaming).to_pandas()
        texts = blank_out(texts, NO_VALUE)
        if spelling.kind == "date":
            return _zoned(self._dates(chunk, name, texts), texts)
        values = self._numbers(chunk, name, texts)
        if spelling.kind == "flag" and np.isin(values.dropna(), (0, 1)).all():
            return values.astype("boolean" if values.hasnans else bool)
        return values

    def _judge(self, chunk: pa.Table, name: str, texts: pa.Array) -> Spelling:
        present = blank_out(texts, NO_VALUE)
        only_words = len(present) == present.null_count and first(texts, pc.equal(texts, "None"))
        declared = pa.types.is_dictionary(chunk[name].type)
        spelling = Spelling("text") if declared or only_words else judge(present)
        if spelling.kind == "text" and _is_category_na(chunk, texts):
            return Spelling("text", labels=("NA",))
        return spelling

    def _numbers(self, chunk: pa.Table, name: str, texts: pa.Array) -> pd.Series:
        spelling = self.columns[name]
        if spelling.decimal is None and numbers.are_plain_decimals(texts):
            spelling = self.columns[name] = replace(spelling, decimal=".")
        elif spelling.decimal is None and numbers.holds(texts, ".,"):
            plain = numbers.bare(texts, spelling.symbol)
            mark = numbers.proven_mark(plain)
            if not mark and (doubt := numbers.ambiguous(plain)):
                mark = self._likely_mark(chunk, name, doubt)
            spelling = self.columns[name] = replace(spelling, decimal=mark)
        if (spelling.kind == "flag" or name in self.expected) and numbers.holds(texts, "uUsS"):
            for word, digit in _FLAGS.items():
                texts = pc.if_else(pc.equal(pc.utf8_lower(texts), word), digit, texts)
        floats = numbers.to_floats(texts, spelling.decimal or ".", spelling.symbol)
        if floats.null_count > texts.null_count:
            raise self._stray(name, texts, pc.and_(floats.is_null(), texts.is_valid()))
        values = floats.to_pandas()
        if values.abs().max() >= 2**53:
            with suppress(pa.ArrowInvalid):  # a key this long must stay exact
                return texts.cast(pa.int64()).to_pandas(types_mapper=NULLABLE.get)
        return arrow_types.whole(values)

    def _likely_mark(self, chunk: pa.Table, name: str, doubt: str) -> str:
        """Choose a decimal mark for ambiguous numbers. Fit's holds only with the same separator."""
        same_dialect = (self.reading.separator or "")[:1] == (self.fitted.separator or "")[:1]
        mark = self._borrow(chunk, name, "decimal", _proven_mark, same_dialect)
        if mark is None and "." in doubt and self.reading.separator not in (";", "; "):
            return "."
        if mark is None:
            raise InputError(
                f"Column {name!r}: {doubt!r} may have a decimal or a thousands mark.",
                "Pass --decimal . or --decimal ,",
                ["decimal"],
            )
        return mark

    def _dates(self, chunk: pa.Table, name: str, texts: pa.Array) -> pd.Series:
        series, order = texts.to_pandas().rename(name), self.columns[name].dayfirst
        if order is not None:
            return dates.parse_dates(series, "%d/%m/%Y" if order else "%m/%d/%Y")
        format = self._format(name, series)
        if dates.is_dayfirst(format) is not None:
            likely = self._borrow(chunk, name, "dayfirst", _proven_order, True)
            format = dates.settle_format(series, likely) or format
        order, own = dates.is_dayfirst(format), None if format == dates.ISO else format
        self.columns[name] = replace(self.columns[name], dayfirst=order, format=own)
        return dates.parse_dates(series, format)

    def _format(self, name: str, texts: pd.Series) -> str:
        """Choose the date format. A column of times of day stays one, though 04.10.12 is a date."""
        known = self.columns[name].format or dates.ISO
        if dates.is_clock(known):
            return known
        found = dates.settle_format(texts, True)
        if found and not (dates.is_clock(found) and name in self.expected):
            return found
        return dates.SERIAL if known == dates.SERIAL or dates.are_serial(texts) else dates.ISO

    def _borrow(
        self, chunk: pa.Table, name: str, option: str, prove: Callable, fit_holds: bool
    ) -> Any:
        """Settle an ambiguous option by the user's setting, the other columns, or else the fit."""

        def at_fit(column: str) -> Any:
            own = getattr(self.expected.get(column), option, None)
            return (getattr(self.fitted, option) if own is None else own) if fit_holds else None

        if (stated := getattr(self.reading, option)) is not None:
            return stated
        proofs = {other: prove(texts) for other, texts in text_columns(chunk).items()}
        held = at_fit(name)
        news = {way for other, way in proofs.items() if held is None or way != at_fit(other)}
        news.discard(None)
        return news.pop() if len(news) == 1 else held

    def _stray(self, name: str, texts: pa.Array, where: pa.Array) -> InputError:
        at = pc.index(where, True).as_py()
        text = texts[at].as_py()
        row, shown = self.rows_before + at + 1, repr(text[:40])
        cause = f"Column {name!r} holds numbers, but data row {row} has {shown}."
        if self.columns[name].symbol == "%" and "%" not in text:
            return InputError(cause, "The column is in percent, so write the % sign.")
        if numbers.is_number(texts[at : at + 1])[0].as_py():
            remedy = "Use one decimal mark throughout, and state it with --decimal."
            return InputError(cause, remedy, ["decimal"], correctable=True)
        cause += " If that row holds units, delete it." * (row == 1)
        options = {"missing": shown} | ({} if name in self.expected else {"text": repr(name)})
        flags = " or ".join(f"--{option} {value}" for option, value in options.items())
        return InputError(cause, f"Correct it, or pass {flags}.", options, correctable=True)


def _holds_serial_dates(column: pa.ChunkedArray, name: str) -> bool:
    plain = dates.names_a_date(name) and stored_kind(column.type) in ("number", "text")
    return plain and dates.are_serial(column.to_pandas(), dates.ERAS)


def _zoned(moments: pd.Series, texts: pa.Array) -> pd.Series:
    """Attach the UTC offsets that the texts were written with."""
    has_offset = matches(texts, ENDS_IN_ZONE)
    if not has_offset.true_count:
        return moments
    if has_offset.false_count:
        raise InputError(
            f"Column {moments.name!r} mixes times with an offset ({first(texts, has_offset)!r}) "
            f"and without ({first(texts, pc.invert(has_offset))!r}). Write them one way."
        )
    return with_offsets(moments, split_offsets(texts.to_pandas())[1])


def _proven_mark(texts: pa.Array) -> str | None:
    plain = numbers.bare(blank_out(texts, NO_VALUE), numbers.find_symbol(texts))
    return numbers.proven_mark(plain) if pc.all(numbers.is_number(plain)).as_py() else None


def _proven_order(texts: pa.Array) -> bool | None:
    proofs = dates.order_proofs(texts.to_pandas())
    return next(iter(proofs)) if len(proofs) == 1 else None


def _is_category_na(chunk: pa.Table, texts: pa.Array) -> bool:
    """Whether "NA" is a category: among codes in capitals, or if no numeric column uses it."""
    if pc.all(matches(texts, "^[A-Z]{2,5}$")).as_py():
        return True
    if pc.index(texts, "NA").as_py() < 0:
        return False
    with_na = (cells for cells in text_columns(chunk).values() if "NA" in cells.to_pylist())
    return all(judge(blank_out(cells, NO_VALUE)).kind == "text" for cells in with_na)
