"""A validated suite, with its sweeps expanded."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from foldgap.component.spec import Spec

HONEST, SHUFFLED = "post_split", "_shuffled"
"""The label of the honest arm, and the end of a control's."""
DEFAULT_SHORTCUT = "the default shortcut"
"""The place of one that the suite does not list."""


@dataclass(frozen=True, eq=False)
class Chain:
    label: str
    steps: tuple[Spec, ...] = ()
    swept: Mapping[str, Any] = field(default_factory=dict)
    family: str = ""
    """The label before the sweep's values were added."""

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(step.in_folds.key for step in self.steps)


@dataclass(frozen=True)
class Claim:
    """A published figure, tied to the cell that replays it. The plain `str` fields are labels."""

    source: Annotated[str, Field(description="Who claims it, and where.")]
    dataset: str
    preprocessor: str
    learner: str
    validator: str
    metric: str
    value: Annotated[float, Field(description="The claimed score, as a fraction.")]
    arm: Annotated[
        str | None,
        Field(description="A shortcut's label, or post_split. If not given, pre_split where the cell has that arm."),
    ] = None
    tolerance: Annotated[float, Field(ge=0, description="How near counts as reproduced.")] = 0.01
    headline: Annotated[bool, Field(description="Put it first in the report.")] = False
    note: Annotated[str, Field(description="Shown beside the claim.")] = ""


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    """The file's name, or "suite" for a dict: the start of every message about it."""
    title: str
    description: str
    seed: int
    datasets: tuple[Spec, ...]
    chains: tuple[Chain, ...]
    learners: tuple[Spec, ...]
    validators: tuple[Spec, ...]
    metrics: tuple[Spec, ...]
    shortcuts: tuple[Spec, ...]
    """Those that are on by default, then the suite's own."""
    baseline: Spec
    """The majority-class learner."""
    claims: tuple[Claim, ...]
    skipped: frozenset[tuple[str, str, str, str]]
    """The labels of the cells that `skip` takes out of the grid."""
    leakage: bool
    controls: int
    """How many repeats of each leakage check are also run on shuffled labels."""
    timeout: float | None
    document: Mapping[str, Any]
    """The suite as it was written."""

    @property
    def rankers(self) -> tuple[Spec, ...]:
        """A board is ranked by the first of these that its folds can give. A suite's own choice is never replaced."""
        return self.metrics[:1] if "metrics" in self.document else self.metrics

    @property
    def steps(self) -> list[Spec]:
        return [step for chain in self.chains for step in chain.steps]

    def specs(self) -> Iterator[Spec]:
        """Every use of a component, nested ones included."""
        fitted = (*self.steps, *self.learners, self.baseline)
        for spec in (*self.datasets, *fitted, *self.validators, *self.metrics, *self.shortcuts):
            yield from spec.walk()
