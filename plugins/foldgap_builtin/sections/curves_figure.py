"""The figure of a board's curves."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from foldgap.figures import COLOURS, DASHES, GREY, MARKERS, draw, label, legend_above
from foldgap.sections import Analysis, Board, Figure, board_name, listed, model_name
from foldgap_builtin.sections.curves import curves_of, net_benefit

_ROWS_DRAWN = 5
_AXES = {
    "ROC": ("false positive rate", "true positive rate"),
    "Precision-recall": ("recall", "precision"),
    "Calibration": ("predicted probability", "observed share"),
    "Decision curve": ("threshold probability", "net benefit"),
}
_REFERENCE: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "zorder": 1}
_TICKS, _TICK_NAMES = (0, 0.25, 0.5, 0.75, 1), ("0", "0.25", "0.5", "0.75", "1")


def curves_figure(analysis: Analysis, board: Board, name: str) -> Figure | None:
    table = board.dataset.data.table
    top = [(row, row.predictions) for row in board.contenders if row.predictions]
    if table.positive is None or not top or (prevalence := (top[0][1].actual == table.positive).mean()) in (0, 1):
        return None
    models = [(model_name(row.cell), curves_of(made, table.positive)) for row, made in top[:_ROWS_DRAWN]]
    titles = max((list(curves) for _, curves in models), key=len)

    def paint(canvas: Canvas) -> None:
        for title, axes in zip(titles, canvas.subplots(len(titles) // 2, 2).flat, strict=True):
            _frame(axes, title, prevalence)
            for (model, curves), colour, dashes, marker in zip(models, COLOURS, DASHES, MARKERS, strict=False):
                if title in curves:
                    style: dict[str, Any] = {"marker": marker, "markersize": 4} if title == "Calibration" else {}
                    named = "" if style else label(model, 44)
                    axes.plot(*curves[title], color=colour, linestyle=dashes, label=named, **style)
        legend_above(canvas, columns=2)

    caption = (
        f'Curves of the top models on {board_name(analysis, board)}, for the class "{table.classes[table.positive]}". '
        "Grey lines mark chance"
        + (", perfect calibration, and treating everyone or no one." if "Calibration" in titles else ".")
    )
    if lacking := [model for model, curves in models if "Calibration" not in curves]:
        caption += f" Calibration and decision curves need probabilities, and are left out for {listed(lacking)}."
    return draw(name, caption, paint, height=0.6 + 1.45 * len(titles))


def _frame(axes: Axes, title: str, prevalence: float) -> None:
    across, up = _AXES[title]
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.set_xticks(_TICKS, _TICK_NAMES)
    if title == "Decision curve":
        axes.plot(*net_benefit(prevalence, 1 - prevalence), **_REFERENCE)  # Treating everyone.
        axes.axhline(0, **_REFERENCE)
        # No model can gain more than the prevalence, and far below 0 the lines tell nothing more.
        axes.set_ylim(-0.2 * prevalence, 1.05 * prevalence)
        axes.locator_params("y", nbins=5)
        return
    axes.set_yticks(_TICKS, _TICK_NAMES)
    axes.plot((0, 1), (prevalence,) * 2 if title == "Precision-recall" else (0, 1), **_REFERENCE)
