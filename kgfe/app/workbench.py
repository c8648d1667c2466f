"""The state of the work on one table: its setup, its searches and the features made by hand."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from werkzeug.datastructures import MultiDict

from kgfe.app import column_grid
from kgfe.app.feature_sets import EditedSet, Result, shortfall, title_of
from kgfe.app.job import Job
from kgfe.app.related_upload import RelatedUpload
from kgfe.app.table_setup import Setup
from kgfe.errors import InputError
from kgfe.review import Trial
from kgfe.search.control import Control
from kgfe.tables.files import read_table
from kgfe.tables.reading import Reading

FIRST_ROWS, LAST_ROWS = 5, 3
BY_HAND = "by-hand"


@dataclass(frozen=True)
class Run:
    """A feature set, and the setup that it was made with."""

    setup: Setup
    result: Result
    lineup: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    whole: bool = True
    """It was not cut short, and its language models answered."""


class Edits(NamedTuple):
    """The changes by hand to a search."""

    by_hand: dict[str, str]
    left_out: frozenset[str]


@dataclass(frozen=True)
class Shown:
    """What the pages showed under one setup. A form changes only what differs from this."""

    names: dict[str, str]
    """Each column's name then, and its name now."""
    choices: dict[str, Any]
    rows: dict[str, column_grid.GridRow]


