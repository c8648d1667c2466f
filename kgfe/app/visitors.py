"""One private folder and one workbench for each browser."""

import secrets
import shutil
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from kgfe.app.workbench import Workbench
from kgfe.errors import InputError

MAX_VISITORS = 8
IDLE_SECONDS = 3600
"""After this long without a request, a visitor may have to make room for a new one."""


@dataclass
class Visitor:
    token: str
    folder: Path
    bench: Workbench = field(default_factory=Workbench)
    waiting: Path | None = None
    """A file that could not be read, kept until its question is answered."""
    seen: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def tidy(self) -> None:
        """Delete the uploads that nothing uses any more. Each has a folder of its own."""
        used = {path.parent for path in (self.waiting, *self.bench.files()) if path}
        for folder in set(self.folder.glob("*")) - used:
            shutil.rmtree(folder, ignore_errors=True)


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
        with self._lock:
            if len(self._by_token) >= MAX_VISITORS:
                self.dismiss(self._idlest())
            visitor = Visitor(secrets.token_urlsafe(32), Path(tempfile.mkdtemp(dir=self.folder)))
            self._by_token[visitor.token] = visitor
            return visitor

    def dismiss(self, visitor: Visitor) -> None:
        with self._lock:
            self._by_token.pop(visitor.token, None)
        visitor.bench.close()
        shutil.rmtree(visitor.folder, ignore_errors=True)

    def close(self) -> None:
        for visitor in list(self._by_token.values()):
            self.dismiss(visitor)
        self._root.cleanup()

    def _idlest(self) -> Visitor:
        resting = [each for each in self._by_token.values() if not each.bench.busy]
        idlest = min(resting, key=lambda each: each.seen, default=None)
        if idlest is None or time.monotonic() - idlest.seen < IDLE_SECONDS:
            raise InputError(
                f"The workbench is in use in {MAX_VISITORS} browsers, which is its limit. "
                "Choose “Delete my data” in one of them, or try again in an hour."
            )
        return idlest
