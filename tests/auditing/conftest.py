import re
from pathlib import Path

import pytest

import kgfe

SOURCES = Path(__file__).parent / "sources"
RULES = {
    "sex": "protected-attribute",
    "fwd": "forward-window",
    "stat": "target-statistic",
    "tgt": "reads-target",
    "typo": "misspelt-column",
    "na": "unreadable",
    "open": "open-window",
    "ok": None,
}
NAMED = re.compile(rf"\b(?:{'|'.join(RULES)}|unit)_\w*[^\W_]\b")


@pytest.fixture
def audited(tmp_path, monkeypatch):
    """Audits a file of this name and text, on the columns in sources/columns.yaml."""
    monkeypatch.chdir(tmp_path)

    def audited(name, text=None, **options):
        if text is not None:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return kgfe.audit(Path(name), **{"columns": SOURCES / "columns.yaml"} | options)

    return audited


@pytest.fixture
def rule_of(audited):
    """The rule that a column so described breaks, beside a setting's columns and its target `y`."""

    def rule_of(setting, words):
        columns = setting | {"x": words}
        [row] = audited("f.sql", "select x is null as f from t", columns=columns, target="y").rows
        return row.rule

    return rule_of


@pytest.fixture
def misjudged():
    """The features that are missing, or whose verdict is not what their name begins with."""

    def misjudged(audit, text=""):
        wrong = dict.fromkeys(
            set(NAMED.findall(text)) - {row.name for row in audit.rows}, "missing"
        )
        for row in audit.rows:
            kind = (row.name or "").partition("_")[0].lower()
            is_unit = row.verdict == "rejected" and row.rule not in [
                *RULES.values(),
                "unknown-column",
            ]
            if not (is_unit if kind == "unit" else row.rule == RULES.get(kind)):
                wrong[row.name or row.formula] = f"{row.rule}: {row.reason} {row.read_as}"
        return wrong

    return misjudged
