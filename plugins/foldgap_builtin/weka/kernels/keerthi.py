"""Platt's sequential minimal optimisation with two thresholds, for a linear kernel.

This is Modification 1 of Keerthi, Shevade, Bhattacharyya and Murthy (2001). Where it stops depends on every step
before, so the order of the sums and of ties matters: changing it would lose the agreement with Weka.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import FLOAT, FLOATS, MATRIX, entry, helper

_EPSILON = 1e-12
_MOST_ROWS_CACHED = 4096
_CACHED_ROWS_PER_COLUMN = 32
"""With more rows than this, products are cheaper to work out again than to keep."""


class _Extremes(NamedTuple):
    """The least error among rows whose output may rise, and the greatest among those whose output may fall."""

    up: Any
    up_error: float
    low: Any
    low_error: float


@helper
def _including(extremes: _Extremes, row: int, error: float, may_rise: bool, may_fall: bool) -> _Extremes:
    up, up_error, low, low_error = extremes
    if may_rise and error < up_error:
        up, up_error = row, error
    if may_fall and error > low_error:
        low, low_error = row, error
    return _Extremes(up, up_error, low, low_error)


@helper
def _may_rise(sign: float, alpha: float) -> bool:
    """For a row whose multiplier is at a limit: whether leaving it would raise the row's output, and not lower it."""
    return (sign > 0) == (alpha == 0)


@helper
def _dot(X: Floats, row: int, Y: Floats, other: int) -> float:
    result = 0.0
    for column in range(X.shape[1]):
        result += X[row, column] * Y[other, column]
    return result


@helper
def _multiply_with_all(products: Floats, by_column: Floats, row: int) -> None:
    for other in range(len(products)):
        products[row, other] = 0.0
    for column in range(len(by_column)):
        cell = by_column[column, row]
        for other in range(len(products) if cell else 0):
            products[row, other] += cell * by_column[column, other]


@helper
def _multiply_with_free(products: Floats, X: Floats, first: int, second: int, free: Ints, free_count: int) -> None:
    for place in range(free_count + 2):
        other = free[place] if place < free_count else first if place == free_count else second
        products[0, other], products[1, other] = _dot(X, first, X, other), _dot(X, second, X, other)


@helper
def _stepped(
    alpha1: float, alpha2: float, limit1: float, limit2: float, same_side: bool, slope: float, curvature: float
) -> tuple[float, float]:
    """The best two multipliers on the line that keeps the constraint, within their limits."""
    if same_side:
        low, high = max(0.0, alpha1 + alpha2 - limit1), min(limit2, alpha1 + alpha2)
    else:
        low, high = max(0.0, alpha2 - alpha1), min(limit2, limit1 + alpha2 - alpha1)
    new2 = alpha2
    if curvature < 0:
        new2 = min(max(alpha2 - slope / curvature, low), high)
    elif abs(slope * (high - low)) > _EPSILON:
        new2 = high if slope > 0 else low
    if low >= high or abs(new2 - alpha2) < _EPSILON * (new2 + alpha2 + _EPSILON):
        return alpha1, alpha2
    new1 = alpha1 + (alpha2 - new2 if same_side else new2 - alpha2)
    return min(max(new1, 0.0), limit1), new2


@helper
def _toggle_free(is_free: NDArray[np.bool_], free: Ints, free_count: int, row: int) -> int:
    """Adds the row to the end of the list of free ones, or takes it out. Returns the list's new length."""
    is_free[row] = not is_free[row]
    kept = 0
    for place in range(free_count):
        free[kept] = free[place]
        kept += free[place] != row
    free[kept] = row
    return kept + is_free[row]


@entry(MATRIX, FLOATS, FLOATS, FLOAT)
def separating_plane(X: Floats, signs: Floats, limits: Floats, tolerance: float) -> tuple[Floats, float]:
    """The slopes and intercept. `signs` holds both -1 and 1, and `limits` is each row's penalty for errors.

    The step is written out in the loop, as passing its many arrays to a helper would cost more than the step.
    """
    rows, columns = X.shape
    slopes, alphas, errors = np.zeros((1, columns)), np.zeros(rows), np.zeros(rows)
    # A row is free while its multiplier is strictly within its limits. Only free rows' errors are kept up to date.
    is_free, free, free_count = np.zeros(rows, np.bool_), np.empty(rows, np.int64), np.int64(0)
    caching = rows <= min(_MOST_ROWS_CACHED, _CACHED_ROWS_PER_COLUMN * columns)
    products, cached = np.empty((rows if caching else 2, rows)), np.zeros(rows, np.bool_)
    by_column = X[: rows if caching else 0].T.copy()
    extremes = _Extremes(rows, math.inf, rows, -math.inf)
    for row in range(rows - 1, -1, -1):
        errors[row] = -signs[row]
        extremes = _including(extremes, row, errors[row], signs[row] > 0, signs[row] < 0)

    all_rows = True
    while True:
        changed = False
        for second in range(rows):
            may_rise = may_fall = True
            if not is_free[second]:
                if not all_rows:
                    continue
                errors[second] = _dot(slopes, np.int64(0), X, second) - signs[second]
                may_rise = _may_rise(signs[second], alphas[second])
                may_fall = not may_rise
                extremes = _including(extremes, second, errors[second], may_rise, may_fall)
            below = extremes.low_error - errors[second] if may_rise else 0.0
            above = errors[second] - extremes.up_error if may_fall else 0.0
            first = extremes.low if below > above else extremes.up
            if max(below, above) <= 2 * tolerance or first == second:
                continue

            # The two rows' products with the others, as two lines of `products`.
            line1, line2 = (first, second) if caching else (0, 1)
            if not caching:
                _multiply_with_free(products, X, first, second, free, free_count)
            for row in (first, second):
                if caching and not cached[row]:
                    _multiply_with_all(products, by_column, row)
                    cached[row] = True
            old1, old2 = alphas[first], alphas[second]
            slope = signs[second] * (errors[first] - errors[second])
            curvature = 2 * products[line1, second] - products[line1, first] - products[line2, second]
            same_side = signs[first] == signs[second]
            new1, new2 = _stepped(old1, old2, limits[first], limits[second], same_side, slope, curvature)
            if new2 == old2:
                continue

            alphas[first], alphas[second], changed = new1, new2, True
            step1, step2 = signs[first] * (new1 - old1), signs[second] * (new2 - old2)
            for column in range(columns):
                slopes[0, column] = slopes[0, column] + step1 * X[first, column] + step2 * X[second, column]
            for row in (first, second):
                if is_free[row] != (0 < alphas[row] < limits[row]):
                    free_count = _toggle_free(is_free, free, free_count, row)
            extremes = _Extremes(first, math.inf, second, -math.inf)
            for place in range(free_count - 1, -1, -1):
                at = np.uint64(free[place])  # Unsigned, to spare the test for a negative index.
                errors[at] += step1 * products[line1, at] + step2 * products[line2, at]
                extremes = _including(extremes, free[place], errors[at], np.True_, np.True_)
            for row in (first, second):
                if not is_free[row]:
                    errors[row] += step1 * products[line1, row] + step2 * products[line2, row]
                    may_rise = _may_rise(signs[row], alphas[row])
                    extremes = _including(extremes, row, errors[row], may_rise, not may_rise)
            if not all_rows and extremes.up_error > extremes.low_error - 2 * tolerance:
                changed = False
                break
        if all_rows and not changed:
            return slopes[0], -(extremes.low_error + extremes.up_error) / 2
        all_rows = not (all_rows or changed)
