"""Whole pipelines, in which each feature's name begins with what the audit must find."""

from pathlib import Path

import pytest

SOURCES = sorted((Path(__file__).parent / "sources").glob("*.[st][qx][lt]"))


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_every_feature_gets_its_verdict(path, audited, misjudged):
    text = path.read_text("utf-8")
    wrong = misjudged(audited(path.name.removesuffix(".txt"), text), text)
    assert not wrong, "\n".join(f"{name}: {why}" for name, why in sorted(wrong.items()))
