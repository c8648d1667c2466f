"""Descriptions that give a role by their grammar, with no telling noun."""

import pytest

from kgfe.knowledge.grounding import ground


def grounded(description):
    return ground(None, {"x": description}).columns["x"]


@pytest.mark.parametrize(
    ("description", "role"),
    [
        ("Patient lives alone.", "flag"),
        ("Pipe has been relined.", "flag"),
        ("Fitted with a variable-speed drive.", "flag"),
        ("Starts in the last 7 days.", "count"),
        ("Sales in the last 7 days.", "money"),
    ],
)
def test_roles(description, role):
    assert grounded(description).role == role


@pytest.mark.parametrize(
    ("description", "unit"),
    [("GBP per EUR on the day.", "GBP/EUR"), ("Fortnightly repayment, AUD.", "AUD/(2*week)")],
)
def test_units(description, unit):
    assert grounded(description).unit.text == unit


@pytest.mark.parametrize(
    ("description", "attribute"),
    [
        ("M or F, as on the licence.", "sex"),
        ("Attended antenatal clinic.", "pregnancy"),
        ("Kosher meal requested.", "religion"),
        ("Visa or residency status.", "national_origin"),
    ],
)
def test_protected_attributes_under_other_names(description, attribute):
    assert grounded(description).protected == attribute
