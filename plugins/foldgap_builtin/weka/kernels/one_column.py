"""The searches of the two learners that look at a single column."""

import math

import numpy as np

from foldgap import Floats
from foldgap_builtin.weka.kernels.compiler import FLOAT, TRAINING, Training, entry, helper
from foldgap_builtin.weka.kernels.counts import MISSING, best_cut, entropy, levels_of, merged

NO_COLUMN = -1


@helper
def _best_value(table: Floats) -> tuple[int, float]:
    """The first nominal value that leaves the least entropy when set against all others, and that entropy."""
    known = merged(table[:MISSING])
    sides = np.zeros((3, table.shape[1]))
    best, least = 0, math.inf
    for value in range(len(table) - 1):
        for label in range(table.shape[1]):
            sides[0, label] = table[value, label]
            sides[1, label] = known[0, label] - table[value, label]
            sides[2, label] = table[MISSING, label]
        remaining = entropy(sides)
        if remaining < least:
            best, least = value, remaining
    return best, least


@entry(TRAINING)
def best_stump(training: Training) -> tuple[int, float]:
    """The column, and its nominal value or numeric cut, that leave the least entropy. Missing is a third branch."""
    best, best_point, least = NO_COLUMN, 0.0, math.inf
    for column in range(len(training.cells)):
        levels, table = levels_of(training, column)
        if training.value_counts[column]:
            value, remaining = _best_value(table)
            point = float(value)
        else:
            cut, remaining = best_cut(table[:MISSING], table[MISSING])
            point = (levels[cut - 1] + levels[cut]) / 2 if cut else 0.0
        if remaining < least:
            best, best_point, least = column, point, remaining
    return best, best_point


@helper
def _merge_buckets(table: Floats, tops: Floats, count: int, min_bucket: float) -> int:
    """Joins, in place, each bucket to the next if they favour one class or it is too small. Returns how many remain."""
    last = 0
    for bucket in range(1, count):
        favoured = np.argmax(table[last])
        joins = favoured == np.argmax(table[bucket]) or table[last, favoured] < min_bucket
        last += not joins
        tops[last] = tops[bucket]
        for label in range(table.shape[1]):
            table[last, label] = table[bucket, label] + (table[last, label] if joins else 0.0)
    return min(last + 1, count)


@entry(TRAINING, FLOAT)
def best_rule(training: Training, min_bucket: float) -> tuple[int, Floats]:
    """The first column whose rule gets the most training rows right, and its cuts if it is numeric."""
    best, best_cuts, most = NO_COLUMN, np.empty(0), -1.0
    for column in range(len(training.cells)):
        tops, table = levels_of(training, column)
        count = len(table) - 1
        if not training.value_counts[column]:
            for level in range(count - 1):
                tops[level] = (tops[level] + tops[level + 1]) / 2
            count = _merge_buckets(table, tops, count, min_bucket)
            count = _merge_buckets(table, tops, count, 0.0)
        correct = table[MISSING].max()
        for bucket in range(count):
            correct += table[bucket].max()
        if correct > most:
            best, best_cuts, most = column, tops[: max(count - 1, 0)], correct
    return best, best_cuts
