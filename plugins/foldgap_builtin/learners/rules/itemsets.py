"""Frequent itemsets from mlxtend, under a limit that is checked before each level is grown."""

import warnings
from collections import Counter
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldgap import Problem

# Importing mlxtend switches on every DeprecationWarning in the process.
with warnings.catch_warnings():
    from mlxtend.frequent_patterns import apriori, fpgrowth

Itemset = tuple[int, ...]


def frequent_itemsets(
    items: NDArray[np.bool_], least_rows: int, *, max_length: int, algorithm: str, limit: int
) -> list[Itemset]:
    """The sets of columns of `items` that are all true in at least `least_rows` rows, in sorted order."""
    frequent = np.flatnonzero(items.sum(axis=0) >= least_rows).tolist()
    if not frequent:
        return []
    frame = pd.DataFrame(items[:, frequent])
    # Half a row below the count, because the two algorithms round a share differently.
    support = (least_rows - 0.5) / len(items)
    if sum(comb(len(frequent), length) for length in range(1, max_length + 1)) > limit:
        _refuse_runaway_growth(frame, support, max_length, limit)
    return [tuple(frequent[at] for at in itemset) for itemset in _mine(frame, support, max_length, algorithm)]


def _mine(frame: pd.DataFrame, support: float, max_length: int, algorithm: str) -> list[Itemset]:
    if algorithm == "apriori":
        found = apriori(frame, min_support=support, max_len=max_length, low_memory=True)
    else:
        found = fpgrowth(frame, min_support=support, max_len=max_length)
    return sorted(tuple(sorted(itemset)) for itemset in found["itemsets"])


def _refuse_runaway_growth(frame: pd.DataFrame, support: float, max_length: int, limit: int) -> None:
    """mlxtend cannot be stopped midway, so each length's count is bounded first, from the sets one item shorter."""
    for length in range(1, max_length):
        itemsets = _mine(frame, support, length, "apriori")
        siblings = Counter(itemset[:-1] for itemset in itemsets if len(itemset) == length)
        candidates = sum(comb(count, 2) for count in siblings.values())
        if not candidates:
            return
        if (total := len(itemsets) + candidates) > limit:
            raise Problem(
                f"rules of up to {length + 1} conditions would need {total:,} itemsets for one class, over the limit "
                f"of {limit:,}; raise support or max_itemsets, or lower max_length or max_columns"
            )
