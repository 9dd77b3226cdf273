"""The fits that the store lacks, as a job for the workers and a queue for the scheduler."""

from collections.abc import Callable
from contextlib import closing

from foldgap.execute.messages import Fit, Job, Partition
from foldgap.execute.scheduler import Backend, Queue, Wanted, drive
from foldgap.plan.model import POST_SPLIT, Plan
from foldgap.plan.preflight import Folds
from foldgap.store.fits import FitFailure
from foldgap.store.holdings import Holdings


class Workload:
    def __init__(self, plan: Plan, holdings: Holdings) -> None:
        self._plan, self._holdings = plan, holdings
        self.tables = [dataset.data.table for dataset in plan.datasets]
        cells = [shortfall.cell for shortfall in holdings.shortfalls.values()]
        chains = {chain: at for at, chain in enumerate(dict.fromkeys(cell.chain for cell in cells))}
        series = tuple((chains[cell.chain], cell.learner) for cell in cells)
        self.job = Job(plan.suite.seed, plan.suite.validators, series, tuple(chain.steps for chain in chains))

    def fit(self, backend: Backend, folds: Folds, advance: Callable[[int, int], None]) -> dict[str, FitFailure]:
        """Adds the fits to the holdings as they come, and returns the failures by the keys of their series.

        `advance` is told how many fits are done, and about how many there will be.
        """
        holdings, keys = self._holdings, list(self._holdings.shortfalls)

        def receive(fits: list[Fit]) -> None:
            holdings.add((keys[fit.series], fit.stored) for fit in fits)
            advance(holdings.fits_added, max(expected, holdings.fits_added))

        try:
            with closing(backend):
                wanted, expected = self._wanted(folds)
                queue = Queue(wanted, self._dependants())
                drive(queue, backend, receive)
        finally:
            holdings.flush()
        return {keys[series]: failure for series, failure in queue.failures.items()}

    def _dependants(self) -> list[list[int]]:
        """Once the honest arm of a cell has failed, its other arms are pointless."""
        keys, shortfalls = self._holdings.keys, self._holdings.shortfalls
        places = {key: place for place, key in enumerate(shortfalls)}
        return [
            [
                places[key]
                for arm in each.cell.arms
                if each.arm == POST_SPLIT and (key := keys[each.cell, arm]) in places
            ]
            for each in shortfalls.values()
        ]

    def _wanted(self, folds: Folds) -> tuple[list[Wanted], int]:
        partitions: dict[Partition, Wanted] = {}
        expected = 0
        for series, shortfall in enumerate(self._holdings.shortfalls.values()):
            cell, arm = shortfall.cell, shortfall.arm
            place = self._plan.datasets.index(cell.dataset), self.job.validators.index(cell.validator)
            chain = self.job.series[series][0] if arm.before_split else None
            counts = folds[cell.dataset, cell.validator]
            for repeat, stored in shortfall.stored.items():
                partition = Partition(*place, arm, repeat, chain)
                known = counts[repeat] if arm == POST_SPLIT and repeat < len(counts) else None
                partitions.setdefault(partition, Wanted(partition, known, {})).stored[series] = stored
                expected += (known or counts[0]) - len(stored)
        # Large datasets go first, so that no core idles at the end while another finishes a long fit.
        sizes = [table.X.size for table in self.tables]
        order = sorted(partitions, key=lambda each: (-sizes[each.dataset], each[:2], each.arm != POST_SPLIT))
        return [partitions[each] for each in order], expected
