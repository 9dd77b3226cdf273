import random
from collections import Counter

from hypothesis import given, strategies as st

from foldgap.execute.messages import Failed, Fit, FoldCount, Partition, Undone
from foldgap.execute.scheduler import Queue, Wanted, drive
from foldgap.store.fits import FitFailure, StoredFit


class Erratic:
    """Finishes tasks in any order, loses some, and fails the series that it is told to."""

    task_seconds = 0.1

    def __init__(self, slots, folds, seed, failing=()):
        self.slots, self.folds, self.failing = slots, folds, failing
        self.random = random.Random(seed)
        self.tasks, self.submitted = [], []

    @property
    def busy(self):
        return len(self.tasks)

    def submit(self, items):
        self.tasks.append(items)
        self.submitted.append(items)

    def collect(self):
        items = self.tasks.pop(self.random.randrange(len(self.tasks)))
        return [Undone(items)] if self.random.random() < 0.1 else [self.answer(item) for item in items]

    def answer(self, item):
        if item.series is None:
            return FoldCount(item.partition, self.folds)
        if item.series in self.failing:
            return Failed(item, FitFailure("broken"))
        return Fit(
            item.series, StoredFit(item.partition.repeat, item.fold, self.folds, self.random.random() / 20, "", b"")
        )


def partition(repeat):
    return Partition(0, 0, False, repeat)


@given(st.integers(1, 5), st.integers(1, 6), st.integers(1, 4), st.booleans(), st.integers(0, 99))
def test_every_missing_fit_is_made_once(slots, folds, repeats, folds_known, seed):
    wanted = [Wanted(partition(at), folds if folds_known else None, {0: (), 1: {0}, 2: ()}) for at in range(repeats)]
    queue, made = Queue(wanted, [[], [], []]), []
    drive(queue, Erratic(slots, folds, seed, failing={2}), made.extend)
    expected = [(series, at, fold) for series in (0, 1) for at in range(repeats) for fold in range(series, folds)]
    assert Counter((fit.series, *fit.stored[:2]) for fit in made) == Counter(expected)
    assert list(queue.failures) == [2]


def test_a_failed_series_is_not_tried_on_its_other_folds():
    backend = Erratic(1, 50, seed=0, failing={0})
    drive(Queue([Wanted(partition(0), 50, {0: ()})], [[]]), backend, list)
    assert len({item for task in backend.submitted for item in task}) == 1


def test_one_split_with_many_learners_is_shared_out():
    queue = Queue([Wanted(partition(0), 1, dict.fromkeys(range(8), ()))], [[]] * 8)
    assert all(queue.next_task(slots=2, budget=0.1) for _ in range(4))
