"""What plugins add to a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from foldgap.analysis.model import Analysis, Board
from foldgap.registry import Registry
from foldgap.report.document import Block, Bullets, Document, Figure, Point, Section, Text
from foldgap.report.render.html import blocks_to_html


@dataclass(frozen=True, eq=False, kw_only=True)
class ReportPart:
    """Give whichever fields apply. All text is plain: the renderers escape it."""

    finding: Text | Point | None = None
    """A point under Findings, and in the terminal."""
    blocks: Sequence[Block] = ()
    """Usually one `Section`."""
    board: Board | None = None
    """The leaderboard under which the blocks and the figure stand. Without one, they follow all leaderboards."""
    figure: Callable[[str], Figure | None] | None = None
    """Called only if the report has room for the figure, with the name to give to `foldgap.figures.draw`."""
    figure_name: str = "figure"
    """The start of that name, as in `curves-1.svg`."""
    method: str = ""
    """Sentences for the methods text."""


def with_parts(analysis: Analysis, registry: Registry) -> Analysis:
    parts = []
    for source, part in registry.answers("foldgap_report_parts", analysis=analysis):
        with registry.guard(source, "a report part"):
            parts.append(_made_safe(part, source, registry, analysis))
    return replace(analysis, parts=tuple(parts))


def _made_safe(part: Any, source: str, registry: Registry, analysis: Analysis) -> ReportPart:
    if not isinstance(part, ReportPart):
        raise TypeError(f"it is a {type(part).__name__}, not a foldgap.sections.ReportPart")
    if part.board not in (None, *analysis.boards) or not isinstance(part.method, str):
        raise TypeError("its board should be one of analysis.boards, and its method a str")
    require_showable([Bullets([part.finding or ""]), Section("", part.blocks)])

    def figure(name: str) -> Figure | None:
        with registry.guard(source, f'the figure "{part.figure_name}"'):
            if (drawn := part.figure(name) if part.figure else None) is not None:
                require_showable([drawn])
            return drawn
        return None

    return replace(part, figure=figure) if part.figure else part


def require_showable(blocks: Sequence[Block]) -> None:
    """A plugin's block that cannot be shown must fail now, by itself, and not later with the whole report."""
    blocks_to_html(Document("", blocks).blocks)
