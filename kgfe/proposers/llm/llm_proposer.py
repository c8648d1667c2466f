"""A language model as a proposer. It makes one call a round; replies merge in line-up order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kgfe.errors import FormulaError, InputError
from kgfe.formula import Call, Column, Node, canonical, columns_of, parse
from kgfe.proposers.llm.client import ModelSettings, Reply, read_settings
from kgfe.proposers.llm.conversation import Conversation
from kgfe.proposers.llm.grammar import Grammar
from kgfe.proposers.llm.prompting import IMPORTED, Feedback, PromptBuilder
from kgfe.proposers.llm.replies import ReplyReader, Suggestion
from kgfe.proposers.llm.schema import signature
from kgfe.proposers.llm.table_description import TableDescription
from kgfe.proposers.llm.traces import trace
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext

EXAMPLES = 41
"""Names the random stream that examples are drawn from."""
NO_COLUMNS = "It was not asked, since features may use none of the columns."


class Previewed(Exception):
    """Ends a fit once every model's first prompt is written."""


class ModelProposer(Proposer):
    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.context, self.settings, self.name = context, settings, settings.agent
        # The search restarts when it finds a leak, but the limits and the log carry over.
        self.conversation: Conversation = context.memory.get(self.name) or Conversation(
            settings, context.stopped, context.run
        )
        context.memory[self.name] = self.conversation
        self.table = table = TableDescription(context, settings)
        self.builder = PromptBuilder(table, settings)
        numeric = {name: table.holds_numbers(name) for name in table.aliases}
        self.reader = ReplyReader(table.grammar(settings.max_operators))
        links = context.grounding.links
        self.imported = self._imported_examples(Grammar(numeric, context.operators, links=links))
        self.feedback = Feedback(self.name, table, [*self.imported, *self._random_examples()])
        self.counts: Counter[str] = Counter()
        self.outcomes: list[Outcome] = []
        self.seen: set[Node] = set(self.imported)
        self.candidates = 0
        """How many all models have proposed, as of the last round."""
        self.round = 0
        self._ask(0, 0)

    def propose(self, round: int) -> list[Proposal]:
        if self.settings.preview is not None:
            raise Previewed
        self.round = round
        suggestions = self.conversation.receive(self._read)
        proposals = [each for each in map(self._proposal, suggestions) if each]
        if self.settings.candidates:
            del proposals[max(self.settings.candidates - self.candidates, 0) :]
        if self.settings.overlap:
            # Sent before this round is scored, so what it is told never depends on timing.
            self._ask(round + 1, len(proposals))
        imported = [] if round else self.imported
        return [Proposal(node, direct=True, agent=IMPORTED) for node in imported] + proposals

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.feedback.observe(outcomes)
        self.seen.update(canonical(each.proposal.formula) for each in outcomes if each.verdict)
        self.outcomes += [each for each in outcomes if each.agent == self.name]
        self.candidates += sum(each.agent.startswith("llm:") for each in outcomes)
        if not self.conversation.pending:
            self._ask(self.round + 1, 0)

    def close(self) -> dict[str, Any]:
        self.conversation.close()
        counts = {
            "proposed": self.counts["proposed"],
            "valid": self.counts["valid"],
            "new": len(self.outcomes),
            "accepted": sum(bool(each.verdict and each.verdict.accepted) for each in self.outcomes),
        }
        return counts | self.conversation.facts() | {"trace": trace(self.outcomes)}

    def _ask(self, round: int, unscored: int) -> None:
        wanted = self.settings.candidates
        if round >= self.context.rounds or (wanted and self.candidates + unscored >= wanted):
            return
        if not self.builder.pages:
            self.conversation.ended = NO_COLUMNS
            return
        feedback = self.feedback.sections(self.builder.feedback_tokens)
        prompt, schema = self.builder.request(round, feedback)
        if self.settings.preview is None:
            self.conversation.send(prompt, schema, self.builder.reply_tokens)
        else:
            self.settings.preview[self.name.removeprefix("llm:")] = prompt

    def _read(self, reply: Reply) -> list[Suggestion]:
        return self.reader.read(reply.text, cut_short=reply.failure == "truncation")

    def _proposal(self, suggestion: Suggestion) -> Proposal | None:
        self.counts["proposed"] += 1
        if suggestion.problem or suggestion.formula is None:
            self.feedback.note_invalid(suggestion.written, suggestion.problem or "")
            return None
        self.counts["valid"] += 1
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


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    return ModelProposer(context, read_settings(settings))


def preview_prompts(
    engineer: Any, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
) -> dict[str, str]:
    """Return the first prompt that `engineer.fit` would send to each model. Nothing is sent.

    Parameters
    ----------
    engineer : FeatureEngineer
        One whose `llms` or line-up names a model. It is not changed.
    X, y, groups, sample_weight
        As for `engineer.fit`.

    Examples
    --------
    >>> import kgfe
    >>> from kgfe.samples import load_sample
    >>> sample = load_sample("cholesterol")
    >>> engineer = kgfe.FeatureEngineer(columns=sample.columns, agents="febp", llms=["my-model"])
    >>> preview_prompts(engineer, sample.X, sample.y)["my-model"][:45]
    'You design new columns (features) for a table'
    """
    from sklearn.base import clone

    prompts: dict[str, str] = {}
    named = [engineer.llms] if isinstance(engineer.llms, str | Mapping) else engineer.llms or ()
    dry = clone(engineer).set_params(llms=[*named, {"preview": prompts, "log": None}])
    with suppress(Previewed):
        dry.fit(X, y, groups, sample_weight)
    if not prompts:
        raise InputError("Nothing would be sent: no model is named, or it has nothing to work on.")
    return prompts
