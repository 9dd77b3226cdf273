"""The parent's hold on one worker process. It always knows which fit is running, so a crash fails only that one."""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.sharedctypes import RawArray

from foldgap.component.errors import FoldgapError
from foldgap.component.table import Table
from foldgap.execute import starting
from foldgap.execute.messages import Failed, Item, Parcel, Report, Undone
from foldgap.execute.serving import DEADLINE, INNERMOST, OUTERMOST, POSITION, SINCE, serve

_POLL_SECONDS = 0.1
_MOST_DEATHS_AT_START = 3


class Worker:
    def __init__(self, parcel: Parcel) -> None:
        self._parcel = parcel
        self._process: multiprocessing.process.BaseProcess | None = None
        self._deaths_at_start = 0
        self.items: list[Item] = []
        """The task in hand; empty when idle."""

    def submit(self, items: list[Item], table_of: Callable[[int], Table]) -> None:
        if self._process is None:
            self._start()
        self.items, self._finished = items, 0
        new = {item.layout.dataset for item in items} - self._datasets
        self._datasets |= new
        with suppress(ConnectionError):  # `collect` will find it dead.
            self.connection.send((items, {dataset: table_of(dataset) for dataset in new}))

    def collect(self) -> list[Report]:
        """What has arrived, without waiting. A dead or overdue process is ended; the next task starts another."""
        reports: list[Report] = []
        # The pipe alone cannot tell: a child that native code has forked keeps it open.
        has_ended = self._process is not None and not self._process.is_alive()
        try:
            while self.items and self.connection.poll():
                message = self.connection.recv()
                if isinstance(message, str):
                    raise FoldgapError(message)
                self._finished, arrived = message
                self._deaths_at_start = 0
                reports += arrived
                if self._finished == len(self.items):
                    self.items = []
        except (EOFError, OSError):
            return reports + self._abandon()
        if self.items and has_ended:
            return reports + self._abandon()
        if self.items and time.monotonic() > self._activity[DEADLINE]:
            return reports + self._abandon(f"a fit took longer than the timeout of {self._parcel.timeout:g} s")
        return reports

    def stop(self) -> int | None:
        """Returns the exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        starting.kill(process)
        self.connection.close()
        return process.exitcode

    def _start(self) -> None:
        self._activity = RawArray("d", [-1, float("inf"), 0, 0, 0])
        self._datasets: set[int] = set()
        self.connection, theirs = multiprocessing.Pipe()
        arguments = theirs, self._activity, {**os.environ, **starting.ONE_THREAD}
        with theirs:
            try:
                self._process = starting.start(
                    serve, arguments, fork=starting.warm_up(self._parcel.preload, self._parcel.code)
                )
            except (EOFError, ConnectionError):  # A preloaded module crashed the fork server.
                self._process = starting.start(serve, arguments, fork=False)
        with suppress(ConnectionError):
            self.connection.send(self._parcel)

    def _abandon(self, reason: str | None = None) -> list[Report]:
        position = int(self._activity[POSITION])
        # An ensemble whose many members add up to the timeout is to blame itself, and not the one that ran last.
        is_shared = reason is not None and time.monotonic() - self._activity[SINCE] < (self._parcel.timeout or 0) / 2
        culprit = int(self._activity[OUTERMOST if is_shared else INNERMOST])
        if reason is None and self._process:
            self._process.join(1)
        exit_code = self.stop()
        reason = reason or _cause_of_death(exit_code)
        items, self.items = self.items, []
        if position < self._finished:
            self._deaths_at_start += 1
            if self._deaths_at_start == _MOST_DEATHS_AT_START:
                raise FoldgapError(f"worker processes keep ending before their first fit: {reason}")
            return [Undone(items[self._finished :])]
        failure = Failed(items[position], reason, culprit=culprit)
        return [failure, Undone(items[self._finished : position] + items[position + 1 :])]


def collect_from(workers: Sequence[Worker]) -> list[Report]:
    """Waits a moment for the busy workers, and returns what they have."""
    busy = [worker for worker in workers if worker.items]
    wait([worker.connection for worker in busy], _POLL_SECONDS)
    return [report for worker in busy for report in worker.collect()]


def _cause_of_death(exit_code: int | None) -> str:
    if exit_code is None or exit_code >= 0:
        return f"its process exited with status {exit_code}"
    name = next((each.name for each in signal.Signals if each == -exit_code), f"signal {-exit_code}")
    if name == "SIGKILL":
        return "its process was killed (SIGKILL), most likely for running out of memory"
    return f"its process crashed ({name}: {signal.strsignal(-exit_code)})"
