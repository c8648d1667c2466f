"""A private folder and workbenches for each browser, whose work carries over between tables."""

import secrets
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from kgfe.app.messages import in_words
from kgfe.app.table_setup import Setup
from kgfe.app.uploads import sheet_names
from kgfe.app.workbench import Workbench
from kgfe.auditing import Audit
from kgfe.errors import InputError
from kgfe.formula import Column, parse, substitute, to_infix
from kgfe.formula.links import EARLIER
from kgfe.report.phrases import listing
from kgfe.tables.reading import Reading, match_names

MAX_VISITORS = 8
IDLE_SECONDS = 3600
"""After this long without a request, a visitor may have to make room for a new one."""


@dataclass(frozen=True)
class Waiting:
    """A file that could not be read, and the answers given so far on how to read it."""

    path: Path
    answers: dict[str, str]

    @property
    def sheets(self) -> dict[str, str]:
        """The choices of a menu of its sheets, if it is a workbook."""
        return {name: name for name in sheet_names(self.path)}


@dataclass
class Visitor:
    token: str
    folder: Path
    bench: Workbench = field(default_factory=Workbench)
    earlier: list[Workbench] = field(default_factory=list)
    """Other tables with work on them, the latest first."""
    waiting: Waiting | None = None
    audit: tuple[str, Audit, dict[str, str]] | None = None
    """The name of the audited file, the result, and the form that asked for it."""
    notices: list[str] = field(default_factory=list)
    """Messages for the next page to show."""
    seen: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def benches(self) -> list[Workbench]:
        return [self.bench, *self.earlier]

    @property
    def is_empty(self) -> bool:
        """Whether nothing has been read for it, as after an upload that failed."""
        return not (self.audit or self.lock.locked() or any(each.setup for each in self.benches))

    def open(self, new: Workbench) -> None:
        """Switch to a new table, and carry over the work on the most similar earlier one."""
        begun = [each for each in self.benches if each.ready or each.has_work]
        old = max(begun, key=lambda each: _likeness(each, new), default=None)
        if old and _likeness(old, new) > 0.5:
            new = self._carried(old, new)
        elif self.bench.setup and self.bench.setup.path == new.current.path:
            new.adopt(replace(new.current, ontologies=self.bench.setup.ontologies))
        self.turn_to(new)

    def turn_to(self, bench: Workbench) -> None:
        if bench is not self.bench and self.bench.has_work:
            self.notices.append(f"Your work on {self.bench.title} is kept at the foot of step 1.")
        self.earlier = [each for each in self.benches if each is not bench and each.has_work]
        self.bench, self.waiting = bench, None

    def tidy(self) -> None:
        """Delete the uploads that nothing uses any more. Each has a folder of its own."""
        used = {path.parent for bench in self.benches for path in bench.files()}
        used |= {self.waiting.path.parent} if self.waiting else set()
        for folder in set(self.folder.glob("*")) - used:
            shutil.rmtree(folder, ignore_errors=True)

    def _carried(self, old: Workbench, new: Workbench) -> Workbench:
        """Move the new table into `old` if all its work fits. Else copy what fits into `new`."""
        names, before = _counterparts(old, new), old.current
        gone = [name for name in old.preview if name not in names]
        if old.has_work and (gone or (before.path, old.sheet) != (new.current.path, new.sheet)):
            unread = before.path != new.current.path and before.options != Reading()
            self.notices.append(
                f"What you said of {old.title} carries over"
                + (", but not your answers on how to read it." if unread else ".")
                + (f" This table lacks {listing(gone, 6)}." if gone else "")
            )
        setup = before.on(new.current.path, new.current.options, names)
        if not gone:
            with suppress(InputError):  # The check of the copy says why.
                _move(old, new, setup, names)
                return old
        _copy_formulas(old, new, names)
        new.adopt(replace(setup, target=None))
        try:
            new.adopt(replace(new.current, target=setup.target))
        except InputError as error:
            self.notices.append(f"Choose the target again. {in_words(error)}")
        return new


def _counterparts(old: Workbench, new: Workbench) -> dict[str, str]:
    """The new name of each old column: by position in the same sheet, and otherwise by name."""
    before, after = list(old.preview), list(new.preview)
    if (old.current.path, old.sheet, len(before)) == (new.current.path, new.sheet, len(after)):
        return dict(zip(before, after, strict=True))
    return match_names(before, after)


def _likeness(old: Workbench, new: Workbench) -> float:
    """The share of all their columns that the two have in common, or 1 if `new` has them all."""
    common, before = len(_counterparts(old, new)), old.preview.shape[1]
    return 1.0 if common == before else common / (before + new.preview.shape[1] - common)


def _move(old: Workbench, new: Workbench, setup: Setup, names: dict[str, str]) -> None:
    """Give `old` the table of `new`, which has all its columns. An error changes nothing."""
    if old.ready:
        setup.check()
    for stamp, shown in old.shown.items():
        now = {then: names[name] for then, name in shown.names.items()}
        old.shown[stamp] = replace(shown, names=now)
    old.refused = {names[name]: refusal for name, refusal in old.refused.items()}
    old.preview, old.rows, old.sheet = new.preview, new.rows, new.sheet
    old.joining = old.suggested_cutoff = None
    _copy_formulas(old, old, names)
    old.adopt(setup)


def _copy_formulas(old: Workbench, new: Workbench, names: dict[str, str]) -> None:
    columns = {before: Column(after) for before, after in names.items()}
    columns |= {f"{EARLIER}.{before}": Column(f"{EARLIER}.{now}") for before, now in names.items()}

    def renamed(formula: str) -> str:
        return to_infix(substitute(parse(formula), columns))

    new.by_hand = {name: renamed(formula) for name, formula in old.by_hand.items()}
    new.left_out = frozenset(map(renamed, old.left_out))


class Visitors:
    def __init__(self) -> None:
        self._root = tempfile.TemporaryDirectory(prefix="kgfe-app-", ignore_cleanup_errors=True)
        self.folder = Path(self._root.name)
        self._by_token: dict[str, Visitor] = {}
        self._lock = threading.RLock()

    def find(self, token: str | None) -> Visitor | None:
        if visitor := self._by_token.get(token or ""):
            visitor.seen = time.monotonic()
        return visitor

    def admit(self) -> Visitor:
        """Return a new visitor, whose lock is held."""
        with self._lock:
            if len(self._by_token) >= MAX_VISITORS:
                self.dismiss(self._idlest())
            visitor = Visitor(secrets.token_urlsafe(32), Path(tempfile.mkdtemp(dir=self.folder)))
            visitor.lock.acquire()
            self._by_token[visitor.token] = visitor
            return visitor

    def dismiss(self, visitor: Visitor) -> None:
        with self._lock:
            self._by_token.pop(visitor.token, None)
        for bench in visitor.benches:
            bench.close()
        shutil.rmtree(visitor.folder, ignore_errors=True)

    def close(self) -> None:
        for visitor in list(self._by_token.values()):
            self.dismiss(visitor)
        self._root.cleanup()

    def _idlest(self) -> Visitor:
        """Choose an empty or long-idle visitor to dismiss, if possible one with no work to lose."""
        idle = [
            each
            for each in self._by_token.values()
            if (each.is_empty or time.monotonic() - each.seen >= IDLE_SECONDS)
            and not any(bench.busy for bench in each.benches)
        ]
        if not idle:
            raise InputError(
                f"The workbench is in use in {MAX_VISITORS} browsers, which is its limit. "
                "Choose “Delete my data” in one of them, or try again in an hour."
            )
        return min(idle, key=lambda each: (any(b.has_work for b in each.benches), each.seen))
