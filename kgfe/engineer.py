"""The scikit-learn transformer that finds features."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from kgfe.discriminator import reasoner
from kgfe.engine.run_record import RunRecord
from kgfe.features.feature_set import FeatureSet, UnfittedError
from kgfe.search.control import Control, control_for
from kgfe.search.settings import SearchSettings
from kgfe.tables.frames import in_memory

if TYPE_CHECKING:
    from kgfe.report import Report


LEAKS = (
    "These columns give the target away: {}. Neither the features nor the scoring model use "
    "them, but transform passes them on. Drop them, or name in `allow` those that are known when "
    "a prediction is made."
)


class LeakWarning(UserWarning):
    """Some columns give the target away, and must not reach the user's own model."""


class FeatureEngineer(SearchSettings, TransformerMixin, BaseEstimator):
    """Finds a few readable features that the reasoner accepts and that help on unseen rows.

    Parameters
    ----------
    estimator : "lightgbm", "forest", "linear" or a scikit-learn estimator, default "lightgbm"
        The model that the features must help.
    task : "auto", "regression" or "classification", default "auto"
    loss : "auto", "squared", "poisson", "gamma" or "tweedie", default "auto"
        For a target of numbers. "auto" follows your estimator or scorer, and otherwise takes
        Poisson for a count that is mostly zero or that has an exposure.
    exposure : str, optional
        The column of X to which the target is proportional, such as years insured. It is an
        offset, and never an input or an ingredient.
    columns : dict, list or path, optional
        What each column means, such as ``{"weight": "Body weight, in kg"}``.
    description : str, optional
        What the table is about.
    ontologies : list of paths, optional
        Your own ontologies, which are added to the bundled ones.
    agents : str or path, default "default"
        The line-up of proposers, by name or as a TOML file.
    llms : list, optional
        Language models that join the line-up, each a name or a dict of settings.
    min_grade : "unverified", "sound", "coherent" or "named", default "sound"
        The lowest grade that the reasoner accepts.
    allow : list of str, optional
        Protected attributes that features may use, and columns that may leak ("leaks" for all).
    strict : bool, default False
        Use only the meanings that `columns` declares, and guess none.
    require, ban : list of str, optional
        Formulas to keep whatever they gain, and operators that no feature may use.
    monotone : dict, optional
        Columns whose shape must be "rising" or "falling", such as ``{"income": "falling"}``.
    max_association : float from 0 to 1, optional
        How strongly a feature may track a protected column.
    cv : int, "shuffled", a scikit-learn splitter or a list of folds, optional
        By default 3 folds, which are cut by entity or in time where the rows call for it.
    time : str, optional
        Each row's cut-off, a timestamp or a number. It sees only events strictly before it, and
        validation runs forward in it.
    related : dict of str to Related, optional
        Tables of events behind the main one, and lookup tables.
    history : str, list or True, optional
        The key by which a row sees the table's own earlier rows. True for one series.
    horizon : str or number, optional
        How long until a row's target is known, such as "30 days". Folds leave that gap, and
        `history` reads an earlier target only once it has passed.
    scoring : str or a scikit-learn scorer, optional
        By default "mae" for numbers, "log_loss" for classes, and "deviance" for the other losses.
    positive : optional
        The positive class of two. By default the greater number, "yes", or the rarer label.
    max_features : int, optional
        The most features kept. By default 30, or 50 for a linear model or with related tables
        or history.
    time_budget : float, optional
        The seconds after which no new round of the search starts.
    random_state : int, RandomState or None, default 0
    n_jobs : int, default -1
        How many models are fitted at once. It does not change the result.
    verbose : bool, default False
        Show a progress bar.

    Attributes
    ----------
    features_, candidates_ : DataFrame
        The features that were kept, and the fate of every formula that was proposed.
    feature_set_ : FeatureSet
        Computes, saves and exports the features. Its `run_` holds the gain and the split.
    leaks_ : list of str
        The columns that give the target away.
    study_ : Study
        The record of the search, from which `report` draws.
    n_features_in_, feature_names_in_ : int, and array of str
        The number and the names of the input columns.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> random = np.random.default_rng(0)
    >>> X = pd.DataFrame({"weight_kg": random.uniform(45, 130, 300)})
    >>> X["height_m"] = random.uniform(1.5, 2, 300)
    >>> y = random.normal(X["weight_kg"] / X["height_m"] ** 2)
    >>> engineer = FeatureEngineer(estimator="linear", max_features=1).fit(X, y)
    >>> engineer.transform(X).shape
    (300, 3)
    """

    def fit(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> "FeatureEngineer":
        """Searches for features. After Ctrl-C it keeps those found, and raises the interrupt."""
        with control_for(self.verbose) as control:
            self.fit_under(control, X, y, groups, sample_weight)
        if self.leaks_:
            warnings.warn(LEAKS.format(", ".join(self.leaks_)), LeakWarning, stacklevel=2)
        return self

    def fit_under(
        self, control: Control, X: Any, y: Any, groups: Any = None, sample_weight: Any = None
    ) -> "FeatureEngineer":
        """As `fit`, for a caller that shows progress or has a stop button."""
        # The JVM starts on one core while the rest is imported on another.
        reasoner.start()
        from kgfe.search.fitting import fit_study

        try:
            found = fit_study(self, in_memory(X), y, groups, sample_weight, control)
            self.feature_set_, self.study_ = found
            if control.interrupted:
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            reasoner.stop()
            raise
        return self

    def fit_transform(
        self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None
    ) -> Any:
        """As `fit` and then `transform`, but no row's features are computed from its own target."""
        fitted = self.fit(X, y, groups, sample_weight).feature_set_
        if not fitted.state_.supervised:
            return fitted.transform_training(X, None)
        from kgfe.review.restoring import supervision_of

        return fitted.transform_training(X, supervision_of(fitted, X, y, groups, sample_weight))

    def transform(self, X: Any, related: Any = None) -> Any:
        """The fitted columns in fit order, untouched, then the new ones.

        `related` has fresh events by table. Without them, those of `fit` are read.
        """
        return self._fitted.transform(X, related)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return self._fitted.get_feature_names_out(input_features)

    def report(self) -> "Report":
        from kgfe.report import Report

        return Report.of(self._fitted, self.study_, n_jobs=self.n_jobs)

    @property
    def features_(self) -> pd.DataFrame:
        return self._fitted.to_frame()

    @property
    def candidates_(self) -> pd.DataFrame:
        _ = self._fitted
        return self.study_.record.candidates()

    @property
    def leaks_(self) -> list[str]:
        left_out = RunRecord.read(self._fitted.run_).left_out
        return [name for name, why in left_out.items() if why == "leak"]

    @property
    def n_features_in_(self) -> int:
        return self._fitted.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self._fitted.feature_names_in_

    @property
    def _fitted(self) -> FeatureSet:
        if "feature_set_" not in vars(self):
            raise UnfittedError("This FeatureEngineer is not fitted yet. Call fit first.")
        return self.feature_set_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags
