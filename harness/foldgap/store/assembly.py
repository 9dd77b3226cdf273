"""From stored fits to the predictions of a cell."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from foldgap.store.fits import StoredFit, row_type
from foldgap.store.record import Predictions, Unavailable


def assemble(
    fits: Sequence[StoredFit], repeats: int, classes: int, labels: Mapping[int, str]
) -> Predictions | Unavailable:
    """`labels` are those of the cell's components, by their marks."""
    stored = Counter(fit.repeat for fit in fits)
    if len(stored) < repeats or any(stored[fit.repeat] != fit.folds for fit in fits):
        reason = "its folds do not add up: the store was pruned during the run, or a component ignores its seed"
        return Unavailable(reason, failed=True)
    record = row_type(classes)
    rows = np.frombuffer(b"".join(fit.rows for fit in fits), dtype=record)
    notes = notes_of(fits)
    # Version 0.1.0 noted warnings without their component.
    marked = (each.get("warned_by") or [(0, text) for text in each.get("warnings", ())] for each in notes)
    warned = ({(labels.get(mark, ""), text) for mark, text in pairs} for pairs in marked)
    return Predictions(
        repeat=np.array([fit.repeat for fit in fits]),
        fold=np.array([fit.fold for fit in fits]),
        size=np.array([len(fit.rows) // record.itemsize for fit in fits]),
        split_counts=np.array([each.get("split_counts", each["train_counts"]) for each in notes]),
        train_counts=np.array([each["train_counts"] for each in notes]),
        fitted_counts=np.array([each["fitted_counts"] for each in notes]),
        seconds=np.array([fit.seconds for fit in fits]),
        origin=rows["origin"].copy(),
        anchor=rows["anchor"].copy(),
        actual=rows["actual"].astype(np.int32),
        predicted=rows["predicted"].astype(np.int32),
        scores=rows["scores"].copy(),
        contact=rows["contact"].copy(),
        probabilities=all(each["probabilities"] for each in notes),
        added=frozenset(name for each in notes for name in each.get("added", ())),
        details=tuple(each["details"] for each in notes if "details" in each),
        warnings=dict(sorted(Counter(pair for pairs in warned for pair in pairs).items())),
    )


def notes_of(fits: Sequence[StoredFit]) -> list[dict[str, Any]]:
    return list(json.loads(f"[{','.join(fit.notes for fit in fits)}]"))
