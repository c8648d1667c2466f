"""Small made-up tables with a known answer."""

import numpy as np
import pandas as pd

BODY = {
    "wt": "Body weight, in kg",
    "ht": "Body height, in cm",
    "age": "Age, in years",
    "pulse": "Heart rate, in bpm",
    "clinic": "Clinic that was visited: north, south or west",
}


def bodies(rows=600, seed=0):
    """A risk that follows body mass index."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "wt": rng.uniform(45, 130, rows).round(1),
            "ht": rng.uniform(140, 205, rows).round(1),
            "age": rng.integers(18, 90, rows),
            "pulse": rng.normal(72, 9, rows).round(),
            "clinic": rng.choice(["north", "south", "west"], rows),
        }
    )
    bmi = X.wt / (X.ht / 100) ** 2
    return X, pd.Series(np.abs(bmi - 27) + rng.normal(0, 0.8, rows), name="risk")
