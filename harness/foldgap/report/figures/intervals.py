"""A line for each model: its score with its interval, or its two arms."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from foldgap.analysis.model import Analysis, Board
from foldgap.figures import COLOURS, GREY, draw, label, legend_above
from foldgap.plan.model import Cell
from foldgap.report.document import Figure
from foldgap.report.figures.marks import HONEST, LEAKY, mark_baseline, score_axis
from foldgap.report.phrases import Scale, board_name, model_name, ranking_scale

_MOST_LINES = 20


def scores_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    scale, ranked = ranking_scale(board), board.contenders
    if not (rows := ranked[:_MOST_LINES]):
        return None
    scores = [row.scores[scale.label] for row in rows]

    def paint(canvas: Canvas) -> None:
        axes = _lines(canvas, [row.cell for row in rows], scale)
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
    return draw(name, caption, paint, height=_height(len(rows)))


def leakage_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    scale = ranking_scale(board)
    measured = [leak for leak in board.leaks if leak.gaps[scale.label].value is not None]
    if not (leaks := measured[:_MOST_LINES]):
        return None
    gaps = [leak.gaps[scale.label] for leak in leaks]

    def paint(canvas: Canvas) -> None:
        axes = _lines(canvas, [leak.cell for leak in leaks], scale)
        places = range(len(gaps))
        honest, leaky = [gap.post_split.value or 0 for gap in gaps], [gap.pre_split.value or 0 for gap in gaps]
        axes.hlines(places, honest, leaky, color="#b6bec7", linewidth=2)
        axes.plot(leaky, places, linestyle="", **LEAKY)
        axes.plot(honest, places, linestyle="", **HONEST)
        for at, gap in enumerate(gaps):
            weight = "bold" if gap.verdict == "inflated" else "normal"
            verdict = gap.verdict.replace("_", " ")
            axes.text(1.01, at, verdict, transform=axes.get_yaxis_transform(), va="center", size=9, weight=weight)
        mark_baseline(axes, board, scale, upright=True)
        legend_above(canvas)

    top = f", for the {len(leaks)} largest of {len(measured):,} gaps" * (len(leaks) < len(measured))
    caption = f"Pre-split against post-split {scale.label} on {board_name(analysis, board)}{top}."
    return draw(name, caption, paint, height=_height(len(leaks)))


def _lines(canvas: Canvas, cells: Sequence[Cell], scale: Scale) -> Axes:
    axes = canvas.add_subplot()
    axes.set_yticks(range(len(cells)), [label(model_name(cell), 58) for cell in cells])
    axes.set_ylim(len(cells) - 0.4, -0.6)
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    score_axis(axes.xaxis, scale)
    return axes


def _height(lines: int) -> float:
    return 1.15 + 0.22 * lines
