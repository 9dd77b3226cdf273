"""A random forest for two classes. scikit-learn's would make a thousand simulated datasets take an hour."""

import numpy as np
from numba import njit

from records import binary


def forest(train, test, trees=50):
    return binary(_votes(train.X, train.y, test.X, trees, int(train.origin @ train.y)))


@njit
def _votes(X, y, tested, trees, seed):
    np.random.seed(seed)
    votes = np.zeros(len(tested))
    for _ in range(trees):
        nodes = [(np.random.randint(0, len(y), len(y)), np.arange(len(tested)))]
        while nodes:
            rows, arrived = nodes.pop()
            column, cut = _purest_cut(X, y, rows)
            if column < 0:
                votes[arrived] += y[rows].mean()
                continue
            left, goes_left = X[rows, column] <= cut, tested[arrived, column] <= cut
            for side in (True, False):
                if (goes_left == side).any():
                    nodes.append((rows[left == side], arrived[goes_left == side]))
    return votes / trees


@njit
def _purest_cut(X, y, rows):
    """By Gini's index, among a random few of the columns. The column is -1 at a leaf."""
    positives, best = y[rows].sum(), (np.inf, -1, 0.0)
    if 0 < positives < len(rows):
        for column in np.random.permutation(X.shape[1])[: int(X.shape[1] ** 0.5)]:
            ordered, below = rows[np.argsort(X[rows, column])], 0
            for size in range(1, len(rows)):
                below += y[ordered[size - 1]]
                above, rest = positives - below, len(rows) - size
                low, high = X[ordered[size - 1], column], X[ordered[size], column]
                impurity = below * (size - below) / size + above * (rest - above) / rest
                if low < high and impurity < best[0]:
                    best = (impurity, column, (low + high) / 2)
    return best[1], best[2]
