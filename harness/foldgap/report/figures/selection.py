"""Which figures a report gets."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from foldgap.analysis.model import Analysis, Board
from foldgap.report.document import Figure
from foldgap.report.figures.intervals import leakage_figure, scores_figure
from foldgap.report.figures.mean_ranks import ranks_figure
from foldgap.report.figures.steps import steps_figure
from foldgap.report.figures.sweeps import sweep_figure
from foldgap.report.sections.claims import headline_board

_MOST_FIGURES = 12
_MOST_RANK_FIGURES = 2
_KINDS: dict[str, Callable[[Analysis, Board, str], Figure | None]] = {
    "scores": scores_figure,
    "sweep": sweep_figure,
    "leakage": leakage_figure,
    "steps": steps_figure,
}


def draw_figures(analysis: Analysis) -> dict[tuple[object, str], Figure]:
    """The figures by subject and kind. Files are named by kind and the subject's number, as in `sweep-2.svg`."""
    drawn = ((key, figure) for key, make in _candidates(analysis) if (figure := make()))
    return dict(islice(drawn, _MOST_FIGURES))


def _candidates(analysis: Analysis) -> Iterator[tuple[tuple[object, str], Callable[[], Figure | None]]]:
    """The most wanted first: every kind for the leading board, and then kind by kind for the others."""
    for number, ranks in enumerate(analysis.ranks[:_MOST_RANK_FIGURES], 1):
        yield (ranks, "ranks"), partial(ranks_figure, ranks, f"ranks-{number}")
    leading = headline_board(analysis)
    boards = sorted(enumerate(analysis.boards, 1), key=lambda numbered: numbered[1] is not leading)
    for group in (boards[:1], boards[1:]):
        for kind, make in _KINDS.items():
            for number, board in group:
                yield (board, kind), partial(make, analysis, board, f"{kind}-{number}")
        numbers: dict[Board | None, int] = {board: number for number, board in group}
        if group == boards[:1]:
            numbers[None] = 1  # Figures about the whole run go with the leading board.
        for part in analysis.parts:
            if part.figure and part.board in numbers:
                yield (part, part.figure_name), partial(part.figure, f"{part.figure_name}-{numbers[part.board]}")
