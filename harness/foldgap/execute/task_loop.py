"""Inside a worker process: takes tasks from the parent, and sends back the reports."""

import gc
import time
from functools import partial
from multiprocessing.connection import Connection

from foldgap.component.table import Table
from foldgap.execute.activity import Activity
from foldgap.execute.fitter import Fitter
from foldgap.execute.messages import Failed, Report
from foldgap.execute.turn import observers
from foldgap.registry.fingerprint import Fingerprints

_REPORT_EVERY_SECONDS = 0.1


def serve(connection: Connection, activity: Activity) -> None:
    """Receives a Parcel, then tasks. Sends (items finished, their reports) as it goes, never holding one for long."""
    parcel = connection.recv()
    clock = partial(activity.start_clock, parcel.timeout)
    observers.append(activity.note_running)
    tables: dict[int, Table] = {}
    try:
        job, registry = parcel.open()
        fitter = Fitter(job, Fingerprints(registry), tables, clock)
    except Exception as error:
        connection.send(f"a worker could not load the suite's components: {error}")
        return
    gc.freeze()  # The libraries' objects live for good; scanning them again and again costs a tenth of small fits.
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
                activity.position = position
                reports.append(fitter.do(item))
                activity.stop_clock()
                last_seconds[item.series] = time.monotonic() - started
                if isinstance(reports[-1], Failed) and item.series is not None:
                    failed.add(item.series)
        activity.position = -1
        connection.send((len(items), reports))
