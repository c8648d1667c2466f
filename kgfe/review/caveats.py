"""Why a gain on a holdout may mislead."""

import numpy as np

from kgfe.engine.design import Design
from kgfe.engine.folds import Splitter, copies
from kgfe.engine.run_record import RunRecord
from kgfe.features import FeatureSet
from kgfe.formula.arrays import Rows


def overlaps(
    raw: Design, splitter: Splitter, train: Rows, test: Rows, keys: list[Rows]
) -> list[str]:
    """The ways in which the holdout is not unseen. Rows with other `keys` have other histories."""
    same = copies(np.column_stack([raw.matrix, splitter.target.values, *keys]))
    counts = {"also stand in the training table": np.isin(same[test], same[train])}
    if (groups := splitter.groups) is not None:
        counts["belong to a group that was trained on"] = np.isin(groups[test], groups[train])
    if (times := splitter.times) is not None:
        counts["are earlier than the last training row"] = times[test] < np.nanmax(times[train])
    return [
        f"{found.sum():,} of the holdout's {len(test):,} rows {what}."
        for what, found in counts.items()
        if found.any()
    ]


def lapses(feature_set: FeatureSet, run: RunRecord, rows: int) -> list[str]:
    """The ways in which an evaluation under `run` departs from the set's own run."""
    lapsed = {"weights": run.weighted and not run.weights, "groups": run.grouped and not run.groups}
    found = [
        f"The run had {what} and this evaluation has none: name their column to use them."
        for what, missing in lapsed.items()
        if missing
    ]
    if (split := RunRecord.read(feature_set.run_).structure) and not run.structure:
        found.append(f"In the run {split.reason}, and a table here lacks that column to split by.")
    if run.rows > rows:
        found.append(
            f"The set was made on {run.rows:,} rows and the training table has {rows:,}. "
            "If the holdout was among them, its gain is too high."
        )
    return found
