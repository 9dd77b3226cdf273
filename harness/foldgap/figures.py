"""For plugins too: the look of every figure, and turning one into the same small SVG each time."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any
from unicodedata import east_asian_width

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler

from foldgap.report.document import Figure, printable

# Okabe and Ito's colours, which colour-blind readers can tell apart. Vary the marker or the dashes with them.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = ("o", "s", "^", "D", "v", "P")
DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 2)))
INK, GREY = "#1f2328", "#6e7781"
WIDTH = 8.0

_STYLE: dict[Any, Any] = {
    # The paper is opaque, so a dark page behind the figure changes nothing.
    "figure.facecolor": "white",
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.07,
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e8ec",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "foldgap",
}
_MARK = "<!-- Written by foldgap. -->"
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_SHAPE = re.compile(r'<path d="[^"]*"')
_EXCESS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")


def draw(name: str, caption: str, paint: Callable[[Canvas], object], *, height: float) -> Figure:
    """`paint` fills a canvas `height` inches high. The file is called after `name`."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        # The viewer's fonts draw the text, so it does not matter which letters matplotlib's font lacks.
        warnings.filterwarnings("ignore", message="Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        canvas = Canvas(figsize=(WIDTH, height), dpi=72, layout="constrained")
        paint(canvas)
        output = io.StringIO()
        FigureCanvasSVG(canvas).print_svg(output, metadata=_NO_METADATA)
    stem = re.sub(r"[^a-z0-9_-]", "-", name.lower())[:60]
    return Figure(f"{stem}.svg", caption, _compact(output.getvalue()).replace("<defs>", f"{_MARK}\n<defs>", 1))


def label(text: str, longest: int = 40) -> str:
    """Users' text, made fit for a figure. A long one loses its middle, as sweeps differ at the end."""
    text = printable(text)
    longest = max(6, int(longest / _breadth(text)))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-(longest // 2 - 1) :]}"
    # Legends leave out a label that starts with an underscore.
    return f" {text}" if text.startswith("_") else text


def _breadth(text: str) -> float:
    """How much wider its letters are than lower-case Latin ones, on average."""
    extra = (1 if each in "WM@" or east_asian_width(each) in "WF" else 0.25 * each.isupper() for each in text)
    return 1 + sum(extra) / max(1, len(text))


def _compact(svg: str) -> str:
    svg = _SHAPE.sub(lambda shape: " ".join(_EXCESS_DIGITS.sub("", shape[0]).split()), svg[svg.index("<svg") :])
    return re.sub(r"\n +<", "\n<", svg)


def legend_above(canvas: Canvas, columns: int = 3, **style: Any) -> None:
    """One legend for all panels, with each label once."""
    found = {
        name: handle for axes in canvas.axes for handle, name in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    canvas.legend(found.values(), found.keys(), loc="outside upper center", ncols=columns, **style)
