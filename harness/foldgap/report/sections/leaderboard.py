"""One board's ranking of honest scores, and the overview of many boards."""

from collections.abc import Sequence

from foldgap.analysis.model import Analysis, Board
from foldgap.analysis.rows import Row
from foldgap.report.document import Block, Bullets, Folded, Number, Paragraph, Strong, Text, TextTable, bounded
from foldgap.report.phrases import (
    NOT_AVAILABLE,
    Scale,
    board_name,
    cell_columns,
    has_shortcuts,
    listed,
    model_name,
    portable,
    ranking_labels,
    ranking_scale,
    sentence,
    shows_first_repeat,
)
from foldgap.report.sections.preamble import preamble

_SHOWN = 17
_OR_GUESSING = ", or the model's own answers dealt out at random where that scores better"


def leaderboard(analysis: Analysis, board: Board) -> list[Block]:
    top = top_with_baseline(board, _SHOWN)
    rest = [row for row in board.rows if row not in top]
    blocks: list[Block] = [Paragraph(preamble(board)), ranking_table(analysis, board, top)]
    if rest:
        blocks.append(Folded(f"The other {len(rest):,} rows", bounded(ranking_table(analysis, board, rest))))
    blocks.append(Paragraph(legend(board), aside=True))
    if notes := _score_notes(board):
        blocks.append(
            Bullets(notes) if len(notes) <= 4 else Folded(f"{len(notes)} notes on these scores", [Bullets(notes)])
        )
    return blocks


def top_with_baseline(board: Board, shown: int) -> list[Row]:
    if len(board.rows) <= shown + 3:
        return list(board.rows)
    return [row for at, row in enumerate(board.rows) if at < shown or row.cell.is_baseline]


def ranking_table(analysis: Analysis, board: Board, rows: Sequence[Row]) -> TextTable:
    scale, others = ranking_scale(board), [Scale.of(each) for each in analysis.metrics if each is not board.ranking]
    scores = [row.scores[scale.label] for row in rows]
    columns: list[tuple[str, Sequence[Text]]] = [
        ("Rank", [rank(row) for row in rows]),
        *cell_columns([row.cell for row in rows]),
        (scale.label, [scale.number(score.value) for score in scores]),
        ("95% interval", [scale.interval(score.low, score.high) for score in scores]),
    ]
    if board.validator.repeats > 1:
        columns.append(("Range", [scale.range(score) for score in scores]))
    if any(shows_first_repeat(row.cell) for row in board.rows):
        columns.append(("First repeat", [scale.number(score.first) for score in scores]))
    columns.append(("Against best", [against_best(board, row) for row in rows]))
    if any(row.guess is not None for row in board.rows):
        columns.append(("Baseline", ["" if row.cell.is_baseline else _to_beat(board, row) for row in rows]))
    columns.append(("Against baseline", [_against_baseline(row) for row in rows]))
    if any(_remark(board, row) for row in board.rows):
        columns.append(("Note", [_remark(board, row) for row in rows]))
    columns += [(each.label, [each.number(row.scores[each.label].value) for row in rows]) for each in others]
    return TextTable.of_columns(columns)


def rank(row: Row) -> Number:
    return Number(str(row.rank or "-"), row.rank)


def overview(analysis: Analysis, *, brief: bool = False) -> TextTable:
    """The best and the recommended model of each board. `brief` fits a terminal."""
    rows = [_overview_row(analysis, board) for board in analysis.boards]
    unwanted = {"95% interval", "Baseline", "≈ best", "Inflated"} if brief else set()
    if not any(board.leaks for board in analysis.boards):
        unwanted.add("Inflated")
    header = ["Dataset", "Best model", ranking_labels(analysis.boards), "95% interval", "Baseline", "Against baseline"]
    header += ["≈ best", "Recommended", "Inflated"]
    return TextTable(header, rows).pick([at for at, name in enumerate(header) if name not in unwanted])


def overview_legend(analysis: Analysis) -> str:
    text = 'Honest scores. "≈ best" counts the other models that cannot be told from the top row of that leaderboard.'
    guessed = any(row.guess is not None for board in analysis.boards for row in board.contenders[:1])
    text += f" The baseline is the majority class{_OR_GUESSING * guessed}."
    if any(board.leaks for board in analysis.boards):
        cause = "a shortcut" if has_shortcuts(analysis.boards) else "preprocessing before the split"
        text += f' "Inflated" counts those that {cause} would flatter.'
    return text


