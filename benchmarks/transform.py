"""transform beside hand-written NumPy, and one row beside LightGBM's predict.

    python benchmarks/transform.py [ROWS]

Each figure is the least CPU time of several alternating runs, on one thread.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor

from kgfe import FeatureSet

ARITHMETIC = {
    "burden": "debt / income",
    "spare": "income - 12 * payment",
    "log_income": "log(income)",
    "bmi": "weight / height ** 2",
    "excess": "hinge(debt, 20000)",
    "large": "payment > 500",
}
OTHERS = {
    "peers": "income / group_mean(income, region)",
    "hour": "hour(opened)",
    "month": "month(opened)",
    "trip": "haversine(lat, lon, 40.7, -74)",
}


def make_table(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "debt": rng.lognormal(9, 1, rows),
            "income": rng.lognormal(10, 1, rows) * (rng.random(rows) > 0.01),
            "payment": rng.integers(0, 900, rows),
            "weight": rng.normal(75, 12, rows),
            "height": rng.normal(1.7, 0.1, rows),
            "lat": rng.normal(40.7, 0.1, rows),
            "lon": rng.normal(-74, 0.1, rows),
            "region": rng.choice([f"region {number}" for number in range(50)], rows),
            "opened": pd.to_datetime(rng.integers(15e8, 17e8, rows), unit="s"),
        }
    )


def defined(values: np.ndarray) -> np.ndarray:
    values[np.isinf(values)] = np.nan
    return values


@np.errstate(all="ignore")
def by_hand(X: pd.DataFrame, means: pd.Series | None) -> pd.DataFrame:
    """It knows which columns are complete and which steps can fail, and checks only those."""
    debt, income, payment, weight, height, lat, lon = (X[name].to_numpy() for name in X.columns[:7])
    new = {
        "burden": defined(debt / income),
        "spare": income - 12 * payment,
        "log_income": defined(np.log(income)),
        "bmi": defined(weight / height**2),
        "excess": np.maximum(debt - 20000, 0),
        "large": (payment > 500).astype(float),
    }
    if means is not None:
        codes, regions = pd.factorize(X.region)
        lat, lon, lat0, lon0 = map(np.radians, (lat, lon, 40.7, -74))
        chord = np.sin((lat - lat0) / 2) ** 2
        chord += np.cos(lat) * np.cos(lat0) * np.sin((lon - lon0) / 2) ** 2
        new["peers"] = defined(income / means[regions].to_numpy()[codes])
        new["hour"] = X.opened.dt.hour.to_numpy(float)
        new["month"] = X.opened.dt.month.to_numpy(float)
        new["trip"] = 2 * 6371.0088 * np.arcsin(np.sqrt(chord))
    return pd.concat([X, pd.DataFrame(new, copy=False)], axis=1)


def race(title: str, ours: Callable[[], object], peer: Callable[[], object], calls: int) -> None:
    best = [np.inf, np.inf]
    for _ in range(9):
        for side, run in enumerate((ours, peer)):
            start = time.process_time()
            for _ in range(calls):
                run()
            best[side] = min(best[side], (time.process_time() - start) * 1000 / calls)
    print(f"{title}: kgfe {best[0]:.3g} ms, peer {best[1]:.3g} ms, ratio {best[0] / best[1]:.2f}")


def batch(X: pd.DataFrame, formulas: dict[str, str], means: pd.Series | None) -> FeatureSet:
    features = FeatureSet(formulas).fit(X)
    pd.testing.assert_frame_equal(features.transform(X), by_hand(X, means))
    title = f"{len(formulas)} features, {len(X):,} rows, against NumPy"
    race(title, lambda: features.transform(X), lambda: by_hand(X, means), 1)
    return features


def main(rows: int = 1_000_000) -> None:
    X = make_table(rows)
    batch(X, ARITHMETIC, None)
    features = batch(X, ARITHMETIC | OTHERS, X.groupby("region").income.mean())
    numeric = features.transform(X[:5000]).select_dtypes("number")
    model = LGBMRegressor(n_jobs=1, verbose=-1).fit(numeric, numeric.burden.fillna(0))
    row, one = X.iloc[0].to_dict() | {"opened": "2021-03-04 05:06:07"}, numeric[:1]
    title = "10 features, one row, against LightGBM's predict"
    race(title, lambda: features.transform(row), lambda: model.predict(one), 100)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
