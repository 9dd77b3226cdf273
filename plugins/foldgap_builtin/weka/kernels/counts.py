"""Class weights by value, and their entropy."""

import math

import numpy as np

from foldgap import Floats
from foldgap_builtin.weka.kernels.compiler import Training, helper

TOLERANCE = 1e-6
"""Weka takes numbers this close for equal."""
LOG_2 = math.log(2)
MISSING = -1

_TABULATED = 4096
_X_LOG_X = np.array([count * math.log(count or 1) for count in range(_TABULATED)])


@helper
def x_log_x(weight: float) -> float:
    if weight <= 0:
        return 0.0
    if weight < _TABULATED and int(weight) == weight:
        return _X_LOG_X[int(weight)]
    return weight * math.log(weight)


@helper
def total(weights: Floats) -> float:
    result = 0.0
    for place in range(len(weights)):
        result += weights[place]
    return result


@helper
def entropy(table: Floats) -> float:
    """Bits of the class that remain once the branch is known, for a table of branches by classes."""
    nats = weight = 0.0
    for branch in range(table.shape[0]):
        in_branch = 0.0
        for label in range(table.shape[1]):
            nats += x_log_x(table[branch, label])
            in_branch += table[branch, label]
        nats -= x_log_x(in_branch)
        weight += in_branch
    return -nats / (weight * LOG_2) if weight > 0 else 0.0


@helper
def merged(table: Floats) -> Floats:
    """The table as a single branch."""
    result = np.zeros((1, table.shape[1]))
    for branch in range(table.shape[0]):
        for label in range(table.shape[1]):
            result[0, label] += table[branch, label]
    return result


@helper
def code_of(cell: float, value_count: int) -> int:
    return int(cell) if 0 <= cell < value_count else MISSING


@helper
def levels_of(training: Training, column: int) -> tuple[Floats, Floats]:
    """A column's levels, and a table of levels by classes whose extra, last line holds the missing cells.

    The levels are a numeric column's distinct values in rising order; a nominal one has a line for each declared value.
    """
    cells, y, weights = training.cells[column], training.y, training.weights
    value_count = training.value_counts[column]
    if value_count:
        table = np.zeros((value_count + 1, training.class_count))
        for row in range(len(cells)):
            table[code_of(cells[row], value_count), y[row]] += weights[row]
        return np.empty(0), table

    order = training.order[column]
    levels = np.empty(len(cells))
    count = 0
    for row in order:
        if not math.isnan(cells[row]) and (count == 0 or cells[row] > levels[count - 1]):
            levels[count] = cells[row]
            count += 1
    table = np.zeros((count + 1, training.class_count))
    level = 0
    for row in order:
        if math.isnan(cells[row]):
            table[MISSING, y[row]] += weights[row]
        else:
            level += cells[row] > levels[level]
            table[level, y[row]] += weights[row]
    return levels[:count], table


@helper
def best_cut(table: Floats, aside: Floats) -> tuple[int, float]:
    """The first place that divides the table's lines with the least entropy, and that entropy; 0 for a single line.

    `aside` is a third branch, which counts towards the entropy wherever the cut is.
    """
    whole = merged(table)
    sides = np.zeros((3, table.shape[1]))
    for label in range(table.shape[1]):
        sides[1, label], sides[2, label] = whole[0, label], aside[label]
    best, least = 0, math.inf
    for cut in range(1, len(table)):
        for label in range(table.shape[1]):
            sides[0, label] += table[cut - 1, label]
            sides[1, label] -= table[cut - 1, label]
        remaining = entropy(sides)
        if remaining < least:
            best, least = cut, remaining
    return best, least
