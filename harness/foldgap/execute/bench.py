"""Working through items, and keeping what the next ones will need: the layout, and the fold's fitted prefixes."""

from __future__ import annotations

import importlib
import json
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from foldgap.component.errors import FoldgapError, NotApplicable
from foldgap.component.seeds import derive_seed, seed_for
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.execute.contact import contacts
from foldgap.execute.fitting import Fitted, Scope, fit_chain, splits_of
from foldgap.execute.messages import Failed, Fit, Item, Job, Layout, Opened, row_type
from foldgap.execute.stages import Stage
from foldgap.execute.turn import Turn, culprit_of, first_line
from foldgap.plan.splits import Splits, rows_for
from foldgap.registry.fingerprint import Fingerprints


@dataclass(frozen=True)
class _Laid:
    stage: Stage
    splits: Splits


class _Fold:
    def __init__(self, laid: _Laid, fold: int) -> None:
        train, test = laid.splits[fold]
        self.root, self.test = Stage(laid.stage.table.take(train)), laid.stage.table.take(test)
        self.train_counts = self.root.table.class_counts.tolist()
        self.rows = np.empty(len(test), dtype=row_type(len(self.test.classes)))
        self.rows["origin"], self.rows["anchor"] = self.test.origin, self.test.parents[:, 0]
        self.rows["actual"], self.rows["contact"] = self.test.y, contacts(self.root.table, self.test)


class Bench:
    def __init__(
        self, job: Job, fingerprints: Fingerprints, tables: Mapping[int, Table], clock: Callable[[bool], None]
    ) -> None:
        self._job, self._fingerprints, self._tables, self._clock = job, fingerprints, tables, clock
        self._laid = lru_cache(maxsize=2)(self._lay)
        self._fold = lru_cache(maxsize=1)(lambda layout, fold: _Fold(self._laid(layout), fold))
        self._preloaded: set[Spec] = set()
        self._modules_when_limited = 0

    def do(self, item: Item) -> Fit | Opened | Failed:
        try:
            if item.fold is None or item.series is None:
                return Opened(item.layout, len(self._laid(item.layout).splits))
            return self._fit(item.layout, item.fold, item.series)
        except FoldgapError as error:
            return Failed(item, "; ".join(error.problems), not isinstance(error, NotApplicable), culprit_of(error))
        except MemoryError as error:
            return Failed(item, "it ran out of memory", culprit=culprit_of(error))
        except BaseException as error:  # Even sys.exit() in a plugin fails only its own cell.
            reason = f"{type(error).__name__}: {first_line(str(error))}".removesuffix(": ")
            return Failed(item, reason, culprit=culprit_of(error))

    def _lay(self, layout: Layout) -> _Laid:
        validator, seed = self._job.validators[layout.validator], self._job.seed
        table = rows_for(validator, self._tables[layout.dataset])
        if layout.arm.shuffled:
            shuffler = np.random.default_rng(derive_seed(seed, "shuffled labels", layout.repeat))
            table = replace(table, y=shuffler.permutation(table.y))
        stage = Stage(table)
        if layout.chain is not None:
            needs, steps = validator.traits.needs, self._job.chains[layout.chain]
            if needs == "external":
                raise NotApplicable("an external test set is fixed, so there is no split to resample before")
            scope = Scope(layout.repeat, derive_seed(seed, "all rows"), self._clock, before_split=True)
            self._preload(steps)
            stage = fit_chain(stage, steps, scope)
            if needs and np.isnan(stage.table.side[needs]).any():
                raise NotApplicable(f"synthetic rows have no {needs} to split by")
        return _Laid(stage, splits_of(validator, stage.table, layout.repeat, seed, set()))

    def _fit(self, layout: Layout, number: int, series: int) -> Fit:
        laid, fold = self._laid(layout), self._fold(layout, number)
        chain, learner = self._job.series[series]
        steps = self._job.chains[chain] if layout.chain is None else ()
        scope = Scope(layout.repeat, derive_seed(self._job.seed, number), self._clock)
        self._preload((*steps, learner))
        started = time.perf_counter()
        fitted = Fitted(learner, fold.root, steps, seed_for(learner, layout.repeat, scope.seed), scope)
        prediction = fitted.predict_table(fold.test)
        seconds = time.perf_counter() - started
        fold.rows["predicted"], fold.rows["scores"] = prediction.labels, prediction.scores
        warned = sorted(scope.warnings | laid.stage.warnings)
        optional = {
            "added": sorted(scope.added | laid.stage.added),
            "warnings": sorted({text for _, text in warned}),
            "warned_by": warned,
            "details": getattr(fitted.model, "details_", None),
            **self._fingerprints.imported_for(
                [self._job.validators[layout.validator], *self._job.chains[chain], learner]
            ),
        }
        notes = {
            "probabilities": bool(prediction.probabilities),
            "train_counts": fold.train_counts,
            "fitted_counts": scope.fitted_counts[-1].tolist() if scope.fitted_counts else fold.train_counts,
            **{name: value for name, value in optional.items() if value},
        }
        text = json.dumps(notes, separators=(",", ":"), default=_plain)
        return Fit(series, layout.repeat, number, len(laid.splits), seconds, text, fold.rows.tobytes())

    def _preload(self, specs: tuple[Spec, ...]) -> None:
        for spec in (each for outer in specs if outer not in self._preloaded for each in outer.walk()):
            with Turn(spec, 0, set()).taken():
                for module in spec.has("preload"):
                    importlib.import_module(module)
        self._preloaded.update(specs)
        if len(sys.modules) != self._modules_when_limited:
            threadpool_limits(1)
            self._modules_when_limited = len(sys.modules)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
