"""Shapes: look-up tables from one or two operands to their part in the model's score.

The engine learns a set's shapes together, beside the model's other inputs. A weight of evidence
is learned alone. Operands beyond the axes are constants: special codes, each with a slot of its
own, the values at which a stepped curve jumps, or the class whose odds the shape tells.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from kgfe.formula.operators.declaration import Key, Number
from kgfe.formula.operators.supervised import Supervised
from kgfe.formula.shape_table import AxisKind

DIRECTIONS = {"": 0, "rising": 1, "falling": -1}
VERBS = {"rising": "rise", "falling": "fall"}


@dataclass(frozen=True, kw_only=True)
class Shape(Supervised):
    axes: tuple[AxisKind, ...]
    direction: int = 0
    """1 if its values never fall along the axis, and -1 if they never rise."""
    alone: bool = False
    """Whether it is learned from its operand and the target only."""
    jumps: bool = False
    """Whether its further operands are values above which it jumps, and not special codes."""
    whole: bool = False
    """With two axes, whether it holds each operand's own effect, as well as their interaction."""
    of_class: bool = False
    """Whether its last operand names a class of the target, which it sets against the others."""
    learn: Callable[..., tuple[Any, ...]] = tuple
    """Not called: `engine/shape_fitting.py` learns the table. Exports write it out."""

    @property
    def takes_codes(self) -> bool:
        return self.variadic and not self.jumps


def _shape(name: str, axes: tuple[AxisKind, ...], words: str, phrase: str, **more: Any) -> Shape:
    arguments = tuple(
        Key("key") if axis == "levels" else Number(called)
        for axis, called in zip(axes, ("value", "other"), strict=False)
    )
    return Shape(
        name, arguments, lambda *operands, table: table.look_up(*operands), "shape", words,
        "", "", phrase=phrase, axes=axes,
        statistics=("table",), missing="never missing: a missing value has its own entry", **more,
    )  # fmt: skip


def directed(name: str, direction: int) -> str:
    """The operator for the form of `curve`, `bins` or `woe` that runs in that direction."""
    way = next(way for way, sign in DIRECTIONS.items() if sign == direction)
    return f"{way}_{name}".lstrip("_")


def _forms(name: str, axis: AxisKind, words: str, alone: bool = False) -> list[Shape]:
    """The free form, and the two monotone ones."""
    return [
        _shape(
            directed(name, sign), (axis,), words + (f" that can only {VERBS[way]}" if way else ""),
            f"{{0}} {name}", direction=sign, alone=alone, variadic=True,
        )
        for way, sign in DIRECTIONS.items()
    ]  # fmt: skip


def _for_one_class(shape: Shape) -> Shape:
    """The form for a target with any number of classes."""
    last = f"{{{shape.arity}}}"
    return replace(
        shape,
        name=f"class_{shape.name}",
        arguments=(*shape.arguments, Key("class")),
        words=f"{shape.words.replace(' on the target', '')}, for the class {last}",
        phrase=f"{shape.phrase} for {last}",
        of_class=True,
        variadic=False,
        commutative=False,
    )


# fmt: off
DECLARED = [
    *_forms("curve", "line", "the fitted effect of {0} on the target, as a curve"),
    *_forms("bins", "steps", "the fitted effect of {0} on the target, as bands"),
    *_forms("woe", "steps", "the weight of evidence of {0}, in bands", alone=True),
    _shape("stepped_curve", ("line",), "the fitted effect of {0} on the target, as a curve",
           "{0} curve", variadic=True, jumps=True),
    _shape("effect", ("levels",),
           "the fitted effect of {0} on the target, with a shrunken value for each group",
           "{0} effect"),
    _shape("category_woe", ("levels",), "the weight of evidence of {0}", "{0} woe", alone=True),
    _shape("surface", ("line", "line"),
           "the fitted interaction between {0} and {1}, as a two-way table", "{0} with {1}",
           commutative=True, obscurity=1),
    _shape("curve_by", ("line", "levels"),
           "how the fitted effect of {0} differs by {1}, as a curve for each group", "{0} by {1}",
           obscurity=1),
    _shape("place_map", ("line", "line"),
           "the fitted effect of the place at ({0}, {1}) on the target, as a smooth map",
           "{0} {1} map", whole=True),
]
# fmt: on
PER_CLASS = ("curve", "effect", "surface", "curve_by", "place_map")
DECLARED += [_for_one_class(each) for each in DECLARED if each.name in PER_CLASS]
