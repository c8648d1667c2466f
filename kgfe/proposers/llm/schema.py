"""The JSON form of a formula: a schema that a server can enforce, and the way back to a tree."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kgfe.errors import FormulaError
from kgfe.formula import OPERATORS, Call, Column, Constant, Node
from kgfe.formula.operators import Date, Key, Length, Operator, Windowed
from kgfe.proposers.llm.text import one_line

Schema = dict[str, Any]

SLOTS = "abcdefgh"
MAX_DEPTH = 20
EVENT = "event_"
"""Starts the names of the definitions that hold inside a window."""
SORTS = {"n": "number", "k": "key", "d": "date", "p": "place", "c": "category", "w": "window"}


@dataclass(frozen=True)
class Vocabulary:
    """The columns in one prompt, by the names that the model sees."""

    numbers: Sequence[str] = ()
    keys: Sequence[str] = ()
    dates: Sequence[str] = ()
    coordinates: Sequence[str] = ()
    categories: Sequence[str] = ()
    events: "Vocabulary | None" = None
    """The columns that stand only inside a window."""
    windows: Sequence[Schema] = ()
    """The ways to write a window's length."""

    def of_sort(self, sort: str) -> Sequence[str]:
        sorts = {"k": self.keys, "d": self.dates, "p": self.coordinates, "c": self.categories}
        return sorts.get(sort, self.numbers)

    def has(self, sort: str) -> bool:
        """Whether an operand of this sort can be written. A number may stand for a category."""
        return sort in "cw" or bool(self.of_sort(sort) or (sort in "nk" and self.events))


def signature(name: str) -> str:
    """A letter of `SORTS` for each operand. A capital stands for a list of them."""
    operator = OPERATORS[name]
    if operator.unit_rule in ("distance", "bearing"):
        return "p" * operator.arity
    if operator.unit_rule == "cell":
        return "ppn"
    if operator.unit_rule == "equality":
        return "kC" if operator.variadic else "kc"
    letters = {Key: "k", Date: "d", Length: "w"}
    sorts = "".join(letters.get(type(each), "n") for each in operator.arguments)
    return sorts.rstrip(sorts[-1]) + sorts[-1].upper() if operator.variadic and sorts[1:] else sorts


def offered(allowed: Collection[str], vocabulary: Vocabulary) -> list[str]:
    """The operators for which these columns provide operands, in or outside a window."""
    inside = _usable(allowed, vocabulary.events, True) if vocabulary.events else []
    return sorted({*_usable(allowed, vocabulary, False), *inside})


def _usable(allowed: Collection[str], vocabulary: Vocabulary, in_window: bool) -> Iterator[str]:
    for name in sorted(allowed):
        scope = vocabulary.events if isinstance(OPERATORS[name], Windowed) else vocabulary
        fits = type(OPERATORS[name]) is Operator or not in_window
        if fits and scope and all(map(scope.has, signature(name).lower())):
            yield name


def record(**properties: Schema) -> Schema:
    fixed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | fixed


def array(items: Schema, least: int, most: int | None = None) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most or least}


def choice(values: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def text(length: int) -> Schema:
    return {"type": "string", "maxLength": length}


def reply_schema(
    allowed: Collection[str], vocabulary: Vocabulary, count: int, constants: bool
) -> Schema:
    """Formulas as trees, in which no name is unknown, no arity wrong and no event unaggregated."""
    definitions = _definitions(allowed, vocabulary, constants, "")
    if vocabulary.events:
        definitions |= _definitions(allowed, vocabulary.events, constants, EVENT)
        definitions["window"] = {"anyOf": list(vocabulary.windows)}
    features = _references(definitions, "formula", "grouping")
    feature = record(name=text(40), formula={"anyOf": features}, why=text(160))
    return record(features=array(feature, count)) | {"$defs": definitions}


def _definitions(
    allowed: Collection[str], vocabulary: Vocabulary, constants: bool, scope: str
) -> dict[str, Schema]:
    """A formula gives numbers, and a grouping gives categories. Each sort of operand follows."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for name in _usable(allowed, vocabulary, in_window=bool(scope)):
        gives = "grouping" if OPERATORS[name].gives_keys else "formula"
        reads = EVENT if isinstance(OPERATORS[name], Windowed) else scope
        alike.setdefault((gives, reads, signature(name)), []).append(name)
    found: dict[str, Schema] = {}
    for (gives, reads, sorts), names in alike.items():
        forms = found.setdefault(scope + gives, {"anyOf": []})["anyOf"]
        forms.append(_form(names, sorts, reads, constants))
    nested = {
        "n": _references(found, scope + "formula"),
        "k": _references(found, scope + "formula", scope + "grouping"),
        "c": [{"type": "number"}],
    }
    for sort in "nkdpc":
        leaves = [choice(listed)] if (listed := vocabulary.of_sort(sort)) else []
        if options := leaves + nested.get(sort, []):
            found[scope + SORTS[sort]] = {"anyOf": options}
    return found


def _form(names: list[str], sorts: str, scope: str, constants: bool) -> Schema:
    operands = {}
    for slot, sort in zip(SLOTS, sorts, strict=False):
        operand = _reference("window" if sort == "w" else scope + SORTS[sort.lower()])
        if constants and sort in "nN" and sorts not in ("n", "nw", "nk"):
            operand = {"anyOf": [operand, {"type": "number"}]}
        operands[slot] = array(operand, 2, 12) if sort.isupper() else operand
    return record(op=choice(names), **operands)


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _references(defined: Collection[str], *names: str) -> list[Schema]:
    return [_reference(name) for name in names if name in defined]


def from_tree(tree: Any, depth: int = 0) -> Node:
    """Convert a formula from the schema's JSON form."""
    if isinstance(tree, str):
        return Column(tree)
    if isinstance(tree, int | float) and not isinstance(tree, bool) and abs(tree) < 1e300:
        return Constant(float(tree))
    if not isinstance(tree, dict) or not isinstance(tree.get("op"), str) or depth > MAX_DEPTH:
        raise FormulaError("It is not an operator with its operands.")
    slots = [tree[slot] for slot in SLOTS if slot in tree]
    written = [each for slot in slots for each in (slot if isinstance(slot, list) else [slot])]
    if not written:
        raise FormulaError("Its operator has no operands.")
    name = one_line(tree["op"], 40)
    labelled = name in OPERATORS and signature(name)[-1] in "cCw"
    operands = [
        _label(each) if at and labelled and isinstance(each, str) else from_tree(each, depth + 1)
        for at, each in enumerate(written)
    ]
    return Call(name, tuple(operands))


def _label(label: str) -> Constant:
    """A category or a window. A numeric code becomes a number, as in other proposers' formulas."""
    plain = label.isascii() and label.isdecimal() and len(label) < 15 and str(int(label)) == label
    return Constant(float(label) if plain else label)
