"""Puts a run's sections in order."""

from collections.abc import Sequence

from foldgap.analysis.model import Analysis, Board
from foldgap.report.document import Block, Bullets, Document, Figure, Folded, Paragraph, Section
from foldgap.report.phrases import board_name
from foldgap.report.sections.best import board_findings
from foldgap.report.sections.claims import claims_section, headline_board
from foldgap.report.sections.data import data_section
from foldgap.report.sections.details import details
from foldgap.report.sections.findings import findings, has_overview
from foldgap.report.sections.leaderboard import leaderboard
from foldgap.report.sections.leakage_tables import leakage_tables
from foldgap.report.sections.mean_ranks import ranks_section
from foldgap.report.sections.methods import methods_section
from foldgap.report.sections.trouble import trouble_sections

_MOST_OPEN_BOARDS = 4


def compose(analysis: Analysis, *, figures: bool, timings: bool = False) -> Document:
    drawn: dict[tuple[object, str], Figure] = {}
    if figures:
        from foldgap.report.figures.selection import draw_figures

        drawn = draw_figures(analysis)

    def pictures(subject: object, *kinds: str) -> list[Block]:
        """Each figure is handed out once."""
        return [drawn.pop((subject, kind)) for kind in kinds if (subject, kind) in drawn]

    def added(board: Board | None, *, figures_alone: bool = False) -> list[Block]:
        """The plugins' parts. A figure without text of its own stands with the board's other figures."""
        parts = (part for part in analysis.parts if part.board is board and not (figures_alone and part.blocks))
        return [block for part in parts for block in (*part.blocks, *pictures(part, part.figure_name))]

    def board_blocks(board: Board) -> list[Block]:
        blocks: list[Block] = [Bullets(board_findings(analysis, board))] if has_overview(analysis) else []
        blocks += [*leaderboard(analysis, board), *pictures(board, "scores", "sweep")]
        blocks += added(board, figures_alone=True)
        blocks += details(analysis, board, timings=timings)
        if board.leaks:
            blocks.append(
                Section("Leakage check", [*leakage_tables(analysis, board), *pictures(board, "steps", "leakage")])
            )
        return [*blocks, *added(board)]

    suite = analysis.plan.suite
    about = [Paragraph(" ".join(part.split())) for part in suite.description.split("\n\n") if part.strip()]
    return Document(
        suite.title,
        [
            Section("Findings", [*findings(analysis), *pictures(headline_board(analysis), "sweep")]),
            *([Section("About this suite", about)] if about else []),
            *claims_section(analysis),
            *_board_sections(analysis, [board_blocks(board) for board in analysis.boards]),
            *(ranks_section(analysis, ranks, pictures(ranks, "ranks")) for ranks in analysis.ranks),
            *added(None),
            *trouble_sections(analysis),
            *data_section(analysis),
            methods_section(analysis),
        ],
    )


def compose_excerpt(analysis: Analysis) -> list[Block]:
    """The findings, rankings and failures alone, to stand inside another page."""
    boards = _board_sections(analysis, [leaderboard(analysis, each) for each in analysis.boards])
    return [*findings(analysis), *boards, *trouble_sections(analysis)]


def _board_sections(analysis: Analysis, contents: Sequence[Sequence[Block]]) -> list[Block]:
    named = [(board_name(analysis, board), blocks) for board, blocks in zip(analysis.boards, contents, strict=True)]
    if len(named) <= _MOST_OPEN_BOARDS:
        return [Section(f"Leaderboard: {name}", blocks) for name, blocks in named]
    leading = headline_board(analysis)
    name, blocks = named.pop(analysis.boards.index(leading) if leading else 0)
    return [
        Section(f"Leaderboard: {name}", blocks),
        Section("The other leaderboards", [Folded(*each) for each in named]),
    ]
