"""The parts of a description that are fitted: information gain, a tree and rules."""

import numpy as np

from foldgap import Context, Floats, Ints, Table
from foldgap_builtin.learners.rules import rules
from foldgap_builtin.learners.trees import j48
from foldgap_builtin.preprocessors.selection import select

MOST_ROWS = 20_000
MOST_COLUMNS = 50
MOST_BRANCHES = 20
"""A nominal column with more values would fill the tree by itself."""
LONGEST_TREE = 45


def thinned(table: Table, rows: int) -> Table:
    """The same random rows each time, if there are too many."""
    if len(table) <= rows:
        return table
    return table.take(np.sort(np.random.default_rng(0).choice(len(table), rows, replace=False)))


def information_gains(table: Table) -> Floats:
    selector = select(method="info_gain")
    selector.fit_table(table)
    return selector.scores_


def readable_tree(table: Table) -> tuple[str, int]:
    """C4.5 as text, and its `min_leaf`, which is doubled until the tree fits on a screen."""
    min_leaf = max(2, len(table) // 1000)
    while True:
        text = j48(Context(table, 0), min_leaf=min_leaf).fit(table.X, table.y).describe(table.columns, table.classes)
        if text.count("\n") <= max(LONGEST_TREE, 2 * len(table.classes)) + 8 or min_leaf > len(table):
            return text.strip(), min_leaf
        min_leaf *= 2


def top_rules(table: Table) -> str:
    model = rules(Context(table, 0))
    model.fit_table(table)
    return str(model.describe(table.columns, table.classes))


def modelled(table: Table, ranking: Ints) -> Table:
    """The rows and columns that the tree and the rules are fitted on."""
    values = np.array(table.value_counts)[ranking]
    usable = ranking[(values != 1) & (values <= MOST_BRANCHES)]
    return thinned(table, MOST_ROWS).select(np.sort(usable[:MOST_COLUMNS]))
