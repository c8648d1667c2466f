"""Explore inside each fold, judge on the rest, and merge what the folds chose."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from kgfe.engine.dataset import Dataset
from kgfe.engine.folds import Fold
from kgfe.errors import InputError
from kgfe.formula import Column, Node, Numbers, Rows, canonical, is_shape, parse, to_infix
from kgfe.formula.tree import core
from kgfe.proposers.operands import Operands
from kgfe.proposers.protocol import Outcome, Proposal, SearchContext
from kgfe.scoring.rankers.additive_evidence import AdditiveRanker
from kgfe.scoring.rankers.cross_validated import StepwiseRanker, TopRanker
from kgfe.scoring.rankers.forward_selection import ForwardRanker
from kgfe.scoring.rankers.joint_gain import JointRanker
from kgfe.scoring.rankers.layered_evidence import LayeredRanker
from kgfe.scoring.rankers.ranker import Ranker, fold_shares
from kgfe.scoring.rankers.split_gain import SplitGainRanker
from kgfe.scoring.row_sample import RowSample
from kgfe.scoring.screens.additive_screen import AdditiveScreen
from kgfe.scoring.screens.class_screen import ClassScreen
from kgfe.scoring.screens.histograms import strengths
from kgfe.scoring.screens.joint_screen import JointScreen
from kgfe.scoring.screens.layered_screen import LayeredScreen
from kgfe.scoring.screens.linear_screen import LinearScreen
from kgfe.scoring.screens.screen import Scores, Screen
from kgfe.scoring.screens.tree_screen import TreeScreen
from kgfe.scoring.selection import advice_helps, choose
from kgfe.scoring.validation import Validator, gathered, tested
from kgfe.search.control import Control
from kgfe.search.exploration import Exploration
from kgfe.search.gate import Gate, LeakFound
from kgfe.search.lineup import Lineup
from kgfe.search.settings import SearchSettings, listed
from kgfe.search.study import Kept, SearchRecord, furthest

MIN_ROWS = 30
MAX_FEATURES, MAX_LINEAR_FEATURES = 30, 50
PLAIN_SHARE = 0.6
"""The share of a linear model's features that may be plain aggregates of history."""
LASTING_TREND = 0.8
"""The share of its error that a linear model must fall below to be given timestamps."""


