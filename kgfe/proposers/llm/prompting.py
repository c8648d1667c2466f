"""Builds a prompt: instructions, a page of columns, then examples and feedback from the search.

What changes from call to call comes last, so that a server can cache the rest.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kgfe.discriminator.verdict import Verdict
from kgfe.errors import InputError
from kgfe.formula import (
    OPERATORS,
    Call,
    Constant,
    Node,
    columns_of,
    is_window,
    operators_of,
    to_crpn,
)
from kgfe.formula.operators import Windowed
from kgfe.knowledge.retrieval import count_tokens
from kgfe.proposers.llm.client import ModelSettings
from kgfe.proposers.llm.schema import SLOTS, Schema, offered, reply_schema, signature
from kgfe.proposers.llm.table_description import ColumnPage, TableDescription
from kgfe.proposers.llm.text import one_line, render
from kgfe.proposers.protocol import Outcome

TOKENS_PER_FEATURE = 90
FEEDBACK_SHARE = {True: 0.22, False: 0.07}
"""The share of the context that is kept for feedback, by whether it has scores."""
HEADINGS = 110
"""Tokens for the headings of the sections that an empty prompt lacks."""
MIN_PAGE = 250
BEST = 10
REJECTIONS = 6
RECENT = 12
FAMILIAR = (
    "+ - * / % ** > >= < <= == != abs sqrt log log1p log10 exp sin cos neg reciprocal not "
    "is_missing year month day weekday hour day_of_year"
)
"""The operators that a prompt lists without explaining them."""
IMPORTED = "imported"
REASONS = {
    "undefined": "It is constant, or undefined in too many rows.",
    "withheld": "It may not be used.",
}
"""Sent in place of the loop's own reasons, which may quote a cell."""


class PromptBuilder:
    def __init__(self, table: TableDescription, settings: ModelSettings) -> None:
        self.context, self.settings = table.context, settings
        count, share = settings.features_per_call, FEEDBACK_SHARE[settings.scores]
        self._reserved = self.reply_tokens(count) + int(share * min(settings.context, 6_000))
        """Tokens for the feedback and the reply."""
        blank = ColumnPage([], [], [], table.vocabulary(table.columns), [])
        fixed = count_tokens(self._text(blank, {}, 1, count)) + HEADINGS
        room = settings.context - self._reserved - fixed
        if room < MIN_PAGE:
            raise InputError(
                f"A context of {settings.context:,} tokens leaves {settings.agent} no room for "
                "columns. Raise context, or lower features_per_call."
            )
        self.pages = [page for page in table.pages(room) if self.operators(page)]

    def operators(self, page: ColumnPage) -> list[str]:
        return offered(self.context.operators, page.vocabulary)

    def reply_tokens(self, count: int) -> int:
        return TOKENS_PER_FEATURE * count

    def request(self, turn: int, count: int, feedback: "Feedback") -> tuple[str, Schema]:
        page, settings = self.pages[turn % len(self.pages)], self.settings
        sections = feedback.sections(self._reserved - self.reply_tokens(count))
        schema = reply_schema(self.context.operators, page.vocabulary, count, settings.constants)
        return self._text(page, sections, turn + 1, count), schema

    def _text(
        self, page: ColumnPage, feedback: Mapping[str, Sequence[str]], turn: int, count: int
    ) -> str:
        context, settings, operators = self.context, self.settings, self.operators(page)
        windowed = [name for name in operators if isinstance(OPERATORS[name], Windowed)]
        return render(
            "propose",
            description="" if settings.blind else one_line(context.description, 600),
            target="" if settings.blind else one_line(context.target, 200).removesuffix("."),
            classifies=bool(context.sample.target.classes),
            linear=context.linear,
            page=page,
            operators=[_explained(name) for name in operators if name not in windowed],
            windowed=list(map(_explained, windowed)),
            lists=any(not signature(name).islower() for name in operators),
            example=json.dumps(_example(operators)),
            count=count,
            max_operators=settings.max_operators,
            constants=settings.constants,
            feedback=feedback,
            turn=settings.scores and turn,
        )


def _explained(name: str) -> str:
    if name in FAMILIAR.split() or name.startswith(("rising_", "falling_")):
        return name
    letters = zip(SLOTS, signature(name), strict=False)
    slots = [f"the list {slot}" if sort.isupper() else slot for slot, sort in letters]
    words = OPERATORS[name].words.format(*slots, all=" and ".join(slots), rest=slots[-1])
    return f"{name} ({words})"


