"""A line-up: who proposes, for how many rounds, and how candidates are selected."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from kgfe.discriminator.verdict import GRADES
from kgfe.errors import InputError, suggestion
from kgfe.folders import bundled
from kgfe.formula import OPERATORS
from kgfe.proposers.protocol import Proposer, SearchContext

KINDS = ("concepts", "history", "shapes", "enumeration", "expansion", "dqn", "llm")
SELECTIONS = ("auto", "stepwise", "top", "scorecard")


@dataclass(frozen=True)
class Seat:
    """One proposer's place in a line-up."""

    kind: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def repeatable(self) -> bool:
        """Whether it is cheap enough for each fold. A model that sees no scores is asked once."""
        return not (self.settings.get("learn") or self.settings.get("scores"))

    def start(self) -> None:
        """Starts a learning DQN's process, so that a failure shows before any work is done."""
        if self.kind == "dqn" and self.settings.get("learn"):
            import_module("kgfe.proposers.dqn").start()

    def build(self, context: SearchContext) -> Proposer:
        module = {"concepts": "graph_formulas", "shapes": "shaping"}.get(self.kind, self.kind)
        return import_module(f"kgfe.proposers.{module}").build(context, self.settings)


@dataclass(frozen=True)
class Lineup:
    name: str
    seats: tuple[Seat, ...]
    rounds: int = 3
    linear_rounds: int = 0
    """Rounds for a linear model, where they differ."""
    shortlist: int = 12
    """How many candidates pass the screen in a round."""
    history_shortlist: int = 0
    """The same with related tables, where it differs."""
    selection: str = "auto"
    enforce: bool = True
    min_grade: str = GRADES[0]
    operators: Sequence[str] = tuple(OPERATORS)


def bundled_lineups() -> list[str]:
    return sorted(path.stem for path in bundled("agents").glob("*.toml"))


def load_lineup(agents: str | PathLike[str], llms: Sequence[Any] | str | None = None) -> Lineup:
    """`agents` is a bundled name or a TOML file. Each of `llms` is a model's name or settings."""
    names = bundled_lineups()
    path = bundled("agents") / f"{agents}.toml" if agents in names else Path(agents)
    if not path.is_file():
        hint = suggestion(agents, names)
        raise InputError(f"{str(agents)!r} is no file, nor one of {', '.join(names)}.{hint}")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        shared = {"scores": table.get("selection", "auto") != "auto"} | table.pop("llm", {})
        seats = [Seat(entry.pop("kind", ""), entry) for entry in table.pop("proposers", [])]
        if unknown := table.keys() - {each.name for each in fields(Lineup)}:
            raise ValueError(f"no key {min(unknown)!r}")
        lineup = Lineup(path.stem, _with_models(seats, llms, shared), **table)
        _check(lineup)
    except (ValueError, TypeError, AttributeError, OSError) as error:
        raise InputError(f"The line-up {path.name} cannot be used: {error}") from error
    return lineup


def _with_models(seats: list[Seat], llms: Any, shared: Mapping[str, Any]) -> tuple[Seat, ...]:
    """Adds a seat for each of `llms`, and gives every language model the `shared` settings.

    An entry of `llms` that names no model overrides the settings of them all.
    """
    overrides: dict[str, Any] = {}
    for entry in [llms] if isinstance(llms, str | Mapping) else llms or ():
        settings = {"model": entry} if isinstance(entry, str) else dict(entry)
        if "model" in settings:
            seats.append(Seat("llm", settings))
        else:
            overrides |= settings
    return tuple(
        Seat("llm", {**shared, **seat.settings, **overrides}) if seat.kind == "llm" else seat
        for seat in seats
    )


def _check(lineup: Lineup) -> None:
    if not lineup.seats:
        raise ValueError("it has no proposer. Name a model with --llm, or llms= in Python.")
    settings = [seat.settings for seat in lineup.seats if seat.kind == "llm"]
    models = [each.get("name") or each.get("model") for each in settings]
    if len(set(models)) < len(models):
        raise ValueError("one model stands twice. Give each a `name`.")
    choices: list[tuple[str, Sequence[str]]] = [(seat.kind, KINDS) for seat in lineup.seats]
    choices += [(lineup.selection, SELECTIONS), (lineup.min_grade, GRADES)]
    choices += [(operator, tuple(OPERATORS)) for operator in lineup.operators]
    for value, known in choices:
        if value not in known:
            raise ValueError(f"{value!r} is not one of {', '.join(known)}.")
    counts = (
        lineup.rounds - 1,
        lineup.linear_rounds,
        lineup.history_shortlist,
        lineup.shortlist - 1,
    )
    if not all(isinstance(count, int) and count >= 0 for count in counts):
        raise ValueError("rounds and shortlist are whole numbers above zero.")
