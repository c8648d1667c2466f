"""Figures and lists, put into words."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgfe.engine.run_record import Structure
    from kgfe.formula import Operator

METRICS = {
    "mae": "mean absolute error",
    "rmse": "root mean squared error",
    "rae": "relative absolute error",
    "log_loss": "log loss",
    "r2": "R²",
    "auc": "AUC",
    "gini": "Gini",
    "ks": "KS",
    "pr_auc": "PR-AUC",
    "f1": "F1",
    "deviance": "deviance",
    "d2": "D²",
}
LETTERS = "ABCD"
ENDINGS = {"hinge": ", or else zero", "stepped_curve": " that may jump above B, C, …"}
POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
MODELS = {"lightgbm": "LightGBM", "forest": "a random forest", "linear": "a linear model"}


def metric(name: str | None) -> str:
    return METRICS.get(name, name) if name else ""


def unit(text: str) -> str:
    """A unit in Pint's spelling, typeset: m**2 becomes m²."""
    if text == "like dimensionless":
        return "a ratio, scale unknown"
    if text.startswith("like "):
        return f"like {unit(text.removeprefix('like '))}, scale unknown"
    powers = re.sub(r"\*\*([2-9])(?![.\d])", lambda found: POWERS[int(found[1])], text)
    return powers.replace("**", "^").replace("*", "·").replace("dimensionless", "no unit")


def per_window(text: str) -> str:
    """A unit with its length of time in words: EUR/(90*day) becomes "EUR per 90 days"."""
    found = re.fullmatch(r"([^()]+)/\((\d+)\*(year|month|day|hour|min|s)\)", text)
    if not found:
        return text
    amount, length, step = found[1], int(found[2]), found[3]
    step = {"min": "minute", "s": "second"}.get(step, step)
    span = step if length == 1 else count(length, step)
    return f"per {span}" if amount == "1" else f"{amount} per {span}"


def model(name: str, loss: str | None = None) -> str:
    """Such as "a Poisson GLM"."""
    words = MODELS.get(name, name)
    if loss in (None, "squared"):
        return words
    family = str(loss).capitalize()
    return f"a {family} GLM" if name == "linear" else f"{words} under the {family} loss"


def decimals(value: float) -> int:
    """For a percentage: one, or two where one would hide most of it."""
    return 2 if 0 < abs(round(value, 2)) < 1 else 1


def percent(value: float | None) -> str:
    """A signed percentage. One that rounds to zero has no sign."""
    if value is None:
        return ""
    return f"{value:+.{decimals(value)}f}%" if round(value, 2) else "0.0%"


def plus_minus(found: Mapping[str, Any]) -> str:
    """A gain's standard error, with as many decimals as the gain or as it needs."""
    if (error := found["standard_error"]) is None:
        return ""
    return f" ± {error:.{2 if 0.005 <= error < 0.05 else decimals(found['percent'] or 0)}f}"


def gain(found: Mapping[str, Any] | None) -> str:
    """Such as "+4.1% ± 0.9"."""
    if not found or found["percent"] is None:
        return ""
    return percent(found["percent"]) + plus_minus(found)


def could_be_chance(found: Mapping[str, Any]) -> bool:
    error = found["standard_error"]
    return error is None or abs(found["percent"] or 0) < 2 * error


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:,.4g}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


def listing(items: Iterable[object], most: int = 8) -> str:
    words = list(map(str, items))
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def split(folds: int, how: str, structure: "Structure | None") -> str:
    """How rows are validated, and why."""
    words = f"{count(folds, 'fold')}, {how}."
    if structure and structure.clock:
        words += f" Time column: {structure.clock[0]}."
    if structure and structure.reason:
        words += f" kgfe chose this split because {structure.reason}."
    return words


def operands(operator: "Operator") -> str:
    return "A, B, …" if operator.variadic else ", ".join(LETTERS[: operator.arity])


def operation(operator: "Operator") -> str:
    """Such as "A divided by B"."""
    windowed = operator.name.endswith("_over")
    names = [f"the window {each}" if each == "B" and windowed else each for each in LETTERS]
    words = operator.words.format(*names, all=operands(operator), rest="B, C, …")
    return words + ENDINGS.get(operator.name, "")


def shape(evidence: Mapping[str, Any]) -> str:
    direction = evidence.get("direction")
    if direction in ("rising", "falling"):
        return f"{direction}, {'monotonic' if evidence.get('monotonic') else 'not monotonic'}"
    return {"mixed": "both ways", "flat": "no clear trend"}.get(str(direction), "")
