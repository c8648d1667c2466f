"""Short phrases for common patterns, each of which stands in a name where a column would."""

from collections.abc import Callable
from dataclasses import dataclass

from kgfe.discriminator.algebra.window_units import span_of
from kgfe.features import name_for
from kgfe.formula import Call, Column, Constant, Node, columns_of, is_window, substitute
from kgfe.formula.links import tables_of
from kgfe.formula.operators.fitted import GROUP_STATISTICS
from kgfe.knowledge.columns import Grounding
from kgfe.search.window_words import split_filter, stands_for_events, tick_of

BY_GROUP = {f"group_{how}": how for how in GROUP_STATISTICS}
STATISTICS = {"sum": "total", "spread": "std", "slope": "trend"}
SHORT_TIMES = {"d": 86_400, "h": 3600, "min": 60, "s": 1}
RELATIONS = {"-": "minus", "/": "per"}


@dataclass(frozen=True)
class Idioms:
    grounding: Grounding
    is_condition: Callable[[Node], bool]
    by_concepts: Callable[[Node], Node]
    """Puts each concept's name in the place of its formula."""

    def __call__(self, node: Node) -> Node:
        if not isinstance(node, Call):
            return node
        if self._is_linked(node):
            return Column(" ".join(self._window(node)))
        if node.operator in RELATIONS and all(map(self._is_linked, node.args)):
            (subject, how, span), (other, *rest) = map(self._window, node.args)
            if subject == other:  # It is said once: amount_mean_7d_minus_90d.
                tail = [rest[1] or "all"] if how == rest[0] else rest
                return Column(" ".join([subject, how, span, RELATIONS[node.operator], *tail]))
        is_condition = self.is_condition(node)
        node = Call(node.operator, tuple(map(self, node.args)))
        match node.operator, node.args:
            case "hinge", (Constant(knot), amount):
                return Column(f"{name_for(amount)} under {knot:g}".replace("-", "neg"))
            case "-", (amount, Call(typical, (same, key))) if (
                same == amount and typical in BY_GROUP
            ):
                return Column(f"{name_for(amount)} vs {name_for(key)} {BY_GROUP[typical]}")
            case "*", (first, second) if is_condition:
                return Column(f"{name_for(first)} and {name_for(second)}")
            case "grid", (Column(latitude), Column(longitude), _):
                shared = [
                    w for w in name_for(Column(latitude)).split("_") if w in longitude.lower()
                ]
                return Column(" ".join([*shared, "cell"]))
        return node

    def _is_linked(self, node: Node) -> bool:
        return is_window(node) and bool(tables_of(columns_of(node), self.grounding.links))

    def _window(self, window: Node) -> tuple[str, str, str]:
        """What is aggregated, how, and over what length: "payments amount", "total", "90d"."""
        assert isinstance(window, Call)
        value, condition = split_filter(window, self.is_condition)
        table = tables_of(columns_of(window), self.grounding.links)[0]
        words = [table] + [self._bare(value)] * (not stands_for_events(value, self.grounding))
        if isinstance(condition, Call) and isinstance(label := condition.args[-1], Constant):
            is_label = condition.operator == "==" and isinstance(label.value, str)
            words.append(f"if {label.value if is_label else self._bare(condition)}")
        elif condition:
            words.append(f"if {self._bare(condition)}")
        subject, how, span = " ".join(words), window.operator.removesuffix("_over"), _span(window)
        if how == "value_ago":
            return subject, "ago", span.removeprefix("last")
        if how.startswith("time_since"):
            tick = tick_of(window, self.grounding)
            return subject, how.replace("time", f"{tick}s") if tick else how, ""
        how = "count" if how == "sum" and self.is_condition(value) else STATISTICS.get(how, how)
        return subject, how, span

    def _bare(self, node: Node) -> str:
        """The name of a formula on events, without their table's."""
        node = self.by_concepts(node)
        own = {name: Column(name.partition(".")[2] or name) for name in columns_of(node)}
        return name_for(self(substitute(node, own))).removeprefix("feature_")


def _span(window: Call) -> str:
    span = span_of(window) if len(window.args) > 1 else None
    if span is None or span.unit == "all":
        return ""
    if span.unit == "seconds":
        fitting = (s for s, size in SHORT_TIMES.items() if span.amount % size == 0)
        unit = "h" if span.amount == SHORT_TIMES["d"] else next(fitting, "s")
        return f"{span.amount / SHORT_TIMES[unit]:g}{unit}"
    return {"months": "{:g}m", "events": "last{:g}", "ticks": "{:g}"}[span.unit].format(span.amount)
