"""Splits by what the dataset says of each row: its site, its time, or its being in the external test set."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Problem, Split, Table
from foldgap_builtin.validators.splitters import Labelled, Listed


@foldgap.validator(needs="site")
def by_site(context: foldgap.Context) -> Any:
    """Leaves out one site at a time. The dataset names the column with `site`.

    A patient who is seen at the tested site is not trained on at another.
    """
    codes, fold = np.unique(_known(context.table, "site"), return_inverse=True)
    if len(codes) < 2:
        raise Problem("every row is from one site, so none can be left out; use kfold")
    return Labelled(fold)


@foldgap.validator(needs="time")
def by_time(
    context: foldgap.Context,
    *,
    folds: Annotated[int, Field(ge=1, description="How many consecutive periods are tested.")] = 3,
    test_size: Annotated[
        float | None, Field(gt=0, lt=1, description="Their share of the rows together; equal periods if not given.")
    ] = None,
) -> Any:
    """Tests each later period on a model of earlier rows. The dataset names the column with `time`.

    A patient who is tested in a period is not trained on before it.
    """
    # Cuts fall between distinct times, each as near to its share of the rows as ties allow.
    time = _known(context.table, "time")
    times, counts = np.unique(time, return_counts=True)
    tested = folds / (folds + 1) if test_size is None else test_size
    shares = 1 - tested + tested * np.arange(folds) / folds
    before = np.cumsum(counts)[:-1] / len(time)
    cuts = sorted({times[1 + np.abs(before - share).argmin()] for share in shares}) if len(before) else []
    if len(cuts) < folds:
        raise Problem(f"the {len(times)} distinct times give only {len(cuts)} test periods, not {folds}; lower `folds`")
    periods = zip(cuts, [*cuts[1:], np.inf], strict=True)
    return Listed([Split(np.flatnonzero(time < a), np.flatnonzero((time >= a) & (time < b))) for a, b in periods])


@foldgap.validator(needs="external")
def external(context: foldgap.Context) -> Any:
    """Trains on the dataset, and tests on the second file that it names with `test`.

    Other validators never see that file. A patient who is in both files is not trained on.
    """
    is_external = context.table.external
    return Listed([Split(np.flatnonzero(~is_external), np.flatnonzero(is_external))])


def _known(table: Table, role: str) -> Floats:
    if missing := int(np.isnan(table.side[role]).sum()):
        raise Problem(f"{missing} rows have no {role}; fill that column in, or remove those rows")
    return table.side[role]
