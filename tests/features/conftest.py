import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from features.routes import in_duckdb, in_postgres, in_python, in_spark, same

ROWS = 240


def holed(values, rng):
    series = pd.Series(values)
    return series.mask(rng.random(len(series)) < 0.1)


def make_table(seed=0, rows=ROWS):
    """Every kind of column, with missing values, zeros, negatives and integers."""
    rng = np.random.default_rng(seed)
    edges = [0.0, 1.0, -1.0, 0.1, -2.5, 2.0, 3.0, 1000.0, -1000.0, np.inf]

    def numbers():
        some = np.where(rng.random(rows) < 0.6, rng.choice(edges, rows), rng.normal(0, 9, rows))
        return holed(some, rng)

    def moments():
        hours = pd.to_timedelta(rng.integers(0, 24 * 365 * 70, rows), unit="h")
        return holed(pd.Timestamp("1960-01-01") + hours, rng).dt.as_unit("us")

    recent = pd.date_range("2021-10-25", periods=rows, freq="97min", tz="UTC", unit="us")
    return pd.DataFrame(
        {
            "a": numbers(),
            "b": numbers(),
            "i": holed(pd.array(rng.choice([0, 1, -7, 2, 2_000_000_000], rows), "Int32"), rng),
            "j": rng.integers(-3, 4, rows).astype("int8"),
            "code": holed(rng.choice([1.0, 2.0, 2.5, -0.0], rows), rng),
            "flag": holed(pd.array(rng.random(rows) < 0.5, "boolean"), rng),
            "k": holed(
                rng.choice(
                    ["North", "it's", "2.0", "007", "a\\", f"rare{seed}"],
                    rows,
                    p=[0.3, 0.2, 0.2, 0.14, 0.14, 0.02],
                ),
                rng,
            ),
            "digits": holed(rng.choice(["1", " 2.5", "", "-3"], rows), rng),
            "t": moments(),
            "day": holed(
                pd.to_datetime(rng.choice(["2020-02-29 00:00", "1969-12-31 05:30"], rows)), rng
            ),
            "iso": moments().dt.strftime("%Y-%m-%d %H:%M:%S"),
            "offset": recent.tz_convert("Asia/Kolkata").strftime("%Y-%m-%dT%H:%M:%S+05:30"),
            "spelt": moments().dt.strftime("%d/%m/%Y %H:%M"),
            "local": holed(recent.tz_convert("America/New_York"), rng),
            "fixed": recent.tz_convert("-03:30")[::-1],
            "wait": holed(rng.integers(-5000, 5000, rows).astype("m8[m]").astype("m8[ns]"), rng),
            "lat": holed(rng.uniform(-90, 90, rows), rng),
            "lon": holed(rng.uniform(-180, 180, rows), rng),
            "compact": holed(rng.choice([20240131.0, 19991102.0, 20240229.0], rows), rng),
        }
    )


def calls(names, *operands):
    return [f"{name}({each})" for name in names.split() for each in operands]


