"""Give a quantity its unit where none is stated, or at least its dimension."""

from dataclasses import replace

from kgfe.knowledge.grounding import cues, phrases, stated_units
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.guess import QUANTITIES, Context, Guess
from kgfe.knowledge.grounding.people import are_years
from kgfe.knowledge.grounding.phrases import Phrase
from kgfe.knowledge.grounding.plausibility import only_fitting_unit, usual_units
from kgfe.knowledge.grounding.values import Values


def with_unit(guess: Guess, said: list[Phrase], values: Values, context: Context) -> Guess:
    if guess.role == "money":
        return _money(guess, said, context)
    if guess.role == "coordinate":
        return replace(guess, unit=guess.unit or context.graph.unit("degree"))
    if guess.role not in QUANTITIES:
        return replace(guess, unit=None)
    if guess.unit is not None:
        return guess
    if guess.role == "count":
        return replace(guess, unit=context.graph.unit("count"))
    if guess.role == "ratio":
        return _ratio(guess, said, values, context)
    return _measure(guess, values, context)


def as_change(guess: Guess, phrase: Phrase, context: Context) -> Guess:
    """A change in weight has the unit of a weight, but is no one's weight."""
    concept = guess.concept
    changes = w.CHANGES.intersection(phrase.content)
    if guess.role not in QUANTITIES or not changes:
        return guess
    labels = () if concept is None else (concept.label, *concept.labels)
    if any(changes & set(phrases.sentence(label).words) for label in labels):
        return guess
    return replace(guess, concept=None, unit=guess.unit and guess.unit.difference())


def _measure(guess: Guess, values: Values, context: Context) -> Guess:
    concept = guess.concept
    if concept is None or not (units := usual_units(concept, context.graph)):
        return guess
    if concept.is_a("PersonAge") and are_years(values, context):
        return guess.because("the values fit years", unit=context.graph.unit("year"))
    if unit := only_fitting_unit(concept, values, context.graph):
        return guess.because(f"of its usual units, the values fit only {unit}", unit=unit)
    return guess.because("no unit is stated", unit=units[0], scale_known=False)


def _ratio(guess: Guess, said: list[Phrase], values: Values, context: Context) -> Guess:
    graph = context.graph
    usual = usual_units(guess.concept, graph) if guess.concept else []
    if usual and usual[0].dimension:
        return _measure(guess, values, context)
    words = {word for phrase in said for word in phrase.words}
    top = next(filter(None, map(cues.runs_to, said)), None)
    below_one = values.within(-1, 1) and values.distinct > 2
    if top == 1 or (words & {"fraction", "proportion", "probability"} and not values.distinct):
        return guess.because("it runs from 0 to 1", unit=graph.unit("dimensionless"))
    if top == 100 or (words & {"percent", "percentage"} and not below_one):
        return guess.because("it is a percentage", unit=graph.unit("percent"))
    if below_one and words & {"fraction", "proportion", "probability", "share"}:
        return guess.because("the values are fractions", unit=graph.unit("dimensionless"))
    return replace(guess, unit=graph.unit("dimensionless"), scale_known=False)


def _money(guess: Guess, said: list[Phrase], context: Context) -> Guess:
    graph, concept = context.graph, guess.concept
    if guess.unit is None:
        reason = "no currency is stated, so it is taken to be the table's one currency"
        guess = guess.because(reason, unit=graph.unit("money"))
    assert guess.unit is not None
    stock = concept.is_a("Stock") if concept else any("balance" in p.words for p in said)
    if len(guess.unit.dimension) > 1 or stock:
        return guess
    named = [phrases.sentence(concept.label)] if concept else []
    if period := next(filter(None, map(stated_units.period, [*said, *named])), None):
        return guess.because(f"it is per {period}", unit=guess.unit / graph.unit(period))
    for phrase in said:
        divisor = " ".join(phrase.spelt).partition(" per ")[2]
        if (unit := graph.find_unit(divisor)) and unit.dimension:
            return guess.because(f"it is per {divisor}", unit=guess.unit / unit)
    usual = usual_units(concept, graph) if concept else []
    if guess.unit.currency == "money" and usual and len(usual[0].dimension) > 1:
        return guess.because("it does not say per what", unit=usual[0], scale_known=False)
    return guess
