"""The comments that head exported code: each feature's formula, and a checksum.

The code alone cannot say what a frozen statistic is a statistic of. An audit reads that from the
comments, for as long as the checksum shows that neither they nor the code were edited.
"""

import hashlib
import json
import re
from collections.abc import Mapping

from kgfe.formula import Node, to_infix

_LINE = re.compile(r"^(?:--|#) kgfe (formula|checksum): (.*?)\s*$", re.MULTILINE)
# Templates, drivers and scripts that split statements read these even inside a comment.
_UNSAFE = re.compile(r"[$;{}%'?:#]")


def stamped(code: str, formulas: Mapping[str, Node], comment: str) -> str:
    """The code, below a line for each formula. `comment` begins a comment in its language."""
    pairs = [json.dumps([name, to_infix(formula)]) for name, formula in formulas.items()]
    escaped = [_UNSAFE.sub(lambda hit: f"\\u{ord(hit[0]):04x}", pair) for pair in pairs]
    lines = [f"{comment} kgfe formula: {pair}\n" for pair in escaped]
    return "".join([*lines, f"{comment} kgfe checksum: {_checksum(escaped, code)}\n", code])


def stamped_formulas(text: str) -> dict[str, str]:
    """The formulas of exported code, by name. None are given if the text was edited since."""
    found = _LINE.findall(text)
    pairs = [said for kind, said in found if kind == "formula"]
    if ("checksum", _checksum(pairs, _LINE.sub("", text))) not in found:
        return {}
    try:
        return {str(name): str(formula) for name, formula in map(json.loads, pairs)}
    except (ValueError, TypeError, RecursionError):
        return {}


def _checksum(pairs: list[str], code: str) -> str:
    lines = [line.rstrip() for line in [*pairs, *code.strip().splitlines()]]
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
