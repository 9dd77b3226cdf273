"""From a dataset's table to one repeat's folds, through whatever a leaky arm does before and to the split."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foldgap.component.errors import NotApplicable, Problem
from foldgap.component.seeds import derive_seed, seed_for
from foldgap.component.shortcut import Shortcut
from foldgap.component.spec import Spec
from foldgap.component.table import PATIENT, Ints, Table
from foldgap.execute.chains import Scope, fit_chain, splits_of, untimed
from foldgap.execute.origins import with_fresh_ids
from foldgap.execute.stages import Stage, sound
from foldgap.execute.turn import Turn, Warned
from foldgap.plan.model import Layout
from foldgap.plan.shortcuts import Shortcuts
from foldgap.plan.splits import Splits, rows_for


class SplitTable(NamedTuple):
    stage: Stage
    splits: Splits
    warnings: Warned
    """Those of the shortcuts."""
    patients: Ints | None
    """The true patient of each row of the dataset, if any has several."""
    class_counts: list[int]
    """Without an external test set."""


def laid_out(
    layout: Layout,
    whole: Table,
    repeat: int,
    seed: int,
    *,
    shuffled: bool = False,
    clock: Callable[[bool], None] = untimed,
) -> SplitTable:
    table, needs = rows_for(layout.validator, whole), layout.validator.traits.needs
    warned: Warned = set()

    @contextmanager
    def turn_of(spec: Spec, table: Table) -> Iterator[tuple[Shortcut, np.random.Generator]]:
        own_seed = seed_for(spec, repeat, seed)
        with Turn(spec, own_seed, warned).taken():
            shortcut = Shortcuts().build(spec, table, own_seed)
            clock(True)
            yield shortcut, np.random.default_rng(own_seed)

    if needs == "external" and layout.changes_rows:
        raise NotApplicable("an external test set is fixed, so there is no split to resample before")
    if shuffled:
        shuffler = np.random.default_rng(derive_seed(seed, "shuffled labels", repeat))
        table = replace(table, y=shuffler.permutation(table.y))
    for spec in layout.on_rows:
        with turn_of(spec, table) as (shortcut, random):
            table = _checked(shortcut.rows(table.frozen(), random)) if shortcut.rows else table
    stage = fit_chain(
        Stage(table), layout.steps, Scope(repeat, derive_seed(seed, "all rows"), clock, before_split=True)
    )
    if layout.steps and needs and np.isnan(stage.table.side[needs]).any():
        raise NotApplicable(f"synthetic rows have no {needs} to split by")
    splits = splits_of(layout.validator, stage.table, repeat, seed, set())
    for spec in layout.on_splits:
        with turn_of(spec, stage.table) as (shortcut, _):
            splits.change(shortcut.splits, spec)
    patients = whole.side.get(PATIENT, whole.groups).astype(np.intp)
    counts = np.bincount(stage.table.y[~stage.table.external], minlength=len(table.classes)).tolist()
    return SplitTable(stage, splits, warned, patients if np.bincount(patients).max() > 1 else None, counts)


def _checked(table: Table) -> Table:
    if not isinstance(table, Table) or np.count_nonzero(table.class_counts) < 2:
        raise Problem("its rows should be a foldgap.Table with at least two classes")
    return with_fresh_ids(sound(table))
