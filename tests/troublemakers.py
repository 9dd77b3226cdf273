"""A plugin file of components that misbehave, or that leave a trace of what they were given."""

import ctypes
import os
import signal
import sys
import time
import warnings
from pathlib import Path

import numpy as np

import foldgap


class Acting:
    """Does something when fitted, then predicts from the first column and its seed."""

    def __init__(self, action):
        self.action = action
        self.random_state = None

    def fit(self, X, y):
        self.action(X, y)
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return (X[:, 0] + np.random.default_rng(self.random_state).normal(size=len(X)) > 0.5).astype(int)


class NeedsTwoArguments(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def _raise(error):
    raise error


def _hang_holding_the_gil(X, y):
    Path(f"hanging-{os.getpid()}").touch()
    ctypes.PyDLL(None).sleep(1000)


def _fork_and_crash(fork):
    if fork() == 0:
        time.sleep(15)
        Path("child-finished").touch()
        os._exit(0)
    ctypes.string_at(0)


ACTIONS = {
    "forks_and_crashes": lambda X, y: _fork_and_crash(os.fork),
    "forks_natively_and_crashes": lambda X, y: _fork_and_crash(ctypes.PyDLL(None).fork),
    "raises": lambda X, y: _raise(ValueError("no good\nsecond line")),
    "unpicklable": lambda X, y: _raise(NeedsTwoArguments(1, 2)),
    "exits": lambda X, y: sys.exit(3),
    "segfaults": lambda X, y: ctypes.string_at(0),
    "allocates": lambda X, y: np.empty(2**55, dtype=np.uint8),
    "is_killed": lambda X, y: os.kill(os.getpid(), signal.SIGKILL),
    "hangs": _hang_holding_the_gil,
    "warns": lambda X, y: warnings.warn("did not converge", RuntimeWarning, stacklevel=1),
    "prints": lambda X, y: print("fitting", flush=True),
    "scribbles": lambda X, y: X.fill(0),
    "fails_until_mended": lambda X, y: Path("mended").exists() or _raise(OSError("not yet")),
}


@foldgap.learner(probabilities=False)
def trouble(*, how: str):
    return Acting(ACTIONS[how])


@foldgap.learner(probabilities=False)
def slow(*, seconds: float = 0.02, setup: float = 0.0):
    time.sleep(setup)
    return Acting(lambda X, y: time.sleep(seconds))


class ActingStep(Acting):
    def transform(self, X):
        return X


@foldgap.preprocessor(changes_rows=False, uses_labels=False)
def troubled_step(*, how: str):
    return ActingStep(ACTIONS[how])


class Fussy:
    def split(self, X, y, groups=None):
        if 2 * y.sum() == len(y):
            raise ValueError("the classes are too even")
        return [(np.arange(0, len(y), 2), np.arange(1, len(y), 2))]


@foldgap.validator
def fussy():
    return Fussy()


class Logging:
    def __init__(self, name):
        self.name = name

    def fit_table(self, table):
        with Path("fits.log").open("a") as log:
            log.write(f"{self.name} {' '.join(map(str, table.origin))}\n")
        return table

    def transform_table(self, table):
        assert not table.y.any(), "a step saw the test labels"
        return table


@foldgap.preprocessor(nominal=True, missing=True, changes_rows=False, uses_labels=False)
def logged(*, name: str = "step"):
    return Logging(name)


@foldgap.preprocessor
def undeclared_selector():
    from sklearn.feature_selection import SelectKBest

    return SelectKBest(k=2)


@foldgap.preprocessor
def undeclared_scaler():
    from sklearn.preprocessing import RobustScaler

    return RobustScaler()


@foldgap.preprocessor
def undeclared_sampler():
    from imblearn.over_sampling import SMOTE

    return SMOTE()


@foldgap.validator
def plain_shuffle():
    from sklearn.model_selection import ShuffleSplit

    return ShuffleSplit(n_splits=3, test_size=0.3)
