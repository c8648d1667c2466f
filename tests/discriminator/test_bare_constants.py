"""Physical constants and shares that are written as bare numbers."""

import pytest

import kgfe

COLUMNS = {
    "level": "Ground level, in m",
    "pressure": "Pressure, in bar",
    "mass": "Vehicle mass, in kg",
    "load": "Axle load, in kN",
    "fuel": "Fuel, in litres",
    "ltv": "Loan to value, in percent",
    "defects": "Defect rate, in percent",
    "commission": "Commission, as a fraction of the premium",
}


@pytest.mark.parametrize(
    ("formula", "rule"),
    [
        ("level + pressure * 100000 / (998 * 9.81)", None),
        ("pressure + 0.0981 * level", None),
        ("load - mass * 9.81 / 1000", None),
        ("level + pressure * 1000 / 9810", "dimension-mismatch"),
        ("load - mass / 1000", "dimension-mismatch"),
        ("level + pressure * 10", "dimension-mismatch"),
        ("mass + fuel", "dimension-mismatch"),
        ("ltv > 0.8", "implausible-threshold"),
        ("ltv > 80", None),
        ("defects > 0.8", None),
        ("1 - commission / 100", "unconverted-units"),
    ],
)
def test_verdicts(formula, rule):
    assert kgfe.audit([formula], COLUMNS).rows[0].rule == rule
