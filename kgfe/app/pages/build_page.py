"""Step 4: features by hand, picked or typed, and which automatic ones stay."""

from flask import Blueprint, Response, request

from kgfe.app.feature_sets import MAX_BY_HAND, holds
from kgfe.app.pages.navigation import bench, chosen, draw, go
from kgfe.errors import InputError
from kgfe.features import unique
from kgfe.formula import OPERATORS, Call, Column, Constant, Node, Operator, parse, to_infix
from kgfe.formula.operators import Fitted, Supervised
from kgfe.formula.operators.history import Windowed
from kgfe.report.phrases import LETTERS, listing, operation
from kgfe.report.summary import described
from kgfe.review import Trial

NUMBER, TEXT = "#", '"'
"""The menu values for an operand that is typed in. No formula can be mistaken for them."""
KINDS = {
    Supervised: "Learned from the target",
    Windowed: "Over a related table",
    Fitted: "With statistics of the table",
    Operator: "On one row",
}
REMEDIES = {
    "protected-attribute": "Leave it out or, where the law permits its use, search again with "
    "“Allow features that use” ticked in step 3.",
    "unknown-column": "Describe the column and its unit, or search again with "
    "“Lowest grade to accept” at Unverified.",
    "unnamed-unit": "Add its concept to an ontology, or search again with a lower "
    "“Lowest grade to accept”.",
}
"""The app's remedy for each rule whose own remedy names a Python argument."""

page = Blueprint("build", __name__, url_prefix="/build")


@page.get("")
def show() -> str:
    draft, (tried_with, last) = bench().draft, bench().trial or (None, None)
    trial = last if tried_with is draft else None  # It lapses when the set changes.
    built = {each.name: to_infix(each.formula) for each in draft.automatic} | bench().by_hand
    columns = draft.review.grounding.merged.columns
    if trial and trial.accepted:
        built.setdefault(trial.feature.name, to_infix(trial.feature.formula))
    return draw(
        "build",
        draft=draft,
        trial=trial and described(trial.feature) | trial.to_dict(),
        name=trial and _free_name(trial),
        is_new=trial and not holds(draft.features, trial.feature),
        operators=_operators(bool(draft.review.grounding.links)),
        slots=LETTERS,
        picked=bench().forms["build"],
        typed={NUMBER: "A number…", TEXT: "A category, or a length of time…"},
        levels=sorted({level for each in columns.values() for level in each.levels or ()}),
        columns={to_infix(Column(name)): name for name in columns},
        built={formula: name for name, formula in built.items()},
        described=described,
        remedy=trial and REMEDIES.get(trial.rule or "", trial.remedy),
        bases={key: bench().runs[key].result.title for key in bench().bases()},
        others={
            key: run
            for key, run in bench().sets().items()
            if run.result.base and run.result is not draft.edited
        },
        summaries=[draft.base.summary] if draft.base else [],
    )


@page.post("/pick")
def pick() -> Response:
    bench().trial = None
    operator = OPERATORS[chosen("operator", OPERATORS)]
    bench().forms["build"] = request.form.copy()
    operands = [_operand(slot) for slot in LETTERS[: _slots(operator)]]
    if None in operands[: operator.arity]:
        needed = listing(LETTERS[: operator.arity])
        raise InputError(f"Choose {needed} for “{operation(operator)}”.")
    return _try(Call(operator.name, tuple(each for each in operands if each is not None)))


@page.post("/type")
def typed() -> Response:
    bench().trial = None
    if not (text := request.form.get("formula", "").strip()):
        raise InputError("Type a formula first, such as debt / income.")
    return _try(bench().draft.spelt_out(parse(text)))


@page.post("/add")
def add() -> Response:
    draft, by_hand = bench().draft, bench().by_hand
    trial = draft.review.judge(request.form["added"])
    name = " ".join(request.form.get("name", "").split())
    formula = to_infix(trial.feature.formula)
    if by_hand.get(name) == formula or (not name and formula in by_hand.values()):
        return go("build", "set")  # a double click
    name = name or _free_name(trial)
    if not trial.accepted:
        raise InputError(f"A rejected feature cannot be added. {trial.reason}")
    if not name.isprintable():
        raise InputError("A feature's name is one line of plain text.")
    if name in by_hand or draft.free_name(name, draft.features) != name:
        raise InputError(f"The name {name!r} is taken by a column or another feature.")
    if len(by_hand) >= MAX_BY_HAND:
        raise InputError(f"The workbench holds up to {MAX_BY_HAND} features made by hand.")
    bench().set_by_hand(by_hand | {name: formula})
    return go("build", "set")


@page.post("/remove")
def remove() -> Response:
    by_hand = bench().by_hand.items()
    bench().set_by_hand({name: text for name, text in by_hand if name != request.form["removed"]})
    return go("build", "set")


@page.post("/keep")
def keep() -> Response:
    """Save the ticks that were changed, for the search that the page showed."""
    before, after = (set(request.form.getlist(key, int)) for key in ("ticked", "kept"))
    bench().tick(request.form["set"], {at: at in after for at in before ^ after})
    return go("compare") if "next" in request.form else go("build", "set")


@page.post("/base")
def choose_base() -> Response:
    bench().chosen = chosen("base", bench().bases())
    return go("build", "set")


def _try(formula: Node) -> Response:
    draft = bench().draft
    bench().trial = draft, draft.review.try_formula(formula, beside=draft.features)
    return go("build")


def _free_name(trial: Trial) -> str:
    draft = bench().draft
    return unique(draft.free_name(trial.feature.name, draft.features), list(bench().by_hand))


def _operand(slot: str) -> Node | None:
    text, typed = (request.form.get(key, "").strip() for key in (slot, f"{slot}.typed"))
    if text == TEXT:
        return Constant(typed) if typed else None
    text = typed if text == NUMBER else text
    return parse(text) if text else None


def _operators(has_related: bool) -> dict[str, list[tuple[str, str, int]]]:
    """Each kind's operators, with their words and their number of operands."""
    menu: dict[str, list[tuple[str, str, int]]] = {words: [] for words in reversed(KINDS.values())}
    for operator in OPERATORS.values():
        if has_related or not isinstance(operator, Windowed):
            kind = next(words for kind, words in KINDS.items() if isinstance(operator, kind))
            menu[kind].append((operator.name, operation(operator), _slots(operator)))
    return {kind: operators for kind, operators in menu.items() if operators}


def _slots(operator: Operator) -> int:
    return len(LETTERS) if operator.variadic else operator.arity
