"""The grid, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

from foldgap.component.dataset import Dataset
from foldgap.component.shortcut import Procedure
from foldgap.component.spec import Spec
from foldgap.suite.model import HONEST, SHUFFLED, Chain, Suite


@dataclass(frozen=True)
class Arm:
    """One protocol under which a cell is evaluated."""

    shortcut: str = ""
    """The label of the shortcut that it takes; empty for an honest arm."""
    shuffled: bool = False
    """The labels are shuffled first, so that there is nothing to learn."""
    parts: int | None = None
    """It takes only so many parts of the shortcut. Such an arm serves to split the gap, and is not reported."""

    @property
    def label(self) -> str:
        """Its name in the CSV files and in claims."""
        return (self.shortcut or HONEST) + SHUFFLED * self.shuffled + " in parts" * (self.parts is not None)

    @property
    def is_evidence(self) -> bool:
        """Whether it only explains another arm's gap, so that the cell is sound without it."""
        return self.shuffled or self.parts is not None


POST_SPLIT = Arm()
"""The honest arm, which every cell has."""
PRE_SPLIT = Arm("pre_split")
"""That of a claim which names none, and the one whose parts are in steps.csv."""
POST_SPLIT_SHUFFLED = Arm(shuffled=True)


class Layout(NamedTuple):
    """The part of a procedure that comes before the folds."""

    validator: Spec
    on_rows: tuple[Spec, ...] = ()
    steps: tuple[Spec, ...] = ()
    on_splits: tuple[Spec, ...] = ()
    changes_rows: bool = False
    """One of the steps adds or removes rows."""

    @classmethod
    def of(cls, procedure: Procedure) -> Self:
        steps = procedure.steps_before_split
        changes_rows = any(step.key in procedure.row_changers for step in steps)
        return cls(procedure.validator, procedure.on_rows, steps, procedure.on_splits, changes_rows)

    @property
    def specs(self) -> list[Spec]:
        return [self.validator, *self.on_rows, *self.steps, *self.on_splits]

    @property
    def key(self) -> tuple[object, ...]:
        return len(self.on_rows), len(self.steps), self.changes_rows, *(spec.key for spec in self.specs)


class Series(NamedTuple):
    """The fits of one learner under one procedure. Arms share those that are the same, also across cells."""

    procedure: Procedure
    learner: Spec
    shuffled: bool

    @property
    def specs(self) -> list[Spec]:
        """The components that make its predictions."""
        return [*Layout.of(self.procedure).specs, *self.procedure.steps_in_folds, self.learner]

    @property
    def key(self) -> str:
        """Its identity, whatever the arm is called."""
        in_folds = [spec.key for spec in (*self.procedure.steps_in_folds, self.learner)]
        return repr([self.procedure.data.table.digest, self.shuffled, Layout.of(self.procedure).key, in_folds])


@dataclass(frozen=True, eq=False)
class Loaded:
    """A dataset of the suite, read and audited."""

    spec: Spec
    data: Dataset
    remarks: tuple[str, ...] = ()
    """What the audit noticed, where it does not stop the run."""

    @property
    def label(self) -> str:
        return self.spec.label


@dataclass(frozen=True, eq=False)
class Cell:
    dataset: Loaded
    chain: Chain
    learner: Spec
    validator: Spec
    arms: Mapping[Arm, int]
    """The arms that it runs, each with its number of repeats."""
    procedures: Mapping[Arm, Procedure]
    is_baseline: bool = False
    """The majority class on unprocessed rows. Each dataset and validator has exactly one such cell."""

    def series(self, arm: Arm) -> list[Series]:
        return [Series(self.procedures[arm], learner, arm.shuffled) for learner in self.procedures[arm].learners]

    @property
    def has_written_seed(self) -> bool:
        specs = (self.validator, *self.chain.steps, self.learner)
        return any(each.seed is not None for spec in specs for each in spec.walk())

    @property
    def labels(self) -> tuple[str, str, str, str]:
        return self.dataset.label, self.chain.label, self.learner.label, self.validator.label


@dataclass(frozen=True, eq=False)
class Plan:
    suite: Suite
    datasets: tuple[Loaded, ...]
    absent: Mapping[str, str]
    """Optional datasets whose file is missing, by label, each with where to put it."""
    cells: tuple[Cell, ...]
    row_changers: frozenset[str]
    """The keys of the steps that add or remove rows."""
    unused: Mapping[str, str] = field(default_factory=dict)
    """The suite's own shortcuts that apply to no cell, by label, each with the reason."""

    @property
    def boards(self) -> list[list[Cell]]:
        """The cells of each dataset under each validator."""
        return [list(cells) for _, cells in groupby(self.cells, lambda cell: (cell.dataset, cell.validator))]
