"""Each read of other dated rows must end at the cut-off.

A feature's name says what the audit must find.
"""

import pytest
from openpyxl import Workbook

COLUMNS = {
    "visit_id": "Visit identifier",
    "member_id": "Member identifier",
    "region": "Region",
    "seen_at": "Time of the visit, when the prediction is made",
    "joined_on": "Date the member joined",
    "expires_on": "Date the cover expires",
    "fee": "Fee of the visit, in EUR",
    "lapsed": "1 if the member lapsed within 90 days of the visit",
    "lapse_known_on": "Date on which the outcome was recorded",
    "refund": "Refund, in EUR. Known only after the case is closed",
    "paid_on": "Date of the payment",
    "due_on": "Date on which the payment is due",
    "amount": "Amount of the payment, in EUR",
    "checked_on": "Date of the check",
    "debt": "Debt found by the check, in EUR",
    "valid_from": "Date from which the version applies",
    "valid_to": "Date until which the version applies",
    "is_current": "Whether it is the current version",
    "loaded_at": "Time the row was loaded",
    "closed_on": "Date the case ended, null if still open",
    "income": "Income, in EUR per year",
    "month_start": "Date on which the month begins",
    "rain": "Total rainfall in the month, in mm",
    "list_price": "List price in force from the start of the month, in EUR",
    "car_value": "Value of the car, in EUR",
}
PAID = "from visits v join payments p on p.member_id = v.member_id"
BY_VISIT = "group by v.visit_id"
PRIOR = "from visits v left join visits h on h.member_id = v.member_id"
BY_TIME = "over (partition by member_id order by seen_at"
RANK = "row_number() over (partition by"
MONTHLY = (
    "with m as (select member_id, date_trunc('month', paid_on) as month, sum(amount) as ok_total"
    " from payments group by 1, 2) select m.ok_total / v.fee as {} from visits v"
    " left join m on m.member_id = v.member_id and {}"
)
CONDITIONS = {
    "p.paid_on < v.seen_at": "ok",
    "v.seen_at > p.paid_on + interval 2 day": "ok",
    "p.paid_on between v.seen_at - interval 90 day and v.seen_at": "ok",
    "date_diff('day', p.paid_on, v.seen_at) between 1 and 90": "ok",
    "p.paid_on < date_trunc('month', v.seen_at)": "ok",
    "year(p.paid_on) = year(v.seen_at) - 1": "ok",
    "p.paid_on < v.joined_on": "ok",
    "p.paid_on <= v.seen_at::date": "ok",
    "p.paid_on < least(v.seen_at, v.expires_on)": "ok",
    "p.due_on between v.seen_at and v.seen_at + interval 30 day": "ok",
    "p.paid_on > v.seen_at - interval 90 day where p.paid_on < v.seen_at": "ok",
    "p.paid_on > v.seen_at - interval 90 day": "fwd",
    "p.paid_on >= v.joined_on": "fwd",
    "p.paid_on <= coalesce(v.closed_on, current_date)": "fwd",
    "date_diff('day', p.paid_on, v.seen_at) <= 90": "fwd",
    "abs(date_diff('day', p.paid_on, v.seen_at)) <= 7": "fwd",
    "p.paid_on <= v.seen_at + interval 6 hour": "fwd",
    "p.paid_on between v.joined_on and v.expires_on": "fwd",
    "date_trunc('month', p.paid_on) = date_trunc('month', v.seen_at)": "fwd",
    "date_trunc('month', p.paid_on) <= date_trunc('month', v.seen_at)": "fwd",
    "year(p.paid_on) = year(v.seen_at)": "fwd",
    "(p.paid_on < v.seen_at or p.amount > 100)": "open",
    "p.paid_on <= current_date": "open",
    "p.paid_on < '2025-01-01'": "open",
    "p.amount > 0": "open",
}
SQL = [
    *(f"select sum(amount) as {x}_sum {PAID} and {on} {BY_VISIT}" for on, x in CONDITIONS.items()),
    f"select sum(p.amount) as open_sum, count(*) as open_n {PAID} group by v.member_id, v.seen_at",
    "select sum(p.amount) as ok_sum from payments p join visits v on p.member_id = v.member_id"
    f" and p.paid_on < v.joined_on {BY_VISIT}",
    "select sum(p.amount) as fwd_sum from payments p join visits v on p.member_id = v.member_id"
    f" and p.paid_on > v.seen_at - interval 9 day {BY_VISIT}",
    "select sum(if(p.paid_on < v.seen_at, p.amount, 0)) as ok_if, max(p.amount) as fwd_most,"
    " sum(p.amount * (p.paid_on < v.seen_at)::int) as ok_times,"
    " count(*) filter (where p.paid_on < v.seen_at) as ok_n"
    f" {PAID} and p.paid_on >= v.seen_at - interval 90 day {BY_VISIT}",
    f"with j as (select v.visit_id, v.seen_at, p.paid_on, p.amount {PAID}"
    " and p.paid_on >= v.seen_at - interval 90 day)"
    " select sum(amount) as ok_sum from j where paid_on < seen_at group by visit_id",
    f"select sum(p.amount) as ok_sum, max(c.debt) as open_debt {PAID} and p.paid_on < v.seen_at"
    f" join checks c on c.member_id = v.member_id {BY_VISIT}",
    "select (select sum(p.amount) from payments p where p.member_id = v.member_id) as open_sum,"
    " (select c.debt from checks c where c.member_id = v.member_id order by c.checked_on desc"
    " limit 1) as fwd_debt, (select c.debt * 2 from checks c where c.member_id = v.member_id and"
    " c.checked_on < v.seen_at order by c.checked_on desc limit 1) as ok_debt from visits v",
    # The latest row
    f"with c as (select *, {RANK} member_id order by checked_on desc) as ok_rank from checks)"
    " select c.debt / v.fee as fwd_debt, v.fee * 2 as ok_fee from visits v"
    " left join c on c.member_id = v.member_id and c.ok_rank = 1",
    "with c as (select distinct on (member_id) * from checks order by member_id, checked_on desc)"
    " select c.debt * 2 as fwd_debt from visits v left join c using (member_id)",
    "select c.debt * 2 as fwd_debt, v.fee * 2 as ok_fee from visits v join checks c"
    f" using (member_id) qualify {RANK} v.visit_id order by c.checked_on desc) = 1",
    "select c.debt * 2 as ok_debt from visits v join checks c using (member_id) where"
    f" c.checked_on < v.seen_at qualify {RANK} v.visit_id order by c.checked_on desc) = 1",
    f"with m as (select * from members qualify {RANK} member_id order by loaded_at desc) = 1)"
    " select m.income / 12 as ok_income from visits v join m using (member_id)",
    f"with p as (select * from payments qualify {RANK} payment_id order by paid_on desc) = 1)"
    " select sum(p.amount) as ok_sum from visits v join p on p.member_id = v.member_id"
    f" and p.paid_on < v.seen_at {BY_VISIT}",
    "select m.income / 12 as fwd_income from visits v join members m"
    " on m.member_id = v.member_id and m.is_current",
    "select m.income / 12 as fwd_income from visits v join members m"
    " on m.member_id = v.member_id where m.valid_to is null",
    "select m.income / 12 as ok_income from visits v join members m on m.member_id = v.member_id"
    " and m.valid_from <= v.seen_at and (m.valid_to is null or m.valid_to > v.seen_at)",
    "select c.debt * 2 as fwd_debt from visits v asof join checks c"
    " on c.member_id = v.member_id and c.checked_on >= v.seen_at",
    "select c.debt * 2 as ok_debt, lead(c.debt) over (partition by v.member_id order by v.seen_at)"
    " as fwd_next from visits v asof join checks c"
    " on c.member_id = v.member_id and c.checked_on <= v.seen_at",
    "select c.debt * 2 as fwd_debt from visits v join checks c using (member_id)"
    f" qualify {RANK} v.visit_id order by abs(date_diff('day', c.checked_on, v.seen_at))) = 1",
    "with m as (select *, lead(valid_from) over (partition by member_id order by valid_from) as"
    " fwd_until from members) select m.income / 12 as ok_income from visits v join m on"
    " m.member_id = v.member_id and m.valid_from <= v.seen_at and v.seen_at < m.fwd_until",
    # Later stages, and tests for any row
    "select max(p.closed_on - p.paid_on) as fwd_days, count_if(p.closed_on is null) as fwd_n,"
    " count_if(p.closed_on is null or p.closed_on > v.seen_at) as ok_n"
    f" {PAID} and p.paid_on < v.seen_at {BY_VISIT}",
    "select member_id in (select member_id from payments) as open_any,"
    " member_id in (select member_id from staff) as ok_any from visits",
    # Periods
    MONTHLY.format("fwd_share", "m.month = date_trunc('month', v.seen_at)"),
    MONTHLY.format("fwd_share", "m.month <= v.seen_at"),
    MONTHLY.format("ok_share", "m.month = date_trunc('month', v.seen_at) - interval 1 month"),
    MONTHLY.format("ok_share", "m.month = date_trunc('month', v.seen_at - interval 1 month)"),
    "select w.rain * 2 as fwd_rain, v.fee / w.list_price as ok_price from visits v"
    " join months w on w.month_start = date_trunc('month', v.seen_at)",
    "select avg(fee) over (partition by member_id, seen_at::date) as fwd_day,"
    " count(*) over (partition by region, date_trunc('month', seen_at)) as fwd_month,"
    " avg(fee) over (partition by region, seen_at) as ok_peers,"
    " avg(fee) over (partition by month(seen_at)) as ok_season,"
    " max(fee) over (partition by member_id) as open_most,"
    " max(seen_at) over (partition by member_id) - seen_at as open_left from visits",
    # The target and what is known as late
    f"select lag(lapsed) {BY_TIME}) as fwd_last, lag(refund) {BY_TIME}) as ok_refund,"
    f" avg(lapsed) {BY_TIME} range between unbounded preceding and interval 90 day preceding)"
    f" as ok_ripe, avg(lapsed) {BY_TIME} range between unbounded preceding and interval 1 day"
    " preceding) as fwd_unripe, refund / fee as fwd_refund from visits",
    f"select avg(h.lapsed) as fwd_rate, count(*) as ok_n {PRIOR}"
    f" and h.seen_at < v.seen_at {BY_VISIT}",
    f"select avg(h.lapsed) as ok_rate {PRIOR}"
    f" and h.seen_at < v.seen_at - interval 3 month {BY_VISIT}",
    f"select avg(h.lapsed) as ok_rate, sum(h.refund) as ok_refunds, max(v.lapsed) as stat_own"
    f" {PRIOR} and h.lapse_known_on < v.seen_at {BY_VISIT}",
    f"select avg(case when h.lapse_known_on < v.seen_at then h.lapsed end) as ok_rate {PRIOR}"
    f" {BY_VISIT}",
    f"select avg(h.lapsed) as stat_rate {PRIOR} and h.seen_at <= v.seen_at {BY_VISIT}",
    f"select count(*) as fwd_n {PRIOR} and h.seen_at > v.seen_at - interval 30 day {BY_VISIT}",
    "select current_date - joined_on as fwd_tenure, seen_at - joined_on as ok_tenure from visits",
    "select avg(fee) over (order by seen_at) as ok_mean from visits where expires_on > seen_at",
    "create macro share(a, b) as a / nullif(b, 0);"
    " select share(fee, debt) as ok_share, share(refund, fee) as fwd_share from visits",
    "create temp function gap(a float64, b float64) returns float64 as (abs(a - b));"
    " select gap(fee, debt) as ok_gap, gap(fee, income) as unit_gap from visits",
    "create function gap(a numeric, b numeric) returns numeric language sql as $$ select a - b $$;"
    " select gap(fee, debt)::numeric as ok_gap, gap(fee, income) as unit_gap from visits",
]
OPENING = """
v = pd.read_csv('visits.csv').sort_values('seen_at')
p, c = pd.read_csv('payments.csv'), pd.read_csv('checks.csv')
j = v.merge(p, on='member_id')
"""
AS_OF = "left_on='seen_at', right_on='checked_on', by='member_id'"
TOTAL = "v['{}'] = v.visit_id.map(j[{}].groupby('visit_id').amount.sum())"
BY_MONTH = (
    "p['month'] = p.paid_on.dt.to_period('M')\nv['month'] = v.seen_at.dt.to_period('M'){}\n"
    "m = p.groupby(['member_id', 'month']).amount.sum().rename('ok_sum').reset_index()\n"
    "v = v.merge(m, on=['member_id', 'month'], how='left')\nv['{}'] = v.ok_sum / v.fee"
)
PYTHON = [
    TOTAL.format("ok_sum", "j.paid_on < j.seen_at"),
    TOTAL.format("ok_sum", "~(j.paid_on >= j.seen_at)"),
    TOTAL.format("ok_sum", "(j.seen_at - j.paid_on).dt.days.between(1, 90)"),
    TOTAL.format("fwd_sum", "(j.seen_at - j.paid_on).dt.days <= 90"),
    TOTAL.format("fwd_sum", "(j.seen_at - j.paid_on).abs() <= pd.Timedelta(days=9)"),
    TOTAL.format("fwd_sum", "j.paid_on <= j.expires_on"),
    TOTAL.format("fwd_sum", "j.paid_on.dt.year == j.seen_at.dt.year"),
    TOTAL.format("open_sum", "j.amount > 0"),
    "v['open_n'] = v.member_id.map(p.groupby('member_id').size())",
    "v['open_n'] = v.member_id.map(p.member_id.value_counts())",
    "j['ok_part'] = j.amount.where(j.paid_on < j.seen_at, 0)\n"
    "out = j.groupby('visit_id').agg(ok_sum=('ok_part', 'sum'), open_sum=('amount', 'sum'))\n"
    "out.to_csv()",
    f"v = pd.merge_asof(v, c, {AS_OF})\nv['ok_debt'] = v.debt / v.fee",
    f"v = pd.merge_asof(v, c, {AS_OF}, direction='forward')\n"
    "v['fwd_debt'] = v.debt / v.fee\nv['ok_fee'] = v.fee * 2",
    f"v = pd.merge_asof(v, c, {AS_OF.replace('seen_at', 'expires_on')})\nv['fwd_x'] = v.debt * 2",
    "c = c.sort_values('checked_on').drop_duplicates('member_id', keep='last')\n"
    "v = v.merge(c, on='member_id', how='left')\nv['fwd_debt'] = v.debt / v.fee",
    "c = c.sort_values(['member_id', 'checked_on']).groupby('member_id').tail(1)\n"
    "v['fwd_debt'] = v.member_id.map(c.set_index('member_id').debt)",
    "c = c.loc[c.groupby('member_id').checked_on.idxmax()]\n"
    "v = v.merge(c, on='member_id')\nv['open_debt'] = v.debt / v.fee",
    "c = c.sort_values('checked_on').groupby('member_id').agg(open_last=('debt', 'last'))\n"
    "v = v.merge(c, on='member_id')\nv['open_debt'] = v.open_last / v.fee",
    "k = v.merge(c, on='member_id').query('checked_on < seen_at').sort_values('checked_on')\n"
    "k = k.drop_duplicates('visit_id', keep='last')[['visit_id', 'debt']]\n"
    "v = v.merge(k, on='visit_id')\nv['ok_debt'] = v.debt / v.fee",
    "c = c.sort_values('checked_on').groupby('member_id').last()\n"
    "v = v.join(c[['debt']], on='member_id')\nv['open_debt'] = v.debt / v.fee",
    "v['open_any'] = v.member_id.isin(p.member_id)\nv = v[v.member_id.isin(p.member_id)]\n"
    "v['ok_sum'] = v.groupby('member_id').fee.cumsum()\nv['fwd_slope'] = np.gradient(v.fee)",
    "g = p.groupby(['member_id', pd.Grouper(key='paid_on', freq='MS')])\n"
    "m = g.agg(ok_n=('amount', 'size')).reset_index()"
    "\nv = pd.merge_asof(v, m, left_on='seen_at', right_on='paid_on', by='member_id')"
    "\nv['fwd_n'] = v.ok_n * 2",
    BY_MONTH.format("", "fwd_share"),
    BY_MONTH.format(" - 1", "ok_share"),
    "v['fwd_day'] = v.groupby(['member_id', v.seen_at.dt.date]).fee.transform('mean')\n"
    "g = v.groupby('member_id')\nv['open_most'] = g.fee.transform('max')\n"
    "v['open_n'] = g.fee.transform('size')\nv['open_place'] = g.fee.rank(pct=True)\n"
    "v['ok_nth'] = g.seen_at.rank()\n"
    "v['fwd_last'] = g.lapsed.shift(1)\nv['ok_ripe'] = g.lapsed.shift(90)\n"
    "v['ok_twice'] = g.lapsed.transform(lambda s: s.shift(45).shift(45))\n"
    "v['fwd_before'] = g.lapsed.cumsum() - v.lapsed\n"
    "v['fwd_rest'] = g.fee.transform(lambda s: s[::-1].cumsum()[::-1])",
    "h = v.merge(v, on='member_id', suffixes=('', '_h'))\n"
    "ripe = h[h.seen_at_h < h.seen_at - pd.Timedelta(days=90)]"
    ".groupby('visit_id').lapsed_h.mean()\n"
    "unripe = h[h.seen_at_h < h.seen_at].groupby('visit_id').lapsed_h.mean()\n"
    "after = h[h.seen_at_h > h.seen_at].groupby('visit_id').fee_h.sum()\n"
    "v['ok_rate'], v['fwd_rate'] = v.visit_id.map(ripe), v.visit_id.map(unripe)\n"
    "v['fwd_fees'] = v.visit_id.map(after)",
    "def spent(row):\n    own = p[(p.member_id == row.member_id) & (p.paid_on < row.seen_at)]\n"
    "    return own.amount.sum()\nv['ok_sum'] = v.apply(spent, axis=1)",
    "def spent(row):\n    start = row.seen_at - pd.Timedelta(days=30)\n"
    "    return p[(p.member_id == row.member_id) & (p.paid_on > start)].amount.sum()\n"
    "v['open_sum'] = v.apply(spent, axis=1)",
]
POLARS = """
import polars as pl
v, p, c = (pl.scan_parquet(f'{name}.parquet') for name in ('visits', 'payments', 'checks'))
before = pl.col('paid_on') < pl.col('seen_at')
j = v.join(p, on='member_id').filter(pl.col('paid_on') > pl.col('seen_at').dt.offset_by('-90d'))
j.group_by('visit_id').agg(
    ok_sum=pl.col('amount').filter(before).sum(), ok_n=before.sum(), fwd_n=pl.len(),
    ok_when=pl.when(before).then(pl.col('amount')).otherwise(0).sum(),
).sink_csv('a')
v.join_where(p, before).group_by('visit_id').agg(ok_most=pl.col('amount').max()).sink_csv('b')
last = c.sort('checked_on').unique(subset='member_id', keep='last')
v.join(last, on='member_id', how='left').select(fwd_debt=pl.col('debt') * 2).sink_csv('c')
last = c.filter(pl.col('checked_on') == pl.col('checked_on').max().over('member_id'))
v.join(last, on='member_id', how='left').select(open_debt=pl.col('debt') * 2).sink_csv('d')
v.with_columns(
    open_mean=pl.col('fee').mean().over('member_id'),
    fwd_week=pl.col('fee').sum().over('member_id', pl.col('seen_at').dt.truncate('1w')),
    fwd_last=pl.col('lapsed').shift(1).over('member_id', order_by='seen_at'),
).sink_csv('e')
"""
OWN = "Payments!$A:$A,A2"
CELLS = {
    "ok_paid": f'=SUMIFS(Payments!$C:$C,{OWN},Payments!$B:$B,"<"&B2)',
    "ok_recent": f'=COUNTIFS({OWN},Payments!$B:$B,">="&B2-90,Payments!$B:$B,"<"&B2)',
    "fwd_recent": f'=COUNTIFS({OWN},Payments!$B:$B,">="&EDATE(B2,-3))',
    "open_paid": f"=SUMIFS(Payments!$C:$C,{OWN})",
    "open_most": "=MAXIFS($C:$C,$A:$A,A2)",
    "ok_product": "=SUMPRODUCT((Payments!$A$2:$A$9=A2)*(Payments!$B$2:$B$9<B2)*Payments!$C$2:$C$9)",
    "fwd_product": "=SUMPRODUCT((Payments!$A$2:$A$9=A2)*(Payments!$B$2:$B$9>B2-90))",
    "fwd_last": "=XLOOKUP(A2,Payments!$A:$A,Payments!$C:$C,0,0,-1)*2",
    "ok_rate": '=AVERAGEIFS($D:$D,$A:$A,A2,$B:$B,"<"&B2-90)',
    "ok_lately": '=COUNTIFS($A:$A,A2,$B:$B,">="&B2-90,$B:$B,"<="&B2)',
    "open_latest": "=MAX(IF(A$2:A$9=A2,C$2:C$9))",
    "fwd_rate": '=AVERAGEIFS($D:$D,$A:$A,A2,$B:$B,"<"&B2)',
    "fwd_tenure": "=TODAY()-B2",
}


