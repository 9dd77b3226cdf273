"""Rows that were added at the end of a file until its classes were equal.

This is the trace that is left when new rows were rounded to a few whole numbers or categories, and not shuffled.
"""

import math

import numpy as np

from foldgap import Finding, Table, toml_value
from foldgap_builtin.audit.consequences import oversampled

FEWEST_ROWS = 20
SURPRISE = 4.6


def appended_rows(table: Table) -> list[Finding]:
    y, counts = table.y, table.class_counts
    label = y[-1]
    if counts[label] != counts.max() or np.count_nonzero(counts == counts.max()) < 2:
        return []
    changes = np.flatnonzero(np.diff(y))
    if len(changes) < FEWEST_ROWS:
        return []
    start = changes[-1] + 1
    added = len(y) - start
    originals, block = table.X[:start][y[:start] == label], table.X[start:]
    # Where the file has long stretches of one class anyway, a last one means nothing.
    longest = np.diff(changes)[y[changes[1:]] == label].max()
    if added < max(FEWEST_ROWS, 2 * longest):
        return []
    least, most = np.fmin.reduce(originals, axis=0), np.fmax.reduce(originals, axis=0)
    if ((block < least) | (block > most)).any():
        return []
    evidence = (
        f"it ends with {added:,} rows of {toml_value(table.classes[label])} that make the classes exactly equal, "
        "and none of them goes beyond the earlier ones in any column"
    )
    # Real new patients would pass some of the minima and maxima that only one earlier row reaches.
    records = sum(np.count_nonzero(((originals == end).sum(axis=0) == 1) & ~table.nominal) for end in (least, most))
    if records * math.log1p(added / len(originals)) >= SURPRISE:
        return [oversampled(evidence)]
    evidence, consequence = f"the file may be oversampled: {evidence}", "If so, every score is inflated."
    return [Finding(evidence, consequence, harmless_if="they are real patients", kind="oversampled")]
