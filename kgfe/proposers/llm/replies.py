"""Find the features in a reply, be it JSON or plain words. Nothing in it is run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from kgfe.errors import FormulaError
from kgfe.formula import Column, Node, parse, to_infix
from kgfe.formula.spellings import spell
from kgfe.proposers.llm.grammar import Grammar
from kgfe.proposers.llm.schema import from_tree
from kgfe.proposers.llm.text import one_line

MAX_FEATURES = 60
MAX_LINES = 500
MAX_LINE_LENGTH = 1_000

FORMULA = ("formula", "crpn", "rpn", "expression", "feature")
CLAIM = ("why", "reason", "explanation", "usefulness", "rationale", "description")

THOUGHT = r"(?:\w{1,9}:)?(?:think|thinking|thought|reasoning)"
OPENING = rf"<{THOUGHT}>|\[THINK\]|<\|channel\|>analysis"
CLOSING = rf"</{THOUGHT}>|\[/THINK\]|<\|channel\|>final<\|message\|>"
REASONING = re.compile(rf"(?:{OPENING}).*?(?:{CLOSING}|\Z)", re.DOTALL)
BULLET = re.compile(r"^\s*(?:[-*•#]+|\d+[.)])\s+")
BOLD = re.compile(r"(?<![\w)`])\*\*(?=\w)([^*]+)(?<=\S)\*\*")
LABEL = re.compile(rf"(name|{'|'.join(CLAIM)})\s*(?::\s*(.*)|$)", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*[|;#—–]\s*|:\s+|\s=\s")


class Suggestion(NamedTuple):
    written: str
    formula: Node | None
    problem: str | None = None
    """Why it is not valid."""
    name: str | None = None
    claim: str | None = None


def objects_with(keys: tuple[str, ...], text: str) -> list[dict[str, Any]]:
    """The JSON objects with any of these keys, even from inside prose or a list cut short."""
    found: list[dict[str, Any]] = []

    def note(each: dict[str, Any]) -> dict[str, Any]:
        if any(key in each for key in keys):
            found.append(each)
        return each

    text, decoder, end = _without_reasoning(text), json.JSONDecoder(object_hook=note), 0
    for brace in islice(re.finditer(r"\{", text), 4 * MAX_LINES):
        if brace.start() >= end:
            try:
                end = decoder.raw_decode(text, brace.start())[1]
            except json.JSONDecodeError as error:
                end = error.pos
            except (ValueError, RecursionError):
                break
    return found


class ReplyReader:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        odd = [n for n in grammar.numeric if not n.isidentifier() and re.search(r"[^\W\d]", n)]
        names = "|".join(map(re.escape, sorted(odd, key=len, reverse=True))) or "(?!)"
        self._odd_name = re.compile(rf"`[^`]*`|\"[^\"]*\"|(?<!\w)({names})(?!\w)")

    def read(self, text: str, cut_short: bool = False) -> list[Suggestion]:
        items = objects_with((*FORMULA, "features"), text)
        found = [each for item in items for each in self._of(item)]
        if not found:
            lines = _without_reasoning(text).split("\n")
            # A truncated last line may parse as a formula that was not meant.
            found = self._of_lines(lines[: -1 if cut_short else None][:MAX_LINES])
        return found[:MAX_FEATURES]

    def _of(self, item: dict[str, Any]) -> Iterator[Suggestion]:
        if isinstance(listed := item.get("features"), list):
            yield from (self._suggestion(each) for each in listed if isinstance(each, str))
        elif (written := _first(item, FORMULA)) is not None:
            name, claim = _words(item.get("name"), 60), _words(_first(item, CLAIM), 400)
            yield self._suggestion(written)._replace(name=name, claim=claim)

    def _suggestion(self, written: Any) -> Suggestion:
        if isinstance(written, list):
            written = " ".join(map(str, written))
        node = None
        try:
            node = self._parse(written) if isinstance(written, str) else from_tree(written)
            written = to_infix(node) if isinstance(written, dict) else written
            self.grammar.check(node)
        except FormulaError as error:
            return Suggestion(_shown(written), node, one_line(error, 240))
        return Suggestion(_shown(written), node)

    def _parse(self, text: str) -> Node:
        """Parse a formula, allowing backticks around the whole of it and none around odd names."""
        text = text.strip()
        if re.fullmatch(r"`[^`]+`", text) and text[1:-1] not in self.grammar.numeric:
            text = text[1:-1]
        quoted = self._odd_name.sub(lambda hit: spell(Column(hit[1])) if hit[1] else hit[0], text)
        return parse(quoted)

    def _of_lines(self, lines: list[str]) -> list[Suggestion]:
        found: list[Suggestion] = []
        name, heading = None, None
        for raw in filter(str.strip, lines):
            line = BOLD.sub(r"\1", BULLET.sub("", raw[:MAX_LINE_LENGTH])).strip()
            labelled = LABEL.match(line)
            label, words = (labelled[1].lower(), labelled[2]) if labelled else (heading, line)
            heading = label if labelled and not words else None
            if label == "name":
                name = _words(words, 60)
            elif label and found:
                found[-1] = found[-1]._replace(claim=_words(words, 400) or found[-1].claim)
            elif not label and (suggestion := self._of_line(line)):
                found.append(suggestion._replace(name=name or suggestion.name))
                name = None
        return found

    def _of_line(self, line: str) -> Suggestion | None:
        """A formula, perhaps with its name before it and its reason after it."""
        parts = [part for part in SEPARATOR.split(line) if part]
        tried = [self._suggestion(line)]
        for at, part in enumerate(parts):
            before = parts[at - 1] if at and parts[at - 1].lower() not in FORMULA else None
            words = {"name": _words(before, 60), "claim": _words(" ".join(parts[at + 1 :]), 400)}
            tried.append(self._suggestion(part.removesuffix("."))._replace(**words))  # type: ignore[arg-type]
        tried += map(self._suggestion, re.findall(r"`[^`]+`", line))
        formulas = [each for each in tried if each.formula and each.formula.size]
        return min(formulas, key=lambda each: each.problem is not None, default=None)


def _without_reasoning(text: str) -> str:
    """Strip the reasoning. Its opening tag may be missing, if the chat template wrote it."""
    return re.split(CLOSING, REASONING.sub("", text))[-1]


def _first(item: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((item[key] for key in keys if key in item), None)


def _words(value: Any, length: int) -> str | None:
    return one_line(value, length) or None if isinstance(value, str) else None


def _shown(written: Any) -> str:
    with suppress(RecursionError):
        return one_line(written if isinstance(written, str) else json.dumps(written), 100)
    return "..."
