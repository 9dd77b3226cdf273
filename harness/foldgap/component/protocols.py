"""What a factory receives, and the shapes it may return beside scikit-learn's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np

from foldgap.component.table import Column, Floats, Ints, Table


@dataclass(frozen=True)
class Context:
    """Given to a factory that has a positional parameter."""

    table: Table
    """The rows that the component is about to be fitted on, or to split."""
    seed: int


@dataclass(frozen=True)
class Upcoming:
    """What a component's `check` can know before any fit. None where an earlier step makes it unknowable."""

    classes: tuple[str, ...]
    class_counts: Mapping[str, int] | None
    """For each class, its fewest rows in any training fold. A validator gets the whole dataset's, in patients."""
    columns: tuple[Column, ...] | None


@dataclass(frozen=True)
class Prediction:
    """A model's answer for some rows."""

    labels: Ints
    scores: Floats
    """Rows by declared classes; higher means likelier."""
    probabilities: bool
    """Whether the scores are probabilities."""
    follows_scores: bool = False
    """Each label is just the class that scores highest, so foldgap settles the ties."""

    @classmethod
    def from_probabilities(cls, probabilities: Floats) -> Self:
        return cls(np.argmax(probabilities, axis=1), probabilities, probabilities=True, follows_scores=True)


class Split(NamedTuple):
    train: Ints
    test: Ints


class Model(Protocol):
    def predict_table(self, table: Table) -> Prediction: ...


class TableLearner(Model, Protocol):
    """A learner that needs more than X and y: ids, origins or column types.

    After fitting, it may hold a JSON-like dict in `details_`, which is stored with its predictions.
    """

    def fit_table(self, table: Table) -> Any: ...


class TableStep(Protocol):
    """A preprocessor that needs more than X and y. It changes rows only through `Table.take`."""

    def fit_table(self, table: Table) -> Table:
        """Learns from the training rows and returns them processed."""

    def transform_table(self, table: Table) -> Table:
        """Processes test rows, keeping all of them in order. Their labels are hidden."""


class Learner(Protocol):
    """Annotates a parameter that is itself a learner; the factory receives this handle."""

    @property
    def label(self) -> str: ...

    def fit(self, table: Table, *, draw: int = 0, weights: Floats | None = None) -> Model:
        """A new fitted model. `draw` varies the seed. A learner that takes no weights gets a weighted resample.

        Under a learner with inner splits, this first fits the suite's chain on `table`. Consecutive fits on the
        same `Table` object share that work.
        """

    def without_chain(self) -> Self:
        """The same learner, for rows that the chain must not see, such as stacked predictions."""


class Candidates(list[Learner]):
    """Annotates a parameter that takes one or more learners, whose sweeps give candidates and not cells."""


class Validator(Protocol):
    """Annotates a parameter that is itself a validator; the factory receives this handle."""

    def splits(self, table: Table) -> list[Split]:
        """The splits of all repeats. Copies of a row, and rows that share an id, stay on one side."""


Parameters: TypeAlias = Mapping[str, Any]
"""A component's validated parameters, defaults included. Nested components are `Spec`s."""
