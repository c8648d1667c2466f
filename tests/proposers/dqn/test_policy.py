import json

import numpy as np
import pytest

from kgfe.errors import InputError
from kgfe.proposers.dqn import WEIGHTS
from kgfe.proposers.dqn.policy import Policy, load_policy


def test_shipped_weights_are_small_and_list_their_tables():
    assert WEIGHTS.stat().st_size < 500_000
    tables = json.loads(WEIGHTS.read_text())["tables"]
    assert len(tables) > 10
    assert not {"ames_housing", "dry_bean", "aids"} & set(tables)


def test_weights_survive_saving(tmp_path):
    load_policy(WEIGHTS).save(tmp_path / "copy.json")
    before, after = load_policy(WEIGHTS).weights, load_policy(tmp_path / "copy.json").weights
    assert all((before[name] == after[name]).all() for name in before)


def test_other_files_are_refused(tmp_path):
    weights = load_policy(WEIGHTS).weights
    Policy(weights | {"action": weights["action"][:5]}).save(tmp_path / "older.json")
    np.savez(tmp_path / "arrays", **weights)
    (tmp_path / "list.json").write_text('{"weights": [1, 2]}')
    (tmp_path / "text.json").write_text("weights")
    (tmp_path / "cut.json").write_bytes(WEIGHTS.read_bytes()[:500])
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="holds no weights"):
            load_policy(path)
    with pytest.raises(InputError, match="cannot be read"):
        load_policy(tmp_path / "absent.json")
