"""Rows that were copied, as random oversampling does, told apart from rows that repeat by nature.

Nature repeats the ordinary rows: those whose every value is common. A sampler copies the unusual ones just as often.
"""

from typing import NamedTuple

import numpy as np

from foldgap import Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import binomial_surprise, distinct_values
from foldgap_builtin.audit.consequences import oversampled

UNLIKELY = 0.1
"""A row is unusual only if independent columns would give its class fewer rows like it than this."""
LEAST_SHARE = 0.08
CONCENTRATION = 4
OVERSHOOT = 1.5
"""A class that is this much larger than the untouched one was not raised to match it."""
EVERYWHERE = 0.25
SURPRISE = 9.0
MOST_ROWS = 5000
MOST_COLUMNS = 64


class _Copies(NamedTuple):
    label: int
    rows: int
    distinct: int
    unusual: int
    unusual_copied: int
    share_of_all: float

    @property
    def share(self) -> float:
        return self.unusual_copied / max(1, self.unusual)

    @property
    def is_indifferent(self) -> bool:
        """Whether unusual rows have copies about as often as the others."""
        return self.share >= 0.6 * self.share_of_all


def copied_rows(table: Table) -> list[Finding]:
    if not table.columns:
        return []
    keys = _row_keys(table.X, table.y)
    if np.diff(np.sort(keys)).all():
        return []
    # Copies within one patient stay on one side of every split, so they count once.
    once = _distinct(keys + table.groups.astype(np.uint64))[0]
    firsts, counts = _distinct(keys[once])
    rows = once[firsts]
    labels = table.y[rows]
    is_fine = _has_fine_measurements(table.X[rows[:MOST_ROWS]])
    classes = [_count(table, rows[labels == label], counts[labels == label], is_fine) for label in np.unique(labels)]

    # A sampler leaves a large class alone, so that class shows how often unusual rows repeat by nature.
    most_distinct = max(each.distinct for each in classes)
    large = [each for each in classes if each.distinct >= 0.8 * most_distinct]
    untouched = sorted(large, key=lambda each: each.share)[(len(large) - 1) // 2]
    natural = (untouched.unusual_copied + 0.5) / (untouched.unusual + 1)
    raised = [
        each
        for each in classes
        if each.is_indifferent
        and each.share >= max(LEAST_SHARE, CONCENTRATION * natural)
        and binomial_surprise(each.unusual_copied, each.unusual, natural) >= SURPRISE + np.log(len(classes))
        and (is_fine or each.rows <= OVERSHOOT * untouched.rows)
    ]
    if raised:
        most = max(raised, key=lambda each: each.rows - each.distinct)
        evidence = f"{_tally(most, table)} are copies, and {most.share:.0%} of its unusual rows have one"
        return [
            oversampled(f"{evidence}, against {untouched.share:.0%} in {toml_value(table.classes[untouched.label])}")
        ]
    if untouched.is_indifferent and untouched.share >= EVERYWHERE and untouched.unusual_copied >= 10:
        evidence = f"{len(once) - len(rows):,} of {len(table):,} rows are copies of another, in all classes alike"
        if is_fine:
            return [oversampled(evidence)]
        return [Finding(evidence, "If they are not different patients, every score is inflated.", kind="oversampled")]
    return []


def _row_keys(X: Floats, y: Ints) -> Ints:
    """A 64-bit hash of each row and its class."""
    factors = np.random.default_rng(0).integers(0, 1 << 63, X.shape[1] + 1, dtype=np.uint64) * 2 + 1
    keys = (y.astype(np.uint64) + 1) * factors[-1]
    step = max(1, 100_000 // X.shape[1])
    for start in range(0, len(X), step):
        bits = (X[start : start + step] + 0.0).view(np.uint64)
        # Whole numbers differ only in their top bits, which a product would push out.
        bits ^= bits >> np.uint64(32)
        bits *= factors[:-1]
        bits ^= bits >> np.uint64(29)
        keys[start : start + step] += bits.sum(axis=1)
    return keys


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """One row for each key, and how many rows have it."""
    order = keys.argsort()
    starts = np.flatnonzero(np.append(True, np.diff(keys[order]) != 0))
    return order[starts], np.diff(starts, append=len(keys))


def _count(table: Table, rows: Ints, counts: Ints, is_fine: bool) -> _Copies:
    """`rows` are one class's distinct rows, in the order of their hashes, so the first are a fair sample."""
    cells = table.X[rows[:MOST_ROWS], :: -(-len(table.columns) // MOST_COLUMNS)]
    likelihood = np.zeros(len(cells))
    for values in cells.T:
        _, codes, frequencies = np.unique(values, return_inverse=True, return_counts=True)
        likelihood += np.log(frequencies / len(cells))[codes]
    unusual = likelihood <= np.log(UNLIKELY / len(rows))
    if not is_fine:
        # Coarse columns that go together make every row look less likely than it is.
        unusual &= likelihood <= np.median(likelihood)
    copied = unusual & (counts[:MOST_ROWS] > 1)
    return _Copies(
        int(table.y[rows[0]]),
        int(counts.sum()),
        len(rows),
        int(unusual.sum()),
        int(copied.sum()),
        float(np.mean(counts > 1)),
    )


def _has_fine_measurements(distinct_rows: Floats) -> bool:
    """Whether some column is so finely measured that two patients would hardly ever agree in it."""
    return bool(distinct_values(distinct_rows).max() >= max(20, 0.5 * len(distinct_rows)))


def _tally(copies: _Copies, table: Table) -> str:
    return f"{copies.rows - copies.distinct:,} of {copies.rows:,} rows of {toml_value(table.classes[copies.label])}"
