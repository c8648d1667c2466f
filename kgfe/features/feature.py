"""A new column: its formula, its unit, and a name that LightGBM and SQL take as it is."""

import hashlib
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from kgfe.engine.masks import Entries, has_mask, masked
from kgfe.errors import InputError, suggestion
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Node,
    columns_of,
    parse,
    to_crpn,
    to_infix,
    to_words,
)

MAX_BYTES = 56  # PostgreSQL cuts names at 63, and `unique` may add a number

_POWERS = {"2": "squared", "3": "cubed"}


@dataclass(frozen=True)
class Feature:
    name: str
    formula: Node
    unit: str | None = None
    concept: str | None = None
    grade: str | None = None
    score: float | None = None
    verdict: Literal["accepted", "rejected"] | None = None
    """None if no reasoner has checked it."""
    rule: str | None = None
    gain: float | None = None
    agent: str | None = None
    explanation: str | None = None
    claim: str | None = None
    """A language model's own words, which nothing has checked."""
    notes: tuple[str, ...] = ()
    evidence: dict[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "formula": to_infix(self.formula)}


Formula = str | Node | Feature
Formulas = Formula | Iterable[Formula] | Mapping[str, Formula]

_LEADING = ["name", "formula", "crpn", "unit", "concept", "grade", "gain", "agent", "explanation"]
_COLUMNS = list(dict.fromkeys([*_LEADING, *(each.name for each in fields(Feature))]))


def features_frame(features: Sequence[Feature]) -> pd.DataFrame:
    rows = [{**feature.to_dict(), "crpn": to_crpn(feature.formula)} for feature in features]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"gain": float, "score": float})


def read_features(formulas: Formulas, columns: Iterable[str]) -> list[Feature]:
    """Each formula as a Feature, under a name that no column and no other feature has."""
    if isinstance(formulas, Formula):
        formulas = [formulas]
    if isinstance(formulas, Mapping):
        given = [replace(_feature(each), name=str(name)) for name, each in formulas.items()]
    elif isinstance(formulas, Iterable):
        given = list(map(_feature, formulas))
    else:
        raise InputError(f"formulas must be a list or a mapping, not {formulas!r}.")
    taken, features = list(columns), []
    for feature in given:
        taken.append(unique(feature.name or name_for(feature.formula), taken))
        features.append(replace(feature, name=taken[-1]))
    return features


def _feature(formula: Formula) -> Feature:
    if isinstance(formula, Feature):
        return formula
    node = parse(formula) if isinstance(formula, str) else formula
    if not isinstance(node, Node):
        raise InputError(f"A formula is text such as 'debt / income', not {formula!r}.")
    return Feature("", node, explanation=to_words(node, {}) + ".")


def with_pattern(feature: Feature, pattern: str = "") -> Feature:
    """With that account of its fitted table in place of the last one, which a new fit outdates.

    An explanation that the user worded keeps an account only if they left it in.
    """
    evidence, text = dict(feature.evidence), feature.explanation or ""
    if (old := evidence.pop("pattern", "")) and old in text:
        text = text.replace(old, pattern)
    elif pattern and not evidence.get("edited"):
        text = f"{text} {pattern}"
    else:
        return feature
    evidence |= {"pattern": pattern} if pattern else {}
    return replace(feature, explanation=text.strip(), evidence=evidence)


def masked_formulas(features: Sequence[Feature], entries: Entries) -> dict[str, Node]:
    return {feature.name: masked(feature.formula, entries) for feature in features}


def read_entries(columns: Any, names: Sequence[str]) -> dict[str, Any]:
    """Read the columns' entries from a mapping, a list by position or a dictionary file."""
    if columns is None:
        return {}
    from kgfe.knowledge import grounding

    entries = grounding.read_entries(columns, names if isinstance(columns, list | tuple) else None)
    for name in [name for name in entries if name not in names]:
        # The target may be described too, but a misspelt mask must not pass unseen.
        hint = suggestion(name, [other for other in names if other not in entries])
        if hint and has_mask(name, entries):
            raise InputError(f"Column {name!r} is described but not in the table.{hint}")
    return entries


def with_units(
    features: list[Feature], entries: Mapping[str, Any], ontologies: Sequence[str | Path]
) -> list[Feature]:
    """Unchecked formulas over described columns get the unit that follows, if one does."""
    unchecked = (feature for feature in features if not (feature.verdict or feature.unit))
    open_ones = [each for each in unchecked if entries.keys() >= set(columns_of(each.formula))]
    if not (entries and open_ones):
        return features
    from kgfe.discriminator.unit_inference import Inference
    from kgfe.knowledge.graph import load_graph
    from kgfe.knowledge.grounding import ground

    inference = Inference(ground(None, entries, load_graph(ontologies)))
    quantities = {feature.name: inference.quantity(feature.formula) for feature in open_ones}
    units = {name: q.unit.text for name, q in quantities.items() if q.unit and not q.facts}
    return [replace(feature, unit=units.get(feature.name, feature.unit)) for feature in features]


def name_for(node: Node, concept_name: str | None = None) -> str:
    name = _snake(concept_name or _phrase(node))
    if not name[:1].isalpha():
        name = f"feature_{name}".rstrip("_")
    if len(name.encode()) <= MAX_BYTES:
        return name
    # A digest keeps apart the long formulas that begin alike.
    digest = hashlib.sha256(to_crpn(node).encode(errors="replace")).hexdigest()[:4]
    start = name.encode()[: MAX_BYTES - 4].decode(errors="ignore")
    return f"{start.rpartition('_')[0] or start[:-1]}_{digest}"


def unique(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it is taken. SQL ignores case, and LightGBM reads a space as `_`."""
    used = {_folded(other) for other in taken}
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if _folded(each) not in used)


def _folded(name: object) -> str:
    return str(name).casefold().replace(" ", "_")


def _snake(text: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).lower()
    return "_".join(re.findall(r"[^\W_]+", words))


def _phrase(node: Node) -> str:
    if isinstance(node, Column):
        return re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", node.name) or node.name  # not its unit
    if not isinstance(node, Call):
        return node.value if isinstance(node.value, str) else f"{node.value:g}".replace("-", "neg")
    operator, parts = node.operator, list(map(_phrase, node.args))
    computed = [part for part, arg in zip(parts, node.args, strict=True) if columns_of(arg)]
    if operator in ("*", "/") and len(computed) == 1 and node.size > 1 and columns_of(node.args[0]):
        return computed[0]  # a factor on a longer formula says little
    if operator == "**" and parts[1] in _POWERS:
        return f"{parts[0]} {_POWERS[parts[1]]}"
    if phrase := OPERATORS[operator].phrase:
        return phrase.format(*parts)
    if len(computed) > 2:
        return f"{operator} {computed[0]} to {computed[-1]}"
    return " ".join([operator, *(computed or parts)])
