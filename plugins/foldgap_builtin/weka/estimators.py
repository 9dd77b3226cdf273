"""The learners as scikit-learn estimators: any labels, DataFrames and checked input around the suite's own models."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import TypeAdapter, ValidationError
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from foldgap import Column, Component, Context, Floats, Table
from foldgap_builtin.learners.bayes import naive_bayes
from foldgap_builtin.learners.svm import smo
from foldgap_builtin.learners.trees import decision_stump, j48, one_r
from foldgap_builtin.weka.frames import coded, declared_values

_CELLS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


@dataclass(kw_only=True, eq=False, repr=False)
class _Estimator(ClassifierMixin, BaseEstimator):
    _factory: ClassVar[Component]
    nominal: Sequence[int | str] | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight of 2 counts as two rows. Weights that average less than 1, such as shares, are scaled up to it."""
        parameters = {name: _checked(self._factory, name, getattr(self, name)) for name in self._factory.parameters}
        self._declared = declared_values(X, self.nominal)
        X, y = validate_data(self, coded(X, self._declared) if self._declared else X, y, **_CELLS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        names = getattr(self, "feature_names_in_", [f"x{place}" for place in range(X.shape[1])])
        columns = [
            Column(name, tuple(map(str, self._declared[place])) if place in self._declared else None)
            for place, name in enumerate(names)
        ]
        table = Table.of(X, labels, columns=columns, classes=[str(label) for label in self.classes_])
        model = self._factory(Context(table, seed=0), **parameters)
        self.model_ = model.fit(table.X, table.y, _checked_weights(sample_weight, len(table)))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        if self._declared:
            validate_data(self, X, reset=False, skip_check_array=True)
            X = coded(X, self._declared)
        return self.model_.predict_proba(validate_data(self, X, reset=False, **_CELLS))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class _Readable(_Estimator):
    def __str__(self) -> str:
        """The fitted model as text."""
        return self.model_.describe(self.model_.columns, self.model_.classes) if hasattr(self, "model_") else repr(self)


class _SingleColumn(_Readable):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class J48(_Readable):
    """A C4.5 decision tree, as Weka's J48. Once fitted, it prints as Weka's does.

    `nominal` lists, by name or place, nominal columns besides a DataFrame's categorical, text and boolean ones.
    `foldgap show j48` explains the other parameters.
    """

    _factory = j48

    pruned: bool = True
    confidence: float = 0.25
    min_leaf: int = 2
    subtree_raising: bool = True


class NaiveBayes(_Estimator):
    """Naive Bayes on nominal and numeric columns together, as Weka's. `nominal` is as in `J48`."""

    _factory = naive_bayes


@dataclass(kw_only=True, eq=False, repr=False)
class SMO(_Estimator):
    """A linear support vector machine, as Weka's SMO; probabilities are shares of votes. `nominal` is as in `J48`."""

    _factory = smo

    C: float = 1.0
    tol: float = 1e-3
    solver: str = "weka"


@dataclass(kw_only=True, eq=False, repr=False)
class OneR(_SingleColumn):
    """The best rule on a single column, as Weka's OneR. `nominal` is as in `J48`."""

    _factory = one_r

    min_bucket: int = 6


class DecisionStump(_SingleColumn):
    """One two-way test, as Weka's DecisionStump. `nominal` is as in `J48`."""

    _factory = decision_stump


@cache
def _adapter(factory: Component, name: str) -> TypeAdapter[Any]:
    return TypeAdapter(factory.parameters[name].annotation)


def _checked(factory: Component, name: str, value: Any) -> Any:
    """The value, if a suite could have given it."""
    try:
        return _adapter(factory, name).validate_python(value.item() if isinstance(value, np.generic) else value)
    except ValidationError as error:
        raise ValueError(f"{name} = {value!r}: {error.errors()[0]['msg']}") from None


def _checked_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, ensure_non_negative=True, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}; it needs one weight for each of the {rows} rows")
    if not weights.any():
        raise ValueError("every sample weight is zero; at least one must be positive")
    return weights
