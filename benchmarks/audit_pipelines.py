"""The audit of whole pipelines with planted bugs, which a model wrote and labelled.

    python benchmarks/audit_pipelines.py benchmarks/cases/pipelines/*

Each folder has its source, an `answers.json`, and descriptions in `columns.yaml` or in dbt's own
files. The audit is told the target, and nothing else. A labelled feature for which it gives no row
counts as not assessed.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import kgfe


def tally(folder: Path) -> Counter[str]:
    answers = json.loads((folder / "answers.json").read_text("utf-8"))
    source = folder if answers["source"] == folder.name else folder / answers["source"]
    columns = folder / "columns.yaml"
    audit = kgfe.audit(source, columns if columns.is_file() else None, target=answers["target"])
    counts = Counter[str]()
    for name, answer in answers["features"].items():
        rows = [row for row in audit.rows if (row.name or "").lower() == name.lower()]
        rows.sort(key=lambda row: ["rejected", "not assessed", "accepted"].index(row.verdict))
        verdict = rows[0].verdict if rows else "not assessed"
        counts["features"] += 1
        if verdict != "not assessed":
            kind = "sound" if answer["sound"] else "bugs"
            counts.update(["assessed", kind, f"{kind} {verdict}"])
        if verdict != ("accepted" if answer["sound"] else "rejected"):
            reason = rows[0].reason if rows else "It has no row."
            print(f"{folder.name}: {name} ({answer['bug'] or 'sound'}) is {verdict}. {reason}")
    return counts


def main(folders: list[str]) -> None:
    counts = sum(map(tally, map(Path, folders)), Counter[str]())
    for words, part, whole in [
        ("features assessed", "assessed", "features"),
        ("bugs caught, of those assessed", "bugs rejected", "bugs"),
        ("sound features rejected, of those assessed", "sound rejected", "sound"),
    ]:
        print(f"{words}: {counts[part]} of {counts[whole]}, {counts[part] / counts[whole]:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:])
