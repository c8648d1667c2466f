"""Exported code is judged as the formulas that it was exported from."""

import numpy as np
import pandas as pd
import pytest

import kgfe
from kgfe.formula import OPERATORS, operators_of, parse
from kgfe.formula.operators import Date, Key, Windowed

ROWS = 120
OWN = {
    "id": "Customer identifier",
    "debt": "Total debt, in EUR",
    "limit": "Credit limit, in EUR",
    "term": "Term of the loan, in months",
    "opened": "Date the account was opened",
    "region": "Region",
    "sex": "Sex of the applicant",
    "lat": "Latitude of the home, in degrees",
    "lon": "Longitude of the home, in degrees",
}
PAYMENTS = {"amount": "Amount paid, in EUR", "rate": "Interest rate charged, in percent"}
COLUMNS = OWN | {f"payments.{name}": words for name, words in PAYMENTS.items()}


def formulas():
    """Each operator on operands that suit it, and on some that may not."""
    for name, operator in OPERATORS.items():
        for numbers, key in (["debt", "limit"], "region"), (["term", "debt"], "sex"):
            if isinstance(operator, Windowed):
                operand = "payments.amount" if key == "region" else "payments.rate"
                yield f"{name}({operand}" + ', "90 days"' * (operator.arity - 1) + ")"
                continue
            operands = []
            for position, each in enumerate(operator.arguments):
                if "itude" in each.name:
                    operands.append(["lat", "lon"][(position + (key == "sex")) % 2])
                elif isinstance(each, Date) or each.name == "time":
                    operands.append("opened")
                elif each.name == "class":
                    operands.append('"1"')
                elif each.name in ("period", "degrees", "exponent", "member"):
                    operands.append("3")
                else:
                    operands.append(key if isinstance(each, Key) else numbers[position % 2])
            is_word = name.isidentifier()
            yield f"{name}({', '.join(operands)})" if is_word else f" {name} ".join(operands)


@pytest.fixture(scope="module")
def fitted():
    random = np.random.default_rng(0)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 400, ROWS), "D")
    numbers = {name: random.uniform(1, 60, ROWS) for name in [*OWN, *PAYMENTS]}
    table = pd.DataFrame(numbers).assign(id=np.arange(ROWS) % 30, opened=days)
    table = table.assign(
        region=random.choice(["N", "S"], ROWS), sex=random.choice(["F", "M"], ROWS)
    )
    payments = table[["id", *PAYMENTS]].assign(paid=days[::-1])
    related = {"payments": kgfe.Related(payments, on="id", time="paid", columns=PAYMENTS)}
    named = {f"f{i}": formula for i, formula in enumerate(dict.fromkeys(formulas()))}
    features = kgfe.FeatureSet(named, OWN, related=related, time="opened")
    return named, features.fit(table[list(OWN)], np.arange(ROWS) % 2)


def judged(audit):
    return {row.name: (row.verdict, row.rule, row.unit) for row in audit.rows}


@pytest.mark.parametrize("form", ["duckdb", "python"])
def test_every_operator_keeps_its_verdict_and_unit(form, fitted, audited):
    named, features = fitted
    assert set().union(*(operators_of(parse(each)) for each in named.values())) == set(OPERATORS)
    wanted = judged(kgfe.audit(named, COLUMNS))
    assert {verdict for verdict, _, _ in wanted.values()} == {"accepted", "rejected"}
    name, code = (
        ("f.py", features.to_python()) if form == "python" else ("f.sql", features.to_sql(form))
    )
    audit = audited(name, code.replace("\n", "\r\n"), columns=COLUMNS)
    assert judged(audit) == wanted
    assert all(
        row.name in code.splitlines()[row.line - 1] for row in audit.rows if form == "python"
    )


def test_a_fitted_set_brings_the_columns_of_its_related_tables(fitted):
    named, features = fitted
    assert judged(kgfe.audit(features)) == judged(kgfe.audit(named, COLUMNS))


@pytest.mark.parametrize("name", ["f.sql", "f.py"])
def test_edited_code_is_judged_as_it_reads(name, audited):
    table = pd.DataFrame({"debt": [1.0, 2], "limit": [3.0, 4]})
    features = kgfe.FeatureSet({"room": "limit - debt"}).fit(table)
    code = features.to_python() if name == "f.py" else features.to_sql()
    head, _, body = code.partition("checksum")
    for other, rule in ("sex", "protected-attribute"), ("term", "dimension-mismatch"):
        rows = audited(name, head + "checksum" + body.replace("debt", other), columns=OWN).rows
        assert [row.rule for row in rows if row.name == "room"] == [rule]
