"""Broken and enormous sources get a result or a clear error, and nothing in them is run."""

import random
from pathlib import Path

import pytest

import kgfe

SOURCES = Path(__file__).parent / "sources"
TOUCH = "open('made', 'w')"
DOUBLING = "".join(f"df['x{i + 1}'] = df.x{i} + df.x{i}\n" for i in range(40))
UNREAD = {
    "broken.sql": "select 1;\nselect debt +* from",
    "quote.sql": "select 'open",
    "deep.sql": "select " + "(" * 3_000 + "debt" + ")" * 3_000,
    "long.sql": "select " + " + ".join(["debt"] * 3_000) + " as x",
    "jinja.sql": "select {{ ''.__class__.__mro__[1].__subclasses__() }} as x, {{ 9 ** 9 ** 9 }} y",
    "loop.sql": "select {% for c in run_query('x') %} {{ c }}, {% endfor %} 1",
    "broken.py": "df['x'] = (",
    "deep.py": "df['x'] = " + "-" * 100_000 + "df.debt",
    "long.py": "df['x'] = " + " + ".join(["df.debt"] * 2_000),
    "doubling.py": "df['x0'] = df.debt\n" + DOUBLING,
    "power.py": "df['x'] = df.debt * eval('1') * len('a' * 10**12) * 9**9**9",
    "format.py": "df['{:999999999}'.format(1) + f'{1:999999999}'] = df.debt * 2",
    "recursion.py": "def f(x):\n    return f(x)\ndf['x'] = f(df.debt)",
    "runs.py": f"import made_up\n{TOUCH}\nexec({TOUCH!r})\ndf['x'] = made_up.f(df.debt)",
    "stored.sql": "alter table loans add column x int generated always as (debt * 2)",
    "last.py": "df = pl.read_csv('a').with_columns(x=pl.sum_horizontal(pl.all()))",
    "saved.py": "from bank import more\nmore(pd.read_csv('a')).to_parquet('b')",
    "changed.py": "x = df.debt.to_numpy()\nnp.putmask(x, df.income > 0, 0)",
    "spark.py": "df = df.withColumn('x', F.col('debt') / 2)",
    "helper.py": "from bank import clean\ndf = clean(pd.read_csv('a'))\ndf['x'] = df.debt * 2",
}
REFUSED = {
    "huge.sql": ("select 1;" * 600_000, "at most 5 MB"),
    "binary.py": (bytes(range(256)) * 9, "not text"),
    "loops.py": ("for a in range(9999):\n for b in range(9999): pass", "too many steps"),
    "loops.sql": ("{% for a in range(9999) %}" * 2 + "x" + "{% endfor %}" * 2, "too long"),
    "cut.ipynb": ('{"cells": [', "not a Jupyter notebook"),
    "absent.sql": (None, "No such file"),
}


@pytest.mark.parametrize("name", UNREAD)
def test_what_cannot_be_read_is_not_assessed(name, audited):
    audit = audited(name, UNREAD[name], min_grade="unverified")
    assert audit.not_assessed and not (audit.passed or audit.rejected)
    assert all(f"{name}:" in row.reason for row in audit.not_assessed)
    assert not Path("made").exists()


@pytest.mark.parametrize("name", REFUSED)
def test_a_source_past_a_limit_is_refused_by_name(name, audited):
    text, cause = REFUSED[name]
    with pytest.raises(kgfe.KgfeError, match=rf"{name}: .*{cause}"):
        audited(name, text)


def test_a_broken_statement_stops_no_other(audited):
    rows = audited("f.sql", "select a +* from t;\nselect debt / income as dti from t").rows
    assert [(row.verdict, row.line) for row in rows] == [("not assessed", 1), ("accepted", 2)]


def test_an_unknown_dialect_is_named(audited):
    with pytest.raises(kgfe.KgfeError, match="Did you mean 'snowflake'"):
        audited("f.sql", "select 1", dialect="snowflak")


@pytest.mark.parametrize("name", ["snowflake.sql", "bigquery.sql", "tsql.sql", "polars.py.txt"])
def test_a_mangled_source_never_crashes(name, audited):
    draw, words = random.Random(0), (SOURCES / name).read_text("utf-8").split(" ")
    for _ in range(4):
        changed = list(words)
        changed[draw.randrange(len(words))] = draw.choice(words)
        assert audited(name.removesuffix(".txt"), " ".join(changed)).to_sarif()


def test_a_long_union_is_read_as_one(audited):
    text = " union all ".join(f"select debt + {i} as x from t{i}" for i in range(300))
    assert audited("f.sql", text).passed
