"""Chooses the account that each feature of a fitted set gets."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from kgfe.discriminator.algebra.quantity import unit_rule
from kgfe.engine.dataset import Dataset
from kgfe.engine.run_record import RunRecord
from kgfe.features import FeatureSet
from kgfe.features.feature import with_pattern
from kgfe.formula import MIN_GROUP_ROWS, Call, Node, Numbers, is_shape
from kgfe.formula.shape_table import ShapeTable
from kgfe.formula.tree import class_of, is_joint, is_map, shape_of
from kgfe.scoring.set_model import SetModel
from kgfe.search.patterns.curves import tell_curve
from kgfe.search.patterns.groups import tell_groups, tell_map
from kgfe.search.patterns.interactions import tell_cross, tell_two_way
from kgfe.search.patterns.observation import Observation
from kgfe.search.patterns.scale import Scale, share_of_rows
from kgfe.search.wording import Wording


def add_patterns(fitted: FeatureSet, wording: Wording, dataset: Dataset, run: RunRecord) -> None:
    """Adds what each shape or condition does to its explanation, and how many folds chose it."""
    classes = dataset.target.classes
    evaluate, names = dataset.evaluator(), {f.formula: f.name for f in fitted.features_}
    stored = fitted.state_.shapes
    tables: Mapping[Node, ShapeTable] = {n: stored[names[n]] for n in names if is_shape(n)}

    @cache
    def observation(event: str | None) -> Observation:
        shapes = {
            node: table.look_up(*evaluate.axes_of(node))
            for node, table in tables.items()
            if is_joint(node) and class_of(node) == event
        }
        model = SetModel(dataset, event, evaluate, list(names), shapes)
        scale = Scale(run.target or "the target", model.event, model.objective, model.is_capped)
        return Observation(model, scale, wording, names)

    for at, feature in enumerate(fitted.features_):
        node, event = feature.formula, class_of(feature.formula)
        if is_shape(node):
            how = "" if shape_of(node).alone else " beside the other inputs"
            told = f"As fitted{how}, {_table(node, tables[node], observation(event))}"
        elif unit_rule(node) in ("comparison", "logic") and len(classes) <= 2:
            told = _condition(evaluate.numbers(node), observation(event))
        else:
            continue
        if run.folds > 1 and (share := feature.evidence.get("fold_share")):
            which = "every fold" if share == 1 else f"{share:.0%} of the folds"
            told += f" A feature on the same columns was chosen in {which} of the cross-validation."
        fitted.features_[at] = with_pattern(feature, told)


def _table(node: Call, table: ShapeTable, seen: Observation) -> str:
    match [axis.kind for axis in table.axes], node.args[0]:
        case [_, _], _:
            return (tell_map if is_map(node) else tell_two_way)(node, table, seen)
        case ["levels"], Call("cross", (_, _)) if is_joint(node):
            return tell_cross(node, table, seen)
        case ["levels"], _:
            return tell_groups(node, table, seen)
    return tell_curve(node, table, seen)


def _condition(values: Numbers, seen: Observation) -> str:
    """How often it holds, and the target on either side, unless one side has few rows."""
    holds, fails = values == 1, values == 0
    told = f"It holds in {share_of_rows(float(np.mean(holds)))}."
    if min(holds.sum(), fails.sum()) < MIN_GROUP_ROWS:
        return told
    there, elsewhere = seen.means([holds, fails])
    return f"{told} There, {there}, against {elsewhere} where it does not hold."
