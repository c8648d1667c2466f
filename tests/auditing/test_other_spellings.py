"""Less usual spellings are read, and what cannot be read still has a row."""

import pytest

HEAD = "import polars as pl\nimport pandas as pd\nfrom lib import odd\nc = pl.col\n"
POLARS = 'df = pl.read_csv("loans.csv")\nout = df.'
PANDAS = 'df = pd.read_csv("loans.csv")\nout = df.'


@pytest.mark.parametrize(
    "code",
    [
        POLARS + 'select(c.balance.log1p().alias("ok_log"), (pl.col.bad * 2).alias("tgt_twice"))',
        POLARS + 'select(odd(c.balance).alias("na_one"), odd.thing.alias("na_two"))',
        POLARS + 'with_columns(c.balance.odd().abs().alias("na_one"), na_two=odd(c.balance))',
        POLARS + 'with_columns(odd("balance").alias("na_one"), odd().alias("na_two"))',
        POLARS + 'group_by("region").agg(odd(c.balance).alias("na_one"))',
        PANDAS + "assign(na_one=odd(df.balance), na_two=odd, na_three=lambda d: odd(d))",
        PANDAS + 'groupby("region").agg(na_one=("balance", odd), ok_most=("balance", "max"))',
    ],
)
def test_each_expression_has_a_row(audited, misjudged, code):
    audit = audited("features.py", HEAD + code)
    assert not misjudged(audit, code)
    assert {row.line for row in audit.rows} == {6}


@pytest.mark.parametrize(
    ("dialect", "pick"),
    [
        ("bigquery",
         "array_agg(t.amount ignore nulls order by txn_at desc limit 1)[safe_offset(0)]"),
        ("postgres", "(array_agg(t.amount order by txn_at desc))[1]"),
    ],
)  # fmt: skip
def test_an_element_of_an_array_is_a_pick(audited, misjudged, dialect, pick):
    rows = "from loans l join txns t on t.customer_id = l.customer_id and txn_at"
    for name, test in [("ok_last", "<"), ("fwd_last", ">")]:
        text = f"select {pick} as {name} {rows} {test} app_date group by l.loan_id"
        assert not misjudged(audited("features.sql", text, dialect=dialect), text)


def test_an_arc_of_a_constant_is_its_value(audited):
    (row,) = audited("features.sql", "select balance * acos(-1) as turned from loans").rows
    assert "3.14159" in row.read_as
    assert not row.stand_ins
