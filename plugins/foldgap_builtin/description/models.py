"""The parts of a description that are fitted: information gain, a tree and rules."""

from __future__ import annotations

from dataclasses import dataclass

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


@dataclass(frozen=True)
class ReadableTree:
    text: str
    min_leaf: int
    rows: int
    columns: int


def thinned(table: Table, rows: int) -> Table:
    """The same random rows each time, if there are too many."""
    if len(table) <= rows:
        return table
    return table.take(np.sort(np.random.default_rng(0).choice(len(table), rows, replace=False)))


def information_gains(table: Table) -> Floats:
    selector = select(method="info_gain")
    selector.fit_table(table)
    return selector.scores_


def readable_tree(table: Table, ranking: Ints) -> ReadableTree | None:
    """C4.5, with its least leaf doubled until the tree fits on a screen."""
    if not (table := _modelled(table, ranking)).columns:
        return None
    min_leaf = max(2, len(table) // 1000)
    while True:
        text = j48(Context(table, 0), min_leaf=min_leaf).fit(table.X, table.y).describe(table.columns, table.classes)
        if text.count("\n") <= max(LONGEST_TREE, 2 * len(table.classes)) + 8 or min_leaf > len(table):
            return ReadableTree(text.strip(), min_leaf, len(table), len(table.columns))
        min_leaf *= 2


def top_rules(table: Table, ranking: Ints) -> str | None:
    if not (table := _modelled(table, ranking)).columns:
        return None
    model = rules(Context(table, 0))
    model.fit_table(table)
    return str(model.describe(table.columns, table.classes))


def _modelled(table: Table, ranking: Ints) -> Table:
    values = np.array(table.value_counts)[ranking]
    usable = ranking[(values != 1) & (values <= MOST_BRANCHES)]
    return thinned(table, MOST_ROWS).select(np.sort(usable[:MOST_COLUMNS]))
