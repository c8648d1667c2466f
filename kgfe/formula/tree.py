"""The immutable tree. Operands keep the order in which they were written."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeGuard

from kgfe.errors import FormulaError, suggestion
from kgfe.formula.arrays import label
from kgfe.formula.operators import OPERATORS, History, Shape, Supervised, Windowed

MAX_DEPTH = 150
_TARGET, _HISTORY, _EVENTS = 1, 2, 4
_BITS = {Supervised: _TARGET, History: _HISTORY, Windowed: _EVENTS}
_KINDS = {
    name: sum(bit for kind, bit in _BITS.items() if isinstance(operator, kind))
    for name, operator in OPERATORS.items()
}


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    depth = 0
    size = 0
    kinds = 0


@dataclass(frozen=True, slots=True)
class Constant:
    """A number, or the text of a category."""

    value: float | str
    depth = 0
    size = 0
    kinds = 0


@dataclass(frozen=True, slots=True)
class Call:
    """An operator and its operands. `depth` is FEBP's order; `size` counts operators."""

    operator: str
    args: tuple["Node", ...]
    depth: int = field(init=False, compare=False, repr=False)
    size: int = field(init=False, compare=False, repr=False)
    kinds: int = field(init=False, compare=False, repr=False)
    """A bit for each kind of operator within it that reads other rows."""
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS:
            hint = suggestion(self.operator, OPERATORS)
            raise FormulaError(f"There is no operator {self.operator!r}.{hint}")
        OPERATORS[self.operator].check_arity(len(self.args))
        depth = 1 + max([arg.depth for arg in self.args])
        if depth > MAX_DEPTH:
            raise FormulaError(f"The formula nests more than {MAX_DEPTH} operators deep.")
        object.__setattr__(self, "depth", depth)
        object.__setattr__(self, "size", 1 + sum([arg.size for arg in self.args]))
        kinds = _KINDS[self.operator]
        for arg in self.args:
            kinds |= arg.kinds
        object.__setattr__(self, "kinds", kinds)
        object.__setattr__(self, "_hash", hash((self.operator, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Call"], tuple[str, tuple["Node", ...]]]:
        # Hashes of text differ between processes, so the stored one must not travel.
        return Call, (self.operator, self.args)


Node = Column | Constant | Call


def reads_target(node: Node) -> bool:
    return bool(node.kinds & _TARGET)


def reads_history(node: Node) -> bool:
    return bool(node.kinds & _HISTORY)


def reads_events(node: Node) -> bool:
    return bool(node.kinds & _EVENTS)


def is_window(node: Node) -> TypeGuard[Call]:
    """Whether the formula's own operator aggregates the events of a related table."""
    return isinstance(node, Call) and _KINDS[node.operator] == _EVENTS


def is_shape(node: Node) -> TypeGuard[Call]:
    """Whether the formula's own operator is a look-up table that is learned from the target."""
    return isinstance(node, Call) and isinstance(OPERATORS[node.operator], Shape)


def shape_of(node: Call) -> Shape:
    operator = OPERATORS[node.operator]
    assert isinstance(operator, Shape)
    return operator


def is_single(node: Node) -> TypeGuard[Call]:
    """Whether it is a shape with one axis."""
    return is_shape(node) and len(shape_of(node).axes) == 1


def is_map(node: Node) -> TypeGuard[Call]:
    """Whether it is a shape that holds the whole effect of two coordinates."""
    return is_shape(node) and shape_of(node).whole


def core(node: Node) -> Node:
    """The formula without its outer shape or clip. A set has one feature for each."""
    while isinstance(node, Call) and (node.operator == "clip" or is_single(node)):
        node = node.args[0]
    return node


def class_of(node: Node) -> str | None:
    """The class of the target that a shape sets against the others, if it names one."""
    if not (is_shape(node) and shape_of(node).of_class):
        return None
    if not isinstance(named := node.args[-1], Constant):
        raise FormulaError(f"The last operand of {node.operator} must be a class, in quotes.")
    return label(named.value)


def is_joint(node: Node) -> TypeGuard[Call]:
    """Whether it is a shape that is learned together with the others of its set."""
    return is_shape(node) and not shape_of(node).alone and not any(map(reads_target, node.args))


def windows_of(node: Node) -> list[Call]:
    return [part for part in walk(node) if is_window(part)] if reads_events(node) else []


def outside_windows(node: Node, is_leaf: Callable[[Call], bool] = is_window) -> Iterator[Node]:
    """As `walk`, but with each window as a leaf."""
    if isinstance(node, Call) and not is_leaf(node):
        for arg in node.args:
            yield from outside_windows(arg, is_leaf)
    yield node


def call(operator: str, *args: Node | float | str) -> Call:
    """Build a call, with plain numbers and text standing for constants."""
    plain = [arg if isinstance(arg, Node | str) else float(arg) for arg in args]
    return Call(operator, tuple([arg if isinstance(arg, Node) else Constant(arg) for arg in plain]))


def walk(node: Node) -> Iterator[Node]:
    """Every node, operands before their operator."""
    if isinstance(node, Call):
        for arg in node.args:
            yield from walk(arg)
    yield node


def columns_of(node: Node) -> list[str]:
    """The columns that a formula reads, each once, from left to right."""
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Column)))


def operators_of(node: Node) -> set[str]:
    return {part.operator for part in walk(node) if isinstance(part, Call)}


def gives_keys(node: Node) -> bool:
    """Whether the formula's result is a category."""
    return isinstance(node, Call) and OPERATORS[node.operator].gives_keys


def is_category(node: Node) -> bool:
    """Whether it is a category's text, or gives one. Only a table can say so of a column."""
    return isinstance(node.value, str) if isinstance(node, Constant) else gives_keys(node)


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    """The same formula with the named columns replaced."""
    if isinstance(node, Call):
        return Call(node.operator, tuple([substitute(arg, replacements) for arg in node.args]))
    return replacements.get(node.name, node) if isinstance(node, Column) else node
