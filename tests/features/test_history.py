"""Related tables and earlier rows, as a user of a fitted set meets them."""

import numpy as np
import pandas as pd
import pytest

from kgfe import FeatureSet, KgfeError, Related

pytestmark = pytest.mark.filterwarnings("error::kgfe.features.HistoryWarning")


def test_an_item_reads_the_other_columns_of_its_own_row():
    rows = pd.DataFrame({"id": [1], "at": [9]})
    labs = pd.DataFrame(
        {"id": 1, "at": 3, "test": ["urea", "salt"], "value": [5, 140], "flag": ["ok", "high"]}
    )
    related = {"labs": Related(labs, "id", "at", long=["test", "value"])}

    def computed(operand):
        features = FeatureSet(f'sum_over({operand}, "all")', related=related, time="at")
        return features.fit(rows).compute(rows).iloc[0, 0]

    assert computed('only_if(labs.salt, labs.flag == "high")') == 140
    with pytest.raises(KgfeError, match="each item has its own flag"):
        computed('only_if(labs.salt / labs.urea, labs.flag == "high")')


def test_a_blank_key_matches_nothing():
    rows = pd.DataFrame({"id": ["a", ""], "at": 9})
    related = {"e": Related(rows.assign(at=1), "id", "at")}
    features = FeatureSet('count_over(e.at, "all")', related=related, time="at").fit(rows)
    np.testing.assert_array_equal(features.compute(rows).iloc[:, 0], [1, np.nan])
