"""Fayyad and Irani's discretisation, and the column scores that Weka builds on it."""

import math

import numpy as np

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import BOOL, TRAINING, Training, entry, helper
from foldgap_builtin.weka.kernels.counts import LOG_2, MISSING, TOLERANCE, best_cut, entropy, levels_of, merged, total


@helper
def _classes_and_entropy(table: Floats) -> tuple[int, float]:
    whole = merged(table)
    present = 0
    for weight in whole[0]:
        present += weight > 0
    return present, entropy(whole)


@helper
def _worthwhile_cut(table: Floats, better_encoding: bool) -> int:
    """The best cut of these levels if it saves more bits than it takes to describe; otherwise 0."""
    cut, remaining = best_cut(table, np.zeros(table.shape[1]))
    if not cut:
        return 0
    rows = total(merged(table)[0])
    classes, prior = _classes_and_entropy(table)
    left_classes, left = _classes_and_entropy(table[:cut])
    right_classes, right = _classes_and_entropy(table[cut:])
    candidates = len(table) - 1.0 if better_encoding else rows - 1.0
    naming_classes = math.log(3.0**classes - 2) / LOG_2
    delta = naming_classes - (classes * prior - right_classes * right - left_classes * left)
    gain = prior - remaining
    return cut if gain > 0 and gain > (math.log(candidates) / LOG_2 + delta) / rows else 0


@helper
def _bin_ends(table: Floats, better_encoding: bool) -> list[int]:
    """For each bin, in rising order, the level after its last."""
    ends = [0]
    pending = [len(table)]
    while pending:
        cut = _worthwhile_cut(table[ends[-1] : pending[-1]], better_encoding)
        if cut:
            pending.append(ends[-1] + cut)
        else:
            ends.append(pending.pop())
    ends.pop(0)
    return ends


@entry(TRAINING, BOOL)
def mdl_cuts(training: Training, better_encoding: bool) -> tuple[list[float], Ints]:
    """The cuts of all numeric columns in one list, and how many each column has."""
    cuts = [0.0 for _ in range(0)]  # An empty list whose type numba can infer.
    counts = np.zeros(len(training.cells), np.int64)
    for column in range(len(counts)):
        if not training.value_counts[column]:
            levels, table = levels_of(training, column)
            for end in _bin_ends(table[:MISSING], better_encoding):
                if end < len(levels):
                    cuts.append((levels[end - 1] + levels[end]) / 2)
                    counts[column] += 1
    return cuts, counts


@helper
def _contingency(training: Training, column: int) -> Floats:
    """Values or bins by classes, with missing cells spread over the lines in proportion to their totals."""
    _, levels = levels_of(training, column)
    table = levels[:MISSING]
    if not training.value_counts[column]:
        ends = _bin_ends(table, np.True_)  # Weka's column scores always use the better encoding.
        table = np.zeros((len(ends), training.class_count))
        line = 0
        for level in range(len(levels) - 1):
            line += level == ends[line]
            for label in range(training.class_count):
                table[line, label] += levels[level, label]
    known = total(merged(table)[0])
    if known:
        for line in range(len(table)):
            share = total(table[line]) / known
            for label in range(training.class_count):
                table[line, label] += share * levels[MISSING, label]
    return table


@helper
def _chi_squared(table: Floats) -> float:
    by_class = merged(table)[0]
    rows = total(by_class)
    result = 0.0
    for line in range(len(table)):
        in_line = total(table[line])
        for label in range(len(by_class)):
            expected = in_line * by_class[label] / rows
            if expected > TOLERANCE:
                result += (table[line, label] - expected) ** 2 / expected
    return result


@entry(TRAINING, BOOL)
def relevance(training: Training, chi_squared: bool) -> Floats:
    """Each column's information gain in bits, or its chi-squared statistic."""
    scores = np.zeros(len(training.cells))
    for column in range(len(scores)):
        table = _contingency(training, column)
        if len(table) > 1:
            scores[column] = _chi_squared(table) if chi_squared else entropy(merged(table)) - entropy(table)
    return scores
