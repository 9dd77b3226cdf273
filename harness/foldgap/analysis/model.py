"""What the analysis finds: the only input of the reports.

Scores are fractions. None means n/a, and then a `note` nearby says why. Metrics are keyed by their labels, in the
suite's order. Notes are plain lower-case phrases that may quote users' labels, so they need escaping like any text.
Every interval is a 95% interval.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from foldgap.analysis.bench import Bench
from foldgap.analysis.comparisons import compare_each
from foldgap.analysis.rows import Comparison, Row, Score
from foldgap.analysis.sample import mean_of_defined
from foldgap.component.definition import Component
from foldgap.component.shortcut import Procedure
from foldgap.component.spec import Spec
from foldgap.component.table import Ints
from foldgap.plan.model import POST_SPLIT, Arm, Cell, Loaded, Plan
from foldgap.store.record import Predictions
from foldgap.suite.model import Claim

if TYPE_CHECKING:
    from foldgap.report.parts import ReportPart

Verdict: TypeAlias = Literal["inflated", "not_inflated", "inconclusive"]
ClaimFlag: TypeAlias = Literal[
    "reproduced", "inflated", "lucky_split", "no_better_than_majority", "not_reproduced", "not_checkable"
]


@dataclass(frozen=True, eq=False)
class Extent:
    """The rows that a board's models were trained and tested on."""

    tested: Ints
    """For each class, the different rows that were tested."""
    trained: Ints
    """Fits by classes: the training rows, before any chain."""
    periods: tuple[tuple[float, float], ...]
    """Where the validator splits by time: the first and last time of each tested period."""
    withheld: Ints
    """Where it splits by site, time or file: for each fold, the rows kept from training as a tested patient's."""


@dataclass(frozen=True)
class Winner:
    """The score of the best row other than the baseline, corrected for having been picked (BBC-CV)."""

    corrected: float
    low: float
    high: float
    candidates: int
    draws: int
    stretch: float
    """What each draw's deviation from the score was multiplied by."""


@dataclass(frozen=True)
class Contamination:
    """Shares of a leaky arm's test rows, judged by origin."""

    copy: float
    """The same original row is in training."""
    synthetic: float
    parent: float
    """Synthetic, with a row that it was made from in training."""
    child: float
    """Real, with a row made from it in training."""
    patient: float
    """Another row of the same patient is in training."""
    unknown: float
    """Not known to be touched, but training has synthetic rows whose parents are unknown."""
    touched: float
    """Any of `copy`, `synthetic`, `parent`, `child` and `patient`."""
    test_rows: float
    distinct_rows: float
    """Test rows, and the different original rows among them, in one repeat on average."""


@dataclass(frozen=True)
class Gap:
    """What one shortcut adds to one metric of a cell."""

    pre_split: Score
    post_split: Score
    """The leaky arm's score, and the honest one. For a part, the scores with it and before it."""
    negligible: float
    """A gap up to this size is too small to matter."""
    value: float | None = None
    """Signed so that positive flatters, also for losses."""
    low: float | None = None
    high: float | None = None
    method: str = ""
    verdict: Verdict = "inconclusive"
    note: str = ""
    class_ratio: float | None = None
    """The part of the gap that the honest predictions gain by being reweighted to the pre-split class ratio."""
    rest: float | None = None
    pre_split_shuffled: Score | None = None
    post_split_shuffled: Score | None = None
    """The same protocols on shuffled labels. None where the controls did not run."""


@dataclass(frozen=True, eq=False)
class Part:
    """One stage on the way from the honest score to the leaky one. A leak's parts sum to its gap."""

    name: str
    earlier: Procedure
    later: Procedure
    gaps: Mapping[str, Gap]
    contamination: Contamination | None
    """Of the procedure so far."""

    @property
    def steps(self) -> tuple[Spec, ...]:
        """Those that it moves before the split."""
        return self.later.steps_before_split[self.earlier.before_split :]


@dataclass(frozen=True, eq=False)
class Leak:
    """The leakage check of one cell for one shortcut. If an arm has no predictions, every gap is n/a."""

    cell: Cell
    arm: Arm
    gaps: Mapping[str, Gap]
    contamination: Contamination | None = None
    counts_before: tuple[float, ...] = ()
    counts_after: tuple[float, ...] = ()
    """The rows of each class in the dataset, and after the whole chain was applied to all of it (mean of repeats)."""
    parts: tuple[Part, ...] = ()
    chosen: str = ""
    """The label of the learner that it picked by the test rows, if it picks any."""

    @property
    def procedure(self) -> Procedure:
        return self.cell.procedures[self.arm]


class LeakyWinner(NamedTuple):
    """The cell that would have come first, had every cell that a shortcut applies to been scored by it."""

    row: Row
    """Its honest row."""
    value: float
    """Its score in that leaky ranking."""