def _overview_row(analysis: Analysis, board: Board) -> list[Text]:
    scale, name = ranking_scale(board), board_name(analysis, board)
    inflated = len({leak.cell for leak in board.inflated})
    cells = len({leak.cell for leak in board.leaks})
    checked = Number(f"{inflated} of {cells}", inflated) if cells else NOT_AVAILABLE
    if not (ranked := board.contenders):
        majority = _to_beat(board, board.baseline)
        return [name, "none ranked", NOT_AVAILABLE, NOT_AVAILABLE, majority, "", NOT_AVAILABLE, "none", checked]
    best, *rest = ranked
    score, alike = best.scores[scale.label], sum(row.like_best for row in rest)
    if board.ranking is not analysis.metrics[0]:
        name += f", by {scale.label}"
    return [
        *(name, model_name(best.cell) + f" ({risk_verdict(board, best)})" * best.risks_are_off),
        *(scale.number(score.value), scale.interval(score.low, score.high)),
        *(_to_beat(board, best), _against_baseline(best), Number(f"{alike} of {len(rest)}", alike)),
        *(model_name(board.recommended.cell) if board.recommended else "none", checked),
    ]


def _to_beat(board: Board, row: Row) -> Number:
    scale = ranking_scale(board)
    return scale.number(board.baseline.scores[scale.label].value if row.guess is None else row.guess)


def risk_verdict(board: Board, row: Row) -> str:
    """For a row whose risks are off. With more than two classes, one class's excess is another's shortfall."""
    if row.risk is None or board.dataset.data.table.positive is None:
        return "risks off"
    return "risks too high" if row.risk.predicted > row.risk.observed else "risks too low"


def _remark(board: Board, row: Row) -> Text:
    if row is board.recommended:
        return Strong("recommended", "good")
    return risk_verdict(board, row) if row.risks_are_off and not row.cell.is_baseline else ""


def against_best(board: Board, row: Row) -> Text:
    if row.failure:
        return Strong("failed", "bad")
    if row is board.best:
        return Strong("best")
    if row.like_best:
        return "≈ best"
    return "worse" if row.against_best else NOT_AVAILABLE.text


def _against_baseline(row: Row) -> str:
    if row.cell.is_baseline:
        return ""
    return row.against_baseline.effect if row.against_baseline else NOT_AVAILABLE.text


def legend(board: Board) -> str:
    text = (
        '"≈ best" marks a row that a paired test cannot tell from the best, and "unclear" one that it cannot tell from '
        "the baseline, after allowing for the number of rows; neither proves that they are equal."
    )
    alike = [row.like_best for row in board.rows[1:] if row.against_best]
    if alike != sorted(alike, reverse=True):
        text += ' A row that varies more is harder to tell apart, so it can be "≈ best" below one that is "worse".'
    if any(row.guess is not None for row in board.rows):
        text += f" A row's baseline is the majority class{_OR_GUESSING}."
    if any(row.risks_are_off and not row.cell.is_baseline for row in board.rows):
        text += " A note on risks means that the mean probability of a class clearly differs from its share."
    if board.validator.repeats > 1:
        text += " The range is over repeats."
    if any(shows_first_repeat(row.cell) for row in board.rows):
        text += " The first repeat uses the seeds as the suite writes them."
    return text


def _score_notes(board: Board) -> list[str]:
    """Each reason for an n/a or an incomplete score once, with the metrics and models that it concerns."""
    concerned: dict[tuple[str, bool], tuple[dict[str, None], dict[str, None]]] = {}
    for row in board.rows:
        for metric, score in row.scores.items():
            if score.note and not row.failure:
                metrics, models = concerned.setdefault((portable(score.note), score.value is None), ({}, {}))
                metrics[metric] = models[model_name(row.cell)] = None
    return [
        sentence(f"{'No' if undefined else 'On'} {listed(metrics)} for {listed(models, 3)}: {note}")
        for (note, undefined), (metrics, models) in concerned.items()
    ]
