import os
from pathlib import Path

import pytest

import kgfe

PROJECT = {
    "dbt_project.yml": "name: bank\nvars:\n  months: 12\n  bank:\n    cap: 5\n",
    "macros/scores.sql": """
{% macro monthly(amount, months=12) -%} ({{ amount }}) / {{ months }} {%- endmacro %}
{% macro loaded(amount) %} {{ amount }} * if(gender = 'F', 1.1, 1) {% endmacro %}
{% macro forever(a) %} {{ forever(a) }} {% endmacro %}
""",
    "models/sources.yml": """
sources:
  - name: raw
    tables:
      - name: loans
        columns:
          - {name: inc, description: "Annual income, in EUR per year"}
          - {name: amount, description: "Loan amount, in EUR"}
          - {name: g, description: Sex of the applicant}
      - name: payments
        columns:
          - {name: amount, description: "Amount paid, in USD"}
models:
  - name: stg_loans
    columns:
      - {name: payment, description: "Monthly instalment, in EUR per month"}
      - {name: lost, description: "Target: whether the loan was written off"}
      - {name: na_rent, description: "Monthly rent, in EUR per month"}
""",
    "models/staging/stg_loans.sql": """{{ config(materialized='view') }}
select id as loan_id, inc as income, amount, pmt as payment, g as gender, wo as lost,
    inc / {{ var('months') }} as ok_monthly,
    parse_rent(details) as na_rent
from {{ source('raw', 'loans') }}
{% if is_incremental() %} where id > (select max(loan_id) from {{ this }}) {% endif %}
""",
    "models/marts/features.sql": """{# One row for each loan. #}
{%- set kinds = ['fee', 'interest'] -%}
with paid as (
    select loan_id,
    {%- for kind in kinds %}
        sum(if(kind = '{{ kind }}', amount, 0)) as ok_{{ kind }}_paid{{ ',' if not loop.last }}
    {%- endfor %}
    from {{ source('raw', 'payments') }}
    {{ dbt_utils.group_by(1) }}
)
select l.loan_id, lost,
    {{ dbt_utils.generate_surrogate_key(['l.loan_id', 'amount']) }} as loan_key,
    least({{ dbt_utils.safe_divide('amount', 'income') }}, {{ var('cap') }}) as ok_capped,
    ok_monthly - payment - na_rent as ok_free,
    income - na_rent as unit_free,
    amount - ok_fee_paid as unit_left,
    {{ score('income') }} as na_score,
    {{ score('l.gender') }} as sex_score,
    avg(lost) over (partition by gender is null) as sex_rate,
    {{ monthly('income') }} - payment as ok_by_macro,
    {{ bank.loaded(monthly('income')) }} as sex_by_macro,
    {{ forever('income') }} as na_forever,
    amount * lost as tgt_loss
from {{ ref('stg_loans') }} l left join paid using (loan_id)
""",
}


@pytest.fixture
def project(audited):
    for name, text in PROJECT.items():
        Path("bank", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bank", name).write_text(text)
    return lambda name="", text=None: audited(f"bank/{name}", text, columns=None)


def test_units_and_lineage_flow_from_model_to_model(project, misjudged):
    audit = project()
    assert not misjudged(audit, " ".join(PROJECT.values()) + " ok_interest_paid")
    rows = {row.name: row for row in audit.rows}
    assert rows["unit_free"].source == "bank/models/marts/features.sql:15"
    assert rows["ok_interest_paid"].source == "bank/models/marts/features.sql:6"
    assert rows["unit_free"].repair == "income - 12 * na_rent"
    assert rows["unit_left"].rule == "currency-mismatch"
    assert "the macro score()" in rows["na_score"].reason
    assert not rows.keys() & {"loan_key", "loan_id", "gender", "lost"}


def test_one_model_is_read_with_those_upstream_and_listed_alone(project, misjudged):
    audit = project("models/marts/features.sql")
    assert {row.file for row in audit.rows} == {"bank/models/marts/features.sql"}
    assert not misjudged(audit)


def test_compiled_sql_is_preferred_unless_the_model_is_newer(project):
    compiled = Path("bank/target/compiled/bank/models/marts/features.sql")
    compiled.parent.mkdir(parents=True)
    compiled.write_text('select income * 2 as na_score from "db"."main"."stg_loans"')
    [row] = project("models/marts").rows
    assert (row.verdict, row.source) == ("accepted", "bank/models/marts/features.sql:17")
    os.utime(compiled, (0, 0))
    assert len(project("models/marts").rows) > 1


def test_a_model_that_cannot_be_read_spoils_only_what_uses_it(project):
    Path("bank/models/broken.sql").write_text("select a +* from {% endif %}")
    Path("bank/models/made.sql").write_text("{{ config() }}\n{{ dbt_utils.union_relations([]) }}")
    audit = project("models/user.sql", "select a * 2 as twice from {{ ref('broken') }}")
    assert [row.verdict for row in audit.rows] == ["not assessed"]
    reasons = " ".join(row.reason for row in project().not_assessed)
    assert "Jinja that does not parse" in reasons and "union_relations(), at" in reasons


def test_models_in_a_circle_are_named(project):
    Path("bank/models/a.sql").write_text("select * from {{ ref('b') }}")
    with pytest.raises(kgfe.KgfeError, match=r"refer to each other: \w, \w, \w"):
        project("models/b.sql", "select * from {{ ref('a') }}")


def test_a_model_that_is_named_in_a_loop_is_read_first(project):
    text = "{% for m in ['stg_loans'] %} select lost * 2 as twice from {{ ref(m) }} {% endfor %}"
    assert [row.rule for row in project("models/a.sql", text).rows] == ["reads-target"]


def test_what_passes_through_a_python_model_is_not_assessed(project):
    code = "def model(dbt, session):\n    df = dbt.ref('stg_loans')\n    df['x'] = df.lost > 0"
    for audit in (
        project("models/coded.py", code),
        project("models/a.sql", "select x > 0 as high from {{ ref('coded') }}"),
    ):
        assert [row.verdict for row in audit.rows] == ["not assessed"]
