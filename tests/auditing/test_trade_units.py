"""Rates of exchange, heads of water, instalments, and the days of a period."""

COLUMNS = {
    "invoice": "Invoice total, in the invoice currency (EUR, JPY and others)",
    "fx": "Exchange rate, USD per unit of invoice currency",
    "freight": "Freight, USD",
    "surge": "Pressure rise, metres of head",
    "steady": "Highest pressure, bar",
    "level": "Pipe level above datum, m",
    "premium": "Premium per instalment, USD",
    "mode": "Payment frequency (M monthly, A annual)",
    "market": "Market premium, USD per year",
    "loan": "Advance, USD",
    "rate": "Interest rate, percent per year",
    "read_on": "Date of the reading",
    "energy": "Energy used in the month, kWh",
    "capacity": "Capacity, kW",
    "now": "Serum creatinine, micromol/L",
    "usual": "Usual serum creatinine, mg/dL",
}
SQL = """select
    invoice * fx + freight as ok_landed,
    invoice / fx + freight as unit_landed,
    steady + surge as unit_peak,
    steady + surge / 10.2 as ok_peak,
    surge + level as ok_grade,
    premium / market as unit_price,
    premium * case when mode = 'M' then 12 else 1 end / market as ok_price,
    freight / (loan * rate / 1200) as ok_cover,
    energy / day(read_on) as ok_burn,
    energy / (capacity * 24 * day(last_day(read_on))) as ok_load,
    energy * day(read_on) as unit_dated,
    now / usual as unit_rise
from t"""


def test_each_is_converted_or_rejected(audited, misjudged):
    assert not misjudged(audited("f.sql", SQL, columns=COLUMNS), SQL)
