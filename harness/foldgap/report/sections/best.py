"""Which model is best, whether it is really better, and which one to use."""

from foldgap.analysis.model import Analysis, Board
from foldgap.analysis.rows import Row
from foldgap.report.document import Point, Strong, Text
from foldgap.report.phrases import Scale, baseline_name, board_name, counted, listed, model_name, p_is, ranking_scale
from foldgap.report.sections.leaderboard import risk_verdict


def board_findings(analysis: Analysis, board: Board) -> list[Text | Point]:
    scale, name = ranking_scale(board), board_name(analysis, board)
    if board.contenders:
        return [_best(board, name), _recommendation(board, name)]
    if len(board.rows) == 1:
        return [[Strong(f"Only the majority class ran on {name}"), f", with {_scored(board.baseline, scale)}."]]
    return [[Strong(f"No model could be ranked on {name}", "bad"), f": each failed or has no {scale.label}."]]


def overall_finding(analysis: Analysis) -> Text:
    ranked = [board.contenders for board in analysis.boards]
    baseline, boards = baseline_name(row for rows in ranked for row in rows), f"{len(ranked)} honest leaderboards"
    if beaten := sum(any(row.beats_baseline for row in rows) for rows in ranked):
        lead = f"Some model clearly beats {baseline} in {beaten} of {boards}."
    else:
        lead = f"No model clearly beats {baseline} in any of the {boards}."
    alone = sum(
        len(rows) > 1 and rows[0] is board.best and all(row.against_best and not row.like_best for row in rows[1:])
        for board, rows in zip(analysis.boards, ranked, strict=True)
    )
    ahead = f" The best model is clearly ahead of all other models in {alone or 'none'} of the {len(ranked)}."
    recommended = sum(board.recommended is not None for board in analysis.boards)
    contested = any(len(rows) > 1 for rows in ranked)
    return [Strong(lead), ahead * contested, f" A model is recommended in {recommended or 'none'}."]


def _best(board: Board, name: str) -> Point:
    scale, ranked = ranking_scale(board), board.contenders
    top, model = ranked[0], model_name(ranked[0].cell)
    scored = _scored(top, scale)
    if top.risks_are_off:
        scored += f", but its {risk_verdict(board, top).replace(' ', ' are ', 1)}: its {_risk(board, top)}"
    details = [_against_baseline(board, top), _rivals(ranked[1:]) if top is board.best else "", _correction(board)]
    if top is board.best and (top.against_baseline is None or any(row.beats_baseline for row in ranked)):
        return Point([Strong(f"The best model on {name} is {model}"), f", with {scored}."], details)
    beat, baseline = ("clearly beat", baseline_name(ranked)) if top is board.best else ("beat", "the majority class")
    if len(ranked) == 1:
        lead, subject = f"On {name}, {model} does not {beat} {baseline}.", "It has"
    else:
        lead = f"{'Neither' if len(ranked) == 2 else 'No'} model {beat}s {baseline} on {name}."
        subject = f"The best is {model}, with"
    return Point([Strong(lead, "bad"), f" {subject} {scored}."], details)


def _recommendation(board: Board, name: str) -> Text:
    if (row := board.recommended) is None:
        return [Strong(f"No model is recommended on {name}"), f": {_why_none(board)}."]
    lead = Strong(f"The recommended model on {name} is {model_name(row.cell)}", "good")
    risks = f"Its {_risk(board, row)}." if row.risk else "It gives no probabilities, so no risks could be checked."
    if row is board.best:
        return [lead, f". {risks}"]
    scale, best = ranking_scale(board), board.best
    behind = f", though it may be as much as {scale.amount(-row.against_best.low)} behind" if row.against_best else ""
    why = " Its chain is plainer." * bool(best and best.beats_baseline and not best.risks_are_off)
    return [
        lead,
        f", with {_scored(row, scale)}. It clearly beats {baseline_name([row])}, and cannot be told from the best"
        f"{behind}.{why} {risks}",
    ]


def _why_none(board: Board) -> str:
    ranked = board.contenders
    baseline = baseline_name(ranked)
    if not any(row.against_baseline for row in ranked):
        return f"none could be tested against {baseline}"
    if not any(row.beats_baseline for row in ranked):
        return f"none clearly beats {baseline}"
    if not any(row.beats_baseline and (row is board.best or row.like_best) for row in ranked):
        return f"those that clearly beat {baseline} are clearly worse than the best"
    return f"each that clearly beats {baseline}, and is the best or cannot be told from it, has risks that are off"


def _risk(board: Board, row: Row) -> str:
    assert row.risk
    name = board.dataset.data.table.classes[row.risk.place]
    return f'mean probability of "{name}" is {row.risk.predicted:.1%}, against an observed {row.risk.observed:.1%}'


def _scored(row: Row, scale: Scale) -> str:
    score = row.scores[scale.label]
    interval, extent = scale.interval(score.low, score.high), scale.range(score)
    details = [
        f"95% interval {interval.text}" * (interval.value is not None),
        f"range {extent.text} over {len(score.repeats):,} repeats" * (extent.value is not None),
    ]
    inside = "; ".join(filter(None, details))
    return f"{scale.label} {scale.text(score.value)}" + f" ({inside})" * bool(inside)


def _against_baseline(board: Board, row: Row) -> str:
    scale, test = ranking_scale(board), row.against_baseline
    majority = scale.text(board.baseline.scores[scale.label].value)
    if board.best is board.baseline:
        return f"The majority class has {majority}."
    baseline = f"{baseline_name([row])} ({majority if row.guess is None else scale.text(row.guess)})"
    if test is None:
        return f"It could not be tested against {baseline}."
    if test.difference <= 0:
        return f"It scores no better than {baseline}."
    lead = scale.amount(test.difference)
    if test.effect == "better":
        return f"It beats {baseline} by {lead}, with adjusted {p_is(test.adjusted_p)}."
    caveat = ", once all the comparisons are allowed for" * (test.low > 0)
    return f"Its lead over {baseline} is {lead}, which could be chance{caveat} (adjusted {p_is(test.adjusted_p)})."


def _rivals(others: list[Row]) -> str:
    if not others or not all(row.against_best for row in others):
        return ""
    alike = [row for row in others if row.like_best]
    if not alike:
        rivals = model_name(others[0].cell) if len(others) == 1 else f"all {len(others):,} other models"
        return f"It is clearly better than {rivals}."
    if len(alike) <= 2:
        return f"It cannot be told from {listed(model_name(row.cell) for row in alike)}."
    how_many = "any" if len(alike) == len(others) else f"{len(alike):,}"
    return f"It cannot be told from {how_many} of the {counted(len(others), 'other model')}."


def _correction(board: Board) -> str:
    if (winner := board.winner) is None:
        return ""
    scale = ranking_scale(board)
    corrected = f"{scale.text(winner.corrected)} ({scale.span(winner.low, winner.high)})"
    return f"Corrected for having been picked from {winner.candidates:,}, the best model scores {corrected}."
