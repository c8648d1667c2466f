"""How a caller follows a search, and ends it early with what has been found."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event


@dataclass
class Control:
    progress: Callable[[str, float], None] = lambda stage, share: None
    """Gets the stage in words and the share done, from any thread."""
    stop: Event = field(default_factory=Event)
    deadline: float = float("inf")
    interrupted: bool = False

    def stopped(self) -> bool:
        return self.stop.is_set() or time.monotonic() > self.deadline


@contextmanager
def progress_bar() -> Iterator[Control]:
    """A Control that draws on standard error."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(*columns, console=console, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield Control(lambda stage, share: bar.update(task, description=stage, completed=share))
        bar.update(task, description="Done", completed=1)
