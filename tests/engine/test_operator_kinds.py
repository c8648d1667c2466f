"""Three properties that hold for every operator, whatever its kind."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgfe import FeatureSet
from kgfe.engine.values import Evaluator, Supervision
from kgfe.features.histories import open_history
from kgfe.formula import OPERATORS, Call, Column, Constant, Keys, Table, call, reads_events
from kgfe.formula.operators import Date, Key, Length, Shape, Supervised, Windowed

ROWS = 240
EVERY_OPERATOR = pytest.mark.parametrize("name", OPERATORS)
SEEDS = st.integers(0, 999)
FEW = settings(max_examples=2)


def of_class(name):
    return isinstance(OPERATORS[name], Shape) and OPERATORS[name].of_class


def events(seed):
    """Unsorted rows with gaps and tied times, and a target with its weights and clusters."""
    rng = np.random.default_rng(seed)
    numbers = {f"x{at}": rng.uniform(0.1, 9, ROWS) for at in range(4)}
    keys = {f"k{at}": rng.choice(list("abcd"), ROWS) for at in range(4)}
    frame = pd.DataFrame(numbers | keys).mask(rng.random((ROWS, 8)) < 0.05)
    frame["time"] = pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 90, ROWS) * 31, "h")
    return frame, Supervision(
        rng.normal(size=ROWS), rng.uniform(0.5, 2, ROWS), np.arange(ROWS) // 2
    )


def formulas(name):
    """The operator on columns, and inside and around operators of the other kinds."""

    def operands(operator, first=None):
        columns = [
            Column("time" if isinstance(each, Date) or each.name == "time" else f"x{at}")
            if not isinstance(each, Key)
            else Column(f"k{at}")
            for at, each in enumerate(operator.arguments)
        ]
        if of_class(operator.name):
            columns[-1] = Constant("odd")
        return tuple(columns if first is None else [first, *columns[1:]])

    operator = OPERATORS[name]
    plain = Call(name, operands(operator))
    if isinstance(operator, Windowed):
        plain = call(name, Column("earlier.x0"), *["9 days"] * operator.takes(Length))
    if operator.gives_keys:
        return [plain, call("frequency", plain)]
    others = [each for each in OPERATORS.values() if each.name in ("min_max", "lag")]
    nested = [Call(each.name, operands(each, plain)) for each in others]
    if not (isinstance(operator.arguments[0], Date | Key) or isinstance(operator, Windowed)):
        inner = [each for each in OPERATORS.values() if each.name in ("lag", "target_mean")]
        nested += [Call(name, operands(operator, Call(e.name, operands(e)))) for e in inner]
    return [plain, *nested]


def values(frame, supervision, node, **rows):
    own = FeatureSet(time="time", history="k1")
    events = open_history(own, frame, None, None, None) if reads_events(node) else None
    if of_class(node.operator) or any(of_class(getattr(e, "operator", "lag")) for e in node.args):
        odd = 1.0 * (np.floor(supervision.target / 0.7) % 2)
        supervision = supervision._replace(target=odd, classes=("even", "odd"))
    found = Evaluator(Table(frame, events), supervision=supervision, **rows)(node)
    return (
        pd.Series([*found.labels, None])[found.codes % (len(found.labels) + 1)].array
        if isinstance(found, Keys)
        else found
    )


def same(a, b):
    pd.testing.assert_series_equal(pd.Series(a), pd.Series(b))


@EVERY_OPERATOR
@FEW
@given(SEEDS)
def test_sampling_changes_no_value(name, seed):
    frame, seen = events(seed)
    sample, other = (np.random.default_rng([seed, at]).permutation(ROWS)[:150] for at in (1, 2))
    for node in formulas(name):
        whole = values(frame, seen, node, learn_rows=sample)
        same(values(frame, seen, node, rows=sample), whole[sample])
        same(values(frame, seen, node, rows=other, learn_rows=sample), whole[other])


@EVERY_OPERATOR
@FEW
@given(SEEDS)
def test_a_later_event_changes_no_earlier_value(name, seed):
    (frame, seen), (other, other_seen) = events(seed), events(seed + 1)
    later = (frame.time > frame.time.median()).to_numpy()
    earlier = np.flatnonzero(~later)
    changed = frame.copy()
    changed.loc[later] = other.assign(time=frame.time + pd.Timedelta(days=3))[later]
    retold = seen._replace(target=np.where(later, other_seen.target, seen.target))
    for node in formulas(name):
        before = values(frame, seen, node, learn_rows=earlier)
        same(values(changed, retold, node, learn_rows=earlier)[earlier], before[earlier])


@EVERY_OPERATOR
@FEW
@given(SEEDS, st.integers(0, ROWS - 1))
def test_a_rows_target_never_changes_its_own_value(name, seed, row):
    frame, seen = events(seed)
    own = seen.clusters == seen.clusters[row]
    retold = seen._replace(target=seen.target + 70.7 * own)
    for node in formulas(name):
        same(values(frame, retold, node)[own], values(frame, seen, node)[own])
    if isinstance(OPERATORS[name], Supervised):
        plain = formulas(name)[0]
        assert not np.allclose(values(frame, retold, plain), values(frame, seen, plain))
