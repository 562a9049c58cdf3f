"""`grow` as scikit-learn estimators. Tables may hold text and missing values."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .columns import as_table
from .growing.routing import predicted_values
from .learners import grow
from .methods import configure


@dataclass(eq=False, repr=False)
class TreeEstimator(BaseEstimator):
    """The parameters are options of `grow`, where None means the method's default."""

    method: str = "cart"
    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int | None = None
    min_samples_leaf: int | None = None
    min_gain: float | None = None
    prune: bool | None = None
    ccp_alpha: float | None = None
    max_features: int | None = None
    random_state: int | None = None  # the option `seed`, by the name that ensembles set

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.tree_.predict(self._table(X, reset=False))

    def _grow(self, X: Any, y: np.ndarray, target: Any, criterion: str) -> Self:
        table = self._table(X, reset=True)
        options = self.get_params()
        options["seed"] = options.pop("random_state")
        options["criterion"] = self.criterion or criterion
        if (options["criterion"] == "variance") != (criterion == "variance"):
            raise ValueError("TreeRegressor takes criterion='variance'; TreeClassifier the others.")
        target = "y" if target is None else target
        while target in table:  # an attribute has that name
            target = f"{target or ''}y"
        table[target] = y
        self.tree_ = grow(table, target, **options)
        return self

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, list):
            X = np.array(X, dtype=object)  # or numbers might become text
        X = validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=isinstance(X, pd.DataFrame),  # its columns keep their own types
            dtype=None,
            ensure_all_finite="allow-nan",
        )
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        if not reset and isinstance(X, pd.DataFrame) and X.columns.tolist() == list(names):
            return X
        return pd.DataFrame(X).set_axis(names, axis="columns")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


class TreeClassifier(ClassifierMixin, TreeEstimator):
    def fit(self, X: Any, y: Any) -> Self:
        target = getattr(y, "name", None)
        y = validate_data(self, y=y)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        return self._grow(X, y, target, configure(self.method, {}).criterion)

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return predicted_values(self.tree_.flat, as_table(self._table(X, reset=False)))


class TreeRegressor(RegressorMixin, TreeEstimator):
    def fit(self, X: Any, y: Any) -> Self:
        target = getattr(y, "name", None)
        y = validate_data(self, y=y, y_numeric=True)
        return self._grow(X, y, target, "variance")
