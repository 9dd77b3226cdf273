"""Published figures beside their replay and the honest score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from foldgap.analysis.arms import Result
from foldgap.analysis.model import Board, ClaimFlag, Replay
from foldgap.analysis.rows import Score
from foldgap.component.toml import toml_value
from foldgap.plan.model import POST_SPLIT, PRE_SPLIT, Arm, Cell, Plan
from foldgap.suite.model import Claim

_LUCKY_SHARE = 0.025
_ROUNDING = 1e-12
_GREATEST_ALLOWANCE = 0.005


def replay_claims(
    plan: Plan, boards: Sequence[Board], results: Mapping[Cell, Mapping[Arm, Result]]
) -> tuple[Replay, ...]:
    cells = {row.cell.labels: (row.cell, board) for board in boards for row in board.rows}
    signs = {metric.label: 1 if metric.traits.higher_is_better else -1 for metric in plan.suite.metrics}
    replays = []
    for claim in plan.suite.claims:
        if found := cells.get((claim.dataset, claim.preprocessor, claim.learner, claim.validator)):
            replays.append(_replay(claim, *found, results, signs[claim.metric]))
        else:
            missing = Score(None, note=plan.absent.get(claim.dataset, "its cell is not in the grid"))
            replays.append(Replay(claim, ("not_checkable",), missing, missing, missing, note=missing.note))
    return tuple(replays)


def _replay(claim: Claim, cell: Cell, board: Board, results: Mapping[Cell, Mapping[Arm, Result]], sign: int) -> Replay:
    arms = results[cell]
    honest, majority = (results[each][POST_SPLIT].scores[claim.metric] for each in (cell, board.baseline.cell))
    if claim.arm is None:
        arm = PRE_SPLIT if PRE_SPLIT in arms else POST_SPLIT
    else:
        arm = POST_SPLIT if claim.arm == POST_SPLIT.label else Arm(claim.arm)
    why = "its shortcut does not apply to it, or the leakage check is off"
    lacking = Score(
        None, note=f"the cell has no {'pre-split' if arm == PRE_SPLIT else toml_value(arm.label)} arm: {why}"
    )
    replayed = arms[arm].scores[claim.metric] if arm in arms else lacking
    leak = next((leak for leak in board.leaks if leak.cell is cell and leak.arm == arm), None)
    replay = Replay(claim, ("not_checkable",), replayed, honest, majority, arm, leak=leak)
    if replayed.value is None:
        return replace(replay, note=replayed.note)
    reached = sign * (np.array(replayed.defined) - claim.value) >= -_allowance(claim.value)
    replay = replace(replay, reached=float(reached.mean()))
    return replace(replay, flags=_flags(replay, cell, sign, board.negligible[claim.metric]))


def _flags(replay: Replay, cell: Cell, sign: int, negligible: float) -> tuple[ClaimFlag, ...]:
    claim, mean = replay.claim, replay.replayed.value
    assert mean is not None and replay.reached is not None
    tolerance = claim.tolerance + _ROUNDING
    # Without a written seed, the first repeat is one like any other.
    replays = [mean, replay.replayed.first] if cell.has_written_seed else [mean]
    reproduced = any(each is not None and abs(each - claim.value) <= tolerance for each in replays)
    lucky = sign * (claim.value - mean) > tolerance and replay.reached >= _LUCKY_SHARE
    holds: dict[ClaimFlag, bool] = {
        "reproduced": reproduced,
        "inflated": replay.gap is not None and replay.gap.verdict == "inflated",
        "lucky_split": lucky,
        "no_better_than_majority": _no_better(replay.honest.value, replay.majority.value, sign, negligible),
        "not_reproduced": not reproduced and not lucky,
    }
    return tuple(flag for flag, value in holds.items() if value)


def _no_better(honest: float | None, majority: float | None, sign: int, negligible: float) -> bool:
    # The majority class is perfect by a one-sided metric such as specificity, which says nothing against a model.
    if honest is None or majority is None or majority == (1 if sign > 0 else 0):
        return False
    return sign * (honest - majority) <= negligible


def _allowance(value: float) -> float:
    """One unit of the last printed digit, since papers round or truncate."""
    return min(10.0 ** int(Decimal(repr(value)).as_tuple().exponent), _GREATEST_ALLOWANCE) + _ROUNDING
