"""The figure of a board's curves."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from foldgap.figures import COLOURS, DASHES, GREY, MARKERS, draw, label, legend_above
from foldgap.sections import Analysis, Board, Figure, board_name, listed, model_name
from foldgap_builtin.sections.curves import Curves, curves_of

_PANELS = {
    "roc": ("ROC", "false positive rate", "true positive rate"),
    "precision_recall": ("Precision-recall", "recall", "precision"),
    "calibration": ("Calibration", "predicted probability", "observed share"),
    "decision": ("Decision curve", "threshold probability", "net benefit"),
}
_REFERENCE: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "zorder": 1}
_TICKS, _TICK_NAMES = (0, 0.25, 0.5, 0.75, 1), ("0", "0.25", "0.5", "0.75", "1")


def curves_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    if (curves := curves_of(board)) is None:
        return None
    rows = curves.rows[: len(COLOURS)]
    if not (kinds := [kind for kind in _PANELS if any(getattr(each, kind) for each in rows)]):
        return None
    lines = (len(kinds) + 1) // 2

    def paint(canvas: Canvas) -> None:
        for at, kind in enumerate(kinds, 1):
            axes = canvas.add_subplot(lines, 2, at)
            _frame(axes, kind, curves)
            for each, colour, dashes, marker in zip(rows, COLOURS, DASHES, MARKERS, strict=False):
                if line := getattr(each, kind):
                    style: dict[str, Any] = {"marker": marker, "markersize": 4} if kind == "calibration" else {}
                    model = "" if style else label(model_name(each.row.cell), 44)
                    axes.plot(line.x, line.y, color=colour, linestyle=dashes, label=model, **style)
        legend_above(canvas, columns=2)

    table = board.dataset.data.table
    positive = table.classes[table.positive or 0]
    caption = (
        f'Curves of the top models on {board_name(analysis, board)}, for the class "{positive}". '
        "Grey lines mark chance"
        + (", perfect calibration, and treating everyone or no one." if "decision" in kinds else ".")
    )
    if lacking := [model_name(each.row.cell) for each in rows if each.calibration is None]:
        caption += f" Calibration and decision curves need probabilities, and are left out for {listed(lacking)}."
    return draw(name, caption, paint, height=0.6 + 2.9 * lines)


def _frame(axes: Axes, kind: str, curves: Curves) -> None:
    title, across, up = _PANELS[kind]
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.set_xticks(_TICKS, _TICK_NAMES)
    if kind == "decision":
        axes.plot(curves.treat_all.x, curves.treat_all.y, **_REFERENCE)
        axes.axhline(0, **_REFERENCE)
        # No model can gain more than the prevalence, and far below 0 the lines tell nothing more.
        axes.set_ylim(-0.2 * curves.prevalence, 1.05 * curves.prevalence)
        axes.locator_params("y", nbins=5)
        return
    axes.set_yticks(_TICKS, _TICK_NAMES)
    axes.plot((0, 1), (curves.prevalence,) * 2 if kind == "precision_recall" else (0, 1), **_REFERENCE)
