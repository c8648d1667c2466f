"""A language model as a proposer. One that learns from scores makes one call a round."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from kgfe.errors import InputError
from kgfe.formula import canonical
from kgfe.proposers.llm.advisor import Advisor
from kgfe.proposers.llm.client import ModelSettings, read_settings
from kgfe.proposers.llm.dialogue import Dialogue, Previewed
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext


class ModelProposer(Proposer):
    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.context, self.settings, self.name = context, settings, settings.agent
        self.dialogue = Dialogue(context, settings)
        self.outcomes: list[Outcome] = []
        self.candidates = 0
        """How many all models have proposed, as of the last round."""
        self.round = 0
        self._ask(0, 0)

    def propose(self, round: int) -> list[Proposal]:
        self.dialogue.end_preview()
        self.round = round
        proposals, _ = self.dialogue.receive()
        if self.settings.candidates:
            del proposals[max(self.settings.candidates - self.candidates, 0) :]
        if self.settings.overlap:
            # Sent before this round is scored, so what it is told never depends on timing.
            self._ask(round + 1, len(proposals))
        return proposals if round else self.dialogue.imported() + proposals

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.dialogue.feedback.observe(outcomes)
        self.dialogue.seen.update(canonical(o.proposal.formula) for o in outcomes if o.verdict)
        self.outcomes += [each for each in outcomes if each.agent == self.name]
        self.candidates += sum(each.agent.startswith("llm:") for each in outcomes)
        if not self.dialogue.conversation.pending:
            self._ask(self.round + 1, 0)

    def close(self) -> dict[str, Any]:
        return self.dialogue.close(self.outcomes, self.context.rounds)

    def _ask(self, round: int, unscored: int) -> None:
        wanted = self.settings.candidates
        if round < self.context.rounds and not (wanted and self.candidates + unscored >= wanted):
            self.dialogue.ask(round, self.settings.features_per_call)


def build(context: SearchContext, settings: Mapping[str, Any]) -> Proposer:
    model = read_settings(settings)
    return ModelProposer(context, model) if model.scores else Advisor(context, model)


def preview_prompts(
    engineer: Any, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
) -> dict[str, str]:
    """Return the first prompt that `engineer.fit` would send to each model. Nothing is sent.

    The prompts that ask about unknown columns come before it.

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
