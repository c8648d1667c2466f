"""Automated feature engineering, grounded in a knowledge graph and checked by a reasoner."""

from importlib import import_module
from typing import Any

from kgfe.errors import KgfeError

__version__ = "0.1.0"

# Resolved on first use, so that `kgfe --help` does not wait for pandas.
_HOMES = {
    "FeatureEngineer": "kgfe.engineer",
    "FeatureSet": "kgfe.features",
    "Related": "kgfe.features",
    "load": "kgfe.features",
    "annotate": "kgfe.knowledge.grounding",
    "audit": "kgfe.auditing",
}
__all__ = ["FeatureEngineer", "FeatureSet", "KgfeError", "Related", "annotate", "audit", "load"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgfe' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
