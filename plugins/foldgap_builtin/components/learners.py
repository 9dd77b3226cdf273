"""scikit-learn's everyday classifiers, with scikit-learn's defaults."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap

Penalty = Annotated[float, Field(gt=0, description="Penalty for errors; a smaller one regularises more.")]
Depth = Annotated[int | None, Field(ge=1, description="Greatest depth of a tree; unlimited if not given.")]
LeafSize = Annotated[int, Field(ge=1, description="Fewest rows in a leaf.")]
ClassWeight = Annotated[Literal["balanced"] | None, Field(description='"balanced" weights classes by their rarity.')]
Iterations = Annotated[int, Field(ge=1, description="Most iterations of the solver.")]


class _Majority:
    """Every suite runs this, so it must not cost the import of scikit-learn."""

    def fit_table(self, table: foldgap.Table) -> None:
        self._shares = table.class_counts / len(table)

    def predict_table(self, table: foldgap.Table) -> foldgap.Prediction:
        return foldgap.Prediction.from_probabilities(np.tile(self._shares, (len(table), 1)))


@foldgap.learner(nominal=True, missing=True, keeps_order=True)
def majority() -> Any:
    """Always the commonest class of the training rows: the score to beat."""
    return _Majority()


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.linear_model",))
def logistic(*, C: Penalty = 1.0, max_iter: Iterations = 100, class_weight: ClassWeight = None) -> Any:
    """Logistic regression with an L2 penalty."""
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=C, max_iter=max_iter, class_weight=class_weight)


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.naive_bayes",))
def gaussian_nb(
    *,
    var_smoothing: Annotated[float, Field(ge=0, description="Share of the largest variance added to all.")] = 1e-9,
) -> Any:
    """Naive Bayes with a normal density for each column."""
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=var_smoothing)


@foldgap.learner(missing=True, keeps_order=True, predicts_likeliest=True, preload=("sklearn.tree",))
def cart(
    *,
    criterion: Annotated[Literal["gini", "entropy"], Field(description="How a split is judged.")] = "gini",
    max_depth: Depth = None,
    min_samples_leaf: LeafSize = 1,
    ccp_alpha: Annotated[float, Field(ge=0, description="Strength of cost-complexity pruning.")] = 0.0,
    class_weight: ClassWeight = None,
) -> Any:
    """A binary decision tree."""
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(
        criterion=criterion,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        ccp_alpha=ccp_alpha,
        class_weight=class_weight,
    )


@foldgap.learner(
    probabilities=False,
    predicts_likeliest=True,
    # Only a solver that is cut short remembers where it began.
    keeps_order=lambda parameters: parameters["max_iter"] is None,
    preload=("sklearn.svm",),
)
def svm(
    *,
    C: Penalty = 1.0,
    kernel: Annotated[Literal["rbf", "linear", "poly", "sigmoid"], Field(description="The kernel.")] = "rbf",
    gamma: Annotated[
        Annotated[float, Field(gt=0)] | Literal["scale", "auto"], Field(description="The kernel's coefficient.")
    ] = "scale",
    degree: Annotated[int, Field(ge=1, description="Degree of the polynomial kernel.")] = 3,
    coef0: Annotated[float, Field(description="Constant term of the polynomial and sigmoid kernels.")] = 0.0,
    tol: Annotated[float, Field(gt=0, description="Tolerance at which the solver stops.")] = 1e-3,
    max_iter: Annotated[int | None, Field(ge=1, description="Most iterations; unlimited if not given.")] = None,
    class_weight: ClassWeight = None,
) -> Any:
    """Support vector machine. It ranks rows by their margin, and gives no probabilities."""
    from sklearn.svm import SVC

    return SVC(
        C=C,
        kernel=kernel,
        gamma=gamma,
        degree=degree,
        coef0=coef0,
        tol=tol,
        max_iter=max_iter or -1,
        class_weight=class_weight,
    )


def _enough_neighbours(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if upcoming.class_counts and (rows := sum(upcoming.class_counts.values())) < parameters["n_neighbors"]:
        yield f"a training fold has about {rows} rows; set n_neighbors = {rows} or less"


@foldgap.learner(check=_enough_neighbours, predicts_likeliest=True, preload=("sklearn.neighbors",))
def knn(
    *,
    n_neighbors: Annotated[int, Field(ge=1, description="How many neighbours vote.")] = 5,
    weights: Annotated[Literal["uniform", "distance"], Field(description="How votes are weighted.")] = "uniform",
    p: Annotated[float, Field(ge=1, description="1 for Manhattan distance, 2 for Euclidean.")] = 2,
) -> Any:
    """Nearest neighbours."""
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(n_neighbors=n_neighbors, weights=weights, p=p)


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.discriminant_analysis",))
def lda(
    *,
    shrinkage: Annotated[float | None, Field(ge=0, le=1, description="Shrinkage of the covariance.")] = None,
) -> Any:
    """Linear discriminant analysis."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return LinearDiscriminantAnalysis(solver="svd" if shrinkage is None else "lsqr", shrinkage=shrinkage)


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.neural_network",))
def mlp(
    *,
    hidden_layer_sizes: Annotated[
        list[Annotated[int, Field(ge=1)]] | None, Field(description="Units in each hidden layer; [100] if not given.")
    ] = None,
    alpha: Annotated[float, Field(ge=0, description="L2 penalty.")] = 1e-4,
    learning_rate_init: Annotated[float, Field(gt=0, description="Initial step size.")] = 1e-3,
    max_iter: Iterations = 200,
) -> Any:
    """A neural network trained by back-propagation."""
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier(
        hidden_layer_sizes=(100,) if hidden_layer_sizes is None else tuple(hidden_layer_sizes),
        alpha=alpha,
        learning_rate_init=learning_rate_init,
        max_iter=max_iter,
    )