@pytest.fixture
def judged(audited):
    return lambda name, text=None, **more: audited(
        name, text, columns=COLUMNS | more, target="lapsed"
    )


@pytest.mark.parametrize("text", SQL)
def test_in_sql(text, judged, misjudged):
    audit = judged("f.sql", text)
    assert not misjudged(audit, text)
    assert "not assessed" not in [row.verdict for row in audit.rows]


@pytest.mark.parametrize("text", [*(OPENING + each for each in PYTHON), POLARS])
def test_in_python(text, judged, misjudged):
    audit = judged("f.py", text)
    audit.rows[:] = [row for row in audit.rows if row.name not in ("month", "debt")]
    assert not misjudged(audit, text)
    assert "not assessed" not in [row.verdict for row in audit.rows]


def test_in_a_workbook(judged, misjudged):
    book = Workbook()
    book.active.append(["member_id", "seen_at", "fee", "lapsed", *CELLS])
    book.active.append([1, 45_000, 20, 0, *CELLS.values()])
    payments = book.create_sheet("Payments")
    payments.append(["member_id", "paid_on", "amount"])
    payments.append([1, 44_990, 5])
    book.save("f.xlsx")
    assert not misjudged(judged("f.xlsx"), " ".join(CELLS))


def test_a_leak_names_its_condition_its_line_and_a_remedy(judged):
    text = f"select sum(amount) as spent\n{PAID}\nand paid_on > seen_at - 90\n{BY_VISIT}"
    [row] = judged("f.sql", text).rows
    assert row.reason.endswith(
        "paid_on > seen_at - 90 gives the rows a start and no end, at f.sql:2."
    )
    assert row.remedy == "Keep only the rows from before the cut-off."


