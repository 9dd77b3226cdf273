"""One row of a leaderboard, with its scores and its tests. `model` has the conventions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import isnan
from typing import TYPE_CHECKING, Literal, TypeAlias

from foldgap.component.table import Floats
from foldgap.plan.model import Cell
from foldgap.store.record import Predictions

if TYPE_CHECKING:
    from foldgap.analysis.spread import Spread

ALPHA = 0.05
"""The level of every test."""

Effect: TypeAlias = Literal["better", "worse", "unclear"]


@dataclass(frozen=True)
class Score:
    """One metric of one cell in one arm."""

    value: float | None
    """The mean over repeats."""
    low: float | None = None
    high: float | None = None
    spread: Spread | None = field(default=None, compare=False, repr=False)
    """Its uncertainty, in the form that tests need. None without an interval."""
    repeats: tuple[float, ...] = ()
    """The value in each repeat, in order; NaN where it is undefined."""
    note: str = ""
    """Why there is no value or no interval, or what was left out of the value."""

    @property
    def defined(self) -> list[float]:
        """The values of the repeats that have one."""
        return [value for value in self.repeats if not isnan(value)]

    @property
    def first(self) -> float | None:
        """The value in the first repeat, which uses written seeds as they are."""
        return self.repeats[0] if self.repeats and not isnan(self.repeats[0]) else None


@dataclass(frozen=True)
class Comparison:
    """A paired test of one row against another, on the same test rows."""

    difference: float
    """Signed so that positive means that this row is the better one, also for losses."""
    low: float
    high: float
    """The interval of this one difference, not adjusted."""
    p: float
    adjusted_p: float
    """Adjusted for the family of tests that it belongs to."""
    better: float
    equivalent: float
    worse: float
    """The posterior probabilities that the difference is a gain, is negligible, and is a loss."""
    widening: float
    """What its variance was multiplied by, floors included. NaN if it had none."""
    plain_p: float | None = None
    """Nadeau and Bengio's, neither widened nor adjusted. None where that test does not apply."""

    @property
    def effect(self) -> Effect:
        if not self.adjusted_p < ALPHA:
            return "unclear"
        return "better" if self.difference > 0 else "worse"

    def turned_round(self) -> Comparison:
        """The other row against this one."""
        return replace(
            self, difference=-self.difference, low=-self.high, high=-self.low, better=self.worse, worse=self.better
        )


@dataclass(frozen=True)
class RiskLevel:
    """The mean probability of one class beside its share: the positive class, or else the one that is furthest off."""

    place: int
    """Among the dataset's classes."""
    predicted: float
    observed: float
    is_off: bool
    """The two differ clearly, and by enough to matter."""


@dataclass(frozen=True)
class ClassScore:
    rows: float
    """Its test rows in one repeat, on average."""
    precision: float | None
    recall: float | None
    """Means over repeats, like the metrics of these names."""


@dataclass(frozen=True, eq=False)
class Row:
    """The honest, post-split result of one cell."""

    cell: Cell
    rank: int | None
    """From 1; equal scores share a rank. None if the cell failed or the ranking metric is n/a."""
    scores: Mapping[str, Score]
    failure: str | None = None
    """Why the cell has no predictions. Every score is then n/a, and the fields below keep their defaults."""
    predictions: Predictions | None = None
    risk: RiskLevel | None = None
    """None without probabilities."""
    confusion: Floats | None = None
    """Actual by predicted class: the counts of one repeat, on average."""
    classes: tuple[ClassScore, ...] = ()
    """In the order of the dataset's classes."""
    against_best: Comparison | None = None
    """By the ranking metric. None for the best row itself, and where no test is possible."""
    against_baseline: Comparison | None = None
    """Against the majority class, or against `guess`."""
    guess: float | None = None
    """What this model's answers would score by chance, where that is harder to beat than the majority class."""
    like_best: bool = False
    """It cannot be told from the best. False for the best row itself and for unranked rows."""

    @property
    def is_contender(self) -> bool:
        """It is ranked, and not the baseline."""
        return self.rank is not None and not self.cell.is_baseline

    @property
    def beats_baseline(self) -> bool:
        return self.against_baseline is not None and self.against_baseline.effect == "better"

    @property
    def risks_are_off(self) -> bool:
        return self.risk is not None and self.risk.is_off
