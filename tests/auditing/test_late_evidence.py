"""A column is late or in doubt by its own words, and never by words on something else."""

import pytest

TEST = {
    "booked_on": "Date the inspection was booked, when the prediction is made",
    "y": "1 if the car fails at the inspection",
}
CROP = {
    "decided_on": "Date of the credit decision, when the score is used",
    "y": "Shortfall of the season's revenue",
}
AUDIT = {
    "picked_on": "Date on which the account is scored",
    "y": "1 if the audit finds unreported wages",
}
RETROFIT = {
    "surveyed_on": "Date of the survey, when the prediction is made",
    "crew": "Size of the crew, fixed before the retrofit",
    "y": "1 if asbestos is found at the retrofit",
}
SITE = {
    "quoted_on": "Date of the quote, when the risk is scored",
    "y": "1 if there is a fire at the site",
}
SEEN = {
    "seen_on": "Date of the visit, when the prediction is made",
    "y": "1 if the patient is referred at this visit",
}
LIMIT = {
    "asked_on": "Date of the review, when the prediction is made",
    "y": "1 if the limit was raised after the review",
}
ORDER = {
    "placed_at": "Time the order was placed and scored",
    "y": "1 if money was refunded to the buyer within 60 days of the order",
}
MONTHLY = {"snap": "Month end at which the account is scored", "y": "1 if the limit was raised"}
OPEN = [
    (TEST, "Brake wear measured at the inspection"),
    (TEST, "Odometer at inspection"),
    (TEST, "Result of the inspection"),
    (CROP, "Rain recorded in the season"),
    (CROP, "Price obtained at the end of the season"),
    (AUDIT, "Wages found at the audit"),
    (AUDIT, "Hours spent during the audit"),
    (RETROFIT, "Waste removed during the retrofit"),
    (LIMIT, "Credit limit as it is now"),
    (ORDER, "Amount refunded to the buyer"),
]
LATE = [
    (ORDER, "Fee. It is set 30 days later"),
    (ORDER, "Fee; the fee is revised 30 days later"),
    (ORDER, "Fee. Recorded 30 days later"),
    (ORDER, "Fee. No history is kept"),
    (ORDER, "Ultimate loss"),
]
KNOWN = [
    (TEST, "Brake wear measured at the last inspection"),
    (TEST, "Garage chosen for the inspection"),
    (TEST, "Fee of the inspection"),
    (TEST, "Age of the car at the inspection"),
    (TEST, "Odometer reported at booking"),
    (CROP, "Acres rented for the season"),
    (CROP, "Rain recorded in the previous season"),
    (CROP, "Rain forecast in the season"),
    (AUDIT, "Wages found at the prior audit"),
    (SITE, "Sprinklers installed at the site"),
    (SEEN, "Pulse measured at this visit"),
    (LIMIT, "Current limit"),
    (LIMIT, "Limit at the review, including all changes"),
    (LIMIT, "Income, including all bonuses"),
    (MONTHLY, "Credit limit, including all changes"),
    (ORDER, "Amount refunded to the buyer on previous orders"),
    (ORDER, "Value of the basket. The invoice follows 7 days later"),
    (ORDER, "Value of the basket (shipping is added afterwards)"),
    (ORDER, "Second reading, taken 5 minutes later"),
    (ORDER, "Years since a claim, 0 if no history"),
    (ORDER, "Turnover of the ultimate parent"),
    (ORDER, "Value of the goods at export"),
]


@pytest.mark.parametrize(("setting", "words"), OPEN + LATE + KNOWN)
def test_a_description_is_read_with_the_target_s(setting, words, audited):
    columns = setting | {"x": words}
    [row] = audited("f.sql", "select x is null as no_x from t", columns=columns, target="y").rows
    assert ("forward-window" in row.rules) == ((setting, words) in LATE)
    assert row.rule == "open-timing" or (setting, words) not in OPEN


PAID = {"id": "Order identifier", "paid_on": "Date of the payment", "amount": "Payment, in EUR"}
TOTAL = (
    "select sum(p.amount) as total from orders o join payments p"
    " on p.id = o.id and p.paid_on < {} group by o.id"
)


@pytest.mark.parametrize(("days", "rule"), [(10, None), (20, "forward-window")])
def test_an_aside_may_place_the_start_of_the_horizon(days, rule, audited):
    columns = PAID | {
        "ordered_on": "Date of the order. The review follows 10 days later",
        "y": "1 if it is written off within 6 months of the review",
    }
    text = TOTAL.format(f"o.ordered_on + {days}")
    assert audited("f.sql", text, columns=columns, target="y").rows[0].rule == rule


@pytest.mark.parametrize(("more", "rule"), [({}, None), (ORDER, "forward-window")])
def test_the_only_end_of_the_windows_is_not_late(more, rule, audited):
    columns = PAID | {"checked_on": "Date of the check, 10 days later", "y": "1 if bad"} | more
    text = TOTAL.format("o.checked_on") + ", o.checked_on"
    text = text.replace(" as total", " as total, month(o.checked_on) as season")
    assert {row.rule for row in audited("f.sql", text, columns=columns, target="y").rows} == {rule}


def test_a_key_is_not_late(audited):
    columns = ORDER | {"shop_id": "Shop identifier, back-filled", "rent": "Rent, in EUR"}
    text = "select s.rent * 2 as x from orders o join shops s on s.shop_id = o.shop_id"
    assert audited("f.sql", text, columns=columns, target="y").rows[0].verdict == "accepted"


def test_the_source_of_the_cut_off_is_not_late(audited):
    columns = {"seen_on": "Date of the first contact, back-filled", "y": "1 if bad"}
    text = "select seen_on + 30 as cutoff, month(seen_on) as season from t"
    rows = audited("f.sql", text, columns=columns, target="y").rows
    assert not any("forward-window" in row.rules for row in rows)
