"""How uncertain a score is, in a form that also gives the uncertainty of its difference from another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal, Self, TypeAlias

import numpy as np

from foldgap.analysis import dependence
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.component.metric import Scorer
from foldgap.component.table import Floats, Ints

# With fewer repeats or fits, the corrected t is needlessly wide, and the bootstrap is used instead.
_FEWEST_REPEATS, _FEWEST_FITS = 3, 20
# Agresti and Coull's interval already widens for a small class, so its degrees of freedom count at least this many.
FEWEST_RARER_PATIENTS = 30


Estimator: TypeAlias = Literal["bootstrap", "bootstrap_and_repeats", "bootstrap_or_splits", "corrected_t"]


@dataclass(frozen=True)
class Method:
    """How a variance was estimated, for the methods text."""

    estimator: Estimator
    draws: int
    """Of the bootstrap; 0 without one."""
    blocks: int
    """How many blocks the bootstrap dealt the patients into; 0 if it drew them singly."""
    df: int
    widening: float
    """What an interval's variance is multiplied by."""
    test_widening: float | None
    """The same in a test. None where it is measured for each pair."""


@dataclass(frozen=True, eq=False)
class Spread:
    """Variances, each held as a vector whose squared length it is.

    Rows of one board have the same splits and draws, so the difference of their vectors is that of their difference.
    """

    estimates: tuple[Floats, ...]
    """Rival estimates of the variance, of which the largest is used."""
    method: Method
    disagreement: Floats | None
    """The variance between repeated partitions, by which a test measures the dependence between folds."""
    folds: float
    rarer_patients: int
    """Tested patients outside the commonest class; all of them if there is one class."""
    shifts: Floats | None = None
    """The bootstrap's draws, if it was used."""

    @property
    def df(self) -> int:
        return self.method.df

    @property
    def test_df(self) -> int:
        """A t-test does not widen for a small class by itself, so here `FEWEST_RARER_PATIENTS` does not apply."""
        return min(self.df, self.rarer_patients - 1)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.estimates))

    @property
    def error(self) -> float:
        """The standard error for an interval."""
        return sqrt(max(np.square(each).sum() for each in self.estimates) * self.method.widening)

    def of_a_constant(self) -> Self:
        """No variance, in a form that can be paired with this spread."""
        disagreement = None if self.disagreement is None else 0 * self.disagreement
        return replace(self, estimates=tuple(0 * each for each in self.estimates), disagreement=disagreement)


def spread_of(sample: Sample, scorer: Scorer, values: Floats, rows: int | None) -> Spread | None:
    """`values` are those of `Sample.values`. `rows` is the size of the data that was split, where that is known."""
    per_fold, single_splits = scorer.traits.per_fold, sample.fits == sample.repeats
    count = int(np.isfinite(values).sum())
    corrected = 1 / count + _tested_for_each_trained(sample, rows if per_fold else None) if sample.resplits else 0.0
    repeated = sample.resplits and sample.repeats >= _FEWEST_REPEATS
    by_repeat = sample.by_repeat(values)
    disagreement = deviations(by_repeat) if repeated and not single_splits else None

    def spread(estimator: Estimator, estimates: list[Floats], df: int, shifts: Floats | None = None) -> Spread:
        in_tests = dependence.assumed(sample) if disagreement is None else None
        draws, blocks = 0 if shifts is None else len(shifts), sample.bootstrap.blocks * sample.bootstrap.joins_patients
        method = Method(estimator, draws, blocks, df, dependence.on_these_rows(sample), in_tests)
        rarer = sample.rarer_blocks or sample.tested_blocks
        return Spread(tuple(estimates), method, disagreement, sample.fits / sample.repeats, rarer, shifts)

    if per_fold and repeated and count >= _FEWEST_FITS:
        return spread("corrected_t", [deviations(values, corrected)], count - 1)

    shifts = sample.bootstrap_shifts(scorer, sample.affordable_draws(scorer))
    if (df := degrees_of_freedom(shifts, sample)) < 1:
        return None
    if single_splits and sample.resplits:
        return spread("bootstrap_or_splits", [deviations(shifts), deviations(values, corrected)], df, shifts)
    # Averaging over repeats hides how much one fitted model differs from the next, so that is added back.
    estimates = [np.concatenate([deviations(shifts), deviations(by_repeat, 1 - 1 / sample.repeats)])]
    if per_fold:
        # Drawing within folds cannot see all the variation of a class that has a row or two in each.
        estimates.append(deviations(values, 1 / count))
    return spread("bootstrap_and_repeats" if sample.repeats > 1 else "bootstrap", estimates, df, shifts)


def degrees_of_freedom(shifts: Floats, sample: Sample) -> int:
    """A standard error is no surer than the draws, the patients, or the patients outside the commonest class."""
    rarer = max(FEWEST_RARER_PATIENTS, sample.rarer_blocks)
    return min(int(np.isfinite(shifts).sum()), sample.tested_blocks, rarer) - 1


def deviations(values: Floats, factor: float = 1.0) -> Floats:
    """A vector whose squared length is `factor` times the variance of the defined values."""
    defined = ~np.isnan(values)
    return np.where(defined, values - mean_of_defined(values), 0) * sqrt(factor / max(defined.sum() - 1, 1))


def variances_of_differences(spreads: Sequence[Spread], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """For a family of pairs of places in `spreads`: each difference's variance, and what a test multiplies it by."""

    def of_differences(vectors: Sequence[Floats]) -> Floats:
        products = covariance(vectors)
        return np.maximum(products[first, first] + products[second, second] - 2 * products[first, second], 0)

    by_estimate = zip(*(spread.estimates for spread in spreads), strict=True)
    variances = np.max([of_differences(vectors) for vectors in by_estimate], axis=0)
    if (assumed := spreads[0].method.test_widening) is not None:
        return variances, np.full(len(variances), assumed)
    between_repeats = of_differences([spread.disagreement for spread in spreads if spread.disagreement is not None])
    factors = dependence.measured(variances, between_repeats, spreads[0].folds)
    # A few repeats give a noisy factor. Among many pairs, the lowest would cause false differences, hence the floor.
    return variances, np.maximum(factors, np.median(factors))


def covariance(vectors: Sequence[Floats]) -> Floats:
    stacked = np.array(vectors)
    return stacked @ stacked.T


def _tested_for_each_trained(sample: Sample, rows: int | None) -> float:
    tested = sample.rows / sample.fits
    trained = float(sample.predictions.train_counts.sum()) / sample.fits
    # A training set that was drawn with replacement holds fewer rows than its size says.
    return tested / (trained if rows is None else max(1.0, min(trained, rows - tested)))
