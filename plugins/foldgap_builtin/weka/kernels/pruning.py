"""C4.5's error-based pruning, with subtree raising."""

import math

import numpy as np

from foldgap import Floats
from foldgap_builtin.weka.kernels.compiler import BOOL, FLOAT, TRAINING, Training, entry, helper
from foldgap_builtin.weka.kernels.counts import TOLERANCE, total
from foldgap_builtin.weka.kernels.routes import (
    LEAF,
    TREE,
    Nodes,
    Visit,
    arriving,
    branch_count,
    class_weights,
    descend,
    visit_root,
    visit_with,
)

_MARGIN = 0.1 + TOLERANCE
"""The simpler tree wins unless it is expected to make this many more errors."""
_ROUNDING = 1e-9


@helper
def _upper_errors(weight: float, errors: float, z: float) -> float:
    """Wilson's upper bound on the errors, with a continuity correction."""
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)


@helper
def _leaf_estimate(by_class: Floats, confidence: float, z: float) -> float:
    weight = total(by_class)
    if weight < TOLERANCE:
        return 0.0
    errors = weight - by_class.max()
    if errors >= 1:
        return _upper_errors(weight, errors, z)
    # The normal approximation fails below one error, so go in a straight line from the exact bound for none.
    flawless = weight * (1 - confidence ** (1 / weight))
    return flawless + errors * (_upper_errors(weight, 1.0, z) - flawless)


@helper
def _subtree_estimate(
    training: Training, tree: Nodes, start: Visit, mass: Floats, estimates: Floats, confidence: float, z: float
) -> float:
    """The errors expected of a subtree if it is raised. A node that gets no more rows keeps its estimate."""
    estimate = 0.0
    pending = [start]
    while pending:
        visit = pending.pop()
        rows, weights = arriving(visit)
        if len(mass) and total(weights) < mass[visit.node] + _ROUNDING:
            estimate += estimates[visit.node]
        elif tree.column[visit.node] == LEAF:
            estimate += _leaf_estimate(class_weights(training, rows, weights), confidence, z)
        else:
            descend(pending, training, tree, visit.node, rows, weights)
    return estimate


@entry(TRAINING, TREE, FLOAT, FLOAT, BOOL, BOOL)
def prune(training: Training, tree: Nodes, confidence: float, z: float, raising: bool, any_missing: bool) -> None:
    """Prunes in place. `z` is the normal quantile at 1 - confidence."""
    mass, estimates = np.zeros(len(tree.column)), np.zeros(len(tree.column))
    # Missing cells are shared out anew among the branches, and then an equal mass need not mean the same rows.
    comparable_mass = mass[: 0 if any_missing else len(mass)]
    pending = [visit_root(training)]
    while pending:
        visit = pending.pop()
        rows, weights = arriving(visit)
        node = visit.node
        if node >= 0:
            by_class = class_weights(training, rows, weights)
            mass[node], estimates[node] = total(by_class), _leaf_estimate(by_class, confidence, z)
            if tree.column[node] != LEAF:
                # A negative number marks the second visit, which comes once the branches are pruned.
                pending.append(visit_with(~node, rows, weights))
                descend(pending, training, tree, node, rows, weights)
            continue

        node = ~node
        largest = first = tree.first_branch[node]
        as_leaf, as_subtree, as_raised = estimates[node], 0.0, math.inf
        for branch in range(first, first + branch_count(training.value_counts[tree.column[node]])):
            as_subtree += estimates[branch]
            if mass[branch] > mass[largest] - TOLERANCE:
                largest = branch
        if raising:
            raised = visit_with(largest, rows, weights)
            as_raised = _subtree_estimate(training, tree, raised, comparable_mass, estimates, confidence, z)
        if as_leaf < min(as_subtree, as_raised) + _MARGIN:
            tree.column[node] = LEAF
        elif as_raised < as_subtree + _MARGIN:
            tree.column[node], tree.threshold[node] = tree.column[largest], tree.threshold[largest]
            tree.first_branch[node] = tree.first_branch[largest]
            pending.append(visit_with(node, rows, weights))
        else:
            estimates[node] = as_subtree
