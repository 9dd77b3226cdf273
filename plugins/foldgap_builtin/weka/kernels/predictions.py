"""The class weights of a finished C4.5 tree, and its predictions."""

import numpy as np

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import FLOATS, INTS, MATRIX, TRAINING, Training, entry
from foldgap_builtin.weka.kernels.counts import MISSING, TOLERANCE, total
from foldgap_builtin.weka.kernels.routes import (
    LEAF,
    TREE,
    Nodes,
    arriving,
    branch_count,
    branch_of,
    class_weights,
    descend,
    visit_root,
)

EMPTY = 0
"""The line of class weights, all zero, of every node that no training row reaches."""


@entry(TRAINING, TREE)
def tally(training: Training, tree: Nodes) -> tuple[Ints, Floats, Floats]:
    """Each node's line in a table of class weights, that table, and each node's share of its parent's rows."""
    lines, shares = np.zeros(len(tree.column), np.int64), np.zeros(len(tree.column))
    reached = [np.zeros(training.class_count)]
    pending = [visit_root(training)]
    while pending:
        visit = pending.pop()
        rows, weights = arriving(visit)
        by_class = class_weights(training, rows, weights)
        if total(by_class) >= TOLERANCE:
            lines[visit.node], shares[visit.node] = len(reached), visit.share
            reached.append(by_class)
            if tree.column[visit.node] != LEAF:
                descend(pending, training, tree, visit.node, rows, weights)
    table = np.zeros((len(reached), training.class_count))
    for line in range(len(table)):
        for label in range(training.class_count):
            table[line, label] = reached[line][label]
    return lines, table, shares


@entry(MATRIX, INTS, INTS, FLOATS, INTS, INTS, MATRIX, FLOATS)
def probabilities(
    X: Floats,
    value_counts: Ints,
    columns: Ints,
    thresholds: Floats,
    first_branches: Ints,
    lines: Ints,
    table: Floats,
    shares: Floats,
) -> Floats:
    """Leaf frequencies. A row that misses a node's column goes down every branch; an empty leaf has its parent's."""
    result = np.zeros((len(X), table.shape[1]))
    nodes, parts = np.empty(len(columns), np.int64), np.empty(len(columns))
    for row in range(len(X)):
        nodes[0], parts[0], waiting = 0, 1.0, 1
        while waiting:
            waiting -= 1
            node, part = nodes[waiting], parts[waiting]
            column = columns[node]
            if column != LEAF:
                first = first_branches[node]
                branch = branch_of(X[row, column], value_counts[column], thresholds[node])
                if branch == MISSING:
                    for child in range(first + branch_count(value_counts[column]) - 1, first - 1, -1):
                        if lines[child] != EMPTY:
                            nodes[waiting], parts[waiting] = child, part * shares[child]
                            waiting += 1
                    continue
                if lines[first + branch] != EMPTY:
                    nodes[waiting] = first + branch
                    waiting += 1
                    continue
            weight = total(table[lines[node]])
            for label in range(table.shape[1]):
                result[row, label] += part * (table[lines[node], label] / weight)
    return result
