"""The parent's hold on one worker process. It always knows which fit is running, so a crash fails only that one."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait

from foldgap.component.errors import FoldgapError
from foldgap.component.table import Table
from foldgap.execute.launcher import WorkerProcess
from foldgap.execute.messages import Failed, Item, Report, Undone
from foldgap.execute.parcel import Parcel
from foldgap.store.fits import FitFailure

_POLL_SECONDS = 0.1
_MOST_DEATHS_AT_START = 3


class Worker:
    def __init__(self, parcel: Parcel) -> None:
        self._parcel = parcel
        self._is_started = False
        self._deaths_at_start = 0
        self.items: list[Item] = []
        """The task in hand; empty when idle."""

    def submit(self, items: list[Item], table_of: Callable[[int], Table]) -> None:
        if not self._is_started:
            self.process = WorkerProcess(self._parcel.preload, self._parcel.code)
            self._is_started = True
            self._datasets: set[int] = set()
            self._send(self._parcel)
        self.items, self._finished, self._seen_alive = items, 0, time.monotonic()
        new = {item.partition.dataset for item in items} - self._datasets
        self._datasets |= new
        self._send((items, {dataset: table_of(dataset) for dataset in new}))

    def collect(self) -> list[Report]:
        """What has arrived, without waiting. A dead or overdue process is ended; the next task starts another."""
        reports: list[Report] = []
        has_ended = False
        if time.monotonic() > self._seen_alive + 5 * _POLL_SECONDS:
            # The connection alone cannot tell: a child that native code has forked keeps it open.
            has_ended, self._seen_alive = self.process.exit_code() is not None, time.monotonic()
        try:
            while self.items and self.process.connection.poll():
                message = self.process.connection.recv()
                if isinstance(message, str):
                    raise FoldgapError(message)
                self._finished, arrived = message
                self._deaths_at_start = 0
                reports += arrived
                if self._finished == len(self.items):
                    self.items = []
        except (EOFError, OSError):
            has_ended = True
        if self.items and has_ended:
            return reports + self._abandon(self._cause_of_death())
        if self.items and (timeout := self._parcel.timeout) and self.process.activity.is_overdue():
            return reports + self._abandon(f"a fit took longer than the timeout of {timeout:g} s", timeout)
        return reports

    def stop(self) -> None:
        if self._is_started:
            self._is_started = False
            self.process.kill()

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # `collect` will find it dead.
            self.process.connection.send(message)

    def _abandon(self, reason: str, timeout: float = 0) -> list[Report]:
        position, culprit = self.process.activity.position, self.process.activity.culprit(timeout)
        self.stop()
        items, self.items = self.items, []
        if position < self._finished:
            self._deaths_at_start += 1
            if self._deaths_at_start == _MOST_DEATHS_AT_START:
                raise FoldgapError(f"worker processes keep ending before their first fit: {reason}")
            return [Undone(items[self._finished :])]
        failure = Failed(items[position], FitFailure(reason, culprit=culprit))
        return [failure, Undone(items[self._finished : position] + items[position + 1 :])]

    def _cause_of_death(self) -> str:
        give_up = time.monotonic() + 1  # Its connection closes a moment before it has ended.
        while (code := self.process.exit_code()) is None and time.monotonic() < give_up:
            time.sleep(0.005)
        if code is None:
            return "its process stopped answering"
        if code >= 0:
            return f"its process exited with status {code}"
        name = next((each.name for each in signal.Signals if each == -code), f"signal {-code}")
        if name == "SIGKILL":
            return "its process was killed (SIGKILL), most likely for running out of memory"
        return f"its process crashed ({name}: {signal.strsignal(-code)})"


def collect_from(workers: Sequence[Worker]) -> list[Report]:
    """Waits a moment for the busy workers, and returns what they have."""
    busy = [worker for worker in workers if worker.items]
    wait([worker.process.connection for worker in busy], _POLL_SECONDS)
    return [report for worker in busy for report in worker.collect()]