def test_rows_that_are_not_known_to_be_dated_are_not_rejected(judged):
    [row] = judged("f.sql", "select sum(car_value) as worth from cars group by member_id").rows
    assert (row.verdict, row.rule) == ("not assessed", "open-window")


@pytest.mark.parametrize(
    ("spacing", "rows", "verdict"),
    [("Monthly", 3, "accepted"), ("Monthly", 2, "rejected"), ("Hourly", 90, "rejected")],
)
def test_a_lagged_target_must_be_as_old_as_its_horizon(spacing, rows, verdict, judged):
    seen_at = f"Time of the {spacing} visit, when the prediction is made"
    text = f"select lag(lapsed, {rows}) {BY_TIME}) as before from visits"
    assert judged("f.sql", text, seen_at=seen_at).rows[0].verdict == verdict


@pytest.mark.parametrize(
    ("description", "is_late"),
    [
        ("Fees paid in the 30 days after the visit, in EUR", True),
        ("Fees paid over the next six months, in EUR", True),
        ("Penalty, in EUR, recorded when the member lapses", True),
        ("Final cost, in EUR, set when the case is closed", True),
        ("Balance as of the extract date, in EUR", True),
        ("Balance, in EUR, overwritten every night", True),
        ("Balance at lapse, in EUR", True),
        ("Current balance, in EUR, refreshed daily", True),
        ("Balance after the visit, in EUR", False),
        ("Fees due in the next 30 days, in EUR", False),
        ("Fees paid in the 30 days before the visit, in EUR", False),
        ("Fees paid in the 30 days after joining, in EUR", False),
        ("Balance recorded at the visit, in EUR", False),
    ],
)
def test_a_description_may_say_that_a_column_is_known_too_late(description, is_late, judged):
    [row] = judged("f.sql", "select other / fee as share from visits", other=description).rows
    assert row.rule in (["forward-window"] if is_late else [None, "open-timing"])


