"""Thirty features from generated payments: kgfe beside the same features hand-written in DuckDB.

Usage: python benchmarks/history_scale.py [--rows N] [--events N ...]
Each run has a process of its own, and starts from the same unsorted pandas frames.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd

DAYS = (30, 90, 365)
AGGREGATES = {
    "count_over(payments.amount, {})": "count(amount) FILTER ({})",
    "sum_over(payments.amount, {})": "coalesce(sum(amount) FILTER ({}), 0)",
    "mean_over(payments.amount, {})": "avg(amount) FILTER ({})",
    "max_over(payments.amount, {})": "max(amount) FILTER ({})",
    "spread_over(payments.amount, {})": "stddev_samp(amount) FILTER ({})",
    "max_over(payments.days_late, {})": "max(days_late) FILTER ({})",
    "slope_over(payments.days_late, {})": "regr_slope(days_late, -age) FILTER ({})",
    'share_over(payments.kind == "fee", {})': "avg((kind = 'fee')::INT) FILTER ({})",
    'sum_over(payments.amount * (payments.kind == "fee"), {})': (
        "coalesce(sum(amount * (kind = 'fee')::INT) FILTER ({}), 0)"
    ),
}
FEATURES = {
    ours.format(f'"{days} days"'): theirs.format(f"WHERE age <= {days}")
    for ours, theirs in AGGREGATES.items()
    for days in DAYS
} | {
    "time_since_last(payments.paid_at)": "min(age)",
    "time_since_first(payments.paid_at)": "max(age)",
    'last_over(payments.amount, "all")': "arg_min(amount, age)",
}
QUERY = """
SELECT {} FROM (
    SELECT loans.account, amount, days_late, kind, epoch(applied_at - paid_at) / 86400 AS age
    FROM loans LEFT JOIN payments ON loans.account = payments.account AND paid_at < applied_at
) GROUP BY account ORDER BY account"""


def tables(rows: int, events: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    random, start = np.random.default_rng(0), np.datetime64("2022-01-01", "us")
    day = 86_400_000_000
    applied = start + random.integers(500 * day, 730 * day, rows)
    payments = {
        "account": random.integers(rows, size=events),
        "paid_at": start + random.integers(730 * day, size=events),
        "amount": random.lognormal(4, 1, events),
        "days_late": random.integers(60, size=events, dtype=np.int16),
        "kind": pd.Categorical.from_codes(
            random.integers(3, size=events, dtype=np.int8), ["fee", "interest", "principal"]
        ),
    }
    loans = pd.DataFrame({"account": np.arange(rows), "applied_at": applied})
    return loans, pd.DataFrame(payments, copy=False)


def run(method: str, rows: int, events: int) -> tuple[float, float, pd.DataFrame]:
    """The seconds, the peak memory in GB with the tables, and the first rows' features."""
    import duckdb

    from kgfe import FeatureSet, Related

    loans, payments = tables(rows, events)
    related = {"payments": Related(payments.head(200_000), on="account", time="paid_at")}
    features = FeatureSet(list(FEATURES), related=related, time="applied_at")
    features.fit(loans.head(10_000))
    started = time.perf_counter()
    if method == "kgfe":
        found = features.compute(loans, related={"payments": payments})
    else:
        found = duckdb.sql(QUERY.format(", ".join(FEATURES.values()))).df()
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return seconds, peak, found.head(2000).astype(float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--events", type=int, nargs="+", default=[3_000_000, 30_000_000])
    options = parser.parse_args()
    for events in options.events:
        found = []
        for method in ("kgfe", "duckdb"):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                seconds, peak, values = pool.submit(run, method, options.rows, events).result()
            found.append(values)
            print(f"{events:>11,} events  {method:6}  {seconds:5.2f} s  {peak:.2f} GB")
        np.testing.assert_allclose(*found, rtol=1e-6, atol=1e-6)


if __name__ == "__main__":
    main()
