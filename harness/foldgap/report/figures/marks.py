"""What the figures of scores have in common."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from foldgap.analysis.model import Board
from foldgap.figures import COLOURS, GREY, label
from foldgap.report.phrases import Scale

HONEST: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "label": "split first (honest)"}
LEAKY: dict[str, Any] = {"color": COLOURS[1], "marker": "s", "label": "preprocessed, then split (leaky)"}
_BASELINE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1.2}


def score_axis(axis: Axis, scale: Scale, *, named: bool = True) -> None:
    axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    if scale.percent:
        axis.set_major_formatter(lambda value, _: f"{100 * value:zg}%")
    axis.grid(True)
    if named:
        axis.set_label_text(label(scale.label))


def mark_baseline(axes: Axes, board: Board, scale: Scale, *, upright: bool) -> None:
    """Call it last. A baseline so far off that it would squeeze the scores together is named but not drawn."""
    if (majority := board.baseline.scores[scale.label].value) is None:
        return
    low, high = axes.get_xlim() if upright else axes.get_ylim()
    if abs(majority - (low + high) / 2) > 2.5 * (high - low):
        axes.plot([], [], linestyle="", label=f"majority class: {scale.text(majority)}, off the scale")
    else:
        (axes.axvline if upright else axes.axhline)(majority, label="majority class", **_BASELINE)


def lines(canvas: Canvas, names: Sequence[str], scale: Scale) -> Axes:
    """Axes with a line for each name, from the top, and the scores across."""
    axes = canvas.add_subplot()
    axes.set_yticks(range(len(names)), [label(name, 58) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    score_axis(axes.xaxis, scale)
    return axes


def height_of(count: int) -> float:
    return 1.15 + 0.22 * count
