"""A set of formulas, fitted once and replayed on any table."""

from kgfe.features.coverage import HistoryWarning
from kgfe.features.feature import Feature, name_for, unique
from kgfe.features.feature_set import FeatureSet, load
from kgfe.features.related import Related

__all__ = ["Feature", "FeatureSet", "HistoryWarning", "Related", "load", "name_for", "unique"]
