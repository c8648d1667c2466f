"""Weigh a candidate against a column's values, by their form and by its plausible range."""

from collections.abc import Iterator

from kgfe.knowledge.graph import KnowledgeGraph
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import AGAINST, AMOUNTS, Guess
from kgfe.knowledge.grounding.plausibility import range_points
from kgfe.knowledge.grounding.value_summary import Values

RESCALED = "the values look rescaled"


def from_values(values: Values) -> list[Guess]:
    """The roles that the values suggest with no word, or else why they suggest none."""
    form = w.CUES["forms"].get(values.shape, {})
    found = [
        Guess(role).plus(points, form["says"]) for role, points in form.get("alone", {}).items()
    ]
    return found or [Guess().plus(0, "" if values.form == "numbers" else form.get("says", ""))]


def weighed(guess: Guess, values: Values, graph: KnowledgeGraph) -> Iterator[Guess]:
    """The candidate with the evidence of the values, unless they rule it out."""
    if values.form == "absent":
        yield guess
        return
    if guess.role in AMOUNTS and (reason := _why_no_amount(guess, values)):
        guess = guess.recast("score", 0, reason)
    form = w.CUES["forms"][values.shape]
    points = form.get("fit", {}).get(guess.role)
    if points is None or (guess.role == "flag" and values.distinct > 3):
        return
    is_a_persons = guess.phrase and guess.phrase.has(w.PEOPLE)
    if guess.role == "identifier" and values.is_shared_key and not is_a_persons:
        guess = guess.recast("category", -1, "it is a key that many rows share")
    guess = guess.plus(points, form["says"] if points >= 1 else "")
    if values.form == "numbers" and not guess.unit:
        points = range_points(guess.concept, values, graph) if guess.concept else 0
        reason = "the values are in its plausible range" if points > 0 else ""
        guess = guess.plus(points + _by_size(guess, values), reason)
    yield guess


def _by_size(guess: Guess, values: Values) -> float:
    """The points for numbers of a size that is usual in the role, or unusual."""
    role, typical, is_header = guess.role, values.quantile(0.5), guess.source == "header"
    words, name = guess.phrase.words if guess.phrase else (), guess.concept and guess.concept.name
    weights = [
        (-1.5, role == "ratio" and typical > 150),
        (0.5, role == "ratio" and values.within(-1, 1) and not values.whole),
        (-1.5, role == "money" and values.within(-1, 1)),
        (-3, role == "measure" and is_header and values.coded and values.distinct <= 5),
        (-2, role == "category" and guess.shortened and not values.coded),
        # An identifier is kept from the model, so a weak word needs values that look like keys.
        (
            AGAINST,
            role == "identifier" and guess.score < 4.5 and not (values.unique and typical >= 1e4),
        ),
        (AGAINST, role == "measure" and 1e9 < typical < 2e9),  # seconds since 1970
        (AGAINST, name == "Age" and is_header and words == ("age",) and not values.whole),
        (AGAINST, role == "category" and values.distinct > 40 and "grade" in words),
    ]
    return sum(weight for weight, holds in weights if holds)


def _why_no_amount(guess: Guess, values: Values) -> str:
    """Why a column that is named like an amount only stands for one."""
    if guess.source == "header":
        is_large = guess.concept and any(map(guess.concept.is_a, w.SELDOM_SMALL)) and not guess.unit
        return RESCALED if values.standardised or (is_large and values.below_one) else ""
    is_banded = values.coded and values.low == 1 and values.high == values.distinct
    is_money = guess.role == "money" and not guess.unit
    return "the values number a few bands" if is_banded and is_money else ""
