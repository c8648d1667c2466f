"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Container, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from kgfe.errors import InputError
from kgfe.runs.folder import FEATURES
from kgfe.tables.reading import Reading

if TYPE_CHECKING:
    from kgfe.runs.listing import Listing


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


def argument(help: str, metavar: str | None = None) -> Any:
    return typer.Argument(help=help, metavar=metavar)


def saved_set(path: Path) -> Path:
    return path / FEATURES if path.is_dir() else path


Texts = list[str] | None

Data = Annotated[Path, argument("A CSV, TSV, Parquet or Excel file.", "DATA")]
Features = Annotated[
    Path,
    typer.Argument(help="A features.json, or its folder.", metavar="FEATURES", callback=saved_set),
]
Columns = Annotated[Path | None, option("What the columns mean: YAML, JSON or CSV.", "FILE")]
Description = Annotated[str, option("What the table is about, in a sentence.", "TEXT")]
Ontologies = Annotated[list[Path] | None, option("An ontology of your own. Repeatable.", "FILE")]
MinGrade = Annotated[str, option("The floor: unverified, sound, coherent or named.", "GRADE")]
Strict = Annotated[bool, option("Use only what the columns file declares.", None, "--strict")]
Metric = Annotated[str | None, option("What to score by, such as auc, log_loss or mae.", "NAME")]
Groups = Annotated[str | None, option("Keep rows with one value of this together.", "COLUMN")]
Time = Annotated[str | None, option("Each row's cut-off, along which validation runs.", "COLUMN")]
Related = Annotated[
    Texts, option("A YAML list of related tables, or one's file. Repeatable.", "YAML|NAME=FILE")
]
Loss = Annotated[str | None, option("auto, squared, poisson, gamma or tweedie.", "NAME")]
Exposure = Annotated[str | None, option("Each row's exposure, as an offset.", "COLUMN")]
Weights = Annotated[str | None, option("The weight of each row.", "COLUMN")]
Jobs = Annotated[int, option("Cores to use; -1 is all.", "N")]
Force = Annotated[
    bool, option("Replace an earlier output, though never an input.", None, "--force")
]
Quiet = Annotated[bool, option("Print nothing but errors.", None, "--quiet", "-q")]
Folder = Annotated[Path, option("The folder for features.json and report.html.", "DIR")]
Form = Annotated[
    Literal["table", "json", "markdown", "html"] | None,
    option("By default a table, or what the ending of --out says.", None, "--format"),
]
Document = Annotated[Path | None, option("Write a .html, .md or .json file.", "FILE")]


def _reading(
    separator: Annotated[str | None, option("Between cells: a character, or tab.", "CHAR")] = None,
    decimal: Annotated[str | None, option("The decimal mark, . or ,", "CHAR")] = None,
    encoding: Annotated[str | None, option("The code page, such as cp1251.", "NAME")] = None,
    header: Annotated[bool | None, option("Whether the first row names the columns.")] = None,
    names: Annotated[str | None, option("The columns' names, between commas.", "A,B")] = None,
    skip: Annotated[int | None, option("Lines above the table.", "N")] = None,
    sheet: Annotated[str | None, option("The sheet of a workbook.", "NAME")] = None,
    dayfirst: Annotated[
        bool | None, option("How to read 01/02/2024.", None, "--dayfirst/--monthfirst")
    ] = None,
    missing: Annotated[Texts, option("A word for a missing value. Repeatable.", "WORD")] = None,
    text: Annotated[Texts, option("Leave this column as text. Repeatable.", "COLUMN")] = None,
    totals: Annotated[bool | None, option("Whether the last row holds totals.")] = None,
) -> Reading:
    given = dict(locals())  # each option has the name of its field
    given["names"] = map(str.strip, names.split(",")) if names else ()
    return Reading(**given)


def reads_tables(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives a command the options for reading a file, which reach it as one `reading`."""
    own, added = (dict(inspect.signature(each).parameters) for each in (command, _reading))
    del own["reading"]

    @wraps(command)
    def with_reading(**given: Any) -> Any:
        reading = _reading(**{name: given.pop(name) for name in added})
        return command(**given, reading=reading)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (own | added).values()]
    vars(with_reading)["__signature__"] = inspect.Signature(parameters)
    with_reading.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_reading


def listing(words: Texts) -> "Listing":
    from kgfe.runs.listing import Listing  # --help does without pydantic

    return Listing.of(words)


def pairs(words: Iterable[str] | None, flag: str, shape: str) -> dict[str, str]:
    found = {}
    for word in words or ():
        name, equals, value = map(str.strip, word.partition("="))
        if not (name and equals and value):
            raise InputError(f"{flag} takes {shape}, not {word!r}.")
        if name in found:
            raise InputError(f"{flag} names {name!r} twice.")
        found[name] = value
    return found


def split(words: Iterable[str] | None, whole: Container[str] = ()) -> list[str]:
    """`--ban log,exp` is `--ban log --ban exp`. The names in `whole` may hold a comma."""
    lists = ([word] if word in whole else map(str.strip, word.split(",")) for word in words or ())
    return [part for parts in lists for part in parts if part]
