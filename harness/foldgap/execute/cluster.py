"""The back end that uses dask.distributed. Each Dask thread drives the same worker process as a local run does."""

import json
import pickle
import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from foldgap.component.errors import FoldgapError, one_line
from foldgap.component.table import Table
from foldgap.execute.messages import Fit, Item, Report
from foldgap.execute.parcel import Parcel
from foldgap.execute.worker import Worker, collect_from
from foldgap.isolation.habitat import LOCK
from foldgap.registry.fingerprint import Fingerprints

_CONNECT_SECONDS = 10


class ClusterBackend:
    task_seconds = 0.5

    def __init__(self, parcel: Parcel, tables: Sequence[Table], cluster: Any, fingerprints: Fingerprints) -> None:
        """`cluster` is a scheduler's address or a client. A client stays open."""
        self._owns_client = isinstance(cluster, str)
        self._client = _connect(cluster) if self._owns_client else cluster
        self._token = uuid.uuid4().hex
        self._tables, self._fingerprints = tables, fingerprints
        self._placed: dict[int, Any] = {}
        self._running: dict[Any, list[Item]] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._threads, self._counted = 0, 0.0
        try:
            _require_same_code(self._client, parcel)
            self._parcel = self._place(parcel)
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        """Two for each thread, so that none waits for the network. Never 0: waiting tasks make a cluster scale up."""
        if time.monotonic() > self._counted + 2:
            self._threads, self._counted = sum(self._ask(self._client.nthreads).values()), time.monotonic()
        return 2 * max(self._threads, 1)

    @property
    def busy(self) -> int:
        return len(self._running)

    def submit(self, items: list[Item]) -> None:
        datasets = {item.partition.dataset for item in items}
        for dataset in datasets - self._placed.keys():
            self._placed[dataset] = self._place(self._tables[dataset])
        tables = {dataset: self._placed[dataset] for dataset in datasets}
        future = self._ask(
            self._client.submit, _work, self._token, self._parcel, tables, pickle.dumps(items), pure=False
        )
        self._running[future] = items
        future.add_done_callback(self._done.put)

    def collect(self) -> list[Report]:
        try:
            future = self._done.get(timeout=0.1)
        except Empty:
            return []
        del self._running[future]
        address, reports = pickle.loads(self._ask(future.result))
        # What a plugin imports only in its factory or its fit cannot be compared any sooner.
        for notes in {report.stored.notes for report in reports if isinstance(report, Fit)}:
            for theirs, ours in self._fingerprints.compared(json.loads(notes)):
                if ours and theirs != ours:
                    raise FoldgapError(_blame(address, _difference(*ours, theirs and theirs.value)))
        return list(reports)

    def close(self) -> None:
        with suppress(Exception):  # The cluster may be gone, and the results are safe already.
            if self._client.status == "running":
                self._client.cancel([*self._running, *self._placed.values()])
                self._client.run(_release, self._token, on_error="ignore", callback_timeout=1)
        if self._owns_client:
            with suppress(Exception):
                self._client.close(timeout=1)

    def _place(self, value: Any) -> Any:
        """Sends a value as a task's result. Unlike a scattered value, that can be made again if its worker dies."""
        with warnings.catch_warnings(action="ignore"):
            return self._ask(self._client.submit, pickle.loads, pickle.dumps(value), pure=False)

    @staticmethod
    def _ask(call: Any, *arguments: Any, **options: Any) -> Any:
        from concurrent.futures import CancelledError

        try:
            return call(*arguments, **options)
        except FoldgapError:
            raise
        except (Exception, CancelledError) as error:
            reason = one_line(error)
            raise FoldgapError(f"the cluster failed ({reason}); finished fits are stored, so run again") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise FoldgapError('--scheduler needs an extra: pip install "foldgap[dask]"') from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FoldgapError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _require_same_code(client: Any, parcel: Parcel) -> None:
    # Nested, so that it is sent by value and can answer on a worker that lacks foldgap.
    def probe(packed: bytes) -> list[str]:
        try:
            import pickle

            from foldgap.execute.cluster import differences

            return differences(pickle.loads(packed))
        except Exception as error:
            return [f"it cannot load foldgap ({error})"]

    answers = ClusterBackend._ask(client.run, probe, pickle.dumps(parcel))
    if problems := [_blame(address, each) for address, found in sorted(answers.items()) for each in found]:
        raise FoldgapError(*problems)


def _blame(address: str, difference: str) -> str:
    return f"the Dask worker {address} cannot run this suite: {difference}; install the same packages there"


def differences(parcel: Parcel) -> list[str]:
    """How this machine's code differs from the parent's."""
    try:
        with LOCK:
            job, registry = parcel.open()
            here = Fingerprints(registry).of_run(job.specs())
    except FoldgapError as error:
        return [problem.partition(";")[0] for problem in error.problems]
    return [_difference(name, ours, here.get(name)) for name, ours in parcel.code.items() if here.get(name) != ours]


def _difference(name: str, ours: str, theirs: str | None) -> str:
    return f"it has {name} {theirs}, not {ours}" if theirs else f"it lacks {name}"


# The rest runs on a Dask worker.
_lock = threading.Lock()
_idle: dict[str, list[Worker]] = defaultdict(list)
_released: set[str] = set()


def _work(token: str, parcel: Parcel, tables: Mapping[int, Table], items: bytes) -> bytes:
    from distributed import get_worker

    address = get_worker().address
    with _lock:
        worker = _idle[token].pop() if _idle[token] else None
    if worker is None:
        if found := differences(parcel):  # A worker may have joined after the run began.
            raise FoldgapError(*(_blame(address, each) for each in found))
        worker = Worker(parcel)
    reports: list[Report] = []
    try:
        worker.submit(pickle.loads(items), tables.__getitem__)
        while worker.items and token not in _released:
            reports += collect_from([worker])
    finally:
        with _lock:
            if worker.items or token in _released:
                worker.stop()
            else:
                _idle[token].append(worker)
    return pickle.dumps((address, reports))


def _release(token: str) -> None:
    """Ends a run. Stops every idle process, also those that a killed run has left."""
    with _lock:
        _released.add(token)
        for worker in (worker for workers in _idle.values() for worker in workers):
            worker.stop()
        _idle.clear()
