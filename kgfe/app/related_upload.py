"""An uploaded table of events, or a lookup table, and how it joins the main one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from kgfe.app.uploads import Upload
from kgfe.knowledge.grounding.declarations import Entries
from kgfe.runs.related_files import RelatedFile, read_related_file
from kgfe.tables.files import read_table
from kgfe.tables.reading import Reading

MAX_DESCRIBED = 300


@dataclass(frozen=True)
class RelatedUpload:
    """The fields are those of `Related`."""

    name: str
    path: Upload
    options: Reading
    on: dict[str, str] = field(default_factory=dict)
    time: str | None = None
    long: tuple[str, str] | None = None
    delay: str | None = None
    all_known: bool = False
    columns: Entries = field(default_factory=dict)

    @classmethod
    def of(cls, path: Upload) -> "RelatedUpload":
        name = re.sub(r"\W+", "_", path.name.partition(".")[0]).strip("_").lower()
        return cls(name if name[:1].isalpha() else f"table_{name}", path, Reading())

    @cached_property
    def frame(self) -> pd.DataFrame:
        """As it reads before its keys are known."""
        return read_table(self.path, self.options)[0]

    @property
    def describable(self) -> list[str]:
        """The columns that hold measurements, or of a long table, its commonest items."""
        if self.long:
            items = self.frame[self.long[0]].value_counts().index[:MAX_DESCRIBED]
            return sorted({str(item).strip() for item in items})
        joining = (self.time, *self.on.values())
        return [name for name in self.frame if name not in joining][:MAX_DESCRIBED]

    def changed(self, **said: Any) -> "RelatedUpload":
        """Return a changed copy, which rereads the file only under other options."""
        other = replace(self, **said)
        if other.options == self.options and "frame" in vars(self):
            vars(other)["frame"] = self.frame
        return other

    def renamed(self, names: Mapping[str, str]) -> "RelatedUpload | None":
        """For a main table whose columns have new `names`. None if it lacks a key."""
        if not self.on.keys() <= names.keys():
            return None
        return self.changed(on={names[ours]: theirs for ours, theirs in self.on.items()})

    @cached_property
    def file(self) -> RelatedFile:
        """As a run reads it, with its keys exactly as they are written."""
        said = {key: getattr(self, key) for key in ("columns", "long", "delay", "all_known")}
        return read_related_file(self.path, self.on, self.time, reading=self.options, **said)
