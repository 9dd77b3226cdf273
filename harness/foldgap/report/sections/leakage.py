"""The findings of the leakage check: one for each shortcut, the largest gap first."""

from collections.abc import Collection, Iterator, Sequence

from foldgap.analysis.model import Analysis, Board, Gap, Leak
from foldgap.plan.model import Arm, Cell
from foldgap.report.document import Point, Strong, Text
from foldgap.report.phrases import (
    board_name,
    counted,
    doing,
    has_shortcuts,
    listed,
    model_name,
    portable,
    ranking_labels,
    ranking_scale,
    sentence,
    shortcut_of,
)
from foldgap.report.sections.causes import causes, members_taken

_Checked = tuple[Board, Leak, Gap]


def leakage_findings(analysis: Analysis, explained: Collection[Arm]) -> Iterator[Text | Point]:
    """`explained` are the arms whose leak a claim's finding has already shown."""
    by_arm: dict[Arm, list[_Checked]] = {}
    for board in analysis.boards:
        by_cell: dict[Cell, list[Leak]] = {}
        for leak in board.leaks:
            by_cell.setdefault(leak.cell, []).append(leak)
        for leak in (each for each in board.leaks if not _repeats_another(each, by_cell[each.cell])):
            by_arm.setdefault(leak.arm, []).append((board, leak, leak.gaps[board.ranking.label]))
    for arm, leaks in sorted(by_arm.items(), key=lambda each: _weight(_worst(each[1])), reverse=True):
        yield _finding(analysis, arm, leaks, explain=arm not in explained)
    if not analysis.plan.suite.leakage:
        yield "The leakage check was switched off. For every score here, the split came first."
    elif not by_arm and not analysis.plan.unused:
        yield (
            "No chain resamples, removes rows or looks at the labels, and the suite lists no shortcuts, so there was "
            "no leaky protocol to check."
        )
    for label, why in analysis.plan.unused.items():
        yield sentence(f'The shortcut "{label}" applies to no model here: {portable(why)}')


def _weight(checked: _Checked) -> tuple[bool, bool, float]:
    gap = checked[2]
    return gap.value is not None, gap.verdict == "inflated", gap.value or 0


def _worst(leaks: Sequence[_Checked]) -> _Checked:
    return max(leaks, key=_weight)


def _finding(analysis: Analysis, arm: Arm, leaks: Sequence[_Checked], *, explain: bool) -> Text | Point:
    measured = [each for each in leaks if each[2].value is not None]
    shortcut, by = shortcut_of(analysis, arm), f' of "{arm.label}"' * has_shortcuts(analysis.boards)
    subject = doing(shortcut)
    if not measured:
        reason = _why_unmeasured(leaks[0][2])
        return [
            Strong(f"{f'The leakage{by}' if by else 'Leakage'} could not be measured"),
            sentence(f": {reason}" if reason else ""),
        ]
    verdicts = [gap.verdict for _, _, gap in measured]
    board, worst, gap = _worst(measured)
    scale, checked = ranking_scale(board), f"{counted(len(measured), 'model')} checked"
    metrics = ranking_labels(board for board, _, _ in measured)
    if inflated := verdicts.count("inflated"):
        lead = Strong(f"{subject} would inflate {inflated:,} of {checked}.", "bad")
    elif unsure := verdicts.count("inconclusive"):
        lead = Strong(
            f"The leakage check{by} is inconclusive for {unsure:,} of {checked}, and finds {metrics} inflated in none."
        )
    else:
        lead = Strong(f"{subject} would not inflate {metrics} ({checked}).", "good")
    where = f" on {board_name(analysis, board)}" * (len(analysis.boards) > 1)
    opening = "Their largest gap" if inflated > 1 else "That gap" if inflated else "The largest gap"
    largest = (
        f"{opening if (gap.value or 0) > 0 else 'No gap is positive. The highest'} is {scale.amount(gap.value or 0)}, "
        f"for {model_name(worst.cell)}{where}: {scale.label} {scale.text(gap.pre_split.value)} "
        f"against an honest {scale.text(gap.post_split.value)}."
    )
    details = [members_taken(worst, shortcut), *(causes(worst, scale) if inflated and explain else [])]
    if inflated or not by:
        details.append(_changed_winners(analysis, arm, list(dict.fromkeys(board for board, *_ in leaks))))
    if reasons := [_why_unmeasured(gap) for _, _, gap in leaks if gap.value is None]:
        details.append(sentence(f"It could not be measured for {counted(len(reasons), 'more model')}: {reasons[0]}"))
    return Point([lead, " ", largest], [*details, _other_metrics(leaks)])


def _why_unmeasured(gap: Gap) -> str:
    return portable(gap.pre_split.note if gap.pre_split.value is None else gap.note)


def _repeats_another(leak: Leak, others: Sequence[Leak]) -> bool:
    """Whether it holds several shortcuts, of which just one applies, and the suite lists that one by itself too."""
    only, *more = leak.procedure.taken
    alone = (each for each in others if each.procedure.taken[0].label == each.arm.shortcut)
    return (
        not more and only.label != leak.arm.shortcut and any(each.procedure.taken[0].key == only.key for each in alone)
    )


def _other_metrics(leaks: Sequence[_Checked]) -> str:
    others = (leak for _, leak, gap in leaks if gap.verdict != "inflated")
    inflated = [[name for name, gap in leak.gaps.items() if gap.verdict == "inflated"] for leak in others]
    if not (models := sum(map(bool, inflated))):
        return ""
    metrics = listed(dict.fromkeys(name for names in inflated for name in names), 3)
    whose = f"{counted(models, 'model')} whose {ranking_labels(board for board, *_ in leaks)} is not called inflated"
    return f"For {whose}, another metric is: {metrics}."


def _changed_winners(analysis: Analysis, arm: Arm, boards: Sequence[Board]) -> str:
    """Among several shortcuts, only a change is worth a line."""
    winners = [board.leaky_winners[arm.shortcut] for board in boards if arm.shortcut in board.leaky_winners]
    changed = sum(winner.row.rank != 1 for winner in winners)
    if not winners or (not changed and has_shortcuts(analysis.boards)):
        return ""
    if len(boards) == 1:
        return winner_of(boards[0], arm)
    if not changed:
        return "The leaky protocol would pick the same winners."
    return f"The leaky protocol would pick another winner in {changed} of {counted(len(winners), 'leaderboard')}."


def winner_of(board: Board, arm: Arm, subject: str = "The leaky protocol") -> str:
    if (winner := board.leaky_winners.get(arm.shortcut)) is None:
        return ""
    if winner.row.rank == 1:
        return f"{subject} would pick the same winner."
    honest = f"whose honest rank is {winner.row.rank}" if winner.row.rank else "which has no honest score"
    score = ranking_scale(board).text(winner.value)
    return f"{subject} would pick {model_name(winner.row.cell)}, at {score}, {honest}."
