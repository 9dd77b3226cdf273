"""Two networks of Gaussian units: one unit for each training row, or one for each cluster."""

from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances

from foldgap import Floats, Ints
from foldgap_builtin.blocks import in_blocks


class ProbabilisticNetwork(ClassifierMixin, BaseEstimator):
    """Specht's probabilistic neural network: Bayes' rule on a Parzen density for each class."""

    def __init__(self, sigma: float | None = None) -> None:
        self.sigma = sigma

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self._votes = np.eye(len(self.classes_))[labels] * weights[:, None]
        # Distances by dot products lose their digits far from the origin.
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
        # A test row's own square is the same for every unit, and cancels.
        densities = softmax((X @ self._rows.T - self._squares / 2) / self.sigma_**2, axis=1) @ self._votes
        return densities / densities.sum(axis=1, keepdims=True)


class RBFNetwork(ClassifierMixin, BaseEstimator):
    """Gaussian units on k-means centres of each class, under a logistic regression."""

    def __init__(self, units: int = 5, width: float = 1.0, C: float = 100.0, random_state: int | None = None) -> None:
        self.units = units
        self.width = width
        self.C = C
        self.random_state = random_state

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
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
        if len(X) <= self.units:
            return X
        return KMeans(self.units, n_init=1, random_state=self.random_state).fit(X).cluster_centers_

    def _activations(self, X: Floats) -> Floats:
        return np.exp(euclidean_distances(X, self.centres_, squared=True) / (-2 * self.sigma_**2))
