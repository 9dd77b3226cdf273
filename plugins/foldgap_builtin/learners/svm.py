"""Support vector machines: scikit-learn's, and Weka's SMO with its default linear kernel."""

from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints, Table, one_hot
from foldgap_builtin.parameters import WEKA_LEARNER, ClassWeight, Penalty, settings_in
from foldgap_builtin.weka.base import WekaLearner
from foldgap_builtin.weka.java_random import JavaRandom

_WEKAS_SEED = 1


@foldgap.learner(
    probabilities=False,
    predicts_likeliest=True,
    # The order of the rows affects the result only if max_iter stops the solver early.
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
    settings = settings_in(locals()) | {"max_iter": max_iter or -1}
    from sklearn.svm import SVC

    return SVC(**settings)


def _solver_modules(parameters: foldgap.Parameters) -> tuple[str, ...]:
    return ("sklearn.svm",) if parameters["solver"] == "svc" else ("numba", "foldgap_builtin.weka.kernels.keerthi")


@foldgap.learner(**WEKA_LEARNER, preload=_solver_modules)
def smo(
    context: foldgap.Context,
    *,
    C: Penalty = 1.0,
    tol: Annotated[float, Field(ge=1e-8, lt=1, description="Tolerance at which the solver stops.")] = 1e-3,
    solver: Annotated[
        Literal["weka", "svc"],
        Field(description="Weka's iteration, or scikit-learn's SVC, which ends nearer the optimum."),
    ] = "weka",
) -> Any:
    """A linear support vector machine that imputes, encodes and scales for itself, as Weka's SMO.

    Its probabilities are shares of the votes between pairs of classes. With two classes they are 0 or 1, so its AUC
    equals its balanced accuracy; `svm` ranks by the margin.
    """
    return PairwiseMachines(context.table.columns, context.table.classes, C, tol, solver)


@dataclass(eq=False)
class PairwiseMachines(WekaLearner):
    """Imputes, encodes and scales the rows, then fits a plane for each pair of classes. The planes vote."""

    C: float
    tol: float
    solver: str

    def _fit(self, X: Floats, y: Ints, weights: Floats) -> None:
        self._fills = _weighted_means_and_modes(X, self.value_counts, weights)
        encoded = self._encoded(X)
        self._lowest = encoded.min(axis=0)
        self._spans = encoded.max(axis=0) - self._lowest
        self._spans[self._spans == 0] = np.inf
        scaled = self._scaled(encoded)

        random = JavaRandom(_WEKAS_SEED)
        members = [np.flatnonzero(y == label) for label in self.classes_]
        self._pairs = np.array([(a, b) for a, b in combinations(self.classes_, 2) if len(members[a]) + len(members[b])])
        self._slopes, self._intercepts = np.zeros((len(self._pairs), scaled.shape[1])), np.zeros(len(self._pairs))
        for pair, (first, second) in enumerate(self._pairs):
            rows = random.shuffled(np.concatenate([members[first], members[second]]))
            signs = np.where(y[rows] == second, 1.0, -1.0)
            if len(members[first]) and len(members[second]):
                self._slopes[pair], self._intercepts[pair] = self._plane(scaled[rows], signs, weights[rows])
            else:
                self._intercepts[pair] = signs[0]

    def _encoded(self, X: Floats) -> Floats:
        filled = np.where(np.isnan(X), self._fills, X)
        return one_hot(Table.of(filled, np.zeros(len(X)), columns=self.columns, classes=self.classes)).X

    def _scaled(self, encoded: Floats) -> Floats:
        """Maps each column's training range to 0 to 1, in place."""
        encoded -= self._lowest
        encoded /= self._spans
        return encoded

    def _plane(self, X: Floats, signs: Floats, weights: Floats) -> tuple[Floats, float]:
        if self.solver == "weka":
            from foldgap_builtin.weka.kernels.keerthi import separating_plane

            return separating_plane(X, signs, self.C * weights, self.tol)
        from sklearn.svm import SVC

        machine = SVC(kernel="linear", C=self.C, tol=self.tol, random_state=0).fit(X, signs, sample_weight=weights)
        return machine.coef_[0], machine.intercept_[0]

    def predict_proba(self, X: Floats) -> Floats:
        """Each class's share of the votes. A class without training rows loses to every class that has some."""
        classes = len(self.classes)
        if classes == 1:
            return np.ones((len(X), 1))
        margins = self._scaled(self._encoded(X)) @ self._slopes.T + self._intercepts
        winners = np.where(margins > 0, self._pairs[:, 1], self._pairs[:, 0])
        cells = (winners + classes * np.arange(len(X))[:, None]).ravel()
        return np.bincount(cells, minlength=len(X) * classes).reshape(len(X), classes) / len(self._pairs)


def _weighted_means_and_modes(X: Floats, value_counts: Ints, weights: Floats) -> Floats:
    missing = np.isnan(X)
    cells, counted = np.where(missing, 0.0, X), weights[:, None] * ~missing
    totals = counted.sum(axis=0)
    # Row by row, as in Weka: the solver's path depends on the last bit.
    fills = np.cumsum(cells * counted, axis=0)[-1] / np.where(totals > 0, totals, 1)
    for place in np.flatnonzero(value_counts):
        fills[place] = np.bincount(cells[:, place].astype(np.intp), counted[:, place]).argmax()
    return fills
