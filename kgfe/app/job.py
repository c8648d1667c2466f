"""A background thread for long work, with progress and a way to stop it."""

import threading
import time
from collections.abc import Callable, Mapping

from kgfe.app.messages import in_words
from kgfe.report.phrases import listing
from kgfe.search.control import Control


class Job:
    """Does each of `tasks` in turn. A stop ends the present one early, and skips the rest."""

    def __init__(self, page: str, tasks: Mapping[str, Callable[[Control], None]]) -> None:
        self.page, self.stage, self.share, self.done = page, "Starting", 0.0, 0
        self.problem: str | None = None
        self.abandoned, self.titles = False, list(tasks)
        self.stop, self.started = threading.Event(), time.monotonic()
        self.thread = threading.Thread(target=self._work, args=[tasks], daemon=True)
        self.thread.start()

    @property
    def running(self) -> bool:
        return self.thread.is_alive()

    @property
    def cut(self) -> str | None:
        """What a stop or an error left undone, in words."""
        if self.running or not (rest := self.titles[self.done + 1 :]):
            return None
        return f"The work ended during {self.titles[self.done]}, so {listing(rest)} did not run."

    def abandon(self) -> None:
        """Stop the job, and ignore any error that it raises from here on."""
        self.abandoned = True
        self.stop.set()

    def progress(self) -> dict[str, object]:
        stage = "Stopping: finishing what has begun" if self.stop.is_set() else self.stage
        seconds = round(time.monotonic() - self.started)
        label = f"{stage} · {seconds} s"
        return {"running": self.running, "stage": label, "share": self.share, "done": self.done}

    def _work(self, tasks: Mapping[str, Callable[[Control], None]]) -> None:
        for title, task in tasks.items():

            def tell(stage: str, share: float, title: str = title) -> None:
                self.stage = f"{title}: {stage[:1].lower()}{stage[1:]}"
                self.share = (self.done + share) / len(tasks)

            try:
                tell("starting", 0)
                task(Control(tell, self.stop))
            except Exception as error:
                self.problem = None if self.abandoned else in_words(error)
            if self.problem or self.stop.is_set():
                return
            self.done += 1
