"""Writes a repair in the source's own language, changing as little of its text as it can."""

import re
from collections.abc import Iterator

from kgfe.auditing.translation.lineage import DefinedColumn, Language
from kgfe.discriminator import normal_form
from kgfe.discriminator.algebra.repairs import convert
from kgfe.formula import Call, Constant, Node

LOOSE, SUM, PRODUCT, POWER, ATOM = range(5)
LEVELS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "**": POWER}
_INNERMOST = re.compile(r"""'[^']*'|"[^"]*"|\([^()\[\]]*\)|\[[^()\[\]]*\]""")


class Unwritable(Exception):
    """The part that needs mending is not in this definition's text."""


def repair_in_source(defined: DefinedColumn, repair: Node) -> str | None:
    """The definition's text with the repair made, or None if that cannot be written there."""
    try:
        return _RepairWriter(defined).whole(repair)
    except Unwritable:
        return None


class _RepairWriter:
    def __init__(self, defined: DefinedColumn) -> None:
        self.defined, self.language = defined, defined.language or Language()
        self.forms: dict[Node, list[object]] = {}
        """Each way in which the source writes a formula, from the innermost out."""
        for node, form in defined.parts:
            self.forms.setdefault(node, []).append(form)

    def whole(self, repair: Node) -> str:
        return self._patched(self.defined.text, [(self.defined.value.node, repair)], is_whole=True)

    def _texts(self, node: Node) -> list[str]:
        return [self.defined.spell(form) for form in self.forms.get(node, [])]

    def _patched(self, text: str, changes: list[tuple[Node, Node]], is_whole: bool = False) -> str:
        """Replaces, in the text, the smallest written parts that hold each change."""
        replacements = {}
        for old, new in dict.fromkeys(
            pair for change in changes for pair in self._written_parts(*change)
        ):
            own = self._texts(old)[0]
            own = f"({own})" if f"({own})" in self._texts(old) and own != text else own
            written = self._written(new, old)
            stands_alone = (
                own in (text, text.removeprefix("="))
                or _level(written) >= _level(own)
                or _is_argument(own, text)
            )
            replacements[own] = written if stands_alone else f"({written})"
        pattern = "|".join(
            rf"(?<![\w.$]){re.escape(own)}(?![\w(])"
            for own in sorted(replacements, key=len, reverse=True)
        )
        hits = re.findall(pattern, text)
        # A column that stands twice may need its conversion only once.
        if set(hits) != replacements.keys() or (len(hits) > len(replacements) and not is_whole):
            raise Unwritable
        return re.sub(pattern, lambda hit: replacements[hit[0]], text)

    def _written_parts(self, old: Node, new: Node) -> Iterator[tuple[Node, Node]]:
        if old in self.forms:
            yield old, new
        elif _same_shape(old, new):
            for pair in _differing(old, new):
                yield from self._written_parts(*pair)
        else:
            raise Unwritable

    def _written(self, new: Node, old: Node) -> str:
        """The text of `new`, which takes the place of `old` or of a part of it."""
        if isinstance(new, Constant):
            return f"{new.value:.12g}"
        if new in self.forms:
            return min(self._texts(new), key=len) if new != old else self._texts(new)[0]
        try:
            return self._rewritten(new, old)
        except Unwritable:
            # Where the source names a part and does not spell it out, that name is scaled.
            if old in self.forms and (factor := normal_form.ratio(new, old, 1e-9)) and factor != 1:
                return self._rewritten(convert(old, factor), old)
            raise

    def _rewritten(self, new: Node, old: Node) -> str:
        if _same_shape(old, new) and old in self.forms:
            try:
                return self._patched(self._texts(old)[0], _differing(old, new))
            except Unwritable:
                pass
        if not (isinstance(new, Call) and (new.operator in LEVELS or new.operator in "<=>=")):
            raise Unwritable
        olds = old.args if isinstance(old, Call) and _same_shape(old, new) else (old, old)
        left, right = map(self._written, new.args, olds)
        level = LEVELS.get(new.operator, LOOSE)
        left = f"({left})" if _level(left) < level + (level in (LOOSE, POWER)) else left
        right = f"({right})" if _level(right) <= level else right
        if new.operator == "**":
            return self.language.power.format(left, right)
        right = (
            self.language.divisor.format(right)
            if new.operator == "/" and right.isdigit()
            else right
        )
        return (" " * self.language.spaced).join([left, new.operator, right])


def _same_shape(one: Node, other: Node) -> bool:
    both = isinstance(one, Call) and isinstance(other, Call)
    return both and (one.operator, len(one.args)) == (other.operator, len(other.args))  # type: ignore[union-attr]


def _differing(one: Node, other: Node) -> list[tuple[Node, Node]]:
    assert isinstance(one, Call) and isinstance(other, Call)
    return [(old, new) for old, new in zip(one.args, other.args, strict=True) if old != new]


def _is_argument(part: str, text: str) -> bool:
    """Whether nothing beside the part binds it more tightly than a product would."""
    before, _, after = text.partition(part)
    return not (re.search(r"[*/%^]\s*$", before) or re.match(r"\s*(\*\*|[.^\[:])", after))


def _level(text: str) -> int:
    """How tightly the text holds together, by its operators outside all brackets."""
    bare, found = text, 1
    while found:
        bare, found = _INNERMOST.subn("_", bare)
    bare = re.sub(r"(?is)\bcase\b.*\bend\b|\d[eE][-+]\d", "_", bare)
    for level, operators in [
        (LOOSE, r"[<>=&|]|\w \w"),
        (SUM, r"[-+]"),
        (PRODUCT, r"(?<!\*)\*(?!\*)|[/%]"),
        (POWER, r"\*\*|\^"),
    ]:
        if re.search(operators, bare):
            return level
    return ATOM
