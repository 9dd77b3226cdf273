"""What the parent asks of a worker, and what comes back. All of it is plain data; errors travel as text."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from foldgap.component.spec import Spec
from foldgap.plan.model import Arm
from foldgap.store.fits import FitFailure, StoredFit


class Partition(NamedTuple):
    """One repeat's table, split into folds, which the fits on it share. Numbers are places in the Job's lists."""

    dataset: int
    validator: int
    arm: Arm
    repeat: int
    chain: int | None
    """In a pre-split arm, the chain that is applied to all rows first."""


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
    validators: tuple[Spec, ...]
    series: tuple[tuple[int, Spec], ...]
    """For each arm of a cell that has work to do: the place of its chain, and its learner."""
    chains: tuple[tuple[Spec, ...], ...]

    def specs(self) -> list[Spec]:
        steps = [step for chain in self.chains for step in chain]
        return [*self.validators, *steps, *(learner for _, learner in self.series)]
