"""Sending weighted rows down a C4.5 tree, with a stack of visits in place of recursion."""

import math
from typing import NamedTuple

import numpy as np
from numba import types

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import Training, helper
from foldgap_builtin.weka.kernels.counts import MISSING, TOLERANCE, code_of

LEAF = -1


class Nodes(NamedTuple):
    """One entry for each node; the root is 0. The branches of a node are consecutive nodes."""

    column: Ints
    """The column that the node tests, or LEAF."""
    threshold: Floats
    first_branch: Ints


TREE = types.NamedTuple((types.int64[::1], types.float64[::1], types.int64[::1]), Nodes)


class Visit(NamedTuple):
    """A node and the rows on their way to it: its own, then a share of those that miss the parent's column.

    Both are slices of the parent's arrays, so waiting visits take no memory of their own.
    """

    node: int
    rows: Ints
    weights: Floats
    start: int
    stop: int
    first_missing: int
    share: float


@helper
def visit_with(node: int, rows: Ints, weights: Floats) -> Visit:
    return Visit(node, rows, weights, np.int64(0), len(rows), len(rows), 1.0)  # type: ignore[arg-type]


@helper
def visit_root(training: Training) -> Visit:
    return visit_with(np.int64(0), np.arange(len(training.y)), training.weights.copy())


@helper
def arriving(visit: Visit) -> tuple[Ints, Floats]:
    own, shared = visit.stop - visit.start, len(visit.rows) - visit.first_missing
    if not shared or visit.share < TOLERANCE:
        return visit.rows[visit.start : visit.stop], visit.weights[visit.start : visit.stop]
    rows, weights = np.empty(own + shared, np.int64), np.empty(own + shared)
    for place in range(own):
        rows[place], weights[place] = visit.rows[visit.start + place], visit.weights[visit.start + place]
    for place in range(shared):
        rows[own + place] = visit.rows[visit.first_missing + place]
        weights[own + place] = visit.weights[visit.first_missing + place] * visit.share
    return rows, weights


@helper
def class_weights(training: Training, rows: Ints, weights: Floats) -> Floats:
    result = np.zeros(training.class_count)
    for place in range(len(rows)):
        result[training.y[rows[place]]] += weights[place]
    return result


@helper
def branch_count(value_count: int) -> int:
    return value_count if value_count else 2


@helper
def branch_of(cell: float, value_count: int, threshold: float) -> int:
    if value_count:
        return code_of(cell, value_count)
    return MISSING if math.isnan(cell) else int(cell > threshold)


@helper
def visit_branches(
    pending: list[Visit], cells: Floats, value_count: int, threshold: float, first: int, rows: Ints, weights: Floats
) -> None:
    """Sorts the rows by branch, in place, and adds a visit for each branch that gets any."""
    width = branch_count(value_count)
    ends, mass = np.zeros(width + 1, np.int64), np.zeros(width + 1)
    branches, old_rows = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    old_weights = np.empty(len(rows))
    for place in range(len(rows)):
        branch = branch_of(cells[rows[place]], value_count, threshold)
        branches[place], old_rows[place], old_weights[place] = branch, rows[place], weights[place]
        ends[branch] += 1
        mass[branch] += weights[place]
    start, known = 0, 0.0
    for branch in range(width):
        ends[branch], start = start, start + ends[branch]
        known += mass[branch]
    first_missing = ends[MISSING] = start
    for place in range(len(rows)):
        target = ends[branches[place]]
        rows[target], weights[target] = old_rows[place], old_weights[place]
        ends[branches[place]] += 1
    start = 0
    for branch in range(width):
        if ends[branch] > start:
            pending.append(
                Visit(first + branch, rows, weights, start, ends[branch], first_missing, mass[branch] / known)
            )
        start = ends[branch]


@helper
def descend(pending: list[Visit], training: Training, tree: Nodes, node: int, rows: Ints, weights: Floats) -> None:
    column = tree.column[node]
    cells, value_count = training.cells[column], training.value_counts[column]
    visit_branches(pending, cells, value_count, tree.threshold[node], tree.first_branch[node], rows, weights)
