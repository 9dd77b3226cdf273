"""C4.5, as Weka's J48 builds and prints it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from foldgap import Column, Floats, Ints
from foldgap_builtin.weka.base import WekaLearner
from foldgap_builtin.weka.kernels.compiler import by_column
from foldgap_builtin.weka.kernels.counts import TOLERANCE
from foldgap_builtin.weka.kernels.growth import grow
from foldgap_builtin.weka.kernels.predictions import EMPTY, probabilities, tally
from foldgap_builtin.weka.kernels.pruning import prune
from foldgap_builtin.weka.kernels.routes import LEAF


@dataclass(eq=False)
class C45(WekaLearner):
    pruned: bool
    confidence: float
    min_leaf: int
    subtree_raising: bool

    def _fit(self, X: Floats, y: Ints, weights: Floats) -> None:
        training = by_column(X, self.value_counts, y, len(self.classes), weights)
        self._tree = grow(training, self.min_leaf)
        if self.pruned:
            z = -NormalDist().inv_cdf(self.confidence)
            prune(training, self._tree, self.confidence, z, self.subtree_raising, np.isnan(X).any())
        self._lines, self._class_weights, self._shares = tally(training, self._tree)

    def predict_proba(self, X: Floats) -> Floats:
        cells = np.ascontiguousarray(X, dtype=np.float64)
        return probabilities(cells, self.value_counts, *self._tree, self._lines, self._class_weights, self._shares)

    def describe(self, columns: Sequence[Column], classes: Sequence[str]) -> str:
        """The tree in Weka's layout. A leaf shows the weight of its training rows, and of those that it gets wrong."""
        lines = []
        leaves = 0
        pending = [("", 0, 0, 0)]
        while pending:
            test, node, parent, depth = pending.pop()
            if self._tree.column[node] == LEAF:
                lines.append(f"{test}: {self._leaf(node, parent, classes)}")
                leaves += 1
                continue
            lines.append(test)
            branches = enumerate(self._tests(node, columns), start=self._tree.first_branch[node])
            pending += reversed([("|   " * depth + test, branch, node, depth + 1) for branch, test in branches])
        heading = f"J48 {'pruned' if self.pruned else 'unpruned'} tree\n{'-' * 18}"
        sizes = f"\nNumber of Leaves  : \t{leaves}\n\nSize of the tree : \t{len(lines)}\n"
        return "\n".join([heading, *lines, sizes])

    def _tests(self, node: int, columns: Sequence[Column]) -> Iterator[str]:
        column = columns[self._tree.column[node]]
        if column.values:
            return (f"{column.name} = {value}" for value in column.values)
        threshold = f"{self._tree.threshold[node] + 0.0:.6f}".rstrip("0").rstrip(".")
        return (f"{column.name} {sign} {threshold}" for sign in ("<=", ">"))

    def _leaf(self, node: int, parent: int, classes: Sequence[str]) -> str:
        own = self._class_weights[self._lines[node]]
        deciding = self._class_weights[self._lines[parent]] if self._lines[node] == EMPTY else own
        label = int(np.argmax(deciding > deciding.max() - TOLERANCE))
        errors = own.sum() - own[label]
        shown = [own.sum(), errors] if errors > TOLERANCE else [own.sum()]
        return f"{classes[label]} ({'/'.join(str(math.floor(weight * 100 + 0.5) / 100) for weight in shown)})"
