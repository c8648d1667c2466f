"""One round trip for every back end: the exported code must give what `compute` gives."""

import ast

import numpy as np
import pandas as pd
import pytest
import sqlglot
from features.routes import in_duckdb, in_python, same

from kgfe import FeatureSet, KgfeError, load
from kgfe.features.export.sql_dialects import DIALECTS
from kgfe.formula import OPERATORS, Call, Column, call, parse, walk
from kgfe.formula.operators import Windowed

HOSTILE = [
    "capital-gain", "NT-proBNP (g/L)", "a,b", "log", "N", "体重", "0", "a b", "a_b", "select",
    'x"; DROP TABLE data; --', "it's", "`tick`", "{0}", "%s", "new", "'''\nraise SystemExit", "\\",
]  # fmt: skip


BY_CLASS = [
    "class_curve(x, 'low')", "class_effect(k, 'high')", "class_surface(x, z, 'mid')",
    "class_curve_by(x, k, 'low')", "class_place_map(z, x, 'high')",
]  # fmt: skip


def test_the_round_trip_covers_every_operator_but_the_windows(everything):
    formulas = [*(feature.formula for feature in everything.features_), *map(parse, BY_CLASS)]
    nodes = [node for formula in formulas for node in walk(formula)]
    on_rows = {name for name, operator in OPERATORS.items() if not isinstance(operator, Windowed)}
    assert {node.operator for node in nodes if isinstance(node, Call)} == on_rows


def test_every_operator(round_trip, everything, later):
    round_trip(everything, later.assign(k=later.k.mask(later.j == 0, " NORTH")))


def test_names_and_values_stay_text(round_trip):
    values = [*HOSTILE, "${java.version}", "\\'; --", ""] * 10
    frame = pd.DataFrame({name: np.arange(len(values)) + i for i, name in enumerate(HOSTILE)})
    frame["key"] = values
    formulas = {f"{name}!": call("group_mean", Column(name), Column("key")) for name in HOSTILE[:2]}
    formulas |= {f"{name}?": call("sqrt", Column(name)) for name in HOSTILE}
    round_trip(FeatureSet({**formulas, "c": "category(key)"}).fit(frame), frame)


def test_masks_are_exported(round_trip, table):
    columns = {
        "a": {"valid_range": [-2.5, None], "missing_values": [0]},
        "j": {"missing_values": [3]},
    }
    formulas = ["a - b", "is_missing(a)", "group_mean(a, j)"]
    round_trip(FeatureSet(formulas, columns).fit(table[["a", "b", "j"]]), table[["a", "b", "j"]])


def test_dates_in_every_spelling(round_trip):
    """The last is in the hour that the database's own zone skips."""
    moments = ["1972-03-14 00:05", "2024-01-31 12:30", "1999-12-25 21:07", "2021-03-28 02:30"]
    formats = [
        "%m/%d/%y", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", "%d-%b-%y", "%d%b%Y:%H:%M:%S", "%Y-%m",
        "%B %d, %Y", "%b-%Y", "%Y/%m/%d", "%a, %d %b %Y %H:%M:%S GMT", "%d/%m/%YT%H:%M:%S.%f",
        "%d/%m/%Y %H:%M -0330", "%d/%m/%Y %H:%M+05:30", "%Y-%m-%d %H:%M:%S UTC",
        "%Y%m%dT%H%M%SZ", "%Y%m%d_%H%M", "%H.%M.%S", "%I:%M %p",
    ]  # fmt: skip
    dates = pd.to_datetime(moments)
    frame = pd.DataFrame({f"t{at}": dates.strftime(each) for at, each in enumerate(formats)})
    frame["unpadded"] = frame.t1.str.replace(r"(^|[/ ])0", r"\1", regex=True)
    frame["capitals"] = frame.t4.str.upper()
    frame["serial_date"] = [45322.5, 26372.0, 36519.880555555, np.nan]
    formulas = [f"elapsed({name})" for name in frame]
    round_trip(FeatureSet([*formulas, "hour(serial_date)"]).fit(frame), frame)


