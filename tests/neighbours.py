"""A plugin file of components that change their process, or that show what others have left in it."""

import importlib
import os
import warnings

import numpy as np
import sklearn
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import foldgap


class Guesser:
    """Draws from numpy's shared generator, both when it is fitted and when it predicts."""

    def __init__(self, prepare=lambda: None):
        self.prepare = prepare

    def fit(self, X, y):
        self.prepare()
        self.tilt = np.random.normal(size=X.shape[1])

    def predict_proba(self, X):
        return (1 + np.tanh(X @ self.tilt + np.random.normal(size=len(X)))) / 2

    def predict(self, X):
        return (self.predict_proba(X) > 0.5).astype(int)


@foldgap.learner
def guesser(*, library: str = "math", late: bool = False):
    if late:
        return Guesser(lambda: importlib.import_module(library))
    importlib.import_module(library)
    return Guesser()


@foldgap.learner
def careless():
    def loosen():
        sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
        np.seterr(all="raise")
        warnings.simplefilter("error")
        os.chdir("..")

    return Guesser(loosen)


@foldgap.learner
def overflowing():
    """Meets infinity inside its own pipeline, and so must fail."""
    return make_pipeline(FunctionTransformer(lambda X: np.where(X > 1, np.inf, X)), KNeighborsClassifier())


@foldgap.learner
def dividing():
    return Guesser(lambda: np.ones(1) / 0)


@foldgap.learner
def consuming(*, draws: list[int]):
    return Guesser(lambda: np.random.random(draws.pop()))


@foldgap.preprocessor(changes_rows=False, uses_labels=False)
def noise():
    return FunctionTransformer(lambda X: X + np.random.normal(size=X.shape))


@foldgap.preprocessor(missing=True, numeric_only=True, uses_labels=True, changes_rows=False)
def scale():
    """Has the name of a built-in, and wipes every feature."""
    return FunctionTransformer(np.zeros_like)


class Halves:
    def split(self, X, y, groups=None):
        order = np.random.permutation(len(y))
        return [(order[::2], order[1::2]), (order[1::2], order[::2])]


@foldgap.validator
def halves():
    return Halves()
