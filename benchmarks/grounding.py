"""How well columns are grounded, against model-labelled cases.

python benchmarks/grounding.py CASES [TABLES] [--described] [--misses]

CASES is a file of benchmarks/cases. TABLES holds a folder for each of its tables, with a data.csv
and, for --described, a `dataset.json` card. Cases that list their values need none.
"""

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import annotate
from kgfe.knowledge.units import Unit

FOLDER = Path(__file__).parent / "cases"
ROWS = 500


@dataclass(frozen=True)
class Case:
    table: str
    roles: list[str]
    unit: Unit | None
    protected: bool
    found: GroundedColumn

    @property
    def outcome(self) -> str:
        """Right needs the role, and no wrong unit. A unit may be left open."""
        if self.found.role in self.roles:
            return "wrong" if self.wrong_unit else "right"
        return "unknown" if self.found.role == "unknown" else "wrong"

    @property
    def right_unit(self) -> bool:
        units = [self.found.unit, self.unit]
        ours, theirs = (u and load_graph().unit_for(self.found.concept, u.on(None)) for u in units)
        conversion = ours.conversion_to(theirs) if ours and theirs else None
        return conversion is not None and math.isclose(conversion[0], 1) and not conversion[1]

    @property
    def wrong_unit(self) -> bool:
        """Another unit or dimension than the label's. An unstated currency may be any."""
        ours = self.found.unit
        if ours is None or self.unit is None or ours.currency == "money":
            return False
        if ours.text:
            return not self.right_unit
        a_length = self.unit.text == "pixel" and ours.like(load_graph().unit("m"))
        return not (ours.like(self.unit) or a_length)

    @property
    def missed_protected(self) -> bool:
        return self.protected and self.found.protected is None


def generated(values: str | list, rng: np.random.Generator) -> pd.Series:
    """Values as listed, or for "id", "key", "date", levels as in "a|b" or a range as in "0..9"."""
    if isinstance(values, list):
        return pd.Series(values)
    rows = pd.Series(range(1, ROWS + 1))
    special = {"id": rows, "key": "K" + rows.astype(str), "date": pd.to_datetime(rows, unit="D")}
    if values in special:
        return special[values]
    if "|" in values:
        levels = pd.Series(rng.choice(values.split("|"), ROWS))
        return pd.to_numeric(levels) if values[0].isdigit() else levels
    low, high = values.split("..")
    drawn = float(low) + (float(high) - float(low)) * np.r_[0, 1, rng.beta(1.5, 3, ROWS - 2)]
    return pd.Series(drawn.round(3 if "." in low else 0))


def labels_in(path: Path) -> pd.DataFrame:
    if path.suffix == ".csv":
        return pd.read_csv(path, keep_default_na=False)
    rows = pd.DataFrame(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    rows["protected"] = np.where(rows["protected"].notna(), "yes", "no")
    return rows.rename(columns={"table": "dataset", "header": "column"}).fillna({"unit": ""})


def cases(path: Path, tables: Path | None = None, described: bool = False) -> Iterator[Case]:
    graph = load_graph()
    for table, labels in labels_in(path).groupby("dataset", sort=False):
        rows, rng = labels.set_index("column"), np.random.default_rng(0)
        if tables:
            frame = pd.read_csv(next((tables / table).glob("data.csv*")), usecols=rows.index)
        else:
            frame = pd.DataFrame({n: generated(v, rng) for n, v in rows["values"].items()})
        columns, about = None, ""
        if described and tables:
            card = json.loads((tables / table / "dataset.json").read_text(encoding="utf-8"))
            columns = {name: text for name, text in card["columns"].items() if name in frame}
            about = card["description"]
        elif described and "description" in rows:
            columns = rows["description"].to_dict()
        found = annotate(frame, columns, description=about).grounding.columns
        for row in labels.itertuples():
            unit = graph.find_unit(row.unit) if row.unit else None
            yield Case(table, row.role.split("|"), unit, row.protected == "yes", found[row.column])


def figures(found: list[Case]) -> dict[str, int]:
    outcomes = [case.outcome for case in found]
    return {
        "columns": len(found),
        **{outcome: outcomes.count(outcome) for outcome in ("right", "unknown", "wrong")},
        "units stated": sum(case.unit is not None for case in found),
        "units right": sum(case.right_unit for case in found),
        "protected": sum(case.protected for case in found),
        "protected missed": sum(case.missed_protected for case in found),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("tables", type=Path, nargs="?")
    parser.add_argument("--described", action="store_true", help="use the descriptions too")
    parser.add_argument("--misses", action="store_true", help="list the columns that are off")
    arguments = parser.parse_args()
    found = list(cases(arguments.cases, arguments.tables, arguments.described))
    print(", ".join(f"{name} {count}" for name, count in figures(found).items()))
    for case in found if arguments.misses else ():
        if case.outcome != "right" or case.missed_protected:
            ours, wanted = case.found, "|".join(case.roles)
            said = f"{ours.role} {ours.unit_text or ''}, not {wanted} {case.unit or ''}"
            print(f"  {case.outcome}: {case.table} {ours.name}: {said}; {'; '.join(ours.evidence)}")


if __name__ == "__main__":
    main()
