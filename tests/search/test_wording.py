import pytest

from kgfe.discriminator.judge import Discriminator
from kgfe.features import Feature
from kgfe.formula import parse
from kgfe.knowledge.grounding import ground
from kgfe.search.wording import Wording, free_name

COLUMNS = {
    "wt": "Body weight, in kg",
    "ht": "Body height (standing), in m",
    "n": "Number of visits",
    "smokes": "1 if a smoker, else 0",
}


@pytest.fixture(scope="module")
def say():
    grounding = ground(None, COLUMNS)
    discriminator = Discriminator(grounding)
    wording = Wording(grounding, discriminator.judge([parse("wt / ht ** 2")]))

    def say(formula, suggested=None):
        (verdict,) = discriminator.judge([parse(formula)])
        return wording.name(verdict, suggested), wording.explain(verdict)

    return say


@pytest.mark.parametrize(
    ("formula", "name", "sentence"),
    [
        ("wt / n", "wt_per_n", "Body weight divided by number of visits."),
        ("clip(wt / n, 1, 9)", "wt_per_n", "Body weight divided by number of visits, held between"),
        (
            "wt / ht ** 2",
            "body_mass_index",
            "Body mass index: body weight divided by X, where X is",
        ),
        ("wt / ht ** 2 > 30", "body_mass_index_above_30", "Whether body mass index is above 30."),
        ("wt * (n > 2)", "wt_times_n_above_2", "Body weight if number of visits is above 2, else"),
        ("hinge(60, wt)", "wt_under_60", "How far body weight falls short of 60."),
        ("wt - group_mean(wt, smokes)", "wt_vs_smokes_mean", "Body weight minus X, where X is the"),
        ("(wt > 9) * (n > 2)", "wt_above_9_and_n_above_2", "Whether body weight is above 9 and n"),
        ("wt * smokes", "wt_times_smokes", "Body weight times smokes."),
    ],
)
def test_names_and_sentences(say, formula, name, sentence):
    found = say(formula)
    assert found[0] == name and found[1].startswith(sentence)


def test_a_second_feature_of_one_concept_is_named_by_its_formula():
    feature = Feature("load", parse("clip(wt / n, 1, 9)"))
    assert [free_name(feature, taken) for taken in ([], ["Load"])] == ["load", "wt_per_n"]


def test_a_models_name_is_made_safe_and_yields_to_a_concept(say):
    assert say("wt / n", '"; DROP <b>Load</b>\n')[0] == "drop_b_load_b"
    assert say("wt / n", "!!")[0] == "wt_per_n"
    assert say("wt / ht ** 2", "obesity")[0] == "body_mass_index"