def test_a_deep_formula(round_trip, table):
    formula = "sqrt(1 + " * 70 + "a" + ")" * 70
    round_trip(FeatureSet([formula]).fit(table[["a"]]), table[["a"]])


def test_an_empty_set(round_trip, table):
    round_trip(FeatureSet([]).fit(table[["j"]]), table[["j"]])


@pytest.mark.parametrize("dialect", DIALECTS)
def test_deep_formulas_grow_by_steps_and_not_by_copies(dialect, table):
    def length(depth):
        return len(FeatureSet(["sqrt(" * depth + "a" + ")" * depth]).fit(table).to_sql(dialect))

    assert length(150) < 3 * length(75)


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "spark"])
def test_other_dialects_parse(dialect, everything):
    kept = [feature for feature in everything.features_ if "wait" not in feature.name]
    query = sqlglot.parse_one(everything.with_features(kept).to_sql(dialect), read=dialect)
    assert query.named_selects[1:] == [feature.name for feature in kept]


def test_the_table_name_is_quoted(table):
    sql = FeatureSet(["a + 1"]).fit(table).to_sql(table='risk.x"; DROP TABLE y')
    assert 'FROM "risk"."x""; DROP TABLE y"' in sql


def test_what_sql_cannot_hold_is_refused():
    frame = pd.DataFrame({"a": [1], "A": [2], "b\\": [3]})
    with pytest.raises(KgfeError, match="cannot tell 'a' from 'A'"):
        FeatureSet(["a + 1"]).fit(frame).to_sql()
    with pytest.raises(KgfeError, match="cannot take the name"):
        FeatureSet(["`b\\` + 1"]).fit(frame).to_sql("bigquery")
    with pytest.raises(KgfeError, match="Did you mean 'duckdb'"):
        FeatureSet([]).fit(frame).to_sql("duck")