def _example(operators: list[str]) -> dict[str, Any]:
    """A sample reply. It has placeholders, since a small model would copy real columns."""
    name = "/" if "/" in operators or not operators else operators[0]
    formula = {"op": name, "a": "<column>"}
    formula |= dict.fromkeys(SLOTS[1 : len(signature(name))], "<another column>")
    return {"features": [{"name": "<short name>", "formula": formula, "why": "<one sentence>"}]}


class Feedback:
    """What a model is told of the search so far: scores, rejections and recent formulas."""

    def __init__(self, agent: str, table: TableDescription, examples: Sequence[Node]) -> None:
        self.agent, self.table = agent, table
        self.examples = [self._postfix(node) for node in examples]
        self.scores: dict[str, float] = {}
        self.rejections: dict[str, str] = {}
        self.recent: list[str] = []

    def note_proposed(self, node: Node) -> None:
        self.recent.append(self._postfix(node))

    def note_invalid(self, written: str, problem: str) -> None:
        self.rejections.pop(written, None)
        self.rejections[written] = problem

    def note_rejected(self, verdict: Verdict) -> None:
        self.note_invalid(self._postfix(verdict.formula), self._broken_rule(verdict))

    def observe(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            if not self.table.aliases.keys() >= {*columns_of(outcome.proposal.formula)}:
                continue  # Another proposer may read a column that is not to be sent.
            if outcome.score is not None:
                self.scores[self._shown(outcome)] = outcome.score
            elif outcome.agent == self.agent and outcome.fate != "not selected":
                self.note_invalid(self._shown(outcome), self._reason(outcome))

    def sections(self, budget: int) -> dict[str, list[str]]:
        """The lines of each section, within its share of the tokens, so that no prompt grows."""
        ranked = sorted(self.scores, key=lambda text: -self.scores[text])[:BEST]
        examples = [text for text in self.examples if text not in self.scores][: BEST - len(ranked)]
        rejected = list(self.rejections)[::-1][:REJECTIONS]
        recent = [text for text in self.recent[::-1] if text not in (*ranked, *rejected)][:RECENT]
        scored = [f"{text} (score {self.scores[text]:.3g})" for text in ranked]
        best = _within([*scored, *examples], 0.5 * budget)
        budget -= sum(map(_cost, best))
        reasons = _within([f"{text} ({self.rejections[text]})" for text in rejected], 0.7 * budget)
        return {
            "best": [line for line in best[::-1] if line in scored],
            "examples": [line for line in best if line not in scored],
            "rejected": reasons,
            "recent": _within(recent, budget - sum(map(_cost, reasons))),
        }

    def _postfix(self, node: Node) -> str:
        return to_crpn(self.table.aliased(node))

    def _shown(self, outcome: Outcome) -> str:
        """The formula as proposed, since the loop may have clipped it at values from the rows."""
        node = outcome.proposal.formula
        from_no_rows = outcome.agent.startswith("llm:") or outcome.agent == IMPORTED
        return self._postfix(node if from_no_rows else _masked(node, outcome.proposal.favoured))

    def _reason(self, outcome: Outcome) -> str:
        verdict = outcome.verdict
        if outcome.fate != "rejected" or verdict is None:
            return REASONS.get(outcome.fate, outcome.fate)
        if {"clip", "coalesce"} & operators_of(verdict.offender or verdict.formula):
            # The reason may quote constants that the loop took from the rows.
            return "It breaks a rule." if self.table.blind else str(verdict.rule)
        return self._broken_rule(verdict)

    def _broken_rule(self, verdict: Verdict) -> str:
        if self.table.blind:
            return "It breaks a rule."
        return one_line(f"{verdict.rule}: {verdict.reason}", 220)


def _masked(node: Node, from_graph: bool) -> Node:
    """Replace with "?" each constant that may come from the rows. A window's length stays."""
    if isinstance(node, Call):
        hidden = len(node.args[:1] if is_window(node) else node.args)
        args = [_masked(arg, from_graph) for arg in node.args[:hidden]]
        return Call(node.operator, (*args, *node.args[hidden:]))
    if isinstance(node, Constant) and (isinstance(node.value, str) or not from_graph):
        return Constant("?")
    return node


def _cost(line: str) -> int:
    return count_tokens(line) + 2


def _within(lines: list[str], budget: float) -> list[str]:
    kept = []
    for line in lines:
        if (cost := _cost(line)) <= budget:
            budget -= cost
            kept.append(line)
    return kept
