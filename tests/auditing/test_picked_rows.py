"""What picks the rows is part of a feature's lineage, and may let in later ones.

A feature's name says what the audit must find.
"""

import pytest

JOINED = "from loans l join txns t on t.customer_id = l.customer_id"
SPENT = "with s as (select customer_id, sum(amount) as {} from txns group by 1) select * from s"
BY_DATE = "over (partition by customer_id order by app_date"
SQL = [
    SPENT.format("open_spent"),
    f"select sum(t.amount) as open_spent, count(*) as open_count, min(txn_at) as ok_first {JOINED}"
    " group by l.loan_id, l.app_date",
    f"select sum(amount) as fwd_90 {JOINED} and txn_at >= app_date - interval 90 day"
    " group by l.loan_id",
    f"select sum(amount) as fwd_not {JOINED} where not txn_at < app_date group by l.loan_id",
    f"select sum(case when txn_at < app_date then 0 else amount end) as fwd_else, sum(case when"
    f" txn_at < app_date then amount else 0 end) as ok_then {JOINED} group by l.loan_id",
    "select count(*) as ok_count from loans l left join txns t on t.customer_id = l.customer_id"
    " and txn_at < app_date group by l.loan_id",
    "select sum(amount) as ok_spent from txns where txn_at < '2024-01-01' group by customer_id",
    "select sum(amount) as ok_spent from txns group by customer_id, date_trunc('month', txn_at)",
    "select sum(balance) as ok_total from tradelines group by application_id",
    "select max(balance) over (partition by customer_id) as open_most,"
    " max(balance) over (partition by region) as ok_most,"
    f" first_value(balance) {BY_DATE} desc) as fwd_latest,"
    f" first_value(balance) {BY_DATE}) as ok_first from loans",
    "with r as (select region from loans group by 1 having avg(bad) > 0.1)"
    " select r.region is not null as stat_risky from loans l left join r on r.region = l.region",
    "with b as (select customer_id from loans where bad = 1 group by 1)"
    " select b.customer_id is null as tgt_clean from loans left join b using (customer_id)",
    "with f as (select * from loans qualify row_number() over (partition by region order by sex)"
    " = 1) select l.debt / f.debt as sex_first from loans l join f using (region)",
    "select (select debt from loans p where p.region = l.region order by p.bad limit 1) * 2"
    " as tgt_first from loans l",
    "with w as (select loan_id from loans except select loan_id from loans where sex = 'M')"
    " select w.loan_id is null as sex_out from loans left join w using (loan_id)",
    "select 1 as sex_half from loans where sex = 'F' union all select 0 from loans where sex = 'M'",
    "select income as unit_halves from loans union all select payment from old_loans",
    "select x = 'F' as na_renamed from loans as l(x, y)",
]
PYTHON = [
    "df.merge(tx, on='customer_id').groupby('loan_id').agg(open_spent=('amount', 'sum')).to_csv()",
    "g = df.groupby('customer_id')\ndf['open_most'] = g.balance.transform('max')\n"
    "df['ok_place'] = g.cumcount()\ndf['fwd_left'] = g.cumcount(ascending=False)",
    "df['sex_in'] = df.loan_id.isin(set(df[df.sex == 'F'].loan_id))\n"
    "df['tgt_in'] = df.customer_id.isin(df.loc[df.bad == 1, 'customer_id'].unique())",
    "df['sex_some'] = df[df.sex == 'F'].income * 2",
    "df = df[df.sex == 'F']\ndf['ok_all'] = df.income * 2",
    "df['sex_new'] = df.income / 2\ndf.update(df[df.sex == 'F'][['sex_new']] * 2)",
    "a = df[df.sex == 'F'].assign(sex_half=1)\nb = df[df.sex == 'M'].assign(sex_half=0)\n"
    "df = pd.concat([a, b])",
    "top = df.sort_values('bad').drop_duplicates('region')[['region', 'debt']]\n"
    "df = df.merge(top, on='region')\ndf['tgt_top'] = df.debt_x / df.debt_y",
    "df['na_next'] = [df.balance.iloc[i + 1] * 2 for i in range(len(df))]",
    "for fit, rest in KFold(5).split(df):\n    rates = df.iloc[fit].groupby('region').bad.mean()\n"
    "    df.loc[fit, 'stat_own'] = df.iloc[fit].region.map(rates)",
]


@pytest.mark.parametrize("text", SQL)
def test_in_sql(text, audited, misjudged):
    assert not misjudged(audited("f.sql", text), text)


@pytest.mark.parametrize("text", PYTHON)
def test_in_python(text, audited, misjudged):
    opening = "from sklearn.model_selection import KFold\ndf = pd.read_csv('loans.csv')\n"
    assert not misjudged(audited("f.py", opening + text), text)


def test_a_window_is_open_only_where_rows_are_known_to_be_in_time(audited):
    columns = {"customer_id": "Customer identifier", "amount": "Amount, in EUR", "day": "Date"}
    assert audited("f.sql", SPENT.format("spent"), columns=columns).passed
    assert not audited("f.sql", columns=columns, time="day").passed
    in_order = "df['most'] = df.sort_values('day').groupby('customer_id').amount.transform('max')"
    assert audited("f.py", in_order, columns=columns).rows[0].rule == "open-window"


def test_a_table_that_is_described_without_a_date_has_no_later_rows(audited):
    columns = {"loans.app_date": "Date of the application", "txns.amount": "Amount, in EUR"}
    columns["txns.customer_id"] = "Customer identifier"
    assert audited("f.sql", SPENT.format("spent"), columns=columns).passed


def test_one_exception_may_cover_every_open_window_and_nothing_else(audited):
    text = "select sum(amount) as a, max(sex) = 'F' as b from txns group by customer_id"
    rules = ("open-window", "protected-attribute")
    exceptions = [{"feature": "*", "rule": rule, "reason": "An extract."} for rule in rules]
    rows = audited("f.sql", text, exceptions=exceptions).rows
    assert [(row.verdict, row.exception) for row in rows] == [
        ("rejected", "An extract."),
        ("rejected", None),
    ]


def test_a_threshold_on_a_name_that_is_not_described_gets_a_finding(audited):
    [row] = audited("f.sql", "select v7 > 3 as high from loans").rows
    assert row.findings == ["v7 is not described, so only its name was checked."]
