"""Turns numeric columns into intervals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Column, Floats, Ints
from foldgap_builtin.parameters import AS_IN_WEKA
from foldgap_builtin.weka.base import Step, count_values

_UNCUT = ("all",)


def _by_mdl(parameters: foldgap.Parameters) -> bool:
    return parameters["method"] == "mdl"


def _settings_fit_method(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if _by_mdl(parameters) and parameters["bins"] is not None:
        yield 'MDL chooses the number of bins itself; remove bins, or set method = "equal_width"'
    if not _by_mdl(parameters) and parameters["better_encoding"]:
        yield 'better_encoding is a setting of MDL; remove it, or set method = "mdl"'


@foldgap.preprocessor(
    **AS_IN_WEKA,
    changes_rows=False,
    uses_labels=_by_mdl,
    check=_settings_fit_method,
    preload=lambda parameters: ("numba", "foldgap_builtin.weka.kernels.mdl") if _by_mdl(parameters) else (),
)
def discretize(
    context: foldgap.Context,
    *,
    method: Annotated[
        Literal["mdl", "equal_width"], Field(description="Fayyad and Irani's cuts by the labels, or even ones.")
    ] = "mdl",
    bins: Annotated[int | None, Field(ge=2, le=10_000, description="Bins of equal width; 10 if not given.")] = None,
    better_encoding: Annotated[bool, Field(description="MDL charges for the possible cuts, not the rows.")] = False,
) -> Any:
    """Turns numeric columns into nominal intervals, as Weka's two Discretize filters."""
    return Discretizer(context.table.columns, method=method, bins=bins or 10, better_encoding=better_encoding)


@dataclass(eq=False, kw_only=True)
class Discretizer(Step):
    method: Literal["mdl", "equal_width"] = "mdl"
    bins: int = 10
    better_encoding: bool = False

    def fit(self, X: Floats, y: Ints) -> Self:
        value_counts = count_values(self.columns)
        cuts = self._mdl_cuts(X, y, value_counts) if self.method == "mdl" else self._equal_width_cuts(X)
        self.cuts_ = {place: cuts[place] for place in np.flatnonzero(value_counts == 0).tolist()}
        """The cuts of each numeric column, by its place."""
        return self

    def _mdl_cuts(self, X: Floats, y: Ints, value_counts: Ints) -> list[list[float]]:
        from foldgap_builtin.weka.kernels.compiler import by_column
        from foldgap_builtin.weka.kernels.mdl import mdl_cuts

        cuts, counts = mdl_cuts(by_column(X, value_counts, y, int(y.max()) + 1), self.better_encoding)
        return [cuts[start:stop] for start, stop in pairwise([0, *np.cumsum(counts).tolist()])]

    def _equal_width_cuts(self, X: Floats) -> list[list[float]]:
        lowest = np.fmin.reduce(X, axis=0)
        widths = (np.fmax.reduce(X, axis=0) - lowest) / self.bins
        cuts = lowest[:, None] + np.arange(1, self.bins) * widths[:, None]
        return [each if width > 0 else [] for each, width in zip(cuts.tolist(), widths.tolist(), strict=True)]

    def transform(self, X: Floats) -> Floats:
        """A bin includes its upper edge. Missing cells stay missing."""
        binned = np.array(X.T, dtype=np.float64, order="C")
        for place, cuts in self.cuts_.items():
            binned[place] = np.searchsorted(cuts, binned[place]) if cuts else 0
        return np.where(np.isnan(X), X, binned.T)

    def output_columns(self, columns: Sequence[Column]) -> list[Column]:
        return [
            Column(column.name, _intervals(self.cuts_[place])) if place in self.cuts_ else column
            for place, column in enumerate(columns)
        ]


def _intervals(cuts: list[float]) -> tuple[str, ...]:
    if not cuts:
        return _UNCUT
    edges = [f"{cut:.6g}" for cut in cuts]
    if len(set(edges)) < len(edges):
        edges = list(map(repr, cuts))
    return (*(f"({low}, {high}]" for low, high in pairwise(["-inf", *edges])), f"({edges[-1]}, inf)")
