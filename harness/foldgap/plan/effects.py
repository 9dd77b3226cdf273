"""What a step does that could leak: as it declares, or else as the object that it returns shows."""

from typing import Any, NamedTuple

from foldgap.component.errors import FoldgapError, Problem, one_line
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.isolation.imports import as_plugin
from foldgap.plan.factories import build


class Effects(NamedTuple):
    changes_rows: bool
    uses_labels: bool


def effects_of(step: Spec, table: Table) -> Effects:
    changes_rows, uses_labels = step.has("changes_rows"), step.has("uses_labels")
    if changes_rows or (changes_rows is not None and uses_labels is not None):
        return Effects(bool(changes_rows), uses_labels is not False)
    try:
        with as_plugin(step.source):
            built = build(step, table, seed=0)
    except FoldgapError:
        raise
    except Exception as error:
        raise Problem(f"{step.label} could not be built: {one_line(error)}") from error
    return Effects(
        hasattr(built, "fit_resample") or hasattr(built, "fit_table") if changes_rows is None else False,
        _may_use_labels(built) if uses_labels is None else uses_labels,
    )


def _may_use_labels(built: Any) -> bool:
    """True when in doubt. Tags are trusted in a few packages only: SelectKBest's say that it needs no labels."""
    if not type(built).__module__.startswith(("sklearn.preprocessing.", "sklearn.decomposition.", "sklearn.impute.")):
        return True
    return bool(built.__sklearn_tags__().target_tags.required)
