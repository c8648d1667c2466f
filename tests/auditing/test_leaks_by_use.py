"""Some values leak or not by how they are used. A feature's name says what the audit must find."""

import pytest

COLUMNS = {
    "visit_id": "Visit identifier",
    "member_id": "Member identifier",
    "region": "Region",
    "seen_at": "Time of admission for the visit, when the prediction is made",
    "left_at": "Time of discharge",
    "year": "Calendar year of the visit",
    "joined_on": "Date the member joined",
    "fee": "Fee of the visit, in EUR",
    "prior_fees": "Fees in the previous year, in EUR",
    "lapsed": "1 if the member lapsed within 90 days of the visit",
    "paid_on": "Date of the payment",
    "due_on": "Date on which the payment is due",
    "amount": "Amount of the payment, in EUR",
    "checked_on": "Date of the check",
    "debt": "Debt found by the check, in EUR",
}
BY_TIME = "over (partition by member_id order by seen_at"
PAID = "from visits v join payments p on p.member_id = v.member_id"
FLAG = "with d as ({}) select {} from visits v left join d on d.member_id = v.member_id"
OLD = (
    "with r as (select {0} from {1} < '{2}-01-01' group by 1)"
    " select {3} from visits v join r using ({4}) where v.seen_at >= '2021-01-01'"
)
RATE = "region, avg(lapsed) as {0}_r", "visits where seen_at", "r.{0}_r * 2 as {0}_rate", "region"
TOTAL = (
    "member_id, sum(amount) as {0}_t",
    "payments where paid_on",
    "{0}_t / fee as {0}_x",
    "member_id",
)
SQL = [
    # Who has rows
    FLAG.format("select distinct member_id from payments", "d.member_id is null as open_none"),
    FLAG.format("select member_id, 1 as f from payments group by 1", "coalesce(f, 0) as open_any"),
    FLAG.format("select distinct member_id from staff", "d.member_id is null as ok_none"),
    FLAG.format("select distinct member_id from payments", "v.fee * 2 as ok_fee"),
    f"with d as (select distinct v.visit_id {PAID} and paid_on < seen_at)"
    " select d.visit_id is null as ok_none from visits v left join d on d.visit_id = v.visit_id",
    *(
        f"select p.{column} is null as {name} from visits v left join payments p"
        f" on p.member_id = v.member_id {end}"
        for column, name, end in [
            ("paid_on", "open_none", ""),
            ("paid_on", "ok_none", "and p.paid_on < v.seen_at"),
        ]
    ),
    "select m.joined_on is null as ok_none from visits v left join members m using (member_id)",
    FLAG.format(
        "select member_id, min(paid_on) as ok_first from payments group by 1",
        "ok_first is not null as open_any",
    ),
    FLAG.format(
        "select member_id, min(paid_on) as ok_first from payments group by 1",
        "ok_first < '2001-01-01' as ok_early",
    ),
    # A table that a query makes
    "select p.amount as fwd_last into features from visits v outer apply (select top 1 amount"
    " from payments x where x.member_id = v.member_id order by paid_on desc) p",
    "select p.fwd_near, lag(v.fee) over (partition by v.member_id order by v.seen_at)"
    " as ok_before from visits v outer apply"
    " (select sum(amount) as fwd_near from payments x where x.member_id = v.member_id"
    " and abs(datediff(day, x.paid_on, v.seen_at)) <= 7) p",
    # Places from the end
    f"select row_number() {BY_TIME} desc) as fwd_left, row_number() {BY_TIME}) as ok_nth,"
    f" percent_rank() {BY_TIME}) as fwd_share from visits",
    f"with r as (select *, row_number() {BY_TIME} desc) as ok_place from visits)"
    " select fee * 2 as ok_fee from r where ok_place = 1",
    # Rows that are scored again
    "with s as (select v.* from visits v join members m on m.member_id = v.member_id"
    " where v.seen_at >= m.joined_on) select max(fee) over (partition by member_id) as open_most,"
    f" max(prior_fees) over (partition by member_id) as open_prior, lag(fee) {BY_TIME}) as ok_last"
    " from s",
    f"select sum(amount) over (partition by v.visit_id) as ok_sum {PAID} and paid_on < seen_at",
    # Older periods
    *(
        OLD.format(listed, rows, year, feature, key).format(kind)
        for (listed, rows, feature, key), year, kind in [
            (RATE, 2021, "ok"),
            (RATE, 2022, "stat"),
            (TOTAL, 2021, "ok"),
            (TOTAL, 2022, "open"),
        ]
    ),
    "with r as (select region, year(seen_at) as y, avg(lapsed) as ok_r from visits group by 1, 2)"
    " select r.ok_r * 2 as ok_rate from visits v"
    " join r on r.region = v.region and r.y = year(v.seen_at) - 2",
    # Dates
    f"select left_at - seen_at as fwd_stay, seen_at - lag(left_at) {BY_TIME}) as ok_gap"
    " from visits",
    f"select sum(amount) as fwd_sum {PAID} and paid_on <= last_day(seen_at) group by visit_id",
    f"select sum(amount) as ok_sum {PAID} and paid_on <= eomonth(seen_at, -1) group by visit_id",
    f"select sum(amount) as ok_sum {PAID} and due_on > seen_at group by visit_id",
]
OPENING = """
v = pd.read_csv('visits.csv').sort_values('seen_at')
p, c = pd.read_csv('payments.csv'), pd.read_csv('checks.csv')
g = v.groupby('member_id')
"""
DEBT = "\nv = v.merge(c, on='member_id')\nv['fwd_debt'] = v.debt / v.fee"
CENTRED = "v['{}_mean'] = g.fee.transform(lambda s: s{}.rolling(7, center=True).mean(){})"
PYTHON = [
    "v['fwd_more'] = v.duplicated('member_id', keep='last')\n"
    "v['ok_again'] = v.member_id.duplicated()\n"
    "v['open_other'] = v.duplicated('member_id', keep=False)\n"
    "v['ok_copy'] = v.duplicated('visit_id', keep='last')\n"
    "v['fwd_left'] = g.seen_at.rank(ascending=False)",
    "v = v[~v.duplicated('member_id', keep='last')]\nv['ok_fee'] = v.fee / v.fee.mean()",
    CENTRED.format("ok", "", ".shift(3)"),
    CENTRED.format("fwd", "", ".shift(2)"),
    CENTRED.format("ok", ".shift(3)", ""),
    CENTRED.format("fwd", ".shift(1)", ""),
    "rate = v[v.seen_at < '2021-01-01'].groupby('region').lapsed.mean()\n"
    "new = v[v.seen_at >= '2021-01-01'].copy()\n"
    "new['ok_rate'], v['stat_rate'] = new.region.map(rate), v.region.map(rate)",
    "d = p[['member_id']].drop_duplicates().assign(f=1)\n"
    "v = v.merge(d, on='member_id', how='left')\nv['open_any'] = v.f.fillna(0)",
    "v['open_any'] = v.member_id.isin(set(p.member_id))",
    "c = c.sort_values('checked_on').groupby('member_id').nth(-1)" + DEBT,
    "c = c[c.groupby('member_id').checked_on.rank(ascending=False) == 1]" + DEBT,
    "v['ok_filled'] = v.fee.interpolate(method='pad')",
]


@pytest.mark.parametrize(
    ("name", "text"), [*(("f.sql", x) for x in SQL), *(("f.py", OPENING + x) for x in PYTHON)]
)
def test_each_feature_gets_its_verdict(name, text, audited, misjudged):
    audit = audited(name, text, columns=COLUMNS, target="lapsed")
    assert not misjudged(audit, text)
    assert "not assessed" not in [row.verdict for row in audit.rows]


def test_a_panel_by_year_needs_no_cut_off(audited, misjudged):
    text = (
        "v = pd.read_csv('v.csv').sort_values('year')\ng = v.groupby('member_id').prior_fees\n"
        "v['ok_change'], v['open_most'] = g.diff(), g.transform('max')"
    )
    columns = {name: COLUMNS[name] for name in ("member_id", "year", "prior_fees")}
    assert not misjudged(audited("f.py", text, columns=columns), text)
