"""How the kernels are compiled, and the arguments that they all start with."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba import njit, types

from foldgap import Floats, Ints

# Read-only types accept writable arrays too, so one compilation serves both.
INTS = types.Array(types.int64, 1, "C", readonly=True)
FLOATS = types.Array(types.float64, 1, "C", readonly=True)
MATRIX = types.Array(types.float64, 2, "C", readonly=True)
INT, FLOAT, BOOL = types.int64, types.float64, types.boolean

# numba's cache misses changes to a helper in another file, so each cached name carries a checksum of them all.
_SOURCES = crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))

# Wrappers that nothing calls would only lengthen the compilation.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}

helper: Callable[[Callable[..., Any]], Callable[..., Any]] = njit(**_HELPER_OPTIONS)
"""Marks a function that only other kernels call."""


def entry(*arguments: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Marks a function that Python calls, and compiles it at once, for these types only."""

    def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
        function.__qualname__ += f"_{_SOURCES:08x}"
        try:
            return njit(arguments, cache=True, nogil=True, **_OPTIONS)(function)
        except (RuntimeError, OSError):  # There is no folder that the cache could be written to.
            return njit(arguments, nogil=True, **_OPTIONS)(function)

    return compiled


class Training(NamedTuple):
    """Training rows, a column at a time."""

    cells: Floats
    """Columns by rows."""
    order: Ints
    """For each numeric column, the rows in order of their values. Unset for a nominal one."""
    value_counts: Ints
    y: Ints
    weights: Floats
    class_count: int


TRAINING = types.NamedTuple(
    (types.float64[:, ::1], types.int64[:, ::1], types.int64[::1], types.int64[::1], types.float64[::1], INT), Training
)


def by_column(X: Floats, value_counts: Ints, y: Ints, class_count: int, weights: Floats | None = None) -> Training:
    cells = np.array(X.T, dtype=np.float64, order="C")
    order = np.empty(cells.shape, dtype=np.int64)
    numeric = value_counts == 0
    # numpy sorts several times faster without NaN, which fmin turns into infinity.
    order[numeric] = np.argsort(np.fmin(cells[numeric], np.inf), axis=1)
    weights = np.ones(len(y)) if weights is None else weights
    return Training(cells, order, value_counts, np.array(y, dtype=np.int64), weights, class_count)