PAIRS = [("a", "b"), ("i", "j"), ("a", "0.1"), ("(-2)", "j")]
SYMBOLS = ["+", "-", "*", "/", "%", "**", ">", ">=", "<", "<=", "==", "!="]
FORMULAS = [
    *(f"{x} {symbol} {y}" for symbol in SYMBOLS for x, y in PAIRS),
    *calls("neg abs sqrt reciprocal log log1p log10 exp sin cos min_max is_missing", "a", "j"),
    *calls("min max clip within total mean spread trend count_positive", "a, b, i"),
    *calls("hinge unless cycle_sin cycle_cos", "a, j"),
    *calls("group_mean group_median group_min group_max group_std group_sum", "a, k"),
    *calls("lag", "a, k, t", "a, k, j", "lag(a, j, day), code, day", "b, 1, j"),
    *calls("curve rising_curve falling_curve bins rising_bins falling_bins", "lat"),
    *calls("curve bins woe rising_woe falling_woe", "a, 1000, -1", "lon / 7"),
    *calls("stepped_curve", "a, 0, 2.5"),
    *calls("effect category_woe", "k", "code", "cross(flag, j)"),
    *calls("surface", "a, lat", "j, flag"),
    *calls("place_map", "lat, lon"),
    *calls("curve_by", "lon, k", "a, flag"),
    *calls("target_mean", "k", "cross(flag, j)"),
    *calls("frequency", "k", "i", "code", "flag", "day", "a > 0", "cross(flag, j)", "lat"),
    *calls("category", "k", "i", "code", "flag", "day", "weekday(t)"),
    *calls("year month day weekday hour day_of_year elapsed", "t", "local"),
    *calls("time_of_day", "t", "local", "spelt"),
    *calls("coalesce and or", "a, b", "a, i, flag", "a > 0, 2"),
    *calls("if", "a, b, j", "flag, 1, 0", "k == 'North', a, -1"),
    *calls("only_if", "a, b", "j, a > b"),
    *calls("not", "a", "flag", "and(a, not(b))"),
    *calls("in", "k, 'North', 'it''s'", "j, 1, -2", "code, 2.5, j", "flag, 1", "2, j, code"),
    *calls("hour", "iso", "offset", "spelt", "fixed", "local + 0.5"),
    *calls("month elapsed", "compact"),
    *calls("is_missing", "k", "t", "wait", "flag"),
    "cross(k, flag)", "grid(lat, lon, 120)", "haversine(lat, lon, a, b)",
    "bearing(lat, lon, 10, j)", "distance_to_centre(lat, lon)", "t - spelt", "local - fixed",
    "wait * 24", "digits * 2", "flag + 1", "k == 'it''s'", "k == 2", "k != 'North'", "code == 1",
    "code == '2.5'", "flag == 1", "i * i", "i % 7", "a - (b - j)", "a / (b / j)", "-(-a)", "a - -3",
    "1 / (1 / j)", "a * (1 / 2)", "a + 1 / 0", "7", "j", "(a > 0) / ((b > 0) + 2)", "min(a, 3) / 2",
    "a - group_mean(a, cross(k, flag))", "clip(a, -1, 2)", "group_max(min_max(a), code)",
    "sqrt(log(sqrt(abs(a) + 1) + max(a * b, j)))", "hinge(2, j)",
]  # fmt: skip


@pytest.fixture
def table():
    return make_table()


@pytest.fixture(scope="session")
def later():
    return make_table(seed=1)


@pytest.fixture(scope="session")
def everything():
    """A fitted set with every operator."""
    from kgfe import FeatureSet

    return FeatureSet(FORMULAS).fit(make_table(), np.arange(ROWS) % 7)


@pytest.fixture(scope="session")
def postgres():
    """A throwaway cluster that listens only on a socket in its own folder."""
    psycopg = pytest.importorskip("psycopg")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if not found[-1]:
        pytest.skip("needs PostgreSQL's server binaries")
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            command = [Path(found[-1]).with_name(program), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        run("initdb", "-U", "kgfe", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-c listen_addresses='' -c fsync=off -p 5432 -k {folder}"
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            with psycopg.connect(
                host=folder, port=5432, user="kgfe", dbname="postgres", autocommit=True
            ) as db:
                yield db
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.session.timeZone": "Europe/Berlin",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")),
    }
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder
    with builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture(params=["python", "duckdb", "postgres", "spark"])
def exported(request, tmp_path):
    """Runs a set's exported code on a frame and its related tables."""
    if request.param == "postgres":
        return partial(in_postgres, request.getfixturevalue("postgres"))
    if request.param == "spark":
        return partial(in_spark, request.getfixturevalue("spark"), tmp_path)
    return {"python": in_python, "duckdb": in_duckdb}[request.param]


@pytest.fixture
def round_trip(exported):
    """Checks that the exported code gives what `compute` gives."""

    def check(features, frame, related=None):
        frame = frame.assign(row=range(len(frame)))
        got = exported(features, frame, related).sort_values("row")
        expected = features.compute(frame, related=related)
        assert list(got) == [*frame, *expected]
        wrong = [name for name in expected if not same(got[name], expected[name])]
        assert not wrong, features.to_frame().set_index("name").formula[wrong].tolist()

    return check
