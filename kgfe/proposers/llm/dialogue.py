"""Asks one model for formulas on one table, and reads its replies as proposals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from kgfe.errors import FormulaError, InputError
from kgfe.formula import Call, Column, Node, canonical, columns_of, parse
from kgfe.proposers.llm.client import ModelSettings, Reply
from kgfe.proposers.llm.conversation import Conversation
from kgfe.proposers.llm.grammar import Grammar
from kgfe.proposers.llm.prompting import IMPORTED, Feedback, PromptBuilder
from kgfe.proposers.llm.replies import ReplyReader, Suggestion
from kgfe.proposers.llm.schema import signature
from kgfe.proposers.llm.table_description import TableDescription
from kgfe.proposers.llm.traces import trace
from kgfe.proposers.protocol import Outcome, Proposal, SearchContext

EXAMPLES = 41
"""Names the random stream that examples are drawn from."""
NO_COLUMNS = "It was not asked for formulas, since features may use none of the columns."


class Previewed(Exception):
    """Ends a fit once every model's first prompt is written."""


class Dialogue:
    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.context, self.settings, name = context, settings, settings.agent
        # The limits and the log hold for the whole fit, whose search restarts if it finds a leak.
        if name not in context.memory:
            context.memory[name] = Conversation(settings, context.stopped, context.run)
        self.conversation: Conversation = context.memory[name]
        self.table = table = TableDescription(context, settings)
        self.builder = PromptBuilder(table, settings)
        self.reader = ReplyReader(table.grammar(settings.max_operators))
        numeric = {column: table.holds_numbers(column) for column in table.aliases}
        links = context.grounding.links
        self._imported = self._imported_examples(Grammar(numeric, context.operators, links=links))
        self.feedback = Feedback(name, table, [*self._imported, *self._random_examples()])
        self.seen: set[Node] = set(self._imported)
        self._counts: Counter[str] = Counter()

    def imported(self) -> list[Proposal]:
        return [Proposal(node, direct=True, agent=IMPORTED) for node in self._imported]

    def ask(self, turn: int, count: int) -> None:
        """Starts a call for `count` formulas. Each turn has the next page of columns."""
        if not self.builder.pages:
            self.conversation.ended = NO_COLUMNS
            return
        prompt, schema = self.builder.request(turn, count, self.feedback)
        self.conversation.send(prompt, schema, self.builder.reply_tokens(count))

    def receive(self) -> tuple[list[Proposal], int]:
        """The reply's new formulas, and how many were invalid."""
        suggestions = self.conversation.receive(self._read)
        proposals = [each for each in map(self._proposal, suggestions) if each]
        return proposals, sum(bool(each.problem) for each in suggestions)

    def end_preview(self) -> None:
        if self.settings.preview is not None:
            raise Previewed

    def close(self, outcomes: Sequence[Outcome], pages: int) -> dict[str, Any]:
        """The facts for the record, given the model's own outcomes and how many pages it got."""
        self.conversation.close()
        counts = {
            "proposed": self._counts["proposed"],
            "valid": self._counts["valid"],
            "new": len(outcomes),
            "accepted": sum(bool(each.verdict and each.verdict.accepted) for each in outcomes),
        }
        facts = counts | self.conversation.facts() | {"trace": trace(outcomes)}
        if pages < (needed := len(self.builder.pages)):
            unseen = f"It saw {pages} of {needed} pages of columns: raise its context."
            facts["note"] = f"{facts.get('note', '')} {unseen}".strip()
        return facts

    def _read(self, reply: Reply) -> list[Suggestion]:
        return self.reader.read(reply.text, cut_short=reply.failure == "truncation")

    def _proposal(self, suggestion: Suggestion) -> Proposal | None:
        self._counts["proposed"] += 1
        if suggestion.problem or suggestion.formula is None:
            self.feedback.note_invalid(suggestion.written, suggestion.problem or "")
            return None
        self._counts["valid"] += 1
        node = self.table.unaliased(suggestion.formula)
        if canonical(node) in self.seen:
            return None
        self.seen.add(canonical(node))
        self.feedback.note_proposed(node)
        return Proposal(node, direct=True, name=suggestion.name, claim=suggestion.claim)

    def _imported_examples(self, grammar: Grammar) -> list[Node]:
        """Parse the user's examples, which are candidates too. Skip those on a withheld column."""
        nodes, withheld = [], set(self.table.grounding.columns) - set(self.table.columns)
        for text in self.settings.examples:
            try:
                node = parse(text)
                if withheld.isdisjoint(columns_of(node)):
                    grammar.check(node)
                    nodes.append(canonical(node))
            except FormulaError as error:
                raise InputError(f"The example {text!r} cannot be used. {error}") from None
        return nodes

    def _random_examples(self) -> list[Node]:
        """Random formulas of depth two at most, as in FEBP. They only show the notation."""
        if not self.builder.pages:
            return []
        page, random = self.builder.pages[0], self.context.generator(EXAMPLES)
        count, columns = self.settings.random_examples, page.vocabulary.numbers
        numeric = [name for name in self.builder.operators(page) if set(signature(name)) == {"n"}]

        def draw(order: int) -> Node:
            if not order:
                return Column(columns[int(random.integers(len(columns)))])
            name = numeric[random.integers(len(numeric))]
            return Call(name, tuple(draw(int(random.integers(order))) for _ in signature(name)))

        drawn = dict.fromkeys(
            canonical(draw(2)) for _ in range(4 * count if numeric and columns else 0)
        )
        return [self.table.unaliased(node) for node in drawn][:count]
