"""The built-in parts of a report: whether resampling helped, and the curves of the top models."""

from collections.abc import Iterator
from functools import partial

from foldgap.sections import Analysis, Board, Figure, ReportPart
from foldgap_builtin.sections.sampler_tables import resampling_parts


def report_parts(analysis: Analysis) -> Iterator[ReportPart]:
    yield from resampling_parts(analysis)
    for board in analysis.boards:
        yield ReportPart(board=board, figure=partial(_curves, analysis, board), figure_name="curves")


def _curves(analysis: Analysis, board: Board, name: str) -> Figure | None:
    from foldgap_builtin.sections.curves_figure import curves_figure  # It imports matplotlib.

    return curves_figure(analysis, board, name)
