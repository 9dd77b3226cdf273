"""The critical-difference diagram."""

from bisect import bisect

from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from foldgap.analysis.model import Ranks
from foldgap.figures import COLOURS, GREY, INK, draw, label
from foldgap.report.document import Figure
from foldgap.report.sections.mean_ranks import entry_name

_MOST_ENTRIES = 20
_LINE = 0.24
_BAR = 0.5


def runs_within(means: list[float], critical: float) -> list[tuple[int, int]]:
    """The first and last place of each longest run of sorted mean ranks that cannot be told apart."""
    ends = [bisect(means, mean + critical) - 1 for mean in means]
    return [(first, last) for first, last in enumerate(ends) if last > first and last not in ends[:first]]


def ranks_figure(ranks: Ranks, name: str) -> Figure:
    entries = ranks.entries[:_MOST_ENTRIES]
    last, half = len(entries) - 1, (len(entries) + 1) // 2
    bars = runs_within([each.rank for each in entries], ranks.critical_difference)
    first_name = 1 + _BAR * len(bars)
    right = max(entries[-1].rank, 1 + ranks.critical_difference, len(entries))

    def paint(canvas: Canvas) -> None:
        axes = canvas.add_subplot()
        axes.set(xlim=(1, right), ylim=(first_name + half - 0.5, 0), yticks=[])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)
        axes.xaxis.tick_top()
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        for at, entry in enumerate(entries):
            on_left = at < half
            depth, edge = first_name + (at if on_left else last - at), 1 if on_left else right
            axes.plot([entry.rank, entry.rank, edge], [0, depth, depth], color=GREY, linewidth=1, clip_on=False)
            text = f"{label(entry_name(entry), 30)} ({entry.rank:.2f})"
            side, align = (-0.02, "right") if on_left else (1.02, "left")
            axes.text(side, depth, text, transform=axes.get_yaxis_transform(), ha=align, va="center", size=9)
        for at, (start, end) in enumerate(bars):
            ends = [entries[start].rank, entries[end].rank]
            axes.plot(ends, [0.6 + _BAR * at] * 2, color=COLOURS[0], linewidth=3.5, clip_on=False)
        axes.plot([1, 1 + ranks.critical_difference], [-1.4] * 2, color=INK, marker="|", markersize=7, clip_on=False)
        axes.set_title(f"critical difference: {ranks.critical_difference:.2f}", loc="left", pad=36, weight="normal")

    top = f" The best {len(entries)} of {len(ranks.entries):,} are shown." * (len(entries) < len(ranks.entries))
    caption = (
        f"Mean ranks over {len(ranks.datasets)} datasets; 1 is best. A bar joins models that Nemenyi's test cannot "
        f"tell apart.{top}"
    )
    return draw(name, caption, paint, height=_LINE * (first_name + half + 3.4))
