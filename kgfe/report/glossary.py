"""What the words of a report mean, for a reader who has no manual."""

from collections.abc import Iterable
from typing import Any

from kgfe.formula import OPERATORS, Call, parse_infix, walk
from kgfe.report import phrases, tables
from kgfe.report.shape_tables import value_heading
from kgfe.report.text_table import Grid

GENERAL = {
    "Feature": "A new column, computed by a formula from raw columns or related tables.",
    "Gain": "The percentage by which the model's error fell once features were added. For a score "
    "such as AUC, the error is its gap to a perfect score. The ± is one standard error.",
    "Unseen rows": "The rows are split into folds, and each fold is scored with features that were "
    "chosen without it. Folds may choose different formulas, so this gain is the search's, and "
    "only a holdout measures the final set itself.",
    "Ontology": "A file of what is known in a field: concepts, units, formulas and bans.",
    "Reasoner": "The program (HermiT) that checks each formula against the ontologies' rules, such "
    "as that money is not added to time. Its verdict says nothing of cause or fairness.",
    "Role, concept": "A column's kind (money, count, category) and what it measures (loan amount).",
    "Protected": "An attribute such as sex or race. The reasoner rejects a feature that uses one, "
    "unless it is allowed.",
    "Grade": "From the highest. Named: an ontology knows the formula as a concept. Coherent: it "
    "names the formula's unit. Sound: no rule is broken, and the unit follows from the columns. "
    "Unverified: the meaning of a column is unknown.",
    "Proposer": "Where a formula came from. Concepts: an ontology. Enumeration: a systematic "
    "search. History: windows over events. Shapes: curves and bins. DQN: a learning agent. LLM: a "
    "language model. Expansion: every pair of columns. User: the modeller.",
    "Readability": "From 0 to 1. It falls with a formula's depth and with obscure functions.",
}
EVIDENCE = {
    "Part of gain": "The search's gain, shared out among the features by their credit in it.",
    "Own gain": "What a feature adds alone to the raw columns. Own gains do not add up.",
    "Chosen by folds": "The share of folds that chose a feature on the same columns.",
    "Direction": "How the target's mean moves as the feature grows, or for a shape, its first "
    "operand. Monotonic: it never clearly turns back. This is not the sign of a coefficient.",
    "Variance inflation": "How far the other inputs repeat the feature. 1 is not at all.",
    "Signal from missingness": "How much of the feature's link to the target lies in whether its "
    "value is missing.",
    "Tracks protected": "The feature's association with each protected column, from 0 to 1.",
    "Shape": "A table, learned from the target, that gives a column's part in the model's score. "
    "No training row's own target entered the value that it was scored with.",
    "Effect": "A shape's value: in the target's unit, in log-odds for classes, and as a logarithm "
    "under a Poisson, Gamma or Tweedie loss. It is fitted beside the other inputs.",
    "Weight of evidence": "A bin's mean target less the overall mean, on the scale of the model's "
    "score. For two classes it is in log-odds, and above 0 where the positive class is commoner.",
    "Information value": "How far a column's bins tell two classes apart. Below 0.02 is usually "
    "called useless, and above 0.3 strong.",
    "Deviance": "The error under a Poisson, Gamma or Tweedie loss. D² is the share of a constant's "
    "deviance that the model removes.",
    "Exposure": "How long or how much each row was at risk. The model predicts the target per "
    "unit of it, and no feature reads it.",
    "Cut-off": "The moment at which a row is predicted. It sees only events strictly before it.",
    "Delay": "How late an event becomes known. Until then no row sees it.",
    "Horizon": "How long until a row's target is known. Until then no model trains on it, and no "
    "feature reads it.",
}


def terms(summaries: Iterable[dict[str, Any]]) -> Grid:
    """The general ones, and those of the evidence and functions that these summaries show."""
    shown: set[str] = set()
    functions: dict[str, str] = {}
    for summary in summaries:
        shown |= {"Cut-off", "Delay", "Horizon"} if summary.get("related") else set()
        scored = summary["evaluation"] or summary["run"]
        shown |= {"Deviance"} if scored.get("loss") not in (None, "squared") else set()
        shown |= {"Exposure"} if scored.get("exposure") else set()
        for feature in summary["features"]:
            shown |= {"Shape", value_heading(feature)} if feature.get("shape") else set()
            facts = tables.facts(feature, None)
            shown |= {tables.gain_heading(summary), *filter(facts.get, facts)}
            functions |= _functions(feature["formula"])
    evidence = {term: words for term, words in EVIDENCE.items() if term in shown}
    rows = [*GENERAL.items(), *evidence.items(), *sorted(functions.items())]
    return Grid(["Term", "Meaning"], "wt", rows)


def _functions(formula: str) -> dict[str, str]:
    found = {}
    for node in walk(parse_infix(formula)):
        if isinstance(node, Call) and f"{node.operator}(" in formula:
            operator = OPERATORS[node.operator]
            operands, words = phrases.operands(operator), phrases.operation(operator)
            found[f"{operator.name}({operands})"] = f"{words[0].upper()}{words[1:]}."
    return found
