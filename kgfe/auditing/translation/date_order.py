"""Tells whether a date of the scored row comes before its cut-off."""

import re
from collections.abc import Iterable

from kgfe.auditing.translation.catalog import bare_name, stems
from kgfe.auditing.translation.chronology import Chronology
from kgfe.auditing.translation.milestones import CASES, END, OCCASIONS, ORIGINS, head
from kgfe.auditing.translation.running_cases import ACCRUES, AMENDED
from kgfe.auditing.translation.time_phrases import MAY_BE_EMPTY, phrases
from kgfe.formula import Call, Column, Constant, Node, columns_of
from kgfe.formula.tree import walk

_START = re.compile(r"\b(start\w*|began|entered|moved|passed|graduated|signed up)\b")


def counted_from(chronology: Chronology, formulas: Iterable[Node]) -> set[str]:
    """The dates from which the code counts time up to the cut-off, as it does for a tenure."""
    found, is_cut_off = set(), chronology.is_cut_off
    for formula in formulas if chronology.cut_offs else ():
        for part in walk(formula) if any(map(is_cut_off, columns_of(formula))) else ():
            if isinstance(part, Call) and part.operator == "-":
                end, start = map(columns_of, part.args)
                if len(end) == len(start) == 1 and is_cut_off(end[0]):
                    found.add(start[0])
    return found


def days_ahead(test: Node, name: str) -> float:
    """How far past the other date a test such as `name <= other + 30` sets this one."""
    if not (isinstance(test, Call) and len(test.args) == 2 == len(columns_of(test))):
        return 0.0
    weight, constant = _linear(Call("-", test.args), name)
    return -constant / weight if weight else 0.0


def _linear(node: Node, name: str) -> tuple[float, float]:
    """The column's coefficient in a sum, and the sum's constant."""
    match node:
        case Column(own):
            return float(own == name), 0.0
        case Constant(float(number)):
            return 0.0, number
        case Call("+" | "-" as sign, (left, right)):
            (a, b), (c, d) = _linear(left, name), _linear(right, name)
            return (a + c, b + d) if sign == "+" else (a - c, b - d)
    return 0.0, 0.0


def comes_first(chronology: Chronology, name: str) -> bool:
    """Whether the date is that of a beginning, or of an event that leads up to the cut-off."""
    row, text = chronology.milestones, chronology.own_description(name)
    words = re.sub("instal+ment", "payment", chronology.catalog.words(name))
    own = stems(words.split(" or ")[0])
    if any(
        e.lead.endswith(("fixed ", "set ")) and head(e.event) & row.early for e in phrases(text)
    ):
        return True
    if re.search(r"\b(ends|expires|matures)$", words) and not MAY_BE_EMPTY.search(text):
        return not re.search(AMENDED, text)  # It is set in advance.
    if END.search(words) or own & row.outcome or re.search("cancel|terminat", words):
        return False
    if own & ORIGINS or name.lower().endswith("since") or chronology.is_of_loading(name):
        return True
    if MAY_BE_EMPTY.search(text):
        return False
    said = " ".join(map(chronology.description, chronology.cut_offs))
    is_said = f"after {bare_name(name).lower()}" in said
    if name in chronology.counted_from or own & row.inside or is_said:
        return True
    if re.search(r"\bfirst (\w+ed|bound|taken|took)\b|\binto service\b", text):
        return row.is_renewed or not own & row.running
    # The start of something else than the case, such as a job, is an origin.
    is_start = _START.search(words) and not own & (row.running | OCCASIONS) - stems("job work")
    if is_start and not (row.opens and ACCRUES.search(words)):
        return True
    subject = re.search(r"\b(\w+) (?:was|were|is) ", words)
    is_other = subject and not stems(subject[1]) & (CASES | OCCASIONS | row.now | row.early)
    is_other = is_other and not head(bare_name(name).replace("_", " ")) & row.early
    return bool(own & row.early) and not is_other
