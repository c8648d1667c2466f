"""A set of formulas, fitted once and replayed on any table."""

from kgfe.features.feature import Feature
from kgfe.features.feature_set import FeatureSet, load
from kgfe.features.names import name_for, unique

__all__ = ["Feature", "FeatureSet", "load", "name_for", "unique"]
