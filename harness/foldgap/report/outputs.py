"""A run's report, as files and as strings."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from foldgap.analysis.model import Analysis
from foldgap.report import tables
from foldgap.report.document import Block, Paragraph, Strong, TextTable
from foldgap.report.folder import write_folder
from foldgap.report.manifest import manifest
from foldgap.report.outline import compose
from foldgap.report.phrases import board_name
from foldgap.report.render.csv import stream_csv, to_csv
from foldgap.report.render.html import blocks_to_html, to_html
from foldgap.report.render.latex import to_latex
from foldgap.report.render.markdown import to_markdown
from foldgap.report.sections.findings import findings, has_overview
from foldgap.report.sections.leaderboard import legend, ranking_table, top_with_baseline
from foldgap.report.sections.preamble import preamble
from foldgap.report.sections.trouble import trouble_sections


def write_report(analysis: Analysis, folder: Path, *, figures: bool, predictions: bool, timings: bool = False) -> None:
    """`timings` prints fit times as measured, so that the report differs after each refit."""
    document = compose(analysis, figures=figures, timings=timings)
    files: dict[str, str | Iterable[str]] = {
        **document.figure_files,
        "scores.csv": to_csv(tables.scores_columns(analysis)),
        "ranking.csv": to_csv(tables.ranking_columns(analysis)),
        "leakage.csv": to_csv(tables.leakage_columns(analysis)),
        "manifest.json": manifest(analysis),
        "leaderboard.tex": to_latex(_latex_tables(analysis)),
        "report.html": to_html(document),
        "leaderboard.md": to_markdown(document),
    }
    parts = {"steps.csv": tables.steps_columns(analysis), "parts.csv": tables.parts_columns(analysis)}
    files |= {name: to_csv(columns) for name, columns in parts.items() if columns["step"]}
    if analysis.replays:
        files["claims.csv"] = to_csv(tables.claims_columns(analysis))
    if predictions:
        files["predictions.csv"] = stream_csv(tables.predictions_header(analysis), tables.predictions_parts(analysis))
    write_folder(folder, files)


def leaderboard_markdown(analysis: Analysis) -> str:
    return to_markdown(compose(analysis, figures=False))


def leaderboard_html(analysis: Analysis) -> str:
    """The findings and the top rows, without style or script, for a notebook."""
    blocks: list[Block] = findings(analysis)
    for board in () if has_overview(analysis) else analysis.boards:
        caption = Paragraph([Strong(f"{board_name(analysis, board)}."), f" {preamble(board)}"])
        blocks += [caption, ranking_table(analysis, board, top_with_baseline(board, 10))]
    blocks += trouble_sections(analysis)
    # These classes keep Jupyter from reading a label such as $x$ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{blocks_to_html(blocks)}\n</div>'


def _latex_tables(analysis: Analysis) -> Iterator[tuple[str, TextTable]]:
    """The other metrics get a table of their own, as a page is too narrow for all the columns."""
    for board in analysis.boards:
        table = ranking_table(analysis, board, board.rows)
        split = len(table.header) - len(analysis.metrics) + 1
        yield f"{board.dataset.label}. {preamble(board)} {legend(board)}", table.pick(range(split))
        if others := range(split, len(table.header)):
            yield f"{board_name(analysis, board)}: the other metrics.", table.pick([0, 1, 2, *others])
