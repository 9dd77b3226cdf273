"""Mines each class's rules, and keeps those that add something to the better ones."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from foldgap import Column, Floats, Ints, Table
from foldgap_builtin.blocks import in_blocks
from foldgap_builtin.learners.rules.conditions import Condition, frequent_conditions

Algorithm = Annotated[
    Literal["apriori", "fp_growth"], Field(description="How itemsets are mined. Both find the same ones.")
]
Bits = NDArray[np.uint64]
"""Sets of rows, 64 rows to a word."""


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    label: int
    counts: Ints
    """By class, the training rows that meet its conditions."""
    gained: int
    """The rows of its class among them that no better rule covers."""

    def covers(self, X: Floats) -> NDArray[np.bool_]:
        return np.logical_and.reduce([condition.holds(X) for condition in self.conditions])

    def text(self, columns: Sequence[Column]) -> str:
        return " and ".join(condition.text(columns) for condition in self.conditions)


@dataclass(frozen=True)
class Miner:
    algorithm: Algorithm
    _: KW_ONLY
    support: Annotated[
        float, Field(gt=0, le=1, description="Least share of its class's rows that a rule covers; at least two rows.")
    ] = 0.1
    confidence: Annotated[
        float,
        Field(ge=0, le=1, description="Least share of a rule's rows in its class, which must also be their commonest."),
    ] = 0.0
    lift: Annotated[float, Field(ge=0, description="Least confidence, over the class's share of all rows.")] = 1.0
    max_length: Annotated[int, Field(ge=1, le=20, description="Most conditions in a rule.")] = 3
    bins: Annotated[int, Field(ge=2, le=100, description="Equal-frequency ranges of a numeric column.")] = 3
    max_columns: Annotated[int, Field(ge=1, description="Most columns used: those most tied to the class.")] = 12
    max_itemsets: Annotated[
        int, Field(ge=1, le=5_000_000, description="The fit is refused if a class could need more itemsets.")
    ] = 100_000

    def rules(self, table: Table) -> list[Rule]:
        """Most confident first, then largest, then shortest. As in CBA, each is right on a row not yet covered."""
        # Rounding first keeps 0.1 * 30 from becoming 4 rows.
        least_rows = np.maximum(2, np.ceil(np.round(self.support * table.class_counts, 9))).astype(np.intp)
        conditions = frequent_conditions(table, self.bins, self.max_columns, least_rows)
        if not conditions:
            return []
        # One more item, true in every row, pads the shorter itemsets so that all fit in one array.
        items = np.array([*(condition.holds(table.X) for condition in conditions), np.ones(len(table), dtype=bool)])
        item_bits, class_bits = _packed(items), _packed(table.y == np.arange(len(table.classes))[:, None])
        itemsets, counts = map(np.concatenate, zip(*self._strong(table, items, least_rows), strict=True))
        hits, lengths = counts.max(axis=1), (itemsets < len(conditions)).sum(axis=1)
        uncovered = item_bits[-1].copy()
        rules = []
        for at in np.lexsort((*itemsets.T[::-1], lengths, -hits, -hits / counts.sum(axis=1))):
            label = int(counts[at].argmax())
            covered = np.bitwise_and.reduce(item_bits[itemsets[at]]) & uncovered
            if gained := int(np.bitwise_count(covered & class_bits[label]).sum()):
                uncovered ^= covered
                own = tuple(conditions[item] for item in itemsets[at, : lengths[at]])
                rules.append(Rule(own, label, counts[at], gained))
        return rules

    def _strong(self, table: Table, items: NDArray[np.bool_], least_rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each class, the itemsets that point to it with enough confidence and lift, and their class counts."""
        from foldgap_builtin.learners.rules.itemsets import frequent_itemsets

        padding = len(items) - 1
        bits_by_class = [_packed(items[:, table.y == label]) for label in range(len(table.classes))]
        for label in np.flatnonzero(table.class_counts):
            found = frequent_itemsets(
                items[:padding, table.y == label].T,
                int(least_rows[label]),
                max_length=self.max_length,
                algorithm=self.algorithm,
                limit=self.max_itemsets,
            )
            padded = [itemset + (padding,) * (self.max_length - len(itemset)) for itemset in found]
            itemsets = np.array(padded, dtype=np.intp).reshape(-1, self.max_length)
            counts = np.column_stack([_rows_with(itemsets, bits) for bits in bits_by_class])
            hits, rows = counts[:, label], counts.sum(axis=1)
            is_strong = (
                (np.count_nonzero(counts >= hits[:, None], axis=1) == 1)
                & (hits / rows >= self.confidence)
                & (hits * len(table) / (rows * table.class_counts[label]) >= self.lift)
            )
            yield itemsets[is_strong], counts[is_strong]


def _packed(truths: NDArray[np.bool_]) -> Bits:
    whole_words = np.pad(truths, ((0, 0), (0, -truths.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(whole_words, axis=1)).view(np.uint64)


def _rows_with(itemsets: Ints, item_bits: Bits) -> Ints:
    def count(block: Ints) -> Ints:
        return np.bitwise_count(np.bitwise_and.reduce(item_bits[block], axis=1)).sum(axis=1, dtype=np.intp)

    return in_blocks(count, itemsets, itemsets.shape[1] * item_bits.shape[1])


def most_gained(rules: Sequence[Rule], count: int) -> list[Rule]:
    """The rules that account for most rows, in their own order."""
    best = sorted(range(len(rules)), key=lambda place: -rules[place].gained)[:count]
    return [rules[place] for place in sorted(best)]
