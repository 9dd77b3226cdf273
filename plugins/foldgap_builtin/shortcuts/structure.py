"""Shortcuts that split rows as if they had nothing in common: no patient, site or time."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Dataset, NotApplicable, Procedure, Shortcut, Table

Permutations = Annotated[
    int, Field(ge=1, le=100_000, description="At least so many, which show how much a split varies by chance.")
]

# These leaks need labels that go with a patient, a site or a time. Shuffled ones do not, so they would show nothing.


@foldgap.shortcut(doing="Splitting rows and not patients", control=False)
def ignore_id() -> Shortcut:
    """Splits rows, not patients."""

    def each_row_alone(data: Dataset) -> Table:
        if not data.repeats_ids:
            raise NotApplicable("no id has several rows")
        return replace(data.table, groups=np.arange(len(data.table)))

    return Shortcut(table=each_row_alone)


@foldgap.shortcut(doing="Splitting copies apart", control=False)
def ignore_copies() -> Shortcut:
    """Splits the rows that the audit keeps together, such as copies, as if they were different patients."""

    def as_before_the_audit(data: Dataset) -> Table:
        # After ignore_id, there is nothing left to part.
        if data.ids is None or len(np.unique(data.ids)) <= len(np.unique(data.table.groups)):
            raise NotApplicable("the audit keeps no copies together")
        return replace(data.table, groups=data.ids)

    return Shortcut(table=as_before_the_audit)


@foldgap.shortcut(doing="Mixing the sites", control=False)
def ignore_site(*, permutations: Permutations = 10) -> Shortcut:
    """Deals the patients to the sites at random, and runs the same validator, so the training sizes stay."""
    return _permuting("site", permutations)


@foldgap.shortcut(doing="Mixing earlier and later patients", control=False)
def ignore_time(*, permutations: Permutations = 10) -> Shortcut:
    """Deals the patients to the times at random, and runs the same validator, so the training sizes stay."""
    return _permuting("time", permutations)


def _permuting(role: str, permutations: int) -> Shortcut:
    def where_it_splits(procedure: Procedure) -> Procedure:
        if procedure.validator.traits.needs != role:
            raise NotApplicable(f"no validator splits by {role}; add by_{role}")
        return replace(procedure, repeats=max(procedure.repeats, permutations))

    def permute(table: Table, random: np.random.Generator) -> Table:
        """A patient's rows get neighbouring values. Scattered, they would be left out of training in most folds."""
        values, patients = table.side[role], np.unique(table.groups, return_inverse=True)[1]
        means = np.bincount(patients, values) / np.bincount(patients)
        permuted = np.empty(len(table))
        in_new_order = np.argsort(random.permutation(len(means))[patients], kind="stable")
        permuted[in_new_order] = values[np.lexsort((patients, means[patients]))]
        return replace(table, side={**table.side, role: permuted})

    return Shortcut(procedure=where_it_splits, rows=permute)
