"""Did resampling help? Each chain that changes rows, against the same chain without those steps."""

from dataclasses import dataclass, replace

import numpy as np

from foldgap import Component
from foldgap.sections import Board, Comparison, Predictions, Row, Score
from foldgap_builtin.metrics.areas import roc_auc


@dataclass(frozen=True)
class Versus:
    """One metric of a resampling chain and of the same chain without its samplers."""

    resampled: float | None
    plain: float | None
    comparison: Comparison | None
    """Resampled against plain. Adjusted over the board's resampling chains."""


@dataclass(frozen=True, eq=False)
class Resampling:
    """Did resampling help this learner?"""

    row: Row
    plain: Row
    ranking: Versus
    auc: Versus
    depends_on_threshold: bool
    """The ranking metric is one of predicted labels."""
    shifted: Score
    """The ranking metric of the plain model with its threshold moved to the class shares of its training rows."""
    against_shifted: Comparison | None

    @property
    def scored_better(self) -> bool:
        return _is_better(self.ranking.comparison)

    @property
    def helped(self) -> bool:
        """It scored better, and not just because its threshold moved."""
        return self.scored_better and (
            not self.depends_on_threshold or _is_better(self.against_shifted) or _is_better(self.auc.comparison)
        )

    @property
    def did_harm(self) -> bool:
        return any(test and test.effect == "worse" for test in (self.auc.comparison, self.against_shifted))


def _is_better(test: Comparison | None) -> bool:
    return test is not None and test.effect == "better"


def judge_resampling(board: Board, row_changers: frozenset[str]) -> list[Resampling]:
    pairs = _with_their_plain_rows(board, row_changers)
    rows = {row: row.predictions for pair in pairs for row in pair if row.predictions}
    shifted = {plain: _shift_threshold(board, rows[plain]) for plain in {plain for _, plain in pairs}}

    def versus(metric: Component | None) -> list[Versus]:
        scores = {row: board.score(row, metric) for row in rows}
        paired = [(scores[row], scores[plain]) for row, plain in pairs]
        tests = zip(paired, board.compare(paired, metric), strict=True)
        return [Versus(first.value, second.value, test) for (first, second), test in tests]

    by_shift = board.compare([(board.score(row), shifted[plain]) for row, plain in pairs])
    return [
        Resampling(row, plain, ranking, auc, board.ranking.traits.needs == "labels", shifted[plain], against_shifted)
        for (row, plain), ranking, auc, against_shifted in zip(
            pairs, versus(None), versus(roc_auc), by_shift, strict=True
        )
    ]


def _with_their_plain_rows(board: Board, row_changers: frozenset[str]) -> list[tuple[Row, Row]]:
    ran = [row for row in board.rows if row.failure is None and not row.cell.is_baseline]
    by_content = {(row.cell.chain.key, row.cell.learner.key): row for row in ran}
    pairs = []
    for row in ran:
        others = tuple(key for key in row.cell.chain.key if key not in row_changers)
        if others != row.cell.chain.key and (plain := by_content.get((others, row.cell.learner.key))):
            pairs.append((row, plain))
    return pairs


def _shift_threshold(board: Board, made: Predictions) -> Score:
    """Predicts the class whose probability most exceeds its share of the fit's training rows, as balancing would."""
    if board.ranking.traits.needs != "labels":
        return Score(None, note=f"a threshold does not change {board.ranking.label}")
    if not made.probabilities:
        return Score(None, note="the learner gives no probabilities")
    counts = np.repeat(made.train_counts, made.size, axis=0)
    lifts = np.divide(made.scores, counts, out=np.zeros(counts.shape), where=counts > 0)
    return board.score(replace(made, predicted=lifts.argmax(axis=1)))
