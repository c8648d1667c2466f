"""A language model that is told no scores. Its formulas owe nothing to the target's values, so
every fold shares them, and every fold can judge them."""

import math
from collections.abc import Sequence
from threading import Lock
from typing import Any

from kgfe.proposers.llm.client import ModelSettings
from kgfe.proposers.llm.dialogue import Dialogue
from kgfe.proposers.protocol import Outcome, Proposal, Proposer, SearchContext

_starting = Lock()


class Consultation:
    """Asks once for each page of columns, and once more in place of formulas that fail."""

    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.context, self.dialogue = context, Dialogue(context, settings)
        self.pages = min(len(self.dialogue.builder.pages), context.rounds)
        self.count = math.ceil(settings.features_per_call / max(self.pages, 1))
        self.lock = Lock()
        self._proposals: list[Proposal] | None = None
        self.dialogue.ask(0, self.count)

    def proposals(self) -> list[Proposal]:
        with self.lock:
            if self._proposals is None:
                self._proposals = self.dialogue.imported()
                self._proposals += [each for page in range(self.pages) for each in self._of(page)]
            return self._proposals

    def _of(self, page: int) -> list[Proposal]:
        if page:
            self.dialogue.ask(page, self.count)
        proposals, failed = self._receive()
        if failed:
            self.dialogue.ask(page, min(failed, math.ceil(self.count / 2)))
            proposals += self._receive()[0]
        return [each._replace(favoured=True, advised=True) for each in proposals]

    def _receive(self) -> tuple[list[Proposal], int]:
        """The new formulas, and how many of the reply's were invalid or rejected."""
        proposals, invalid = self.dialogue.receive()

        rejected = self.context.rejections([each.formula for each in proposals])
        for verdict in rejected:
            self.dialogue.feedback.note_rejected(verdict)
        return proposals, invalid + len(rejected)


class Advisor(Proposer):
    """One fold's share in a consultation."""

    def __init__(self, context: SearchContext, settings: ModelSettings) -> None:
        self.name = settings.agent
        self.outcomes: list[Outcome] = []
        # A leak takes columns away, and the model is then asked again.
        key = f"{self.name} on {context.columns} and {context.related}"
        with _starting:
            if key not in context.memory:
                context.memory[key] = Consultation(context, settings)
        self.consultation: Consultation = context.memory[key]

    def propose(self, round: int) -> list[Proposal]:
        self.consultation.dialogue.end_preview()
        return [] if round else self.consultation.proposals()

    def observe(self, outcomes: Sequence[Outcome]) -> None:
        self.outcomes += [each for each in outcomes if each.agent == self.name]

    def close(self) -> dict[str, Any]:
        with self.consultation.lock:
            return self.consultation.dialogue.close(self.outcomes, self.consultation.pages)
