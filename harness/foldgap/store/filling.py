"""Fitting what the store lacks, and reading the whole grid back from it."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.execute.messages import Failed, Fit, Job, Layout
from foldgap.execute.scheduling import Queue, Wanted, drive
from foldgap.plan.model import POST_SPLIT, Arm, Cell, Loaded, Plan
from foldgap.registry.fingerprint import Fingerprints
from foldgap.store.assembly import assemble, notes_of
from foldgap.store.blame import labels_by_mark, unavailable
from foldgap.store.database import Store, StoredFit
from foldgap.store.keys import series_key
from foldgap.store.record import Predictions, Unavailable

if TYPE_CHECKING:
    from foldgap.execute.scheduling import Backend

Folds = Mapping[tuple[Loaded, Spec], Sequence[int]]
"""For a dataset and validator, the number of post-split folds in each repeat."""

_SAVE_EVERY_SECONDS = 0.25


@dataclass(frozen=True)
class _Gap:
    """An arm of a cell that lacks fits."""

    cell: Cell
    arm: Arm
    stored: dict[int, set[int]]
    """The repeats that lack fits, each with the folds that it has."""


class Filling:
    def __init__(self, plan: Plan, store: Store, fingerprints: Fingerprints, *, fresh: bool) -> None:
        self._plan, self._store = plan, store
        self._keys = {
            (cell, arm): series_key(cell, arm, plan.suite.seed, fingerprints)
            for cell in plan.cells
            for arm in cell.arms
        }
        self._with_plugins = {
            key: cell
            for (cell, _), key in self._keys.items()
            if not all(each.is_built_in for spec in cell.specs for each in spec.walk())
        }
        # The key cannot know what a plugin imports while it is fitted. Each fit's notes do.
        store.discard(
            key
            for key, cell in self._with_plugins.items()
            if not all(fingerprints.is_current(notes, cell.specs) for notes in notes_of(store.load(key)))
        )
        inventory = store.inventory(set(self._keys.values()))
        # Cells that differ only in their labels, or in how many repeats they want, share a key and their fits.
        self._gaps: dict[str, _Gap] = {}
        reused = {}
        for (cell, arm), key in self._keys.items():
            for repeat in range(cell.arms[arm]):
                folds, stored = (None, set()) if fresh else inventory[key].get(repeat, (None, set()))
                reused[key, repeat] = len(stored)
                if folds != len(stored):
                    self._gaps.setdefault(key, _Gap(cell, arm, {})).stored[repeat] = stored
        self._failures: dict[str, Failed] = {}
        self.imported: dict[str, str] = {}
        """After `outcomes`: the versions or source hashes of what the plugins imported."""
        self.fits_reused, self.fits_made = sum(reused.values()), 0

    @property
    def tables(self) -> list[Table]:
        return [dataset.data.table for dataset in self._plan.datasets]

    def job(self) -> Job:
        chains = {chain: at for at, chain in enumerate(dict.fromkeys(gap.cell.chain for gap in self._gaps.values()))}
        series = tuple((chains[gap.cell.chain], gap.cell.learner) for gap in self._gaps.values())
        return Job(self._plan.suite.seed, self._plan.suite.validators, series, tuple(chain.steps for chain in chains))

    def fill(self, job: Job, backend: Backend, folds: Folds, advance: Callable[[int, int], None]) -> None:
        """`advance` is told how many fits are done, and about how many there will be."""
        keys = list(self._gaps)
        places = {key: place for place, key in enumerate(keys)}
        dependants = [
            [places[key] for arm in gap.cell.arms if (key := self._keys[gap.cell, arm]) in places]
            if gap.arm == POST_SPLIT
            else []
            for gap in self._gaps.values()
        ]
        wanted, expected = self._wanted(job, folds)
        queue = Queue(wanted, dependants)
        unsaved: list[tuple[str, StoredFit]] = []
        saved_at = time.monotonic()

        def receive(fits: list[Fit]) -> None:
            nonlocal saved_at
            unsaved.extend((keys[fit.series], StoredFit(*fit[1:])) for fit in fits)
            self.fits_made += len(fits)
            if unsaved and time.monotonic() > saved_at + _SAVE_EVERY_SECONDS:
                self._store.save(unsaved)
                unsaved.clear()
                saved_at = time.monotonic()
            advance(self.fits_made, max(expected, self.fits_made))

        try:
            drive(queue, backend, receive)
        finally:
            self._store.save(unsaved)
        self._failures = {keys[series]: failure for series, failure in queue.failures.items()}

    def outcomes(self) -> dict[tuple[Cell, Arm], Predictions | Unavailable]:
        return {(cell, arm): self._outcome(cell, arm) for cell, arm in self._keys}

    def _outcome(self, cell: Cell, arm: Arm) -> Predictions | Unavailable:
        for failed_arm in (POST_SPLIT, arm):
            if failure := self._failures.get(self._keys[cell, failed_arm]):
                # Shuffled labels can break a step that the real ones suit. That leaves the cell itself sound.
                return unavailable(cell, failure, failed=failure.is_fault and not failed_arm.shuffled)
        key, repeats = self._keys[cell, arm], cell.arms[arm]
        fits = self._store.load(key, repeats)
        if key in self._with_plugins:
            self.imported.update(stamp for notes in notes_of(fits) for *_, stamp in notes.get("imports", ()) if stamp)
        outcome = assemble(fits, repeats, len(cell.dataset.data.table.classes), labels_by_mark(cell))
        if isinstance(outcome, Unavailable):
            self._store.require_sound()  # A damaged index loses fits without any error.
        return outcome

    def _wanted(self, job: Job, folds: Folds) -> tuple[list[Wanted], int]:
        layouts: dict[Layout, Wanted] = {}
        expected = 0
        for series, gap in enumerate(self._gaps.values()):
            cell = gap.cell
            place = self._plan.datasets.index(cell.dataset), job.validators.index(cell.validator)
            chain = job.series[series][0] if gap.arm.before_split else None
            counts = folds[cell.dataset, cell.validator]
            for repeat, stored in gap.stored.items():
                layout = Layout(*place, gap.arm, repeat, chain)
                known = counts[repeat] if gap.arm == POST_SPLIT and repeat < len(counts) else None
                layouts.setdefault(layout, Wanted(layout, known, {})).stored[series] = stored
                expected += (known or counts[0]) - len(stored)
        # Large datasets go first, so that no core idles at the end while another finishes a long fit.
        sizes = [table.X.size for table in self.tables]
        return sorted(
            layouts.values(),
            key=lambda each: (-sizes[each.layout.dataset], each.layout[:2], each.layout.arm != POST_SPLIT),
        ), expected
