import pytest
from planted import BODY, bodies

from kgfe import FeatureEngineer, KgfeError
from kgfe.formula import columns_of
from kgfe.search.lineup import load_lineup


@pytest.mark.parametrize("selection", ["auto", "stepwise", "top"])
@pytest.mark.parametrize("estimator", ["lightgbm", "linear"])
def test_a_users_own_lineup(tmp_path, selection, estimator):
    path = tmp_path / "mine.toml"
    seats = '[[proposers]]\nkind = "concepts"\n[[proposers]]\nkind = "enumeration"\nbudget = 50'
    path.write_text(f'rounds = 2\nshortlist = 2\nselection = "{selection}"\n{seats}')
    engineer = FeatureEngineer(columns=BODY, agents=path, estimator=estimator).fit(*bodies(400))
    assert {"wt", "ht"} <= set(columns_of(engineer.feature_set_.features_[0].formula))
    assert engineer.feature_set_.run_["gain"]["percent"] > 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rounds = ", "Invalid value"),
        ("round = 3", "no key 'round'"),
        ('[[proposers]]\nkind = "os"', "'os' is not one of"),
        ('rounds = 0\n[[proposers]]\nkind = "concepts"', "above zero"),
        ("", "no proposer"),
    ],
)
def test_a_broken_lineup_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(KgfeError, match=message):
        load_lineup(tmp_path / "mine.toml")


def test_a_misspelt_setting_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text('[[proposers]]\nkind = "enumeration"\nbudgit = 5')
    with pytest.raises(KgfeError, match="Did you mean 'budget'"):
        FeatureEngineer(agents=tmp_path / "mine.toml").fit(*bodies(100))
