"""The grid, as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from foldgap.component.dataset import Dataset
from foldgap.component.spec import Spec
from foldgap.suite.model import Chain, Suite


@dataclass(frozen=True)
class Arm:
    """One protocol under which a cell is evaluated."""

    label: str
    """Its name in the store's keys, in the CSV files and in claims."""
    before_split: bool = False
    """The chain is fitted to all rows, and its output is split."""
    shuffled: bool = False
    """The labels are shuffled first, so that there is nothing to learn."""


POST_SPLIT = Arm("post_split")
"""The honest arm, which every cell has."""
PRE_SPLIT = Arm("pre_split", before_split=True)
POST_SPLIT_SHUFFLED = Arm("post_split_shuffled", shuffled=True)
PRE_SPLIT_SHUFFLED = Arm("pre_split_shuffled", before_split=True, shuffled=True)


@dataclass(frozen=True, eq=False)
class Loaded:
    """A dataset of the suite, read and audited."""

    spec: Spec
    data: Dataset
    digest: str
    """SHA-256 of the content that a fit can see."""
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
    is_baseline: bool = False
    """The majority class on unprocessed rows. Each dataset and validator has exactly one such cell."""

    @property
    def specs(self) -> list[Spec]:
        """The components that make its predictions."""
        return [self.validator, *self.chain.steps, self.learner]

    @property
    def has_written_seed(self) -> bool:
        return any(each.seed is not None for spec in self.specs for each in spec.walk())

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

    @property
    def boards(self) -> list[list[Cell]]:
        """The cells of each dataset under each validator."""
        return [list(cells) for _, cells in groupby(self.cells, lambda cell: (cell.dataset, cell.validator))]
