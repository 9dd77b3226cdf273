"""What the parent asks of a worker, and what comes back. All of it is plain data; errors travel as text."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from foldgap.component.spec import Spec
from foldgap.plan.model import Layout
from foldgap.store.fits import FitFailure, StoredFit


class Partition(NamedTuple):
    """One repeat's table, split into folds, which the fits on it share. Numbers are places in the run's lists."""

    dataset: int
    layout: int
    shuffled: bool
    repeat: int


class Item(NamedTuple):
    partition: Partition
    fold: int | None
    """None asks only how many folds the partition has."""
    series: int | None
    """The place in `Job.series`; None with `fold`."""


class Fit(NamedTuple):
    series: int
    stored: StoredFit


class FoldCount(NamedTuple):
    partition: Partition
    folds: int


class Failed(NamedTuple):
    item: Item
    failure: FitFailure


class Undone(NamedTuple):
    """Items that were lost with their worker, through no fault of their own."""

    items: list[Item]


Report: TypeAlias = Fit | FoldCount | Failed | Undone


@dataclass(frozen=True)
class Job:
    """What stays the same for a whole run."""

    seed: int
    layouts: tuple[Layout, ...]
    series: tuple[tuple[tuple[Spec, ...], Spec], ...]
    """For each series that has work to do: the steps inside its folds, and its learner."""

    def specs(self) -> list[Spec]:
        in_folds = (spec for steps, learner in self.series for spec in (*steps, learner))
        return list(dict.fromkeys([*(spec for layout in self.layouts for spec in layout.specs), *in_folds]))