@dataclass
class Workbench:
    setup: Setup | None = None
    preview: pd.DataFrame = field(default_factory=pd.DataFrame)
    rows: int = 0
    sheet: str | None = None
    shown: dict[str, Shown] = field(default_factory=dict)
    """By the stamp of each setup that there has been."""
    refused: dict[str, column_grid.Refusal] = field(default_factory=dict)
    forms: dict[str, MultiDict[str, str]] = field(default_factory=lambda: defaultdict(MultiDict))
    """By step, the form that was last sent, for the next to start from."""
    runs: dict[str, Run] = field(default_factory=dict)
    """Every search, the newest at the end."""
    chosen: str | None = None
    """The search that the visitor last edited, or chose to build on."""
    by_hand: dict[str, str] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    """The formulas that were last unticked. A new search starts without them."""
    trial: tuple[EditedSet, Trial] | None = None
    comparison: tuple[object, dict[str, pd.DataFrame]] | None = None
    joining: RelatedUpload | None = None
    """The related table whose form is open."""
    suggested_cutoff: str | None = None
    counts: Counter[str] = field(default_factory=Counter)
    """How many searches each line-up has made."""
    job: Job | None = None
    _job_setup: Setup | None = None
    _drafts: dict[str | None, EditedSet] = field(default_factory=dict)

    @classmethod
    def of(cls, path: Path, options: Reading, **said: Any) -> "Workbench":
        frame, reading = read_table(path, options)
        ends = pd.concat([frame[:FIRST_ROWS], frame[FIRST_ROWS:][-LAST_ROWS:]])
        bench = cls(None, ends, len(frame), reading.sheet)
        bench.adopt(Setup(path, options, **said))
        return bench

    @property
    def ready(self) -> bool:
        return self.setup is not None and self.setup.target is not None

    @property
    def title(self) -> str:
        return self.current.path.name + (f" ({self.sheet})" if self.sheet else "")

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def has_work(self) -> bool:
        """Whether the visitor has done more than choose a target."""
        if (setup := self.setup) is None:
            return False
        bare = Setup(setup.path, setup.options, setup.target)
        return bool(setup != bare or self.runs or self.by_hand or self.busy)

    @property
    def current(self) -> Setup:
        assert self.setup is not None
        return self.setup

    def change(self, **said: Any) -> None:
        self.adopt(self.current.changed(**said))

    def adopt(self, setup: Setup) -> None:
        """Check a setup and make it the current one. If the check fails, nothing changes."""
        if setup == self.setup:
            return
        if setup.target is not None:
            setup.check()
        rows = {} if setup.target is None else column_grid.rows(setup)
        self.shown[setup.stamp] = Shown({name: name for name in self.preview}, setup.choices, rows)
        self.setup, self.job = setup, self.job if self.busy else None

    def search(self, lineup: str, settings: Mapping[str, Any], control: Control) -> None:
        """Adds a set beside the earlier ones, unless it only repeats one of them."""
        setup = self._job_setup or self.current
        engineer = setup.engineer(agents=lineup, **settings)
        setup.training.fit(engineer, control=control)
        note = shortfall(engineer, control)
        number = self.counts[lineup] + 1
        key = lineup if number == 1 else f"{lineup}-{number}"
        title = title_of(lineup) + f" {number}" * (number > 1) + f" ({note})" * bool(note)
        found = engineer.feature_set_
        result = Result(title, found.features_, lambda: found, lambda _: engineer.study_, True)
        _ = result.summary  # That of an empty set fits a model, which no page should wait for.
        run = Run(setup, result, lineup, settings, whole=not note)
        if twin := next((name for name, old in self.runs.items() if _repeats(run, old)), None):
            key, run = twin, self.runs[twin]
        else:
            self.counts[lineup] = number
        self.runs = self._runs_without(key) | {key: run}
        if run.whole and run.result.enforced:
            self.chosen = None

    def remove(self, key: str) -> None:
        """Remove a search, and the edited set that was built on it."""
        self.runs = self._runs_without(key)
        self._drafts.pop(key, None)

    def bases(self) -> list[str]:
        """List the searches that can be edited: the current ones that the reasoner checked."""
        runs = self.runs.items()
        return [key for key, run in runs if run.setup == self.setup and run.result.enforced]

    @property
    def base(self) -> str | None:
        """The search that is built on: the chosen one, or else the newest that is whole."""
        if self.chosen in (bases := self.bases()):
            return self.chosen
        return max(reversed(bases), key=lambda key: self.runs[key].whole, default=None)

    @property
    def draft(self) -> EditedSet:
        """The base with the visitor's changes. The drafts of other searches stay as they were."""
        key = self.base
        draft = self._drafts.get(key)
        if draft is None or draft.setup != self.setup:
            base = self.runs[key].result if key else None
            draft = EditedSet.of(self.current, base, self.left_out)
        if draft.by_hand != self.by_hand:
            draft = replace(draft, by_hand=self.by_hand)
        self._drafts[key] = draft
        return draft

    def edits(self, key: str) -> Edits | None:
        """What was changed of a search, if anything."""
        draft = self._drafts.get(key)
        return Edits(draft.by_hand, draft.left_out) if draft and draft.edited else None

    def restore(self, key: str, edits: Edits) -> None:
        run = self.runs[key]
        draft = EditedSet.of(run.setup, run.result, edits.left_out)
        self._drafts[key] = replace(draft, by_hand=edits.by_hand)

    def set_by_hand(self, by_hand: dict[str, str]) -> None:
        self.by_hand, self.chosen = by_hand, self.base
        _ = self.draft  # Store them in the draft now, before the setup can change.

    def tick(self, key: str, kept: Mapping[int, bool]) -> None:
        """Keep or leave out the features of a search, each given by its position."""
        if not kept:
            return
        draft = self.draft if key == self.base else self._drafts.get(key)
        if draft is None or draft.base is None:
            raise InputError("The search on that page has been removed, so nothing was changed.")
        asked = {text: kept[at] for at, text in enumerate(draft.base.formulas) if at in kept}
        self.left_out = frozenset(f for f in draft.left_out | asked.keys() if not asked.get(f))
        self._drafts[key], self.chosen = replace(draft, left_out=self.left_out), key

    def sets(self) -> dict[str, Run]:
        """Every set, out of date or not, by a key that is safe in an address."""
        by_hand = self.draft.only_by_hand if self.by_hand or self.left_out else None
        sets = {}
        for key, run in self.runs.items():
            sets[key] = run
            if (draft := self._drafts.get(key)) and draft.edited:
                sets[f"{key}-edited"] = Run(run.setup, draft.edited)
        return sets | ({BY_HAND: Run(self.current, by_hand)} if by_hand else {})

    def results(self) -> dict[str, Result]:
        """The sets that are up to date."""
        return {key: run.result for key, run in self.sets().items() if run.setup == self.setup}

    def start(self, page: str, tasks: Mapping[str, Callable[[Control], None]]) -> None:
        if self.job and self.busy:
            raise InputError(f"Work is under way on the {self.job.page} page. Wait, or stop it.")
        self._job_setup = self.setup
        self.job = Job(page, tasks)

    def close(self) -> None:
        if self.job:
            self.job.abandon()

    def files(self) -> Iterator[Path]:
        """The uploads that the setup, a search under way or any set still reads."""
        working = self._job_setup if self.busy else None
        for setup in filter(None, [self.setup, working, *(r.setup for r in self.runs.values())]):
            yield from (setup.path, *setup.ontologies, *(each.path for each in setup.related))
        if self.joining:
            yield self.joining.path

    def _runs_without(self, key: str) -> dict[str, Run]:
        """Return a copy, since pages read the runs while a search adds to them."""
        return {name: run for name, run in self.runs.items() if name != key}


def _repeats(run: Run, old: Run) -> bool:
    same = replace(run, result=old.result) == old and run.result.formulas == old.result.formulas
    return same and run.whole
