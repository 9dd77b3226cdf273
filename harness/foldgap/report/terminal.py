"""The short form of the report that ends a run."""

from rich.console import Console

from foldgap.analysis.model import Analysis, Board
from foldgap.plan.model import POST_SPLIT
from foldgap.report.document import Block, Bullets, Paragraph, Section, Text, TextTable
from foldgap.report.phrases import (
    NOT_AVAILABLE,
    board_name,
    counted,
    listed,
    model_name,
    place_name,
    ranking_scale,
    shortened,
)
from foldgap.report.render.console import print_blocks
from foldgap.report.sections.details import fit_time
from foldgap.report.sections.findings import finding_sentences, has_overview
from foldgap.report.sections.leaderboard import against_best, overview, rank, top_with_baseline
from foldgap.report.sections.preamble import preamble
from foldgap.report.sections.trouble import failed_cells

_MOST_ROWS = 12
_TOP = 5


def print_summary(analysis: Analysis, console: Console) -> None:
    """Findings and failures come last, where they stay on the screen."""
    blocks = [_overview(analysis)] if has_overview(analysis) else [_top(analysis, each) for each in analysis.boards]
    blocks.append(Section("Findings", [Bullets(finding_sentences(analysis))]))
    print_blocks([*blocks, *_failures(analysis)], console)


def _top(analysis: Analysis, board: Board) -> Block:
    scale, rows = ranking_scale(board), top_with_baseline(board, _TOP)
    lines: list[list[Text]] = [
        [
            *(rank(row), model_name(row.cell), scale.number(score.value), scale.interval(score.low, score.high)),
            *(against_best(board, row), fit_time(row.predictions) if row.predictions else NOT_AVAILABLE),
        ]
        for row in rows
        for score in [row.scores[scale.label]]
    ]
    table = TextTable(["#", "Model", scale.label, "95% interval", "", "Fit time"], lines)
    blocks = [Paragraph(preamble(board), aside=True), table, *_more(len(board.rows) - len(rows), "row")]
    return Section(board_name(analysis, board), blocks)


def _overview(analysis: Analysis) -> Block:
    table = overview(analysis, brief=True)
    shown = TextTable(table.header, table.rows[:_MOST_ROWS])
    return Section("The best honest scores", [shown, *_more(len(table.rows) - _MOST_ROWS, "leaderboard")])


def _failures(analysis: Analysis) -> list[Block]:
    by_reason: dict[str, list[str]] = {}
    for (cell, reason), arms in failed_cells(analysis).items():
        name = f"{model_name(cell)} on {place_name(analysis, cell.dataset.label, cell.validator.label)}"
        by_reason.setdefault(shortened(reason), []).append(name + f" ({arms[0].label})" * (POST_SPLIT not in arms))
    lines = [f"{listed(names, 3)}: {reason}" for reason, names in by_reason.items()]
    blocks = [Bullets(lines[:_MOST_ROWS]), *_more(len(lines) - _MOST_ROWS, "reason")]
    return [Section("Failures", blocks)] if lines else []


def _more(number: int, noun: str) -> list[Block]:
    return [Paragraph(f"The report has {counted(number, f'more {noun}')}.", aside=True)] if number > 0 else []
