"""Splits that go by the labels and a seed alone."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Ints, Split
from foldgap_builtin.validators.splitters import Labelled, Listed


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
    y = context.table.y
    # Deals the classes out like cards, so folds differ by at most one row, in all and in each class.
    fold = np.empty(len(y), dtype=np.intp)
    fold[np.concatenate(_shuffled_by_class(y, context.seed))] = np.arange(len(y)) % folds
    return Labelled(fold)


@foldgap.validator
def holdout(
    context: foldgap.Context,
    *,
    test_size: Annotated[float, Field(gt=0, lt=1, description="The share of rows that is tested.")] = 0.25,
    stratified: Annotated[bool, Field(description="Keep the class shares on both sides.")] = True,
) -> Any:
    """One random split into training and test rows, in each repeat."""
    y = context.table.y
    # The test set has the share rounded up. The classes with the largest remainders get the spare rows.
    members = _shuffled_by_class(y if stratified else np.zeros_like(y), context.seed)
    size = int(np.ceil(round(test_size * len(y), 9)))
    exact = np.array([len(rows) for rows in members]) * size / len(y)
    counts = np.floor(exact).astype(np.intp)
    counts[np.argsort(counts - exact, kind="stable")[: size - counts.sum()]] += 1
    tested = np.zeros(len(y), dtype=bool)
    tested[np.concatenate([rows[:count] for rows, count in zip(members, counts, strict=True)])] = True
    return Listed([Split(np.flatnonzero(~tested), np.flatnonzero(tested))])


@foldgap.validator
def leave_one_out(context: foldgap.Context) -> Any:
    """Tests each row, or each id, on a model of all the others."""
    return Labelled(np.arange(len(context.table)))


@foldgap.validator
def bootstrap(context: foldgap.Context) -> Any:
    """Out-of-bag bootstrap: trains on a sample drawn with replacement, and tests on the rest.

    Each repeat is one sample, so set `repeats` to 50 or more.
    """
    y, seed = context.table.y, context.seed
    # Draws within each class, so that no class is lost from training.
    random = np.random.default_rng(seed)
    drawn = np.sort(np.concatenate([random.choice(rows, len(rows)) for rows in _shuffled_by_class(y, seed + 1)]))
    return Listed([Split(drawn, np.setdiff1d(np.arange(len(y)), drawn))])


def _shuffled_by_class(y: Ints, seed: int) -> list[Ints]:
    """Classes come in order of appearance, so that their names and codes cannot change a split."""
    order = np.random.default_rng(seed).permutation(len(y))
    return [order[y[order] == label] for label in y[np.sort(np.unique(y, return_index=True)[1])]]
