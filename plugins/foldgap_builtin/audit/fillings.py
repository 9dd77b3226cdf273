"""Gaps that were filled with each class's own mean or median, so that the filling tells the class."""

import math
from typing import NamedTuple

import numpy as np

from foldgap import Dataset, Finding, Floats, Ints, toml_value
from foldgap_builtin.audit.association import binomial_surprise, distinct_values, first_rows
from foldgap_builtin.audit.consequences import as_missing, plain

FEWEST_ROWS = 10
FEWEST_VALUES = 8
FEWEST_CELLS = 4
HEAP = 2
"""A filling is this many times as common in its class as any other value but the column's two ends."""
CENTRAL = 0.2
"""How far from the class's mean or median it may be, in standard deviations."""
NEAR_ROWS = 25
"""So many rows on each side of it show which classes have such values by nature."""
SURPRISE = 9.0
MOST_CLASSES = 20


class _Heap(NamedTuple):
    value: float
    label: int
    cells: int
    elsewhere: int
    surprise: float


def filled_by_class(dataset: Dataset) -> list[Finding]:
    table = first_rows(dataset.table)
    labels = table.commonest_first[: min(MOST_CLASSES, np.count_nonzero(table.class_counts >= FEWEST_ROWS))]
    distinct = distinct_values(table.X)
    known = (~np.isnan(table.X)).sum(axis=0)
    places = np.flatnonzero(~table.nominal & (distinct >= FEWEST_VALUES) & (known - distinct >= FEWEST_CELLS - 1))
    found: dict[str, list[_Heap]] = {}
    for place in places:
        if (name := table.columns[place].name) not in dataset.kept:
            heaps = _heaps(table.X[:, place], table.y, labels)
            # Nature heaps values too, but hardly at the centre of most classes, each at a value of its own.
            are_most = len({each.value for each in heaps}) >= max(2, 2 / 3 * len(labels))
            if are_most and sum(each.surprise for each in heaps) >= SURPRISE + math.log(len(places)) + 2 * len(heaps):
                found[name] = heaps
    if not found:
        return []
    evidence = "; ".join(
        f"{toml_value(name)} is " + ", and ".join(_told(each, table.classes) for each in heaps)
        for name, heaps in found.items()
    )
    # If one class's filling stayed, a gap would tell the class instead; then only dropping the column helps.
    is_complete = all(len(heaps) == np.count_nonzero(table.class_counts) for heaps in found.values())
    fillings = {name: list(dict.fromkeys(each.value for each in heaps)) for name, heaps in found.items()}
    return [
        Finding(
            f"gaps seem to have been filled by class: {evidence}",
            "Each such value lies at its class's centre, and tells a learner the outcome.",
            stops=True,
            columns=tuple(found),
            settings=as_missing(fillings, dataset) if is_complete else {},
            harmless_if="they were measured",
            kind="filled_by_class",
        )
    ]


def _told(heap: _Heap, classes: tuple[str, ...]) -> str:
    label = toml_value(classes[heap.label])
    return f"{plain(heap.value):.6g} in {heap.cells:,} rows of {label} against {heap.elsewhere:,} of the rest"


def _heaps(values: Floats, y: Ints, labels: Ints) -> list[_Heap]:
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    levels, codes, totals = np.unique(values, return_inverse=True, return_counts=True)
    counts = {int(label): np.bincount(codes[y == label], minlength=len(levels)) for label in labels}
    peaks = {label: at for label, own in counts.items() if (at := _central_peak(levels, own)) is not None}
    measured = np.setdiff1d(np.arange(len(levels)), list(peaks.values()))
    heaps = []
    for label, at in peaks.items():
        sides = (measured[measured < at][::-1], measured[measured > at])
        near = np.concatenate([side[: 1 + np.searchsorted(totals[side].cumsum(), NEAR_ROWS)] for side in sides])
        share = (counts[label][near].sum() + 1) / (totals[near].sum() + 2)
        cells, everywhere = int(counts[label][at]), int(totals[at])
        heaps.append(_Heap(levels[at], label, cells, everywhere - cells, binomial_surprise(cells, everywhere, share)))
    return heaps


def _central_peak(levels: Floats, counts: Ints) -> int | None:
    """The place of a class's value that is far commoner than the rest, if it lies at the class's mean or median."""
    second, at = 1 + np.argsort(counts[1:-1])[-2:]
    if counts[at] < max(FEWEST_CELLS, HEAP * counts[second]):
        return None
    mean = np.average(levels, weights=counts)
    median = levels[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    spread = math.sqrt(np.average((levels - mean) ** 2, weights=counts))
    return int(at) if min(abs(levels[at] - mean), abs(levels[at] - median)) <= CENTRAL * spread else None
