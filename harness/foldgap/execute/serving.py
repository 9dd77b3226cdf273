"""The life of a worker process."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Mapping, MutableSequence, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from foldgap.component.table import Table
from foldgap.execute.bench import Bench
from foldgap.execute.messages import Failed, Report
from foldgap.execute.turn import observers
from foldgap.registry.fingerprint import Fingerprints

POSITION, DEADLINE, OUTERMOST, INNERMOST, SINCE = range(5)
"""The places in the memory that a worker shares with its parent, which reads them when the worker dies or hangs.

The last three are the marks of the running components, and when they last changed.
"""

SETUP_SECONDS = 120.0
"""How far a factory's imports and compilation may go past the timeout."""
_REPORT_EVERY_SECONDS = 0.1


def serve(connection: Connection, activity: MutableSequence[float], environment: Mapping[str, str]) -> None:
    """Receives a Parcel, then tasks. Sends (items finished, their reports) as it goes, never holding one for long."""
    _bind_to_parent()
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=connection.close)  # A plugin's child must not speak for this process.
    os.environ.clear()
    os.environ.update(environment)
    with suppress(EOFError, ConnectionError):
        parcel = connection.recv()
        timeout = parcel.timeout or float("inf")

        def clock(is_fitting: bool) -> None:
            activity[DEADLINE] = time.monotonic() + timeout + (0 if is_fitting else SETUP_SECONDS)

        def observe(marks: Sequence[int]) -> None:
            activity[OUTERMOST], activity[INNERMOST] = (marks[0], marks[-1]) if marks else (0, 0)
            activity[SINCE] = time.monotonic()

        observers.append(observe)
        tables: dict[int, Table] = {}
        try:
            job, registry = parcel.open()
            bench = Bench(job, Fingerprints(registry), tables, clock)
        except Exception as error:
            connection.send(f"a worker could not load the suite's components: {error}")
            return
        gc.freeze()  # The libraries' objects live for good; scanning them again and again costs a tenth of small fits.
        gc.enable()
        last_seconds: dict[int | None, float] = {}
        while True:
            items, new_tables = connection.recv()
            tables.update(new_tables)
            reports: list[Report] = []
            failed: set[int] = set()
            reported = time.monotonic()
            for position, item in enumerate(items):
                started = time.monotonic()
                due = started + last_seconds.get(item.series, _REPORT_EVERY_SECONDS) - reported > _REPORT_EVERY_SECONDS
                if reports and due:
                    connection.send((position, reports))
                    reports, reported = [], started
                if item.series not in failed:
                    clock(False)
                    activity[POSITION] = position
                    reports.append(bench.do(item))
                    activity[DEADLINE] = float("inf")
                    last_seconds[item.series] = time.monotonic() - started
                    if isinstance(reports[-1], Failed) and item.series is not None:
                        failed.add(item.series)
            activity[POSITION] = -1
            connection.send((len(items), reports))


def _bind_to_parent() -> None:
    """Makes this process, and any that it starts, end with the parent and not before."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform != "win32":
        os.setpgid(0, 0)
    if sys.platform == "linux":
        import fcntl

        # The kernel sends a fatal SIGIO when the pipe closes, which works even if native code holds the GIL.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, fcntl.fcntl(parent.sentinel, fcntl.F_GETFL) | os.O_ASYNC)
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")  # When memory runs out, a worker goes first.

    def exit_with_parent() -> None:
        wait([parent.sentinel])
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
