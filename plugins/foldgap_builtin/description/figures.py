"""The figures of a description. Each shows the columns with the highest information gain."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator, PercentFormatter

from foldgap import Floats, Ints, Table
from foldgap.figures import COLOURS, GREY, INK, MARKERS, draw, label, legend_above
from foldgap.sections import Figure
from foldgap_builtin.description.summaries import Exploration, summaries_of, value_counts_by_class

MOST_BOXED_CLASSES = 30
MOST_VALUES = 8
MOST_MAPPED = 30
MOST_POINTS = 1200
MOST_OUTLIERS = 25
_OTHER = "#b8bec5"


def figures_of(found: Exploration, prefix: str) -> dict[str, Figure]:
    makers = {"boxes": _boxes, "values": _values, "correlations": _correlations, "pairs": _pairs}
    return {name: figure for name, make in makers.items() if (figure := make(found, f"{prefix}-{name}"))}


def _boxes(found: Exploration, name: str) -> Figure | None:
    table = found.data.table
    classes = _largest_classes(table, MOST_BOXED_CLASSES)
    panels = 12 if len(classes) <= 6 else 6 if len(classes) <= 12 else 3
    places = list(islice((place for place in found.correlated if _is_graded(found, place)), panels))
    if not places:
        return None

    def paint(canvas: Canvas) -> None:
        cells = [table.X[np.ix_(table.y == each, places)] for each in classes]
        spreads = [summaries_of(each) for each in cells]
        for at, axes in enumerate(_panels(canvas, len(places), sharey=True)):
            for row, (values, spread) in enumerate(zip(cells, spreads, strict=True)):
                colour = COLOURS[row] if len(classes) <= len(COLOURS) else COLOURS[0]
                _, lower, median, upper, _ = spread.five_numbers[at]
                least, most = spread.whiskers[at]
                outliers = np.unique(values[(values[:, at] < least) | (values[:, at] > most), at])
                if len(outliers) > MOST_OUTLIERS:
                    outliers = outliers[np.linspace(0, len(outliers) - 1, MOST_OUTLIERS).astype(int)]
                axes.plot([least, most], [row, row], color=GREY, linewidth=1, zorder=1)
                axes.fill_between([lower, upper], row - 0.3, row + 0.3, color=colour, linewidth=0)
                axes.plot([median, median], [row - 0.3, row + 0.3], color=INK, linewidth=1.5)
                axes.plot(outliers, np.full(len(outliers), row), ".", color=colour, markersize=3)
            axes.set_title(label(table.columns[places[at]].name, 26))
            axes.set_yticks(range(len(classes)), [label(table.classes[each], 22) for each in classes])
            axes.set_ylim(len(classes) - 0.4, -0.6)
            axes.xaxis.set_major_locator(MaxNLocator(4))

    caption = f"Boxplots by class of {_chosen(len(places), len(found.correlated), 'numeric')}. Dots are outliers."
    if len(classes) < np.count_nonzero(table.class_counts):
        caption += f" Only the {len(classes)} largest classes are shown."
    return draw(name, caption, paint, height=_rows(len(places)) * (0.75 + 0.22 * len(classes)))


def _values(found: Exploration, name: str) -> Figure | None:
    table = found.data.table
    nominal = found.ranking[np.array(table.value_counts)[found.ranking] > 1]
    if not len(places := nominal[:6]):
        return None
    colouring = _colouring(table)

    def paint(canvas: Canvas) -> None:
        for place, axes in zip(places, _panels(canvas, len(places), across=2), strict=True):
            counts, values = value_counts_by_class(table, place), table.columns[place].values or ()
            sizes = counts.sum(axis=1)
            shown = np.sort(np.argsort(-sizes, kind="stable")[: min(MOST_VALUES, np.count_nonzero(sizes))])
            start = np.zeros(len(shown))
            for text, members, colour, _ in colouring:
                shares = counts[np.ix_(shown, members)].sum(axis=1) / sizes[shown]
                axes.barh(range(len(shown)), shares, left=start, color=colour, label=text, edgecolor="white")
                start += shares
            axes.set_yticks(range(len(shown)), [f"{label(values[at], 22)} ({sizes[at]:,})" for at in shown])
            axes.set(xlim=(0, 1), xticks=(0, 0.5, 1), title=label(table.columns[place].name, 22))
            axes.xaxis.set_major_formatter(PercentFormatter(1))
            axes.invert_yaxis()
        legend_above(canvas, columns=4, markerscale=2)

    caption = (
        f"The classes' shares in the commonest values of {_chosen(len(places), len(nominal), 'nominal')}. "
        "Row counts are in brackets."
    )
    return draw(name, caption, paint, height=0.5 + 1.9 * _rows(len(places), across=2))


def _correlations(found: Exploration, name: str) -> Figure | None:
    order = np.argsort(found.correlated[:MOST_MAPPED])
    if len(order) < 2:
        return None
    values = found.correlations[np.ix_(order, order)]
    names = [label(found.data.table.columns[place].name, 24) for place in found.correlated[order]]

    def paint(canvas: Canvas) -> None:
        axes = canvas.subplots()
        colours = colormaps["RdBu_r"].with_extremes(bad=_OTHER)
        image = axes.imshow(values, cmap=colours, vmin=-1, vmax=1, interpolation="none")
        axes.set_xticks(range(len(names)), names, rotation=50, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), names)
        axes.tick_params(length=0, labelsize=9 if len(names) <= 20 else 8)
        axes.spines[:].set_visible(False)
        canvas.colorbar(image, shrink=0.6, ticks=(-1, -0.5, 0, 0.5, 1), label="Pearson's r")
        for (row, column), value in np.ndenumerate(values) if len(names) <= 12 else ():
            if not np.isnan(value):
                ink = "white" if abs(value) > 0.6 else INK
                axes.text(column, row, f"{value:z.2f}", ha="center", va="center", fontsize=8, color=ink)

    caption = f"Correlations of {_chosen(len(names), len(found.correlated), 'numeric')}."
    return draw(name, caption, paint, height=min(7.2, 2.2 + 0.4 * len(names)))


def _pairs(found: Exploration, name: str) -> Figure | None:
    table = found.data.table
    if not (pairs := found.pairs[:6]):
        return None
    # The largest class is drawn first, so that it hides no other.
    colouring = sorted(_colouring(table), key=lambda each: -table.class_counts[each[1]].sum())
    random = np.random.default_rng(0)
    members = [np.flatnonzero(np.isin(table.y, each[1])) for each in colouring]
    shown = [random.choice(rows, min(len(rows), MOST_POINTS // len(members)), replace=False) for rows in members]
    jitter = {
        place: _jitter(table.X[np.concatenate(shown), place]) for pair in pairs for place in (pair.first, pair.second)
    }

    def paint(canvas: Canvas) -> None:
        for (first, second, value), axes in zip(pairs, _panels(canvas, len(pairs)), strict=True):
            for (text, _, colour, marker), rows in zip(colouring, shown, strict=True):
                across, up = (
                    table.X[rows, at] + random.uniform(-1, 1, len(rows)) * jitter[at] for at in (first, second)
                )
                style: dict[str, Any] = {"markersize": 3, "markeredgewidth": 0, "alpha": 0.6, "rasterized": True}
                axes.plot(across, up, marker, color=colour, label=text, **style)
            axes.set_xlabel(label(table.columns[first].name, 26))
            axes.set_ylabel(label(table.columns[second].name, 24))
            axes.set_title(f"r = {value:z.3f}")
            axes.locator_params(nbins=4)
        legend_above(canvas, columns=4, markerscale=2)

    caption = "The most correlated pairs." + " Columns with few values are jittered." * any(jitter.values())
    if (points := sum(map(len, shown))) < len(table):
        caption += f" A random {points:,} rows are drawn, with large classes thinned most."
    return draw(name, caption, paint, height=0.5 + 2.4 * _rows(len(pairs)))


def _is_graded(found: Exploration, place: int) -> bool:
    """A column of two values makes no box."""
    values, ends = found.data.table.X[:, place], found.summaries.five_numbers[place]
    return bool(((values > ends[0]) & (values < ends[4])).any())


def _jitter(values: Floats) -> float:
    """How far to scatter points that would otherwise hide each other."""
    levels = np.unique(values[~np.isnan(values)])
    return 0.3 * float(np.diff(levels).min()) if 1 < len(levels) <= min(30, len(values) / 3) else 0.0


def _largest_classes(table: Table, most: int) -> Ints:
    counts = table.class_counts
    return np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])


def _colouring(table: Table) -> list[tuple[str, Ints, str, str]]:
    """Legend text, classes, colour and marker. Classes for which no colour is left share grey."""
    largest = _largest_classes(table, len(COLOURS))
    own = [
        (label(table.classes[each], 24), largest[at : at + 1], COLOURS[at], MARKERS[at])
        for at, each in enumerate(largest)
    ]
    rest = np.setdiff1d(np.flatnonzero(table.class_counts), largest)
    return [*own, (f"{len(rest)} more", rest, _OTHER, ".")] if len(rest) else own


def _panels(canvas: Canvas, count: int, *, across: int = 3, sharey: bool = False) -> Sequence[Any]:
    panels = canvas.subplots(_rows(count, across), min(across, count), squeeze=False, sharey=sharey).ravel()
    for unused in panels[count:]:
        unused.remove()
    return list(panels[:count])


def _rows(panels: int, across: int = 3) -> int:
    return -(-panels // across)


def _chosen(shown: int, of: int, kind: str) -> str:
    return f"the {kind} columns" if shown == of else f"the {shown} {kind} columns with the highest information gain"
