"""Makes one fit after another, and keeps what the next will need: the splits, and the fold's fitted prefixes."""

import importlib
import json
import sys
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from foldgap.component.errors import FoldgapError, NotApplicable, one_line
from foldgap.component.seeds import derive_seed, seed_for
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.execute.chains import Fitted, Scope
from foldgap.execute.contact import contacts
from foldgap.execute.layout import SplitTable, laid_out
from foldgap.execute.messages import Failed, Fit, FoldCount, Item, Job, Partition
from foldgap.execute.stages import Stage
from foldgap.execute.turn import Turn, culprit_of
from foldgap.registry.fingerprint import Fingerprints
from foldgap.store.fits import FitFailure, StoredFit, row_type


class _Fold:
    def __init__(self, whole: SplitTable, fold: int) -> None:
        train, test = whole.splits[fold]
        self.root, self.test = Stage(whole.stage.table.take(train)), whole.stage.table.take(test)
        self.train_counts = self.root.table.class_counts.tolist()
        self.rows = np.empty(len(test), dtype=row_type(len(self.test.classes)))
        self.rows["origin"], self.rows["anchor"] = self.test.origin, self.test.parents[:, 0]
        self.rows["actual"], self.rows["contact"] = self.test.y, contacts(self.root.table, self.test, whole.patients)


class Fitter:
    def __init__(
        self, job: Job, fingerprints: Fingerprints, tables: Mapping[int, Table], clock: Callable[[bool], None]
    ) -> None:
        self._job, self._fingerprints, self._tables, self._clock = job, fingerprints, tables, clock
        self._split_table = lru_cache(maxsize=2)(self._make_splits)
        self._fold = lru_cache(maxsize=1)(lambda partition, fold: _Fold(self._split_table(partition), fold))
        self._preloaded: set[Spec] = set()
        self._modules_when_limited = 0

    def do(self, item: Item) -> Fit | FoldCount | Failed:
        try:
            if item.fold is None or item.series is None:
                return FoldCount(item.partition, len(self._split_table(item.partition).splits))
            return self._fit(item.partition, item.fold, item.series)
        except BaseException as error:  # Even sys.exit() in a plugin fails only its own cell.
            return Failed(item, FitFailure(_reason_for(error), not isinstance(error, NotApplicable), culprit_of(error)))

    def _make_splits(self, partition: Partition) -> SplitTable:
        layout, table = self._job.layouts[partition.layout], self._tables[partition.dataset]
        self._preload(tuple(layout.specs))
        return laid_out(layout, table, partition.repeat, self._job.seed, shuffled=partition.shuffled, clock=self._clock)

    def _fit(self, partition: Partition, number: int, series: int) -> Fit:
        whole, fold = self._split_table(partition), self._fold(partition, number)
        steps, learner = self._job.series[series]
        scope = Scope(partition.repeat, derive_seed(self._job.seed, number), self._clock)
        self._preload((*steps, learner))
        started = time.perf_counter()
        fitted = Fitted(learner, fold.root, steps, seed_for(learner, partition.repeat, scope.seed), scope)
        prediction = fitted.predict_table(fold.test)
        seconds = time.perf_counter() - started
        fold.rows["predicted"], fold.rows["scores"] = prediction.labels, prediction.scores
        optional = {
            "added": sorted(scope.added | whole.stage.added),
            "warned_by": sorted(scope.warnings | whole.stage.warnings | whole.warnings),
            "details": getattr(fitted.model, "details_", None),
            **self._fingerprints.imported_for([*self._job.layouts[partition.layout].specs, *steps, learner]),
        }
        notes = {
            "probabilities": bool(prediction.probabilities),
            "split_counts": whole.class_counts,
            "train_counts": fold.train_counts,
            "fitted_counts": scope.fitted_counts[-1].tolist() if scope.fitted_counts else fold.train_counts,
            **{name: value for name, value in optional.items() if value},
        }
        text = json.dumps(notes, separators=(",", ":"), default=_plain)
        return Fit(series, StoredFit(partition.repeat, number, len(whole.splits), seconds, text, fold.rows.tobytes()))

    def _preload(self, specs: tuple[Spec, ...]) -> None:
        for spec in (each for outer in specs if outer not in self._preloaded for each in outer.walk()):
            with Turn(spec, 0, set()).taken():
                for module in spec.has("preload"):
                    importlib.import_module(module)
        self._preloaded.update(specs)
        if len(sys.modules) != self._modules_when_limited:
            threadpool_limits(1)
            self._modules_when_limited = len(sys.modules)


def _reason_for(error: BaseException) -> str:
    if isinstance(error, FoldgapError):
        return "; ".join(error.problems)
    return "it ran out of memory" if isinstance(error, MemoryError) else one_line(error)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
