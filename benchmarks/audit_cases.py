"""How many model-labelled formulas the audit gets right.

    python benchmarks/audit_cases.py benchmarks/cases/*{audits,verdicts}.jsonl

A case is right if its verdict is, and if a repair that is due passes the audit and gives the stated
value. Any repair that is offered must pass. Where a case has a `kind`, the rule's name is counted
apart.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import pandas as pd

import kgfe


def faults_of(case: dict[str, Any]) -> dict[str, str]:
    [row] = kgfe.audit([case["formula"]], case["columns"]).rows
    if row.verdict != case["verdict"]:
        return dict.fromkeys(["verdict", "rule"], f"{row.verdict}: {row.reason}")
    faults = {}
    if row.rule and case.get("kind") not in (None, row.rule, "bad-subexpression"):
        faults["rule"] = f"{row.rule}: {row.reason}"
    if ("value" in case or row.repair) and not _repairs(row.repair, case):
        faults["repair"] = str(row.repair)
    return faults


def _repairs(repair: str | None, case: dict[str, Any]) -> bool:
    if repair is None or kgfe.audit([repair], case["columns"]).rejected:
        return False
    if "value" not in case:
        return True
    value = kgfe.FeatureSet([repair]).fit_transform(pd.DataFrame([case["row"]])).iloc[0, -1]
    return math.isclose(value, case["value"], rel_tol=1e-3, abs_tol=1e-9)


def main(paths: list[str]) -> None:
    for path in map(Path, paths):
        cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
        faults = list(map(faults_of, cases))
        right = sum(not found.keys() - {"rule"} for found in faults)
        wrongly_accepted = sum(found.get("verdict", "").startswith("accepted") for found in faults)
        print(
            f"{path.name}: {right} of {len(cases)} right, {faults.count({})} with the rule too, "
            f"{wrongly_accepted} wrongly accepted"
        )
        for case, found in zip(cases, faults, strict=True):
            if found:
                print(f"    {case['formula']} {next(iter(found.items()))}")


if __name__ == "__main__":
    main(sys.argv[1:])
