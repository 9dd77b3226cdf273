"""A line for each model: its score with its interval, or its two arms."""

from typing import Any

from matplotlib.figure import Figure as Canvas

from foldgap.analysis.model import Analysis, Board
from foldgap.figures import COLOURS, GREY, draw, legend_above
from foldgap.report.document import Figure
from foldgap.report.figures.marks import HONEST, LEAKY, height_of, lines, mark_baseline
from foldgap.report.phrases import board_name, has_shortcuts, model_name, ranking_scale

_MOST_LINES = 20


def scores_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    scale, ranked = ranking_scale(board), board.contenders
    if not (rows := ranked[:_MOST_LINES]):
        return None
    scores = [row.scores[scale.label] for row in rows]

    def paint(canvas: Canvas) -> None:
        axes = lines(canvas, [model_name(row.cell) for row in rows], scale)
        for worse, text in [(False, "best, or cannot be told from it"), (True, "clearly worse")]:
            places = [at for at, row in enumerate(rows) if bool(row.against_best and not row.like_best) == worse]
            if not places:
                continue
            colour = GREY if worse else COLOURS[0]
            spans = [(at, scores[at].low, scores[at].high) for at in places if scores[at].low is not None]
            if spans:
                axes.hlines(*zip(*spans, strict=True), color=colour, linewidth=1.6)
            values = [scores[at].value or 0 for at in places]
            axes.plot(values, places, "o", color=colour, markerfacecolor="white" if worse else colour, label=text)
        mark_baseline(axes, board, scale, upright=True)
        legend_above(canvas)

    top = f", for the top {len(rows)} of {len(ranked):,} models" * (len(rows) < len(ranked))
    caption = f"Honest {scale.label} on {board_name(analysis, board)}, with 95% intervals{top}."
    return draw(name, caption, paint, height=height_of(len(rows)))


def leakage_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    scale = ranking_scale(board)
    measured = [leak for leak in board.leaks if leak.gaps[scale.label].value is not None]
    if not (leaks := measured[:_MOST_LINES]):
        return None
    gaps, is_named = [leak.gaps[scale.label] for leak in leaks], has_shortcuts([board])

    styles: list[dict[str, Any]] = [LEAKY, HONEST]
    if is_named:
        styles = [LEAKY | {"label": "with the shortcut"}, HONEST | {"label": "honest"}]

    def paint(canvas: Canvas) -> None:
        axes = lines(canvas, [f"{leak.arm.label}: " * is_named + model_name(leak.cell) for leak in leaks], scale)
        places = range(len(gaps))
        honest, leaky = [gap.post_split.value or 0 for gap in gaps], [gap.pre_split.value or 0 for gap in gaps]
        axes.hlines(places, honest, leaky, color="#b6bec7", linewidth=2)
        for values, style in zip((leaky, honest), styles, strict=True):
            axes.plot(values, places, linestyle="", **style)
        for at, gap in enumerate(gaps):
            weight = "bold" if gap.verdict == "inflated" else "normal"
            verdict = gap.verdict.replace("_", " ")
            axes.text(1.01, at, verdict, transform=axes.get_yaxis_transform(), va="center", size=9, weight=weight)
        mark_baseline(axes, board, scale, upright=True)
        legend_above(canvas)

    top = f", for the {len(leaks)} largest of {len(measured):,} gaps" * (len(leaks) < len(measured))
    arms = "Leaky against honest" if is_named else "Pre-split against post-split"
    caption = f"{arms} {scale.label} on {board_name(analysis, board)}{top}."
    return draw(name, caption, paint, height=height_of(len(leaks)))
