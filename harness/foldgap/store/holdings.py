"""What the store holds of one plan, and what it lacks."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256

from foldgap.plan.model import POST_SPLIT, Arm, Cell, Plan, Series
from foldgap.registry.fingerprint import Fingerprints
from foldgap.store.assembly import assemble, notes_of
from foldgap.store.blame import labels_by_mark, unavailable
from foldgap.store.database import Store
from foldgap.store.fits import FitFailure, StoredFit
from foldgap.store.record import Outcome, Unavailable

_SAVE_EVERY_SECONDS = 0.25


@dataclass(frozen=True)
class Shortfall:
    """A series that lacks fits."""

    cell: Cell
    """The first that wants it."""
    series: Series
    stored: dict[int, set[int]]
    """The repeats that lack fits, each with the folds that it has."""


class Holdings:
    def __init__(self, plan: Plan, store: Store, fingerprints: Fingerprints, *, fresh: bool) -> None:
        self._store = store
        self.keys = {
            (cell, arm): [_series_key(series, plan.suite.seed, fingerprints) for series in cell.series(arm)]
            for cell in plan.cells
            for arm in cell.arms
        }
        """Series that differ only in their labels, or in how many repeats they want, share a key and their fits."""
        wanted = [
            (cell, arm, key, series)
            for (cell, arm), keys in self.keys.items()
            for key, series in zip(keys, cell.series(arm), strict=True)
        ]
        self._with_plugins = {
            key: series.specs
            for *_, key, series in wanted
            if not all(each.is_built_in for spec in series.specs for each in spec.walk())
        }
        # The key cannot know what a plugin imports while it is fitted. Each fit's notes do.
        store.discard(
            key
            for key, specs in self._with_plugins.items()
            if not all(fingerprints.is_current(notes, specs) for notes in notes_of(store.load(key)))
        )
        inventory = store.inventory({key for *_, key, _ in wanted})
        self.shortfalls: dict[str, Shortfall] = {}
        reused = {}
        for cell, arm, key, series in wanted:
            for repeat in range(cell.arms[arm]):
                folds, stored = (None, set()) if fresh else inventory[key].get(repeat, (None, set()))
                reused[key, repeat] = len(stored)
                if folds != len(stored):
                    self.shortfalls.setdefault(key, Shortfall(cell, series, {})).stored[repeat] = stored
        self.fits_reused, self.fits_added = sum(reused.values()), 0
        self.imported: dict[str, str] = {}
        """After `outcomes`: the versions or source hashes of what the plugins imported."""
        self._unsaved: list[tuple[str, StoredFit]] = []
        self._saved_at = time.monotonic()

    def add(self, fits: Iterable[tuple[str, StoredFit]]) -> None:
        """Takes fits with their series' keys, and writes them in batches. Call `flush` at the end."""
        self._unsaved += (new := list(fits))
        self.fits_added += len(new)
        if time.monotonic() > self._saved_at + _SAVE_EVERY_SECONDS:
            self.flush()

    def flush(self) -> None:
        if self._unsaved:
            self._store.save(self._unsaved)
            self._unsaved, self._saved_at = [], time.monotonic()

    def outcomes(self, failures: Mapping[str, FitFailure]) -> dict[tuple[Cell, Arm], Outcome]:
        return {(cell, arm): self._outcome(cell, arm, failures) for cell, arm in self.keys}

    def _outcome(self, cell: Cell, arm: Arm, failures: Mapping[str, FitFailure]) -> Outcome:
        for failed_arm in (POST_SPLIT, arm):
            for key, series in zip(self.keys[cell, failed_arm], cell.series(failed_arm), strict=True):
                if failure := failures.get(key):
                    # Shuffled labels can break a step that the real ones suit. That leaves the cell itself sound.
                    return unavailable(series, failure, failed=failure.is_fault and not failed_arm.is_evidence)
        made = []
        for key, series in zip(self.keys[cell, arm], cell.series(arm), strict=True):
            fits = self._store.load(key, cell.arms[arm])
            if key in self._with_plugins:
                imports = (each for notes in notes_of(fits) for each in notes.get("imports", ()))
                self.imported.update(stamp for *_, stamp in imports if stamp)
            outcome = assemble(fits, cell.arms[arm], len(cell.dataset.data.table.classes), labels_by_mark(series))
            if isinstance(outcome, Unavailable):
                self._store.require_sound()  # A damaged index loses fits without any error.
                return outcome
            made.append(outcome)
        return tuple(made) if len(made) > 1 else made[0]


def _series_key(series: Series, seed: int, fingerprints: Fingerprints) -> str:
    """With a repeat and a fold, it fixes the split and every seed."""
    return sha256(json.dumps([series.key, seed, fingerprints.of_fit(series.specs)]).encode()).hexdigest()[:32]
