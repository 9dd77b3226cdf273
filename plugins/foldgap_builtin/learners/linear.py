"""Linear models. The two least-squares ones regress each class's indicator, and the highest value wins."""

from math import comb
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Problem
from foldgap_builtin.parameters import ClassWeight, Iterations, Penalty

Ridge = Annotated[float, Field(gt=0, description="L2 penalty on the coefficients.")]

MOST_TERM_CELLS = 250_000_000
"""Rows times terms: 2 GB."""

_LEAST_SQUARES = {"probabilities": False, "predicts_likeliest": True, "keeps_order": True}


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.linear_model",))
def logistic(*, C: Penalty = 1.0, max_iter: Iterations = 100, class_weight: ClassWeight = None) -> Any:
    """Logistic regression with an L2 penalty."""
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=C, max_iter=max_iter, class_weight=class_weight)


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.discriminant_analysis",))
def lda(
    *,
    shrinkage: Annotated[float | None, Field(ge=0, le=1, description="Shrinkage of the covariance.")] = None,
) -> Any:
    """Linear discriminant analysis."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis(solver="svd" if shrinkage is None else "lsqr", shrinkage=shrinkage)


@foldgap.learner(**_LEAST_SQUARES, preload=("sklearn.linear_model",))
def linear_regression(*, alpha: Ridge = 1e-8) -> Any:
    """Linear regression on the class indicators. The default penalty only settles collinear columns."""
    from sklearn.linear_model import RidgeClassifier

    return RidgeClassifier(alpha=alpha, solver="svd")


@foldgap.learner(**_LEAST_SQUARES, preload=("sklearn.linear_model", "sklearn.pipeline"))
def polynomial_regression(
    context: foldgap.Context,
    *,
    degree: Annotated[int, Field(ge=1, le=10, description="The highest power.")] = 2,
    interactions: Annotated[bool, Field(description="Whether products of different columns are terms too.")] = False,
    alpha: Ridge = 1.0,
) -> Any:
    """Regression of the class indicators on powers of the standardised columns."""
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

    rows, columns = context.table.X.shape
    terms = comb(columns + degree, degree) - 1 if interactions else columns * degree
    if rows * terms > MOST_TERM_CELLS:
        raise Problem(
            f"{terms:,} terms for {rows:,} rows are over the limit of {MOST_TERM_CELLS:,} cells; "
            "lower the degree, or select columns first",
            parameter="degree",
        )
    expansion = (
        PolynomialFeatures(degree, include_bias=False)
        if interactions
        else FunctionTransformer(lambda X: np.hstack([X**power for power in range(1, degree + 1)]))
    )
    return make_pipeline(StandardScaler(), expansion, RidgeClassifier(alpha=alpha))
