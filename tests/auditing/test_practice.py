"""Features as practitioners write them, beside the bugs that resemble them."""

from pathlib import Path

import pytest

import kgfe
from kgfe.knowledge.grounding import ground

COLUMNS = {
    "sic": "Five-digit industry code.",
    "fault": "Fault code (100-199 supply, 200-299 thermal).",
    "loan_id": "Loan identifier.",
    "grade": "Internal risk grade, 1 (best) to 12 (worst).",
    "points": "Penalty points on the licence.",
    "pain": "Pain score, 0 to 10.",
    "today": "Date of the snapshot.",
    "week_end": "Sunday that closes the reporting week.",
    "licensed": "Month the licence was obtained.",
    "birth_month": "Month of birth, 1 to 12.",
    "q": "Takings in the last quarter, GBP.",
    "t12": "Takings over the last twelve months, GBP.",
    "costs": "Costs for the year, GBP.",
    "rent": "Rent, GBP per month.",
    "lease": "Lease payment, GBP per quarter.",
    "excess": "Annual deductible, GBP.",
    "claim": "Claim amount, GBP.",
    "charged": "Amount charged, in local currency.",
    "billed": "Amount charged, in the billing currency.",
    "line": "Credit line, in the billing currency.",
    "base": "Base rate, % p.a.",
    "margin": "Margin, in basis points.",
    "water": "Water added, litres.",
    "diesel": "Diesel added, litres.",
    "sand": "Sand added, kg.",
    "trip": "Length of the trips, km.",
    "declared": "Expected distance, miles per year.",
    "hz": "Supply frequency, Hz.",
    "poles": "Number of poles.",
    "rpm": "Shaft speed, rpm.",
    "kw": "Mean power, kW.",
    "kwh": "Energy, kWh.",
    "c": "Process temperature, degC.",
    "f": "Process temperature, degF.",
    "k": "Process temperature, kelvin.",
    "raw": "Raw turbidity, NTU.",
    "settled": "Settled turbidity, NTU.",
    "age": "Age of the patient, years.",
    "weight": "Body weight, kg.",
    "creatinine": "Serum creatinine, µmol/L.",
}


@pytest.mark.parametrize(
    ("sound", "bug"),
    [
        ("sic between 41000 and 43999", "sic > 41000"),
        ("fault >= 200", "loan_id between 1 and 500"),
        ("floor(sic / 1000)", "sic / 1000 * claim"),
        ("grade * claim", "fault * claim"),
        ("points / age", "loan_id / age"),
        ("pain + case when age > 70 then 1 else 0 end", "pain + age"),
        ("today - week_end", "today - sic"),
        ("today - licensed", "today - birth_month"),
        ("4 * q - costs", "q - costs"),
        ("t12 - q", "q - t12 / 12"),
        ("t12 - 12 * rent", "t12 - rent"),
        ("4 * lease / claim", "lease - rent"),
        ("claim - excess", "claim - rent"),
        ("billed / charged", "billed - charged"),
        ("billed / line", "charged / line"),
        ("base + margin / 100", "base + margin"),
        ("water + sand", "diesel + sand"),
        ("trip * 365 / 90 / 1.609 - declared", "trip * 365 / 90 - declared"),
        ("120 * hz / poles - rpm", "hz / poles - rpm"),
        ("kwh + 25 * poles", "kwh + poles"),
        ("kwh - 24 * kw", "kwh - kw"),
        ("k > 353", "k > 80"),
        ("c > 80", "c > 353.15"),
        ("f + 459.67", "f + 273.15"),
        ("(c + 17.8) * kw", "c * kw"),
        ("power(1.07, c - 20)", "exp(c - 20)"),
        ("exp(39 - 15000 / k)", "exp(39 - 15000 / c)"),
        ("1 + 0.0337 * c + 0.000221 * c * c", "c * c"),
        ("raw - settled", "raw - kw"),
        (
            "(140 - age) * weight / (72 * creatinine / 88.4)",
            "(140 - age) * weight / (72 * creatinine)",
        ),
    ],
)
def test_a_sound_feature_is_told_from_its_bug(tmp_path: Path, sound: str, bug: str) -> None:
    source = tmp_path / "features.sql"
    source.write_text(f"select {sound} as one, {bug} as other from facts")
    verdicts = {row.name: row.verdict for row in kgfe.audit(source, COLUMNS).rows}
    assert verdicts == {"one": "accepted", "other": "rejected"}


@pytest.mark.parametrize(
    ("description", "unit"),
    [
        ("Advance requested, in pounds.", "GBP"),
        ("Weight of the parcel, in pounds.", "lb"),
        ("Insulation resistance, megohms.", "Mohm"),
        ("Pump efficiency, per cent.", "percent"),
        ("Interest rate (5.25 = 5.25%).", "percent"),
        ("Coinsurance, e.g. 0.2 for 20%.", "dimensionless"),
        ("Balance, rounded to the nearest £1,000.", "GBP"),
        ("Rent, GBP pcm.", "GBP/month"),
        ("Oil temperature in deg. C at the sump.", "degC"),
        ("Harvest, bushels per acre.", "bushel/acre"),
    ],
)
def test_a_unit_is_read_as_it_is_meant(description: str, unit: str) -> None:
    grounding = ground(None, {"x": description, "fee": "Fee on the loan."})
    assert grounding.columns["x"].unit_text == grounding.graph.unit(unit).text