def test_exported_python_needs_no_kgfe_and_overwrites_nothing(everything, table):
    nodes = list(ast.walk(ast.parse(everything.to_python())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    assert not any("kgfe" in module for module in modules)
    with pytest.raises(ValueError, match="overlapping"):
        in_python(everything, table.assign(a_plus_b=0))


@pytest.mark.parametrize("run", [FeatureSet.transform, in_python, in_duckdb])
@pytest.mark.parametrize("kind", [int, float, str])
def test_codes_that_lost_their_zeros_are_still_known(run, kind):
    table = pd.DataFrame({"zip": ["01234"] * 30 + ["00501"] * 10})
    features = FeatureSet({"share": "frequency(zip)"}).fit(table)
    later = pd.DataFrame({"zip": [1234, 501, 7]}).astype(kind)
    assert run(features, later).share.tolist() == [0.75, 0.25, 0]


def as_bigquery_would(features, frame):
    """BigQuery's query, translated for DuckDB."""
    db = pytest.importorskip("duckdb").connect(config={"threads": 1})
    db.register("data", frame)
    query = sqlglot.parse_one(features.to_sql("bigquery"), read="bigquery")
    for node in list(query.find_all(sqlglot.exp.Unnest)):
        if node.args.get("offset"):  # DuckDB counts from one
            listed = node.expressions[0].sql("duckdb")
            rows = f"(SELECT UNNEST({listed}) AS each_key, UNNEST(RANGE(LEN({listed}))) AS place)"
            node.replace(sqlglot.parse_one(rows, read="duckdb"))
    for node in list(query.find_all(sqlglot.exp.Bracket)):
        node.replace(sqlglot.func("ARRAY_EXTRACT", node.this, node.expressions[0] + 1))
    return db.execute(query.sql("duckdb")).df()


def test_bigquery_gets_names_that_its_columns_can_have():
    frame = pd.DataFrame({"Torque [Nm]": [4.0], "dose (g/L).1": [2.0]})
    features = FeatureSet({"a/b": "`Torque [Nm]` / `dose (g/L).1`"}).fit(frame)
    loaded = frame.set_axis(["Torque _Nm_", "dose _g_L__1"], axis=1)
    assert as_bigquery_would(features, loaded).a_b.tolist() == [2]
    with pytest.raises(KgfeError, match=r"cannot tell 'a\.b' from 'a_b'"):
        FeatureSet("`a.b` + 1").fit({"a.b": [1], "a_b": [2]}).to_sql("bigquery")


def test_bigquery_casts_only_times_with_seconds_and_up_to_six_decimals():
    frame = pd.DataFrame({"t": ["2024-01-31 12:30", "2024-01-31T12:30:00.123456789+01:00"]})
    query = sqlglot.parse_one(FeatureSet("hour(t)").fit(frame).to_sql("bigquery"), read="bigquery")
    cast = next(c for c in query.find_all(sqlglot.exp.Cast) if isinstance(c.this, sqlglot.exp.Case))
    db = pytest.importorskip("duckdb").connect()
    db.register("data", pd.DataFrame({"_t_date_text": frame.t.str.removesuffix("+01:00")}))
    texts = db.execute(f"SELECT {cast.this.sql('duckdb')} FROM data").fetchall()
    assert texts == [("2024-01-31 12:30:00",), ("2024-01-31T12:30:00.123456",)]


def test_bigquery_takes_a_lookup_of_12_000_keys():
    keys = np.repeat([f"Shop {number}" for number in range(12_000)], 10)
    table = pd.DataFrame({"k": keys, "x": np.random.default_rng(0).normal(size=len(keys))})
    features = FeatureSet({"m": "group_mean(x, k)", "c": "category(k)"}).fit(table)
    frame = pd.DataFrame({"k": ["Shop 0", "SHOP 11999", "Shop -1", None], "x": range(4)})
    got, expected = as_bigquery_would(features, frame).sort_values("x"), features.compute(frame)
    assert same(got.m, expected.m) and same(got.c, expected.c)
    with pytest.raises(KgfeError, match="bigquery takes 1,024,000"):
        features.fit(table.assign(k=table.k * 5)).to_sql("bigquery")


def test_shapes_at_their_points_and_between(round_trip):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(-9, 40, 3000) / 2, "z": rng.normal(size=3000)})
    table["k"] = rng.choice(["a", "b", "c", None], 3000)
    y = np.sin(table.x / 3) * (table.z + (table.k == "a")) + (table.x == -4) + (table.k == "b")
    formulas = ["curve(x, -4)", "bins(x)", "woe(z)", "effect(k)", "surface(x, z)", "curve_by(x, k)"]
    features = FeatureSet(formulas).fit(table, y + table.z + np.cos(table.x / 2))
    assert all(len(set(each.values)) > 2 for each in features.state_.shapes.values())
    later = table[:300].assign(x=[*np.arange(-24, 125, 0.5) / 2, np.nan, 1e9])
    round_trip(features, later.assign(k=later.k.mask(later.z > 1, "new"), z=later.z.shift() * 2))


def test_the_shapes_of_each_class_are_saved_and_exported(round_trip, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.uniform(-4, 20, 3000), "z": rng.normal(size=3000)})
    table["k"] = rng.choice(["a", "b", "c", None], 3000)
    score = np.sin(table.x / 3) * (1 + table.z + (table.k == "a")) + (table.k == "b")
    y = pd.qcut(score + rng.normal(0, 0.3, 3000), 3, labels=["low", "mid", "high"])
    features = FeatureSet(BY_CLASS).fit(table, y)
    assert all(len(set(each.values)) > 2 for each in features.state_.shapes.values())
    features.save(tmp_path / "features.json")
    loaded = load(tmp_path / "features.json")
    pd.testing.assert_frame_equal(loaded.compute(table), features.compute(table))
    round_trip(loaded, table[:300])
    with pytest.raises(KgfeError, match="lowest"):
        FeatureSet(["class_curve(x, 'lowest')"]).fit(table, y)
