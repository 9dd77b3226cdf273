"""The ranking metric against a swept parameter, in both arms."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from foldgap.analysis.model import Analysis, Board
from foldgap.analysis.rows import Row, Score
from foldgap.figures import draw, label, legend_above
from foldgap.plan.model import PRE_SPLIT, Cell
from foldgap.report.document import Figure
from foldgap.report.figures.marks import HONEST, LEAKY, mark_baseline, score_axis
from foldgap.report.phrases import Scale, board_name, listed, paired_name, ranking_scale
from foldgap.report.settings import as_written
from foldgap.suite.sweeps import swept_label

_MOST_PANELS = 6
_MOST_TICKS = 8


@dataclass
class _Series:
    """The rows that differ in one swept parameter alone."""

    parameter: str
    title: str
    points: list[tuple[Any, Row]] = field(default_factory=list)


def sweep_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    scale, every = ranking_scale(board), _series(analysis, board)
    if not (shown := every[:_MOST_PANELS]):
        return None
    leaky = {leak.cell: leak.gaps[scale.label].pre_split for leak in board.leaks if leak.arm == PRE_SPLIT}
    columns = 2 if len(shown) == 4 else min(3, len(shown))
    lines = math.ceil(len(shown) / columns)

    def paint(canvas: Canvas) -> None:
        for at, series in enumerate(shown):
            axes = canvas.add_subplot(lines, columns, at + 1, sharey=canvas.axes[0] if at else None)
            _panel(axes, series, leaky, scale)
            wrapped = textwrap.wrap(label(series.title, 160 // columns), 75 // columns)
            axes.set_title("\n".join(label(line, 84 // columns) for line in wrapped))
            score_axis(axes.yaxis, scale, named=at % columns == 0)
            axes.tick_params(labelleft=at % columns == 0)
        for axes in canvas.axes:
            mark_baseline(axes, board, scale, upright=False)
        legend_above(canvas)

    best = f", for {len(shown)} of {len(every):,} sweeps" * (len(shown) < len(every))
    swept = listed(dict.fromkeys(f'"{each.parameter}"' for each in shown))
    caption = f"How {scale.label} on {board_name(analysis, board)} moves with {swept}{best}."
    return draw(name, f"{caption} Bands are 95% intervals.", paint, height=0.7 + 2.5 * lines)


def _series(analysis: Analysis, board: Board) -> list[_Series]:
    """The series of each parameter, best first, taking turns so that every parameter is seen."""
    found: dict[tuple[str, str, str], dict[str, _Series]] = {}
    for row in board.contenders:
        for owner, parameter, value, title in _sweeps(row.cell):
            series = found.setdefault((*owner, parameter), {}).setdefault(title, _Series(parameter, title))
            series.points.append((value, row))
    order = {cell: at for at, cell in enumerate(analysis.plan.cells)}
    drawable = [[each for each in group.values() if len(each.points) > 1] for group in found.values()]
    for each in chain(*drawable):
        each.points.sort(key=lambda point: order[point[1].cell])
    return [each for each in chain(*zip_longest(*drawable)) if each]


def _sweeps(cell: Cell) -> Iterator[tuple[tuple[str, str], str, Any, str]]:
    """Each swept parameter's owner, name and value, and the model's name without that parameter."""
    for parameter, value in cell.chain.swept.items():
        rest = _without(cell.chain.family, cell.chain.swept, parameter)
        yield ("chain", cell.chain.family), parameter, value, paired_name(rest, cell.learner.label)
    for parameter, value in cell.learner.swept.items():
        rest = _without(cell.learner.family, cell.learner.swept, parameter)
        yield ("learner", cell.learner.family), parameter, value, paired_name(cell.chain.label, rest)


def _without(family: str, swept: Mapping[str, Any], parameter: str) -> str:
    return swept_label(family, {name: value for name, value in swept.items() if name != parameter})


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else as_written(value)


def _panel(axes: Axes, series: _Series, leaky: Mapping[Cell, Score], scale: Scale) -> None:
    values = [value for value, _ in series.points]
    numeric = all(
        isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value) for value in values
    )
    points = sorted(series.points, key=lambda point: point[0]) if numeric else series.points
    places = _places([value for value, _ in points]) if numeric else list(range(len(points)))
    for style, scores in [
        (LEAKY, [leaky.get(row.cell, Score(None)) for _, row in points]),
        (HONEST, [row.scores[scale.label] for _, row in points]),
    ]:
        middle, low, high = np.array([[each.value, each.low, each.high] for each in scores], dtype=float).T
        if np.isnan(middle).all():
            continue
        if numeric:
            axes.fill_between(places, low, high, color=style["color"], alpha=0.15, linewidth=0)
        else:
            axes.vlines(places, low, high, color=style["color"], alpha=0.25, linewidth=8)
        axes.plot(places, middle, linestyle="-" if numeric else "", markersize=5 if len(places) < 16 else 2, **style)
    ticks = _spread(places)
    names = [label(_shown(points[at][0]), 14) for at in ticks]
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if sum(map(len, names)) > 24 else {}
    axes.set_xticks([places[at] for at in ticks], names, **slanted)
    axes.set_xlabel(label(series.parameter))
    axes.margins(x=0.06 if numeric else 0.2)


def _places(values: Sequence[float]) -> Sequence[float]:
    """Sorted values, on a logarithmic scale if they grow by factors and not by steps."""
    by_factors = values[0] > 0 and values[-1] >= 20 * values[0] and values[(len(values) - 1) // 2] < values[-1] / 4
    return [math.log10(value) for value in values] if by_factors else values


def _spread(places: Sequence[float]) -> list[int]:
    """The points that get a tick, far enough apart for their labels."""
    room, ticks = (places[-1] - places[0]) / _MOST_TICKS, [0]
    for at, place in enumerate(places):
        if place - places[ticks[-1]] >= room and at:
            ticks.append(at)
    return ticks
