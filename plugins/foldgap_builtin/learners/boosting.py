"""Gradient-boosted trees, from scikit-learn and from optional libraries. Each fit uses one thread."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints
from foldgap_builtin.parameters import ClassWeight, Depth, LeafSize, settings_in

Rounds = Annotated[int, Field(ge=1, le=100_000, description="How many rounds of boosting.")]
LearningRate = Annotated[float, Field(gt=0, description="How much each round contributes.")]
Leaves = Annotated[int, Field(ge=2, le=131_072, description="Most leaves in a tree.")]
LeafPenalty = Annotated[float, Field(ge=0, description="L2 penalty on the leaves' values.")]
RowShare = Annotated[float, Field(gt=0, le=1, description="Share of the rows that each round draws.")]
ColumnShare = Annotated[float, Field(gt=0, le=1, description="Share of the columns that each tree draws.")]

_MOST_VALUES = 255
"""scikit-learn's limit for a nominal column. Past it, the rarest values share one code."""
_BOOSTER = {"nominal": True, "missing": True, "keeps_order": True, "predicts_likeliest": True}


@foldgap.learner(**_BOOSTER, preload=("sklearn.ensemble",))
def gradient_boosting(
    context: foldgap.Context,
    *,
    max_iter: Rounds = 100,
    learning_rate: LearningRate = 0.1,
    max_leaf_nodes: Leaves = 31,
    max_depth: Depth = None,
    min_samples_leaf: LeafSize = 20,
    l2_regularization: LeafPenalty = 0.0,
    class_weight: ClassWeight = None,
) -> Any:
    """Histogram gradient boosting, which splits nominal columns by their values.

    It never stops early: scikit-learn would judge that on a split of its own, which knows no ids.
    """
    settings = settings_in(locals())
    from sklearn.ensemble import HistGradientBoostingClassifier

    booster = HistGradientBoostingClassifier(
        **settings, categorical_features=context.table.nominal, early_stopping=False, random_state=context.seed
    )
    return BoostedTrees(booster, context.table.value_counts)


@foldgap.learner(**_BOOSTER, requires={"xgboost": "xgboost"}, preload=("xgboost",))
def xgboost(
    context: foldgap.Context,
    *,
    n_estimators: Rounds = 100,
    learning_rate: LearningRate = 0.3,
    max_depth: Annotated[int, Field(ge=1, le=1000, description="Greatest depth of a tree.")] = 6,
    min_child_weight: Annotated[float, Field(ge=0, description="Least sum of hessians in a leaf.")] = 1.0,
    subsample: RowShare = 1.0,
    colsample_bytree: ColumnShare = 1.0,
    reg_lambda: LeafPenalty = 1.0,
) -> Any:
    """XGBoost's gradient-boosted trees."""
    settings = settings_in(locals()) | {"n_jobs": 1, "random_state": context.seed}
    from xgboost import XGBClassifier

    types = ["c" if nominal else "q" for nominal in context.table.nominal]
    booster = XGBClassifier(**settings, enable_categorical=True, feature_types=types)
    return BoostedTrees(booster, context.table.value_counts)


@foldgap.learner(**_BOOSTER, requires={"lightgbm": "lightgbm"}, preload=("lightgbm",))
def lightgbm(
    context: foldgap.Context,
    *,
    n_estimators: Rounds = 100,
    learning_rate: LearningRate = 0.1,
    num_leaves: Leaves = 31,
    max_depth: Depth = None,
    min_child_samples: LeafSize = 20,
    colsample_bytree: ColumnShare = 1.0,
    reg_lambda: LeafPenalty = 0.0,
    class_weight: ClassWeight = None,
) -> Any:
    """LightGBM's gradient-boosted trees."""
    settings = settings_in(locals())
    from lightgbm import LGBMClassifier

    settings.update(max_depth=max_depth or -1, n_jobs=1, random_state=context.seed)
    # Left to itself, LightGBM picks a layout by timing both, and the sums then differ between runs.
    booster = LGBMClassifier(**settings, deterministic=True, force_col_wise=True, verbose=-1)
    nominal = context.table.nominal.nonzero()[0].tolist()
    return BoostedTrees(booster, context.table.value_counts, {"categorical_feature": nominal})


@dataclass
class BoostedTrees:
    """Recodes as the libraries require: the classes present from 0, and nominal values by their training frequency."""

    booster: Any
    value_counts: tuple[int, ...]
    fit_options: dict[str, Any] | None = None

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._codes = {
            place: _codes_by_frequency(X[:, place], count) for place, count in enumerate(self.value_counts) if count
        }
        self._empty = np.isnan(X).all(axis=0)
        self.booster.fit(self._recoded(X), labels, sample_weight=sample_weight, **(self.fit_options or {}))
        return self

    def predict_proba(self, X: Floats) -> Floats:
        # XGBoost's are single precision, and do not quite sum to 1.
        probabilities = self.booster.predict_proba(self._recoded(X)).astype(np.float64)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _recoded(self, X: Floats) -> Floats:
        if not self._codes and not self._empty.any():
            return X
        recoded = X.copy()
        for place, codes in self._codes.items():
            known = ~np.isnan(X[:, place])
            recoded[known, place] = codes[X[known, place].astype(np.intp)]
        # scikit-learn cannot bin a column that has no value at all.
        recoded[:, self._empty] = 0.0
        return recoded


def _codes_by_frequency(cells: Floats, count: int) -> Floats:
    """Each value's new code. One that training never saw becomes missing."""
    frequencies = np.bincount(cells[~np.isnan(cells)].astype(np.intp), minlength=count)
    ranks = np.argsort(np.argsort(-frequencies, kind="stable"))
    return np.where(frequencies > 0, np.minimum(ranks, _MOST_VALUES - 1), np.nan)
