"""How well columns are grounded, against the model-labelled cases in cases/columns.csv.

python benchmarks/grounding.py DATASETS [--misses]

DATASETS holds a folder for each table, with its data and a `dataset.json` card.
"""

import argparse
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kgfe.knowledge.columns import GroundedColumn
from kgfe.knowledge.graph import load_graph
from kgfe.knowledge.grounding import annotate
from kgfe.knowledge.units import Unit

CASES = Path(__file__).parent / "cases" / "columns.csv"


@dataclass(frozen=True)
class Case:
    table: str
    roles: list[str]
    unit: Unit | None
    protected: bool
    found: GroundedColumn

    @property
    def right_role(self) -> bool:
        return self.found.role in self.roles

    @property
    def right_unit(self) -> bool:
        ours = self.found.unit
        conversion = ours.conversion_to(self.unit) if ours and self.unit else None
        return conversion is not None and math.isclose(conversion[0], 1) and not conversion[1]

    @property
    def wrong_unit(self) -> bool:
        """Another unit or dimension than the label's, or any unit beside a wrong role."""
        ours = self.found.unit
        if ours is None or self.unit is None:
            return ours is not None and not self.right_role
        if ours.text:
            return not self.right_unit
        a_length = self.unit.text == "pixel" and ours.like(load_graph().unit("m"))
        return not (ours.like(self.unit) or a_length)

    @property
    def wrong_concept(self) -> bool:
        """The cases name no concepts, so this sees only one whose role or unit is wrong."""
        return self.found.concept is not None and (self.wrong_unit or not self.right_role)

    @property
    def missed_protected(self) -> bool:
        return self.protected and self.found.protected is None


def cases(datasets: Path, described: bool) -> Iterator[Case]:
    graph = load_graph()
    for table, labels in pd.read_csv(CASES, keep_default_na=False).groupby("dataset", sort=False):
        card = json.loads((datasets / table / "dataset.json").read_text(encoding="utf-8"))
        frame = pd.read_csv(next((datasets / table).glob("data.csv*")), usecols=labels["column"])
        columns = {name: card["columns"][name] for name in frame} if described else None
        description = card["description"] if described else ""
        found = annotate(frame, columns, description=description).grounding.columns
        for row in labels.itertuples():
            unit = graph.unit(row.unit) if row.unit else None
            yield Case(table, row.role.split("|"), unit, row.protected == "yes", found[row.column])


def figures(found: list[Case]) -> dict[str, int]:
    return {
        "columns": len(found),
        "roles right": sum(case.right_role for case in found),
        "units stated": sum(case.unit is not None for case in found),
        "units right": sum(case.right_unit for case in found),
        "wrong units": sum(case.wrong_unit for case in found),
        "wrong units or concepts": sum(case.wrong_unit or case.wrong_concept for case in found),
        "protected": sum(case.protected for case in found),
        "protected missed": sum(case.missed_protected for case in found),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the columns that are off")
    arguments = parser.parse_args()
    runs = {
        "with descriptions": list(cases(arguments.datasets, described=True)),
        "headers and values": list(cases(arguments.datasets, described=False)),
    }
    print(pd.DataFrame({name: figures(found) for name, found in runs.items()}))
    for name, found in runs.items() if arguments.misses else ():
        print(f"\n{name}")
        for case in found:
            if not case.right_role or case.wrong_unit or case.missed_protected:
                ours = case.found
                print(f"  {case.table} {ours.name}: {ours.role} {ours.unit}, not {case.roles}")


if __name__ == "__main__":
    main()
