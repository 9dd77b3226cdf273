"""Decides what each worker does next. One scheduler serves both back ends."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from foldgap.execute.messages import Failed, Fit, FoldCount, Item, Partition, Report, Undone
from foldgap.store.fits import FitFailure


class Backend(Protocol):
    task_seconds: float
    """How much cheap work to send at once."""

    @property
    def slots(self) -> int: ...
    @property
    def busy(self) -> int: ...
    def submit(self, items: list[Item]) -> None: ...
    def collect(self) -> list[Report]: ...
    def close(self) -> None: ...


@dataclass
class Wanted:
    """The fits that one partition still needs."""

    partition: Partition
    folds: int | None
    """None until a worker has made the splits."""
    stored: dict[int, Collection[int]]
    """For each series, the folds that need no fit."""


class Queue:
    """Hands out whole folds, so that their chain prefixes are fitted once, and parts of folds near the end."""

    def __init__(self, wanted: Iterable[Wanted], dependants: Sequence[Collection[int]]) -> None:
        """`dependants` holds, for each series, the others that are pointless once it has failed."""
        self.failures: dict[int, FitFailure] = {}
        self._waiting = deque(wanted)
        self._dependants = dependants
        self._counting: dict[Partition, Wanted] = {}
        self._folds: deque[list[Item]] = deque()
        self._dropped: set[int | None] = set()
        self._seconds: dict[int | None, float] = {}

    def next_task(self, slots: int, budget: float) -> list[Item]:
        task: list[Item] = []
        cost = 0.0
        while cost < budget and (fold := self._next_fold()):
            if len(self._folds) + len(self._waiting) < slots and slots > 1:
                share = -(-len(fold) // (2 * slots))
                if fold[share:]:
                    self._folds.appendleft(fold[share:])
                fold = fold[:share]
            task += fold
            cost += sum(self._seconds.get(item.series, budget) for item in fold)
        return task

    def absorb(self, report: Report) -> None:
        match report:
            case Fit():
                self._seconds[report.series] = report.stored.seconds
            case FoldCount():
                wanted = self._counting.pop(report.partition)
                wanted.folds = report.folds
                self._waiting.appendleft(wanted)
            case Undone():
                self._folds.extendleft([item] for item in reversed(report.items))
            case Failed():
                item = report.item
                for series in self._counting.pop(item.partition).stored if item.series is None else [item.series]:
                    self.failures.setdefault(series, report.failure)
                    self._dropped |= {series, *self._dependants[series]}

    def _next_fold(self) -> list[Item]:
        while self._folds or self._waiting:
            if not self._folds:
                self._folds.extend(self._folds_of(self._waiting.popleft()))
            elif fold := [item for item in self._folds.popleft() if item.series not in self._dropped]:
                return fold
        return []

    def _folds_of(self, wanted: Wanted) -> list[list[Item]]:
        stored = {series: folds for series, folds in wanted.stored.items() if series not in self._dropped}
        if stored and wanted.folds is None:
            self._counting[wanted.partition] = wanted
            return [[Item(wanted.partition, None, None)]]
        return [
            [Item(wanted.partition, fold, series) for series, folds in stored.items() if fold not in folds]
            for fold in range(wanted.folds or 0)
        ]


def drive(queue: Queue, backend: Backend, receive: Callable[[list[Fit]], None]) -> None:
    """Works until the queue is empty. `receive` is called at least every few tenths of a second, even with nothing."""
    reports: list[Report] = []
    while True:
        try:
            # Workers get their next task before anything is written, so that they never wait for the disk.
            while backend.busy < backend.slots and (task := queue.next_task(backend.slots, backend.task_seconds)):
                backend.submit(task)
        finally:
            receive([report for report in reports if isinstance(report, Fit)])
        if not backend.busy:
            return
        reports = backend.collect()
        for report in reports:
            queue.absorb(report)