SUMS = (
    "select sum(if(paid_on < {0}, amount, 0)) as ok_sum,"
    " sum(if(paid_on > {0} - interval 30 day, amount, 0)) as fwd_recent,"
    " sum(if(paid_on < {0} + interval 30 day, amount, 0)) as fwd_next"
    " from payments {1} group by member_id"
)
TOTALS = """
    out = pd.DataFrame()
    out['ok_sum'] = p[p.paid_on < cutoff].groupby('member_id').amount.sum()
    out['open_sum'] = p.groupby('member_id').amount.sum()
    out['fwd_sum'] = p[p.paid_on > cutoff - pd.Timedelta(days=9)].groupby('member_id').amount.sum()
    out.to_csv()
"""


@pytest.mark.parametrize(
    "described",
    [
        {"seen_at": "Timestamp of the call"},
        {"seen_at": "Timestamp of the call", "snapshot_date": "Date of scoring"},
    ],
)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("f.sql", SUMS.format(":as_of", "")),
        ("f.sql", SUMS.format("cast('{{ var(\"as_of_date\") }}' as date)", "")),
        ("f.sql", SUMS.format("as_of", ", (select date '2024-06-30' as as_of) t")),
        ("f.sql", SUMS.format("as_of", ", (select month_start as as_of from months) t")),
        (
            "f.sql",
            SUMS.format("as_of", ", generate_series(:a, :b, interval 1 month) t(as_of)"),
        ),
        ("f.py", f"{OPENING}cutoff = pd.Timestamp('2024-06-30')\nif True:{TOTALS}"),
        ("f.py", f"{OPENING}for cutoff in pd.date_range('2024-01-01', periods=6):{TOTALS}"),
        ("f.py", f"{OPENING}def build(cutoff):{TOTALS}build(month_end())"),
    ],
)
def test_code_may_name_one_cut_off_for_all_rows(name, text, described, judged, misjudged):
    assert not misjudged(judged(name, text, **described), text)


def test_a_fixed_date_is_no_end_where_each_row_has_its_own_cut_off(judged):
    text = f"{OPENING}cutoff = pd.Timestamp('2024-06-30')\nif True:{TOTALS}"
    assert {row.rule for row in judged("f.py", text).rows} == {"open-window"}


def test_a_prediction_may_be_made_some_time_after_its_date(judged, misjudged):
    text = (
        "select sum(if(paid_on < seen_at + interval 48 hour, amount, 0)) as ok_sum,"
        f" sum(if(paid_on < seen_at + interval 4 day, amount, 0)) as fwd_sum {PAID} {BY_VISIT}"
    )
    seen_at = "Timestamp of the visit. The prediction is made 48 hours later"
    assert not misjudged(judged("f.sql", text, seen_at=seen_at), text)
