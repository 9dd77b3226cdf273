"""The back end that uses this machine's cores."""

from collections.abc import Sequence

from foldgap.component.table import Table
from foldgap.execute.messages import Item, Report
from foldgap.execute.parcel import Parcel
from foldgap.execute.worker import Worker, collect_from


class LocalBackend:
    task_seconds = 0.1

    def __init__(self, parcel: Parcel, tables: Sequence[Table], jobs: int | None) -> None:
        if jobs is None:
            from joblib import cpu_count  # It knows of containers' quotas.

            jobs = cpu_count()
        self.slots = jobs
        self._tables = tables
        self._workers = [Worker(parcel) for _ in range(jobs)]

    @property
    def busy(self) -> int:
        return sum(bool(worker.items) for worker in self._workers)

    def submit(self, items: list[Item]) -> None:
        next(worker for worker in self._workers if not worker.items).submit(items, self._tables.__getitem__)

    def collect(self) -> list[Report]:
        return collect_from(self._workers)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
