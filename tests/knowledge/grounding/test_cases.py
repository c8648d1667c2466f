import runpy
from pathlib import Path

BENCHMARK = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "grounding.py"))


def figures(shared, described):
    return BENCHMARK["figures"](list(BENCHMARK["cases"](shared / "datasets", described)))


def test_with_descriptions(shared):
    found = figures(shared, described=True)
    assert found["roles right"] >= 0.95 * found["columns"]
    assert found["units right"] >= 0.95 * found["units stated"]
    assert found["wrong units"] == found["protected missed"] == 0


def test_from_headers_and_values(shared):
    found = figures(shared, described=False)
    assert found["roles right"] >= 0.7 * found["columns"]
    assert found["wrong units or concepts"] <= 0.02 * found["columns"]


def test_generated_tables_with_descriptions():
    found = BENCHMARK["figures"](list(BENCHMARK["cases"](None, described=True)))
    assert found["roles right"] >= 0.95 * found["columns"]
    assert found["wrong units"] == found["protected missed"] == 0
