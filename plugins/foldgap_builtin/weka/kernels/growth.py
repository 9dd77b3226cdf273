"""Growing a C4.5 tree."""

import math

import numpy as np

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import FLOAT, TRAINING, Training, entry, helper
from foldgap_builtin.weka.kernels.counts import MISSING, TOLERANCE, code_of, total
from foldgap_builtin.weka.kernels.routes import (
    LEAF,
    Nodes,
    arriving,
    branch_count,
    class_weights,
    visit_branches,
    visit_root,
)
from foldgap_builtin.weka.kernels.splits import MOST_DIGIT_BITS, NO_TEST, nominal_test, numeric_test

_MANY_VALUES = 0.3
"""A nominal column with this many values for each training row has an inflated gain."""
_GAIN_MARGIN = 1e-3
_COLLAPSE_MARGIN = 1e-3


@helper
def _ranked(training: Training) -> tuple[Ints, Floats, Ints]:
    """Every cell's code or rank, and each numeric column's levels and their number. Nodes then sort small integers."""
    codes = np.empty(training.cells.shape, np.int32)
    levels = np.empty(training.cells.shape)
    level_counts = np.zeros(len(codes), np.int64)
    for column in range(len(codes)):
        cells, value_count, count = training.cells[column], training.value_counts[column], 0
        if value_count:
            for row in range(len(cells)):
                codes[column, row] = code_of(cells[row], value_count)
            continue
        for row in training.order[column]:
            known = not math.isnan(cells[row])
            if known and (count == 0 or cells[row] > levels[column, count - 1]):
                levels[column, count] = cells[row]
                count += 1
            codes[column, row] = count - 1 if known else MISSING
        level_counts[column] = count
    return codes, levels, level_counts


@helper
def _typical_columns(training: Training) -> Ints:
    """1 for each column that counts towards the mean gain: those without too many values, or else all."""
    typical = np.zeros(len(training.cells), np.int64)
    limit, found = _MANY_VALUES * total(training.weights) - TOLERANCE, 0
    for column in range(len(typical)):
        typical[column] = training.value_counts[column] < limit
        found += typical[column]
    for column in range(0 if found else len(typical)):
        typical[column] = 1
    return typical


@helper
def _chosen_column(gains: Floats, ratios: Floats, typical: Ints) -> int:
    """The first column with the best gain ratio among those of at least average gain, or LEAF."""
    gain_sum, count = 0.0, 0
    for column in range(len(gains)):
        if gains[column] != NO_TEST and typical[column]:
            gain_sum += gains[column]
            count += 1
    best, best_ratio = LEAF, 0.0
    for column in range(len(gains) if count else 0):
        if gains[column] >= gain_sum / count - _GAIN_MARGIN and ratios[column] > best_ratio + TOLERANCE:
            best, best_ratio = column, ratios[column]
    return best


@helper
def _relabel(y: Ints, rows: Ints, by_class: Floats, labels: Ints) -> int:
    """Renumbers the node's classes from 0 and returns their count. Deep nodes hold few, so their loops get short."""
    numbers, count = np.empty(len(by_class), np.int64), 0
    for label in range(len(by_class)):
        numbers[label] = count
        count += by_class[label] > 0
    for place in range(len(rows)):
        labels[place] = min(numbers[y[rows[place]]], count - 1)
    return count


@helper
def _collapsed(nodes: list[tuple[int, float, int, float]], value_counts: Ints) -> Nodes:
    """The tree without the subtrees that make no fewer training errors than a leaf would."""
    tree = Nodes(np.empty(len(nodes), np.int64), np.empty(len(nodes)), np.empty(len(nodes), np.int64))
    errors = np.empty(len(nodes))
    for node in range(len(nodes) - 1, -1, -1):
        column, tree.threshold[node], first, as_leaf = nodes[node]
        errors[node] = as_leaf if column == LEAF else total(errors[first : first + branch_count(value_counts[column])])
        tree.column[node] = column if errors[node] < as_leaf - _COLLAPSE_MARGIN else LEAF
        tree.first_branch[node] = first
    return tree


@entry(TRAINING, FLOAT)
def grow(training: Training, min_leaf: float) -> Nodes:
    codes, levels, level_counts = _ranked(training)
    typical, value_counts = _typical_columns(training), training.value_counts
    columns, most_values = len(codes), 0
    for value_count in value_counts:
        most_values = max(most_values, value_count)
    gains, ratios, midpoints = np.zeros(columns), np.zeros(columns), np.zeros(columns)
    labels = np.empty(len(training.y), np.int64)
    table, sides = np.zeros((most_values + 2, training.class_count + 1)), np.zeros((2, training.class_count))
    space = np.empty((3, max(len(labels), 1 << MOST_DIGIT_BITS)), np.int64)

    empty_leaf = (np.int64(LEAF), 0.0, np.int64(0), 0.0)
    nodes = [empty_leaf]  # Column, threshold, first branch, and the errors that a leaf would make.
    pending = [visit_root(training)]
    while pending:
        visit = pending.pop()
        rows, weights = arriving(visit)
        by_class = class_weights(training, rows, weights)
        weight = total(by_class)
        errors = weight - by_class.max()
        best = LEAF
        if errors >= TOLERANCE and weight >= 2 * min_leaf - TOLERANCE:
            classes = _relabel(training.y, rows, by_class, labels)
            for column in range(columns):
                value_count = value_counts[column]
                if value_count:
                    gains[column], ratios[column] = nominal_test(
                        codes[column], rows, labels, weights, weight, min_leaf, table[: value_count + 2], classes
                    )
                else:
                    values = levels[column][: level_counts[column]]
                    gains[column], ratios[column], midpoints[column] = numeric_test(
                        codes[column], values, rows, labels, weights, weight, min_leaf, sides, classes, space
                    )
            best = _chosen_column(gains, ratios, typical)
        threshold, first = 0.0, len(nodes)
        if best != LEAF:
            if not value_counts[best]:
                # As in C4.5, the threshold is the largest training value that is not above the midpoint.
                values = levels[best][: level_counts[best]]
                threshold = values[np.searchsorted(values, midpoints[best], side="right") - 1]
            for _ in range(branch_count(value_counts[best])):
                nodes.append(empty_leaf)
            visit_branches(pending, training.cells[best], value_counts[best], threshold, first, rows, weights)
        nodes[visit.node] = (best, threshold, first, errors)  # type: ignore[assignment]
    return _collapsed(nodes, value_counts)
