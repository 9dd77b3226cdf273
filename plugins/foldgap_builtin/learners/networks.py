"""Neural networks. Put `scale` first, unless the columns share a unit."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints
from foldgap_builtin.blocks import in_blocks
from foldgap_builtin.parameters import Iterations, Penalty, settings_in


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
    hidden_layer_sizes = [100] if hidden_layer_sizes is None else hidden_layer_sizes
    settings = settings_in(locals())
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier(**settings)


@foldgap.learner(predicts_likeliest=True, preload=("sklearn.cluster", "sklearn.linear_model"))
def rbf_network(
    *,
    units: Annotated[int, Field(ge=1, le=1000, description="Gaussian units for each class.")] = 5,
    width: Annotated[
        float, Field(gt=0, description="A unit's deviation, over the rows' root-mean-square distance from their mean.")
    ] = 1.0,
    C: Penalty = 100.0,
) -> Any:
    """Radial basis function network: Gaussian units on k-means centres of each class, under a logistic regression."""
    return RBFNetwork(units, width, C)


@foldgap.learner(predicts_likeliest=True, preload=("scipy.special",))
def pnn(
    *,
    sigma: Annotated[
        float | None, Field(gt=0, description="The kernel's deviation; Scott's rule if not given.")
    ] = None,
) -> Any:
    """Probabilistic neural network: a Gaussian kernel on every training row, summed by class."""
    return ProbabilisticNetwork(sigma)


@dataclass
class ProbabilisticNetwork:
    """Specht's probabilistic neural network: Bayes' rule on a Parzen density for each class."""

    sigma: float | None

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self._votes = np.eye(len(self.classes_))[labels] * weights[:, None]
        # The rows are centred, since distances computed from dot products are imprecise far from the origin.
        self._mean = X.mean(axis=0)
        self._rows = X - self._mean
        self._squares = np.einsum("ij,ij->i", self._rows, self._rows)
        deviation = np.sqrt(self._squares.mean() / X.shape[1]) or 1.0
        self.sigma_ = self.sigma or deviation * len(X) ** (-1 / (X.shape[1] + 4))
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return in_blocks(self._posterior, X - self._mean, len(self._rows))

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _posterior(self, X: Floats) -> Floats:
        from scipy.special import softmax

        # The squared distance also has the test row's squared length, which is the same for every unit and cancels.
        densities = softmax((X @ self._rows.T - self._squares / 2) / self.sigma_**2, axis=1) @ self._votes
        return densities / densities.sum(axis=1, keepdims=True)


@dataclass
class RBFNetwork:
    """Gaussian units on k-means centres of each class, under a logistic regression."""

    units: int
    width: float
    C: float
    random_state: int | None = None

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        from sklearn.linear_model import LogisticRegression

        self.classes_ = np.unique(y)
        self.centres_ = np.vstack([self._centres(X[y == label]) for label in self.classes_])
        self.sigma_ = self.width * (np.sqrt(X.var(axis=0).sum()) or 1.0)
        self._output = LogisticRegression(C=self.C, max_iter=1000).fit(self._activations(X), y, sample_weight)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self._output.predict_proba(self._activations(X))

    def predict(self, X: Floats) -> Ints:
        return self._output.predict(self._activations(X))

    def _centres(self, X: Floats) -> Floats:
        from sklearn.cluster import KMeans

        if len(X) <= self.units:
            return X
        return KMeans(self.units, n_init=1, random_state=self.random_state).fit(X).cluster_centers_

    def _activations(self, X: Floats) -> Floats:
        from sklearn.metrics import euclidean_distances

        return np.exp(euclidean_distances(X, self.centres_, squared=True) / (-2 * self.sigma_**2))
