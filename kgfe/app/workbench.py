"""One visitor's table, searches and features made by hand."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
from werkzeug.datastructures import MultiDict

from kgfe.app.job import Job
from kgfe.app.sets import Draft, Result, searched
from kgfe.app.setup import Setup
from kgfe.errors import InputError
from kgfe.review import Trial
from kgfe.search.control import Control
from kgfe.tables.files import read_table
from kgfe.tables.reading import Reading

PREVIEW_ROWS = 5


@dataclass(frozen=True)
class Run:
    setup: Setup
    result: Result


@dataclass
class Workbench:
    setup: Setup | None = None
    preview: pd.DataFrame = field(default_factory=pd.DataFrame)
    rows: int = 0
    forms: dict[str, MultiDict[str, str]] = field(default_factory=lambda: defaultdict(MultiDict))
    """By step, the form that was last sent, for the next to start from."""
    runs: dict[str, Run] = field(default_factory=dict)
    """The last of each line-up, the newest at the end."""
    by_hand: dict[str, str] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()
    """The formulas of automatic features that the visitor does not want."""
    trial: tuple[Draft, Trial] | None = None
    comparison: tuple[object, list[pd.DataFrame]] | None = None
    job: Job | None = None
    _draft: Draft | None = None

    @classmethod
    def of(cls, path: Path, options: Reading, **said: Any) -> "Workbench":
        frame = read_table(path, options)[0]
        return cls(Setup(path, options, **said), frame.head(PREVIEW_ROWS).copy(), len(frame))

    @property
    def ready(self) -> bool:
        return self.setup is not None and self.setup.target is not None

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def current(self) -> Setup:
        assert self.setup is not None
        return self.setup

    def change(self, **said: Any) -> None:
        """Nothing changes unless all of it can be used."""
        changed = self.current.changed(**said)
        if changed != self.current:
            self.refuse_while_busy()
            changed.check()
            self.setup, self.job = changed, None

    def search(self, lineup: str, settings: Mapping[str, Any], control: Control) -> None:
        setup = self.current
        engineer = setup.engineer(agents=lineup, **settings)
        setup.training.fit(engineer, control=control)
        key, result = lineup, searched(lineup, engineer)
        stopped = f"{lineup}-stopped"
        if control.stop.is_set() and result.feature_set.run_["cut_short"]:
            # A search that was stopped must not cost the visitor a finished one.
            key, result = stopped, replace(result, title=f"{result.title} (stopped)")
        earlier = {name: run for name, run in self.runs.items() if name not in (key, stopped)}
        self.runs = earlier | {key: Run(setup, result)}

    def fresh(self) -> dict[str, Result]:
        """The runs made since the target or the columns last changed."""
        return {name: run.result for name, run in self.runs.items() if run.setup == self.setup}

    @property
    def draft(self) -> Draft:
        """The newest set that the reasoner vouches for, with the visitor's changes."""
        vouched = [each for each in self.fresh().values() if each.feature_set.run_["enforced"]]
        base, last = vouched[-1] if vouched else None, self._draft
        if last is None or last.setup is not self.setup or last.base is not base:
            last = Draft.of(self.current, base)
        if (last.by_hand, last.left_out) != (self.by_hand, self.left_out):
            last = replace(last, by_hand=dict(self.by_hand), left_out=self.left_out)
        self._draft = last
        return last

    def results(self) -> dict[str, Result]:
        """Every set there is now, by a key that is safe in an address."""
        by_hand = self.draft.results if self.by_hand or self.left_out else {}
        return self.fresh() | by_hand

    def start(self, page: str, tasks: Mapping[str, Callable[[Control], None]]) -> None:
        self.refuse_while_busy()
        self.job = Job(page, tasks)

    def close(self) -> None:
        if self.job:
            self.job.abandon()

    def refuse_while_busy(self) -> None:
        if self.job and self.busy:
            raise InputError(f"Work is under way on the {self.job.page} page. Wait, or stop it.")

    def files(self) -> Iterator[Path]:
        if self.setup:
            yield from (self.setup.path, *self.setup.ontologies)
