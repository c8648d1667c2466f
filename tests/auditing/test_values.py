"""What a reader makes of generated code computes what the code itself does."""

import random

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import kgfe

COUNT, ROWS = 80, 200
COLUMNS = dict.fromkeys("abc", "Length, in m") | {"k": "Region", "id": "Customer identifier"}
COLUMNS |= {"t": "Date of the order", "u": "Date of the delivery"}
# {n} is any number and {c} any condition, in SQL, pandas and Polars.
NUMBERS = [
    ("({n} + {n})",) * 3,
    ("({n} - {n} * 2)",) * 3,
    ("(-({n}))",) * 3,
    ("({n} / nullif({n}, 0))", "({n} / {n}.replace(0, np.nan))", "({n} / {n}.replace(0, None))"),
    ("abs({n})", "np.abs({n})", "{n}.abs()"),
    ("ln(1 + abs({n}))", "np.log1p({n}.abs())", "{n}.abs().log1p()"),
    ("log(1 + abs({n}))", "np.log10(1 + abs({n}))", "(1 + {n}.abs()).log10()"),
    ("power({n}, 2)", "({n} ** 2)", "{n}.pow(2)"),
    ("coalesce({n}, {n}, 7)", "{n}.fillna({n}).fillna(7)", "pl.coalesce({n}, {n}, 7)"),
    ("least({n}, 2)", "{n}.clip(upper=2)", "{n}.clip(upper_bound=2)"),
    ("greatest({n}, {n})", "np.maximum({n}, {n})", "pl.max_horizontal({n}, {n})"),
    ("sign({n})", "{n}.rsub({n}).clip(-1, 3)", "{n}.fill_null(0).clip(-1, 3)"),
    ("(case when {c} then {n} end)", "{n}.where({c})", "pl.when({c}).then({n})"),
    (
        "(case when {c} then {n} when {c} then null else {n} end)",
        "pd.Series(np.select([{c}, {c}], [{n}, np.nan], {n}))",
        "pl.when({c}).then({n}).when({c}).then(None).otherwise({n})",
    ),
    ("if({c}, 0, 1)", "{n}.mask({c}, 0)", "pl.sum_horizontal({n}, {n})"),
    ("cast({c} as int)", "{c}.astype(float)", "{c}.cast(pl.Float64)"),
    (
        "(case k when 'x' then 1.5 when 'y' then {n} else 0 end)",
        "df.k.map({{'x': 1.5, 'y': -1}})",
        "pl.col('k').replace_strict({{'x': 1.5, 'y': -1.0}}, default=0.0)",
    ),
]
CONDITIONS = [
    *((f"({{n}} {sign} {{n}})",) * 3 for sign in ("<", ">=", "!=")),
    ("({c} and {c})", "({c} & {c})", "({c} & {c})"),
    ("({c} or not {c})", "({c} | ~{c})", "({c} | ~{c})"),
    ("({n} is not null)", "{n}.notna()", "{n}.is_not_null()"),
    ("({n} between -1 and 2)", "{n}.between(-1, 2)", "{n}.is_between(-1, 2)"),
]
TESTS = [
    ("(k in ('x', 'z'))", "df.k.isin(['x', 'z'])", "pl.col('k').is_in(['x', 'z'])"),
    ("(k <> 'x')", "(df.k != 'x')", "(pl.col('k') != 'x')"),
    ("(t > '2021-06-01')", "(df.t > '2021-06-01')", "(pl.col('t') > pl.datetime(2021, 6, 1))"),
]
LEAVES = [
    *((name, f"df['{name}']", f"pl.col('{name}')") for name in "abcabc"),
    (
        "date_diff('day', t, u)",
        "(df.u - df.t).dt.days",
        "(pl.col('u') - pl.col('t')).dt.total_days()",
    ),
    (
        "month(t + interval 10 day)",
        "(df.t + pd.Timedelta(days=10)).dt.month",
        "pl.col('t').dt.month()",
    ),
    (
        "avg(a) over (partition by id)",
        "df.groupby('id').a.transform('mean')",
        "pl.col('a').mean().over('id')",
    ),
    (
        "lag(b) over (partition by id order by t)",
        "df.sort_values('t').groupby('id').b.shift().sort_index()",
        "pl.col('b').shift().over('id', order_by='t')",
    ),
]


def generated(draw, language, depth, kind="n"):
    deep, flat = (NUMBERS, LEAVES) if kind == "n" else (CONDITIONS, TESTS)
    first, *rest = draw.choice(deep if depth and draw.random() < 0.85 else flat)[language].split(
        "{n}"
    )
    text = first + "".join(generated(draw, language, depth - 1) + each for each in rest)
    first, *rest = text.split("{c}")
    text = first + "".join(generated(draw, language, depth - 1, "c") + each for each in rest)
    return text.replace("{{", "{").replace("}}", "}")


@pytest.fixture(scope="module")
def table():
    draw = np.random.default_rng(0)
    cells = {name: draw.choice([0, 1, -1, 2.5, -0.25, 8, np.nan], ROWS) for name in "abc"}
    first = pd.Timestamp("2021-01-01")
    dates = {name: first + pd.to_timedelta(draw.permutation(ROWS) * 3, "D") for name in "tu"}
    keys = {"k": draw.choice(["x", "y", "z", None], ROWS), "id": np.arange(ROWS) % 4}
    return pd.DataFrame(cells | dates | keys)


def in_sql(table, expressions):
    code = "select " + ",\n".join(f"{each} as {name}" for name, each in expressions.items())
    return "f.sql", f"{code} from loans", duckdb.sql(f'{code} from "table" order by t').df()


def in_python(table, expressions, line, **names):
    code = "\n".join(line.format(name, each) for name, each in expressions.items())
    exec(code, names := {"np": np, "pd": pd, "pl": pl} | names)
    ran = names["df"]
    return (
        "f.py",
        code,
        (ran if isinstance(ran, pd.DataFrame) else ran.to_pandas()).sort_values("t"),
    )


def in_pandas(table, expressions):
    return in_python(table, expressions, "df[{!r}] = {}", df=table.copy())


def in_polars(table, expressions):
    return in_python(table, expressions, "df = df.with_columns({}={})", df=pl.from_pandas(table))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("language", "run"), list(enumerate([in_sql, in_pandas, in_polars])))
def test_the_formula_has_the_values_of_the_code(language, run, table, audited):
    draw = random.Random(language)
    expressions = {f"f{i}": generated(draw, language, 1 + i % 3) for i in range(COUNT)}
    name, code, wanted = run(table, expressions)
    audit = audited(name, code, columns=COLUMNS, dialect="duckdb")
    exact = {row.name: row.read_as for row in audit.rows if not row.stand_ins}
    assert not audit.not_assessed and len(exact) > 0.9 * COUNT
    found = kgfe.FeatureSet(exact).fit_transform(table.sort_values("t"))
    for name in exact:
        ours, theirs = (
            each[name].astype("Float64").to_numpy(float, na_value=np.nan)
            for each in (found, wanted)
        )
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-9, err_msg=expressions[name])
