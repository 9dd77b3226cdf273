"""The way from an honest score, step by step, to the leaky one and to the published one."""

from matplotlib.figure import Figure as Canvas

from foldgap.analysis.model import Analysis, Board, Leak
from foldgap.figures import COLOURS, GREY, INK, draw, legend_above
from foldgap.report.document import Figure
from foldgap.report.figures.marks import HONEST, height_of, lines, mark_baseline
from foldgap.report.phrases import Scale, board_name, model_name, part_name, ranking_scale
from foldgap.suite.model import Claim


def steps_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    if (found := _subject(analysis, board)) is None:
        return None
    leak, scale, claim = found
    gaps = [part.gaps[scale.label] for part in leak.parts]
    scores = [each.value or 0 for each in (gaps[0].post_split, *(gap.pre_split for gap in gaps))]
    names = ["honest", *(f"+ {part_name(part)}" for part in leak.parts), *["published"] * bool(claim)]

    def paint(canvas: Canvas) -> None:
        axes = lines(canvas, names, scale)
        axes.plot(scores[0], 0, HONEST["marker"], color=HONEST["color"])
        texts = [scale.text(scores[0])]
        for at, gap in enumerate(gaps, 1):
            start, end = scores[at - 1 : at + 1]
            axes.barh(at, end - start, 0.55, start, color=COLOURS[1] if (gap.value or 0) > 0 else GREY)
            texts.append(f"{scale.text(end)} ({scale.change(end - start).text})")
        if claim:
            axes.plot(claim.value, len(names) - 1, "D", color=INK)
            texts.append(scale.text(claim.value))
        axes.vlines(scores[: len(names) - 1], range(len(names) - 1), range(1, len(names)), color=GREY, linewidth=0.8)
        for at, text in enumerate(texts):
            axes.text(1.01, at, text, transform=axes.get_yaxis_transform(), va="center", size=9)
        axes.use_sticky_edges = False
        mark_baseline(axes, board, scale, upright=True)
        legend_above(canvas)

    end = f"the figure of {claim.source}" if claim else "the leaky one"
    caption = f"From the honest {scale.label} of {model_name(leak.cell)} on {board_name(analysis, board)} to {end}."
    return draw(name, caption, paint, height=0.2 * len(names) + height_of(len(names)))


def _subject(analysis: Analysis, board: Board) -> tuple[Leak, Scale, Claim | None] | None:
    """The first claim with a leaky protocol, a headline before others; or else the largest gap that has parts."""
    scales = {metric.label: Scale.of(metric) for metric in analysis.metrics}
    replays = sorted(analysis.replays, key=lambda each: not each.claim.headline)
    choices: list[tuple[Leak, Scale, Claim | None]] = [
        (each.leak, scales[each.claim.metric], each.claim) for each in replays if each.leak and each.leak in board.leaks
    ]
    choices += [(leak, ranking_scale(board), None) for leak in board.leaks if len(leak.parts) > 1]
    for leak, scale, claim in choices:
        if leak.parts and all(part.gaps[scale.label].value is not None for part in leak.parts):
            return leak, scale, claim
    return None
