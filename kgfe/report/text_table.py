"""A table of text that HTML, Markdown and the terminal all draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kgfe.report.escaping import markdown_code, markdown_text, one_line

if TYPE_CHECKING:
    from rich.table import Table


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    kinds: str
    """A letter per column: t for text, w for short words, c code, n a number."""
    rows: Sequence[Sequence[Any]]
    title: str = ""
    note: str = ""

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def is_wide(self) -> bool:
        """Whether a phone should show each row as a card."""
        is_matrix = set(self.kinds[1:]) == {"n"} and self.kinds[0] == "w"
        return not is_matrix and sum(2 if kind in "tc" else 1 for kind in self.kinds) > 5

    def compact(self) -> "Grid":
        """Without the columns that are empty in every row."""
        used = [at for at in range(len(self.kinds)) if any(one_line(r[at]) for r in self.rows)]
        headers, *rows = ([row[at] for at in used] for row in (self.headers, *self.rows))
        return Grid(headers, "".join(self.kinds[at] for at in used), rows, self.title, self.note)

    def to_markdown(self) -> str:
        writers = [markdown_code if kind == "c" else markdown_text for kind in self.kinds]
        rows = ([write(cell) for write, cell in zip(writers, r, strict=True)] for r in self.rows)
        lines = [map(markdown_text, self.headers), ["---"] * len(self.headers), *rows]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def to_terminal(self) -> "Table":
        from rich import box
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for header, kind in zip(self.headers, self.kinds, strict=True):
            justify: Any = "right" if kind == "n" else "left"
            heading = Text(one_line(header))
            table.add_column(heading, justify=justify, no_wrap=kind == "n", overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(one_line(cell)) for cell in row))
        return table
