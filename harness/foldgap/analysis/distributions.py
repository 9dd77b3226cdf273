"""Student's t distribution."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from foldgap.analysis.rows import ALPHA
from foldgap.component.table import Floats


def t_tail(t: ArrayLike, df: ArrayLike) -> Floats:
    """The probability of a value above `t`."""
    return stdtr(df, -np.asarray(t, dtype=np.float64))


def t_above(tail: float, df: int) -> float:
    """The value that has this probability above it."""
    return -float(stdtrit(df, max(tail, 1e-100)))


def t_critical(df: int, intervals: int = 1) -> float:
    """How many standard errors a two-sided interval reaches to each side, if so many must hold together."""
    return t_above(ALPHA / 2 / intervals, df)
