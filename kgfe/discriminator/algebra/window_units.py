"""The units of a related table's clock, and of a window on it."""

from functools import lru_cache

from kgfe.discriminator.algebra.opaque_units import opaque
from kgfe.errors import FormulaError
from kgfe.formula import Call, Constant, Node, columns_of
from kgfe.formula.links import SECONDS, SECONDS_A_MONTH, Link, Span, tables_of
from kgfe.knowledge.columns import Grounding
from kgfe.knowledge.units.unit import TIME, Atom, Unit

DURATION = ((TIME, 1.0),)
STEPS = {
    "year": 12 * SECONDS_A_MONTH,
    "month": SECONDS_A_MONTH,
    "day": SECONDS["day"],
    "hour": SECONDS["hour"],
    "min": SECONDS["minute"],
    "s": 1,
}
UNKNOWN_CLOCK = opaque("clock")
WINDOW_RATES = ("window_count", "window_total")


def link_of(node: Node, grounding: Grounding) -> Link | None:
    """How the table that a window reads is joined. None for an audited formula's own table."""
    tables = tables_of(columns_of(node), grounding.links)
    return grounding.links[tables[0]] if tables else None


def clock_unit(node: Node, grounding: Grounding) -> Unit:
    """The unit of a window's slopes and ages."""
    link, unit = link_of(node, grounding), grounding.graph.unit
    seconds = link.seconds if link else SECONDS["day"]
    if not seconds:
        return unit("s") * UNKNOWN_CLOCK
    steps = {**STEPS, "week": SECONDS["week"]}
    return next((unit(s) for s in steps if steps[s] == seconds), None) or unit("s").times(seconds)


def span_of(node: Call) -> Span | None:
    """The length of a window. None if it has none that can be read."""
    length = node.args[-1]
    try:
        return Span.of(length.value) if isinstance(length, Constant) else None
    except FormulaError:
        return None


def window_unit(node: Call, grounding: Grounding, less: Call | None = None) -> Unit | None:
    """The length of time that a window covers, or that it covers before the window `less`."""
    seconds, is_known = _seconds(node, grounding)
    if less:
        inner, is_inner_known = _seconds(less, grounding)
        seconds = seconds - inner if inner and is_known == is_inner_known else 0
    if not 0 < seconds < 1e15:
        return None
    return _window(seconds) if is_known else _window(seconds) * UNKNOWN_CLOCK


def per_window(measure: Unit, window: Unit) -> Unit:
    """The unit of a total over the window. Monthly amounts total to an amount, not a rate."""
    if (TIME, -1) in measure.dimension:
        periods = [(atom, 1.0) for atom, p in measure.terms if atom.dimension == DURATION and p < 0]
        measure = measure * Unit(tuple(periods[:1]))
    return measure / window


@lru_cache(maxsize=1 << 14)
def without_windows(measure: Unit) -> Unit:
    """The unit with the lengths of its windows cancelled, if it is a ratio of two totals.

    The formula states both lengths, so that such a ratio hides no factor.
    """
    windows = windows_of(measure)
    return measure / windows if windows.terms and not windows.dimension else measure


def is_rate(measure: Unit) -> bool:
    """Whether it is written as so much per period, as EUR/month is and kWh is not."""
    return any(atom.dimension == DURATION and power < 0 for atom, power in measure.terms)


def windows_of(measure: Unit) -> Unit:
    """The part of a unit that its windows make up: 1/(90*day), of EUR/(90*day)."""
    return Unit(tuple(term for term in measure.terms if term[0].kind == "window"))


def _seconds(node: Call, grounding: Grounding) -> tuple[float, bool]:
    """A window's length, or 0 if it is none of time, and whether it is truly in seconds."""
    span = span_of(node)
    if span is None or span.unit in ("events", "all"):
        return 0.0, True
    if span.unit == "ticks":
        link = link_of(node, grounding)
        return (span.amount * link.seconds, True) if link and link.seconds else (span.amount, False)
    return span.amount * (SECONDS_A_MONTH if span.unit == "months" else 1), True


@lru_cache(maxsize=1 << 10)
def _window(seconds: float) -> Unit:
    step = next((name for name, size in STEPS.items() if seconds % size == 0), "s")
    atom = Atom(f"({seconds / STEPS[step]:.12g}*{step})", DURATION, seconds, kind="window")
    return Unit(((atom, 1.0),))
