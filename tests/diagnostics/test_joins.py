import numpy as np
import pandas as pd
import pytest

from kgfe.diagnostics.joins import Join, suggest_join


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_a_key_of_numbers_is_told_from_counts_that_overlap(random):
    main = pd.DataFrame({"age": random.integers(1, 90, 300), "customer_id": np.arange(300)})
    main["opened"] = pd.Timestamp("2024-06-01")
    other = pd.DataFrame({"units": random.integers(1, 90, 900), "row": np.arange(900)})
    other["CustomerID"], other["closed"] = random.integers(0, 300, 900), pd.NaT
    other["bought"] = "2024-01-31"
    assert suggest_join(main, other) == Join(
        {"customer_id": "CustomerID"}, "bought", "opened", None
    )


def test_a_long_table_on_a_clock_of_numbers(random):
    main = pd.DataFrame({"stay": np.arange(50), "hour": 24})
    other = pd.DataFrame({"stay": np.arange(500) % 50, "hour": random.uniform(0, 48, 500)})
    other["parameter"], other["value"] = random.choice(["pulse", "pH"], 500), random.random(500)
    assert suggest_join(main, other) == Join(
        {"stay": "stay"}, "hour", "hour", ("parameter", "value")
    )


def test_a_lookup_and_a_table_with_nothing_in_common():
    main = pd.DataFrame({"region": ["north", "south"] * 20, "size": np.arange(40.0) / 3})
    lookup = pd.DataFrame({"name": ["north", "south", "west"], "rain": [1.5, 2.5, 0.5]})
    assert suggest_join(main, lookup) == Join({"region": "name"}, None, None, None)
    assert suggest_join(main, lookup.assign(name=list("abc"))).on == {}
