"""The part of an ontology that a question needs. HermiT is slow on the whole."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

ALWAYS = ""


class Axiom(NamedTuple):
    triggers: list[str]
    """It matters once any of these names is in use."""
    signature: list[str]
    text: str
    """N-Triples. The first line states the axiom, and the rest spell out its blank nodes."""


class Modules:
    def __init__(self, axioms: Sequence[Axiom], *, by_any_name: bool = False) -> None:
        self.axioms = axioms
        self.index: dict[str, list[int]] = {}
        for number, axiom in enumerate(axioms):
            for name in (axiom.signature or [ALWAYS]) if by_any_name else axiom.triggers:
                self.index.setdefault(name, []).append(number)

    def around(self, names: Iterable[str]) -> list[Axiom]:
        """The axioms that these names call for, and those that their own names call for in turn."""
        ahead = {ALWAYS, *names}
        seen, chosen = set(ahead), set()
        while ahead:
            for number in self.index.get(ahead.pop(), ()):
                if number not in chosen:
                    chosen.add(number)
                    fresh = set(self.axioms[number].signature) - seen
                    seen |= fresh
                    ahead |= fresh
        return [self.axioms[number] for number in sorted(chosen)]


def n_triples(axioms: Iterable[Axiom]) -> str:
    lines = (line for axiom in axioms for line in axiom.text.split("\n") if line)
    return "".join(f"{line}\n" for line in dict.fromkeys(lines))
