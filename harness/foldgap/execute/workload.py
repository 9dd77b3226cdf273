"""The fits that the store lacks, as a job for the workers and a queue for the scheduler."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing

from foldgap.component.table import Table
from foldgap.execute.messages import Fit, Job, Partition
from foldgap.execute.scheduler import Backend, Queue, Wanted, drive
from foldgap.plan.model import POST_SPLIT, Layout, Plan
from foldgap.plan.preflight import Preflight
from foldgap.store.fits import FitFailure
from foldgap.store.holdings import Holdings


class Workload:
    def __init__(self, plan: Plan, holdings: Holdings) -> None:
        self._holdings = holdings
        tables: dict[str, tuple[int, Table]] = {}
        layouts: dict[object, tuple[int, Layout]] = {}
        self._places: list[tuple[int, int]] = []
        """For each series, those of its table and its layout."""
        wanted = [shortfall.series for shortfall in holdings.shortfalls.values()]
        for procedure, *_ in wanted:
            table, layout = procedure.data.table, Layout.of(procedure)
            dataset, _ = tables.setdefault(table.digest, (len(tables), table))
            self._places.append((dataset, layouts.setdefault(layout.key, (len(layouts), layout))[0]))
        self.tables = [table for _, table in tables.values()]
        series = tuple((each.procedure.steps_in_folds, each.learner) for each in wanted)
        self.job = Job(plan.suite.seed, tuple(layout for _, layout in layouts.values()), series)

    def fit(self, backend: Backend, checked: Preflight, advance: Callable[[int, int], None]) -> dict[str, FitFailure]:
        """Adds the fits to the holdings as they come, and returns the failures by the keys of their series.

        `advance` is told how many fits are done, and about how many there will be.
        """
        holdings, keys = self._holdings, list(self._holdings.shortfalls)

        def receive(fits: list[Fit]) -> None:
            holdings.add((keys[fit.series], fit.stored) for fit in fits)
            advance(holdings.fits_added, max(expected, holdings.fits_added))

        try:
            with closing(backend):
                wanted, expected = self._wanted(checked)
                queue = Queue(wanted, self._dependants())
                drive(queue, backend, receive)
        finally:
            holdings.flush()
        return {keys[series]: failure for series, failure in queue.failures.items()}

    def _dependants(self) -> list[list[int]]:
        """Once the honest arm of a cell has failed, its other arms are pointless, unless other cells share them."""
        keys, places = self._holdings.keys, {key: place for place, key in enumerate(self._holdings.shortfalls)}
        serves: dict[str, set[str]] = defaultdict(set)
        for (cell, _), own in keys.items():
            for key in own:
                serves[key].update(keys[cell, POST_SPLIT])
        dependants: list[list[int]] = [[] for _ in places]
        for key, place in places.items():
            if len(serves[key]) == 1 and (honest := serves[key].pop()) in places:
                dependants[places[honest]].append(place)
        return dependants

    def _wanted(self, checked: Preflight) -> tuple[list[Wanted], int]:
        partitions: dict[Partition, Wanted] = {}
        expected = 0
        for number, shortfall in enumerate(self._holdings.shortfalls.values()):
            cell, series, (dataset, layout) = shortfall.cell, shortfall.series, self._places[number]
            counts = checked.folds_of(cell, series)
            is_honest = not series.shuffled and series.procedure is cell.procedures[POST_SPLIT]
            for repeat, stored in shortfall.stored.items():
                partition = Partition(dataset, layout, series.shuffled, repeat)
                wanted = partitions.setdefault(partition, Wanted(partition, None, {}))
                wanted.stored[number] = stored
                if is_honest and repeat < len(counts):
                    wanted.folds = counts[repeat]
                expected += (wanted.folds or counts[0]) - len(stored)
        # Large datasets go first, so that no core idles at the end while another finishes a long fit. Honest arms do
        # too, as their failure spares the others.
        sizes = [table.X.size for table in self.tables]
        return sorted(
            partitions.values(), key=lambda each: (-sizes[each.partition.dataset], each.folds is None)
        ), expected
