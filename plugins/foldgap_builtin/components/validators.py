"""Ways to split a dataset. All keep the rows that share an id on one side."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap_builtin import splitters


def _enough_of_each_class(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if not upcoming.class_counts:
        return
    label, count = min(upcoming.class_counts.items(), key=lambda each: each[1])
    if count < parameters["folds"]:
        remedy = f"write folds = {count} or fewer" if count > 1 else "remove that class, or merge it with another"
        yield f'the class "{label}" has {count} rows or ids, too few for {parameters["folds"]} folds; {remedy}'


@foldgap.validator(check=_enough_of_each_class)
def kfold(context: foldgap.Context, *, folds: Annotated[int, Field(ge=2, description="How many folds.")] = 10) -> Any:
    """Stratified k-fold cross-validation, shuffled anew in each repeat."""
    return splitters.stratified_folds(context.table.y, min(folds, len(context.table)), context.seed)


@foldgap.validator
def holdout(
    context: foldgap.Context,
    *,
    test_size: Annotated[float, Field(gt=0, lt=1, description="The share of rows that is tested.")] = 0.25,
    stratified: Annotated[bool, Field(description="Keep the class shares on both sides.")] = True,
) -> Any:
    """One random split into training and test rows, in each repeat."""
    return splitters.holdout(context.table.y, test_size, context.seed, stratified=stratified)


@foldgap.validator
def leave_one_out(context: foldgap.Context) -> Any:
    """Tests each row, or each id, on a model of all the others."""
    return splitters.Labelled(np.arange(len(context.table)))


@foldgap.validator
def bootstrap(context: foldgap.Context) -> Any:
    """Out-of-bag bootstrap: trains on a sample drawn with replacement, and tests on the rest.

    Each repeat is one sample, so set `repeats` to 50 or more.
    """
    return splitters.bootstrap(context.table.y, context.seed)


@foldgap.validator(needs="site")
def by_site(context: foldgap.Context) -> Any:
    """Leaves out one site at a time. The dataset names the column with `site`.

    A patient who is seen at the tested site is not trained on at another.
    """
    return splitters.by_site(context.table.side["site"])


@foldgap.validator(needs="time")
def by_time(
    context: foldgap.Context,
    *,
    folds: Annotated[int, Field(ge=1, description="How many consecutive periods are tested.")] = 3,
    test_size: Annotated[
        float | None, Field(gt=0, lt=1, description="Their share of the rows together; equal periods if not given.")
    ] = None,
) -> Any:
    """Tests each later period on a model of all earlier rows. The dataset names the column with `time`.

    A patient who is tested in a period is not trained on before it.
    """
    return splitters.by_time(context.table.side["time"], folds, test_size)


@foldgap.validator(needs="external")
def external(context: foldgap.Context) -> Any:
    """Trains on the dataset, and tests on the second file that it names with `test`.

    Other validators never see that file. A patient who is in both files is not trained on.
    """
    is_external = context.table.external
    return splitters.Listed([foldgap.Split(np.flatnonzero(~is_external), np.flatnonzero(is_external))])
