"""Tests for old age, in credit code and elsewhere."""

import pytest

import kgfe

PEOPLE = {
    "age": "Age of the applicant, in years",
    "dob": "Date of birth",
    "yob": "Year of birth",
    "applied": "Application date",
    "retires": "Planned retirement age, years",
    "car": "Age of the vehicle, years",
}
LOANS = PEOPLE | {"term": "Term of the loan, months"}
POLICIES = PEOPLE | {"term": "Term of the policy, months"}


def judged(audited, formula, columns=LOANS, **options):
    [row] = audited("f.sql", f"select {formula} as x from t", columns=columns, **options).rows
    return row.verdict, row.rule


@pytest.mark.parametrize(
    "formula",
    [
        "age >= 62",
        "age < 25 or age > 70",
        "case when age + term / 12 > 70 then 0.8 else 1 end",
        "term / 12 > 65 - age",
        "greatest(age - 65, 0)",
        "(applied - dob) / 365.25 > 65",
        "dob < date '1960-01-01'",
        "year(applied) - yob >= 60",
    ],
)
def test_a_lender_may_not_single_out_the_old(audited, formula):
    assert judged(audited, formula) == ("rejected", "older-borrowers")
    assert judged(audited, formula, allow=["age"]) == ("accepted", None)
    assert judged(audited, formula, POLICIES) == ("accepted", None)


@pytest.mark.parametrize(
    "formula",
    [
        "age + term / 12",
        "age < 25",
        "least(age, 62)",
        "age between 18 and 100",
        "age + term / 12 > retires",
        "car + term / 12 > 60",
    ],
)
def test_other_uses_of_age_are_accepted(audited, formula):
    assert judged(audited, formula) == ("accepted", None)


def test_bands_may_be_lawful(audited):
    bands = "case when age < 30 then 'young' when age < 62 then 'middle' else 'old' end"
    assert judged(audited, bands) == ("not assessed", "older-borrowers")


def test_a_list_of_formulas_is_judged_as_the_search_judges_it():
    assert kgfe.audit(["age > 65"], LOANS).passed
