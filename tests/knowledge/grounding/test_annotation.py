import numpy as np
import pandas as pd

import kgfe


def test_text_that_holds_numbers_is_annotated_as_fit_grounds_it():
    random = np.random.default_rng(0)
    weights = random.normal(75, 10, 60).round(1)
    X = pd.DataFrame({"weight_kg": weights, "zip": random.integers(10_000, 10_020, 60)}).astype(str)
    annotated = kgfe.annotate(X).grounding.columns
    assert (annotated["weight_kg"].role, annotated["weight_kg"].unit.text) == ("measure", "kg")
    assert annotated["zip"].role == "category"
    fitted = kgfe.FeatureEngineer(estimator="linear").fit(X, random.random(60))
    assert annotated == fitted.study_.grounding.columns
