"""Columns that all but give the outcome away."""

import math

import numpy as np

from foldgap import Dataset, Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import (
    binomial_surprise,
    distinct_values,
    lookup_accuracy,
    sample_of,
    threshold_accuracy,
)

DECISIVE, DECISIVE_ALONE, SUSPECT = 0.98, 0.97, 0.95
ALONE = 3
"""A column stands alone if the next best makes this many times its errors. An honest predictor is rarely
far ahead of all others."""
FEW_VALUES = 20
FEWEST_IN_CLASS = 3
SMALL_FILE = 30
SAMPLE_CELLS = 4_000_000
MOST_REMARKS = 3


def giveaway_columns(dataset: Dataset) -> list[Finding]:
    width = len(dataset.table.columns)
    is_learnable = dataset.table.class_counts >= FEWEST_IN_CLASS
    classes = int(is_learnable.sum())
    if not width or classes < 2:
        return []
    table = sample_of(dataset.table, min(4000, max(200, SAMPLE_CELLS // (width * classes))))
    table = table.take(np.flatnonzero(is_learnable[table.y]))
    distinct = distinct_values(table.X)
    by_value, by_gaps = _accuracies(table, distinct)
    accuracies = np.maximum(by_value, by_gaps)
    ranking = np.argsort(-accuracies, kind="stable")

    findings = []
    for place in ranking[accuracies[ranking] >= SUSPECT]:
        column, accuracy = table.columns[place], accuracies[place]
        is_gaps = by_gaps[place] > by_value[place]
        labels = table.y if is_gaps else table.y[~np.isnan(table.X[:, place])]
        if column.name in dataset.kept or not _beyond_chance(accuracy, np.bincount(labels), width):
            continue
        next_best = max((accuracies[other] for other in ranking[:2] if other != place), default=0.5)
        is_alone = 1 - next_best >= ALONE * max(1 - accuracy, 1 - SUSPECT)
        if is_gaps or column.nominal or distinct[place] <= classes:
            stops = accuracy >= SUSPECT
        else:
            # Among more measurements than patients, a few honest ones often separate the classes.
            is_decisive = accuracy >= DECISIVE and len(dataset.table) > width
            stops = len(table) >= SMALL_FILE and (is_decisive or (accuracy >= DECISIVE_ALONE and is_alone))
        if stops or accuracy >= DECISIVE:
            subject = f"whether {toml_value(column.name)} is missing" if is_gaps else f"{toml_value(column.name)} alone"
            evidence = f"{subject} predicts {toml_value(dataset.target)} with {accuracy:.1%} balanced accuracy"
            consequence = (
                "Such a column is usually derived from the outcome, and every learner would just read it off."
                if stops
                else "It may be derived from the outcome."
            )
            findings.append(Finding(evidence, consequence, stops=bool(stops), columns=(column.name,), kind="giveaway"))
    return [each for each in findings if each.stops] + [each for each in findings if not each.stops][:MOST_REMARKS]


def _accuracies(table: Table, distinct: Ints) -> tuple[Floats, Floats]:
    """Each column's accuracy from its known cells, and from which of its cells are missing."""
    missing = np.isnan(table.X)
    by_value = np.where(table.nominal, 0, threshold_accuracy(table.X, table.y))
    # Two values allow only one cut, and that is already tried.
    is_code = (distinct > 2) & (distinct <= max(FEW_VALUES, len(table.classes)))
    for place in np.flatnonzero(table.nominal | is_code):
        known = ~missing[:, place]
        if known.any():
            by_value[place] = max(by_value[place], lookup_accuracy(table.X[known, place], table.y[known]))
    for label in np.flatnonzero(table.class_counts):
        by_value[missing[table.y == label].mean(axis=0) > 0.75] = 0
    by_gaps = np.zeros(len(by_value))
    has_gaps = missing.any(axis=0)
    by_gaps[has_gaps] = threshold_accuracy(missing[:, has_gaps].astype(float), table.y)
    return by_value, by_gaps


def _beyond_chance(accuracy: float, class_counts: Ints, columns: int) -> bool:
    """Whether noise would do as well in fewer than one file in a thousand, given a try at every column."""
    counts = class_counts[class_counts > 0]
    rows, rarest = int(counts.sum()), int(counts.min())
    if len(counts) > 2:
        surprise = binomial_surprise(round(accuracy * rows), rows, 1 / len(counts)) - math.lgamma(len(counts) + 1)
    else:
        # The rarer class would have to fall among the few rows that are put on its side of the cut.
        on_its_side = rarest + round(2 * (1 - accuracy) * (rows - rarest))
        surprise = math.log(math.comb(rows, rarest)) - math.log(math.comb(on_its_side, rarest))
    return surprise > math.log(2000 * columns)
