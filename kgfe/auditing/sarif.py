"""An audit in SARIF 2.1.0, which code hosts show beside the lines of a pull request."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_sarif(rows: Sequence[Any], version: str) -> dict[str, Any]:
    """A result for each of the audit's rows that is not accepted."""
    failed = [row for row in rows if row.verdict != "accepted"]
    remedies = {row.rule: row.remedy or row.reason for row in reversed(failed)}
    rules = [
        {"id": rule, "shortDescription": {"text": rule.replace("-", " ")}, "help": {"text": remedy}}
        for rule, remedy in sorted(remedies.items())
    ]
    driver = {"name": "kgfe", "version": version, "rules": rules}
    run = {"tool": {"driver": driver}, "results": list(map(_result, failed))}
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(row: Any) -> dict[str, Any]:
    advice = f"Repair: {row.repair}" if row.repair else row.remedy
    text = f"{row.name or row.formula} is {row.verdict}. {row.reason} {advice or ''}".strip()
    identity = "\n".join([row.file or "", row.name or row.formula, row.rule])
    result = {
        "ruleId": row.rule,
        "level": "error" if row.verdict == "rejected" else "warning",
        # A viewer reads these brackets as links and placeholders.
        "message": {
            "text": text.translate(
                {ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"}
            )
        },
        "partialFingerprints": {
            "feature/v1": hashlib.sha256(identity.encode(errors="replace")).hexdigest()
        },
    }
    if row.file:
        uri = Path(row.file).as_uri() if Path(row.file).is_absolute() else quote(row.file)
        place = {"artifactLocation": {"uri": uri}, "region": {"startLine": row.line or 1}}
        result["locations"] = [{"physicalLocation": place, "message": {"text": row.source}}]
    if row.exception:
        result["suppressions"] = [
            {"kind": "external", "status": "accepted", "justification": row.exception}
        ]
    return result
