"""The grid, as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from foldgap.component.dataset import Dataset
from foldgap.component.spec import Spec
from foldgap.suite.model import Chain, Suite

Arm: TypeAlias = Literal["post_split", "pre_split", "post_split_shuffled", "pre_split_shuffled"]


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
