"""A finished audit, and the forms in which it is read."""

import json
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from kgfe.auditing.rows import Row
from kgfe.knowledge.columns import GroundedColumn


@dataclass(frozen=True, repr=False)
class Audit:
    rows: list[Row]
    """One for each formula, in the order given."""
    columns: list[GroundedColumn]
    """What each column that the formulas read was taken to be."""
    settings: dict[str, Any]

    @property
    def rejected(self) -> list[Row]:
        return [row for row in self.rows if row.verdict == "rejected"]

    @property
    def headline(self) -> str:
        total, rejected = len(self.rows), len(self.rejected)
        formulas = "1 formula" if total == 1 else f"{total:,} formulas"
        return f"{formulas}: {total - rejected:,} accepted, {rejected:,} rejected."

    def to_frame(self) -> pd.DataFrame:
        names = [each.name for each in fields(Row)]
        frame = pd.DataFrame(list(map(vars, self.rows)), columns=names, dtype=object)
        return frame.astype({"score": float, "undefined": float})

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.headline,
            "formulas": [dict(vars(row)) for row in self.rows],
            "columns": list(map(_assumed, self.columns)),
            "settings": self.settings,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"


def _assumed(column: GroundedColumn) -> dict[str, Any]:
    return {
        "name": column.name,
        "description": column.description,
        "role": column.role,
        "unit": str(column.unit) if column.unit else None,
        "concept": column.concept.name if column.concept else None,
        "protected": column.protected,
        "declared": sorted(column.declared),
        "evidence": list(column.evidence),
        "warnings": list(column.warnings),
    }