@dataclass(frozen=True, eq=False)
class Board:
    """The leaderboard of one dataset under one validator."""

    dataset: Loaded
    validator: Spec
    ranking: Spec
    """The metric that ranks this board."""
    negligible: Mapping[str, float]
    """For each metric, the largest difference that is too small to matter."""
    extent: Extent | None
    """None if every cell failed."""
    rows: tuple[Row, ...]
    """Every cell, the baseline too: the ranked ones, best first, and then the others."""
    recommended: Row | None
    winner: Winner | None
    """None with fewer than two ranked rows beside the baseline."""
    leaks: tuple[Leak, ...]
    """Each cell with each of its shortcuts, by the ranking metric's gap, largest first."""
    leaky_winners: Mapping[str, LeakyWinner]
    """By the shortcut's label."""
    bench: Bench = field(repr=False)
    notes: tuple[str, ...] = ()
    """What a reader should know about this board's numbers, as whole sentences."""

    @property
    def best(self) -> Row | None:
        """The first ranked row, which may be the baseline. On a tie, the baseline comes first."""
        return self.rows[0] if self.rows[0].rank else None

    @property
    def contenders(self) -> list[Row]:
        return [row for row in self.rows if row.is_contender]

    @property
    def inflated(self) -> list[Leak]:
        """By the ranking metric."""
        return [leak for leak in self.leaks if leak.gaps[self.ranking.label].verdict == "inflated"]

    @property
    def baseline(self) -> Row:
        return next(row for row in self.rows if row.cell.is_baseline)

    def score(self, subject: Row | Predictions, metric: Component | None = None) -> Score:
        """A row's score, or that of other answers for the same test rows. By default, by the ranking metric."""
        scorer = self.bench.scorer(metric)
        if isinstance(subject, Predictions):
            return self.bench.measure(self.bench.sample(subject), scorer)
        if scorer in self.bench.scorers:
            return subject.scores[scorer.label]
        return self.score(subject.predictions, metric) if subject.predictions else Score(None, note="the cell failed")

    def value(self, predictions: Predictions, metric: Component) -> float:
        """Like `score`, without the time that an interval takes. NaN where it is undefined."""
        return float(mean_of_defined(self.bench.sample(predictions).values(self.bench.scorer(metric))))

    def compare(self, pairs: Sequence[tuple[Score, Score]], metric: Component | None = None) -> list[Comparison | None]:
        """Tests the first of each pair against the second, as one family. None where no test is possible."""
        return compare_each(pairs, self.bench.scorer(metric), self.bench)


@dataclass(frozen=True)
class MeanRank:
    preprocessor: str
    learner: str
    rank: float
    p_against_first: float
    """Nemenyi's test against the entry with the best mean rank."""


@dataclass(frozen=True, eq=False)
class Ranks:
    """The ranking metric over three or more datasets, under one validator."""

    validator: Spec
    metric: Spec
    datasets: tuple[str, ...]
    versions: tuple[str, ...]
    """The datasets that are left out for being versions of one of those."""
    entries: tuple[MeanRank, ...]
    """Each chain and learner, other than the baseline, that is ranked on all those datasets, best first."""
    statistic: float
    p: float
    """Friedman's test, corrected for ties."""
    critical_difference: float
    """Nemenyi's: mean ranks that are further apart differ."""
    left_out: tuple[tuple[str, str], ...]
    """The chains and learners that lack a score on some dataset."""


@dataclass(frozen=True, eq=False)
class Replay:
    """A claim beside what was measured. Without the data, or if the cell failed, the scores are n/a."""

    claim: Claim
    flags: tuple[ClaimFlag, ...]
    """Every flag that holds."""
    replayed: Score
    """The claim's arm: the mean over repeats."""
    honest: Score
    """The post-split arm."""
    majority: Score
    arm: Arm = POST_SPLIT
    reached: float | None = None
    """The share of the repeats that reach the claimed value."""
    leak: Leak | None = None
    """The cell's leakage check for the claim's shortcut, if it has one."""
    note: str = ""

    @property
    def gap(self) -> Gap | None:
        return self.leak.gaps[self.claim.metric] if self.leak else None


@dataclass(frozen=True)
class Failure:
    cell: Cell
    arm: Arm
    reason: str
    culprit: str
    """The label of the component that failed; that of the learner where none can be blamed."""


@dataclass(frozen=True, eq=False)
class Analysis:
    plan: Plan
    versions: Mapping[str, str]
    """Python, foldgap, and each library and plugin that the suite used."""
    predictions: Mapping[tuple[Cell, Arm], Predictions]
    """Of every arm that has any, in the plan's order."""
    failures: tuple[Failure, ...]
    boards: tuple[Board, ...]
    """By dataset and then validator, in the suite's order."""
    scores: Mapping[tuple[Cell, Arm], Mapping[str, Score]]
    """Every metric of every arm of every cell, in the plan's order: the content of scores.csv."""
    ranks: tuple[Ranks, ...]
    replays: tuple[Replay, ...]
    """One for each claim, in the suite's order."""
    parts: tuple[ReportPart, ...] = ()
    """What plugins add to the report."""

    @property
    def metrics(self) -> tuple[Spec, ...]:
        """`Board.ranking` is one of them."""
        return self.plan.suite.metrics

    @property
    def shortcuts(self) -> list[Spec]:
        """Those that gave any cell an arm, in the suite's order."""
        taken = {leak.arm.shortcut for board in self.boards for leak in board.leaks}
        return [spec for spec in self.plan.suite.shortcuts if spec.label in taken]