@dataclass
class Search:
    validator: Validator
    gate: Gate
    lineup: Lineup
    control: Control
    settings: SearchSettings
    folds: int
    target: str
    """The target's name and description."""
    id: str
    memory: dict[str, Any]
    _rounds_done: int = 0

    def __post_init__(self) -> None:
        self.linear = self.validator.model.linear
        default_limit = (
            MAX_LINEAR_FEATURES if self.linear or self.dataset.table.events else MAX_FEATURES
        )
        self.limit = self.settings.max_features or default_limit
        self.required = list(map(parse, listed(self.settings.require)))
        self.rounds = (self.linear and self.lineup.linear_rounds) or self.lineup.rounds
        self.operands = Operands.of(self.dataset, self.gate.discriminator.inference)
        self.gate.plain = self.linear and self.lineup.selection == "auto"
        has_one_score = self._has_shapes and not self._has_many_classes
        if self.gate.monotone and not has_one_score:
            raise InputError(
                "monotone needs shapes: a linear model or the scorecard line-up, and a target of "
                "numbers or two classes."
            )
        if self.lineup.selection == "scorecard" and not has_one_score:
            raise InputError("A scorecard needs a target of numbers or two classes, and shapes.")

    @property
    def dataset(self) -> Dataset:
        return self.gate.dataset

    def run(self) -> SearchRecord:
        record = self._search_without_leaks()
        columns = self.gate.grounding.columns
        unknown = [name for name in self.dataset.inputs.names if columns[name].role == "unknown"]
        if len(unknown) > 1:
            unknown = list(strengths(RowSample(self.dataset, self.dataset.rows), unknown))
        return replace(record, leaks=self.gate.leaks, undescribed=unknown)

    def _search_without_leaks(self) -> SearchRecord:
        """Searches again whenever a leak is found, without the leaking columns."""
        if (rows := len(self.dataset.target)) < MIN_ROWS:
            refusal = f"{rows} rows are too few to judge a feature on."
            return SearchRecord(self._required(), refusal=refusal)
        folds = self.dataset.splitter.split(self.dataset.rows, self.folds)
        if not folds:
            raise InputError("The groups, times or folds given leave no rows to validate on.")
        if not all(seat.repeatable for seat in self.lineup.seats):
            folds = folds[-1:]
        self.gate.sweep()
        if any(seat.kind == "llm" for seat in self.lineup.seats):
            self.control.progress("Asking the language models", 0.1)
        if self.dataset.inputs.timestamps and self._trend_lasts(folds):
            self.gate.dataset = self.dataset.with_timestamps()
        while self.dataset.inputs.names or not self.dataset.left_out:
            self.validator = replace(self.validator, dataset=self.dataset)
            try:
                return self._search(folds)
            except LeakFound as found:
                self.gate.withhold(found.formulas)
                self._rounds_done = 0
        return SearchRecord(self._required(), refusal="No column is left.")

    def _trend_lasts(self, folds: list[Fold]) -> bool:
        """Whether a model that cannot extrapolate a trend is far better with timestamps."""
        if not self.validator.model.clips_inputs:
            return False
        without, given = (
            self.validator.error(replace(self.validator, dataset=each).predict([], folds), folds)
            for each in (self.dataset, self.dataset.with_timestamps())
        )
        return given < LASTING_TREND * without

    def _search(self, folds: list[Fold]) -> SearchRecord:
        baseline = [self.validator.submit([], fold) for fold in folds]
        required = self._required()
        with ThreadPoolExecutor(1 if self.settings.n_jobs in (None, 1) else len(folds)) as threads:
            explored = list(threads.map(lambda fold: self._explore(fold, len(folds)), folds))
        outcomes = [kept.outcome for kept in required]
        outcomes += [outcome for each in explored for outcome in each.outcomes]
        before = gathered(baseline)
        record = SearchRecord(outcomes=outcomes, folds=folds, before=before, after=before)
        record = replace(record, proposers=explored[-1].facts, cut_short=self.control.stopped())
        record = replace(record, baseline=self.validator.baseline(before, folds))
        self.control.progress("Judging on unseen rows", 0.8)
        for kept in required:
            formulas = [each.outcome.formula for each in (*record.kept, kept)]
            baseline = [self.validator.submit(formulas, fold) for fold in folds]
            record = self._extended(record, [replace(kept, gain=1.0)], gathered(baseline))
        return self._with_advice(*self._judged(record, explored, baseline), explored)

    def _judged(
        self, record: SearchRecord, explored: Sequence[Exploration], baseline: list[Future[Numbers]]
    ) -> tuple[SearchRecord, list[list[Node]]]:
        """Adds the best cut to a `record` and `baseline` that have only the required formulas.

        Also returns the set that stood for the record's in each fold.
        """
        folds, fixed = record.folds, [kept.outcome.formula for kept in record.kept]
        if not any(each.ranking for each in explored):
            nothing = "No candidate passed the rules and promised a gain."
            return replace(record, refusal=nothing), [fixed] * len(folds)
        favoured = {each.formula for each in record.outcomes if each.proposal.favoured}
        shaped = {core(node) for node in fixed if is_shape(node)}

        def cuts(ranker: Ranker, ranking: Scores) -> list[list[Node]]:
            free = {n: c for n, c in ranking.items() if n not in fixed and core(n) not in shaped}
            return [cut[: max(self.limit - len(fixed), 0)] for cut in ranker.cuts(free)]

        by_fold = [cuts(each.ranker, each.ranking) for each in explored]
        choice = choose(
            self.validator, folds, by_fold, baseline, favoured, fixed, explored[0].ranker.hurdle
        )
        ranker, merged, best = explored[0].ranker, explored[0].ranking, by_fold[0][choice.cut]
        if len(folds) > 1:
            _, ranker = self._screen_and_ranker(self.dataset.rows)
            rankings = [each.ranking for each in explored]
            merged = ranker.merge(rankings, favoured, tested(folds), gathered(baseline))
            # The chosen cut may be empty on all rows, and then the next larger one stands in.
            best = next(filter(None, cuts(ranker, merged)[choice.cut :]), [])
        if refusal := choice.refusal or (None if best else "The folds agreed on no formula."):
            record = replace(record, best=best, gain=record.gain or choice.gain, refusal=refusal)
            return record, [fixed] * len(folds)
        outcomes = furthest(each for each in record.outcomes if each.verdict)
        share = fold_shares([each[choice.cut] for each in by_fold])
        if ranker.needs_agreement:
            best = [node for node in best if share(node) > 1 / len(folds)] or best
        credit = ranker.credit({node: merged[node] for node in best})
        kept = [Kept(outcomes[node], credit[node], share(node)) for node in credit]
        record = replace(self._extended(record, kept, choice.predicted), best=best)
        return record, [fixed + each[choice.cut] for each in by_fold]

    def _with_advice(
        self, record: SearchRecord, sets: list[list[Node]], explored: Sequence[Exploration]
    ) -> SearchRecord:
        """Adds the rest of the models' formulas, which trees may use though none stands out."""
        advice = [each.advice() for each in explored]
        held = {each.outcome.formula for each in record.kept}
        credit = sum(map(Counter, advice), Counter[Node]())
        added = [node for node in credit if node not in held][: max(self.limit - len(held), 0)]
        if self.linear or not added or record.after is None:
            return record
        wanted = held.union(added)
        larger = [
            own + [node for node in more if node in wanted and node not in own]
            for own, more in zip(sets, advice, strict=True)
        ]
        after = gathered(list(map(self.validator.submit, larger, record.folds)))
        if not advice_helps(self.validator, record.folds, record.after, after):
            return record
        outcomes = furthest(each for each in record.outcomes if each.verdict)
        kept = [
            Kept(outcomes[node], credit[node], sum(node in each for each in advice) / len(advice))
            for node in added
        ]
        record = replace(record, refusal=None, gain=record.gain if record.kept else None)
        return self._extended(record, kept, after)

    def _extended(
        self, record: SearchRecord, added: Sequence[Kept], after: Numbers
    ) -> SearchRecord:
        """The record with more features, which share what they add in proportion to `gain`."""
        assert record.before is not None
        gain = self.validator.lasting_gain(record.before, after, record.folds)
        rise = gain.percent - (record.gain.percent if record.gain else 0)
        total = sum(each.gain for each in added)
        shared = [replace(each, gain=rise * each.gain / total) for each in added]
        return replace(record, kept=record.kept + shared, gain=gain, after=after)

    def _explore(self, fold: Fold, folds: int) -> Exploration:
        screen, ranker = self._screen_and_ranker(fold.train)
        trees = screen if isinstance(screen, TreeScreen | JointScreen) else None
        context = SearchContext(
            self.gate.grounding,
            self.operands,
            *self.gate.columns(),
            sample=screen.sample,
            linear=self.linear,
            rounds=self.rounds,
            seed=self.dataset.seed,
            operators=self.gate.operators,
            related=self.gate.related_columns(),
            shapes=self._has_shapes,
            monotone=self.gate.monotone,
            direction=self._direction,
            description=self.settings.description or "",
            target=self.target,
            stopped=self.control.stopped,
            estimate=screen.estimate,
            predicted=(lambda: trees.predicted) if trees else None,
            run=self.id,
            memory=self.memory,
            rejections=self.gate.rejections,
        )

        def go_on() -> bool:
            self._rounds_done += 1
            self.control.progress("Searching", 0.1 + 0.7 * self._rounds_done / self.rounds / folds)
            return not self.control.stopped()

        with_history = self.dataset.table.events and self.lineup.history_shortlist
        shortlist = with_history or self.lineup.shortlist
        proposers = [seat.build(context) for seat in self.lineup.seats]
        exploration = Exploration(proposers, screen, ranker, self.gate, shortlist)
        exploration.run(self.rounds, go_on)
        return exploration

    @property
    def _has_shapes(self) -> bool:
        """Whether shapes are proposed and of use. With history, they need a single score."""
        selection = self.lineup.selection
        seated = any(seat.kind == "shapes" for seat in self.lineup.seats)
        useful = selection == "scorecard" or (
            selection == "auto" and self.linear and "curve" in self.gate.operators
        )
        return seated and useful and not (self._has_many_classes and self.dataset.table.events)

    @property
    def _has_many_classes(self) -> bool:
        return len(self.dataset.target.classes) > 2

    def _direction(self, node: Node) -> int:
        """The user's word, or else the graph's, which knows only risks: of an event, or a count."""
        if isinstance(node, Column) and node.name in self.gate.monotone:
            return self.gate.monotone[node.name]
        target = self.dataset.target
        if not (len(target.classes) == 2 or target.loss == "poisson"):
            return 0
        event = [text for text in target.classes[-1:] if not text.isdecimal()]
        return self.gate.discriminator.inference.direction(node, ": ".join([self.target, *event]))

    def _screen_and_ranker(self, rows: Rows) -> tuple[Screen, Ranker]:
        if self._has_shapes and self.lineup.selection == "auto" and self.dataset.table.events:
            layered = LayeredScreen(self.dataset, rows, round(self.limit * PLAIN_SHARE))
            return layered, LayeredRanker(layered, self.limit)
        if self._has_shapes and self._has_many_classes:
            by_class = ClassScreen(self.dataset, rows)
            return by_class, AdditiveRanker(by_class, self.limit)
        if self._has_shapes:
            additive = AdditiveScreen(self.dataset, rows, self.lineup.selection == "scorecard")
            return additive, AdditiveRanker(additive, self.limit)
        if self.lineup.selection == "auto" and self.linear:
            linear = LinearScreen(self.dataset, rows)
            return linear, ForwardRanker(linear, self.limit)
        if self.lineup.selection == "auto" and self.dataset.table.events:
            joint = JointScreen(self.dataset, rows)
            return joint, JointRanker(joint, self.limit)
        screen = TreeScreen(self.validator, rows)
        if self.lineup.selection == "auto":
            return screen, SplitGainRanker(screen, self.limit)
        kind = StepwiseRanker if self.lineup.selection == "stepwise" else TopRanker
        return screen, kind(self.validator, rows, self.limit)

    def _required(self) -> list[Kept]:
        nodes = list(dict.fromkeys(map(canonical, self.required)))
        kept = []
        for node, ruling in zip(nodes, self.gate.rule(nodes), strict=True):
            if ruling.fate:
                raise InputError(f"{to_infix(node)} is required but {ruling.fate}. {ruling.reason}")
            outcome = Outcome("user", Proposal(node), 0, node, "kept", verdict=ruling.verdict)
            kept.append(Kept(outcome, float("nan"), 1.0))
        return kept
