"""The winner's curse: bootstrap bias correction (BBC-CV, Tsamardinos, Greasidou and Borboudakis, 2018)."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from foldgap.analysis import dependence
from foldgap.analysis.arms import Result
from foldgap.analysis.bench import Bench
from foldgap.analysis.intervals import interval
from foldgap.analysis.model import Winner
from foldgap.component.table import Floats

_VALUES_DRAWN = 4_000_000


def correct_winner(candidates: Sequence[Result], bench: Bench) -> Winner | None:
    """In each draw, picks the best candidate on the drawn patients and scores it on the others. The best is first."""
    if len(candidates) < 2:
        return None
    scorer, best = bench.ranking, bench.sample(candidates[0].predictions)
    draws = best.affordable_draws(scorer, _VALUES_DRAWN // len(candidates))
    values = np.array([each.ranking.value for each in candidates], dtype=np.float64)
    shifts = np.array([_shifts(each, draws, bench) for each in candidates])
    # Drawing patients leaves out the luck of training, which helped to pick the winner too.
    stretch = sqrt(dependence.on_these_rows(best))
    picks = np.nan_to_num(scorer.sign * (values[:, None] + stretch * shifts), nan=-np.inf).round(12).argmax(axis=0)

    moves = np.empty(draws)
    for pick in np.flatnonzero(np.bincount(picks)).tolist():
        won = np.flatnonzero(picks == pick)
        sample = bench.sample(candidates[pick].predictions)
        moves[won] = sample.shifts(scorer, bench.bootstrap.out_of_bag(won))
    defined = ~np.isnan(moves)
    if defined.sum() < 2:
        return None
    held_out = (values[picks] + stretch * moves)[defined].mean()
    # Having been picked cannot have lowered a score: an estimate that says so is noise in the draws.
    corrected = scorer.sign * min(scorer.sign * held_out, scorer.sign * values[0])
    low, high = interval(corrected, stretch * float(moves[defined].std(ddof=1)), int(defined.sum()) - 1, scorer, best)
    # For the same reason, the interval reaches at least as far on the worse side as the uncorrected one.
    if (picked := candidates[0].ranking).low is not None and picked.high is not None:
        low, high = (min(low, picked.low), high) if scorer.sign > 0 else (low, max(high, picked.high))
    return Winner(float(corrected), low, high, len(candidates), draws, stretch)


def _shifts(candidate: Result, draws: int, bench: Bench) -> Floats:
    spread = candidate.ranking.spread
    if spread and spread.shifts is not None and len(spread.shifts) >= draws:
        return spread.shifts[:draws]
    return bench.sample(candidate.predictions).bootstrap_shifts(bench.ranking, draws)
