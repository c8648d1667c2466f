import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "grounding.py"))


def figures(cases, tables=None, described=False):
    found = BENCHMARK["cases"](BENCHMARK["FOLDER"] / cases, tables, described)
    return BENCHMARK["figures"](list(found))


def test_with_descriptions(shared):
    found = figures("columns.csv", shared / "datasets", described=True)
    assert found["right"] >= 0.95 * found["columns"]
    assert found["units right"] >= 0.95 * found["units stated"]
    assert found["wrong"] == found["protected missed"] == 0


def test_from_headers_and_values(shared):
    found = figures("columns.csv", shared / "datasets")
    assert found["right"] >= 0.85 * found["columns"]
    assert found["wrong"] <= 0.035 * found["columns"]


@pytest.mark.parametrize(
    ("cases", "described", "right", "wrong"),
    [
        ("fresh_columns.csv", True, 0.95, 0.01),
        ("fresh_columns.csv", False, 0.83, 0.045),
        ("terse_columns.jsonl", False, 0.73, 0.055),
    ],
)
def test_cases_that_list_their_values(cases, described, right, wrong):
    found = figures(cases, described=described)
    assert found["right"] >= right * found["columns"]
    assert found["wrong"] <= wrong * found["columns"]
    assert found["protected missed"] == 0
