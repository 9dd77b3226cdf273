"""Turns numeric columns into intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Column, Floats, Table
from foldgap_builtin.parameters import AS_IN_WEKA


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
    *,
    method: Annotated[
        Literal["mdl", "equal_width"], Field(description="Fayyad and Irani's cuts by the labels, or even ones.")
    ] = "mdl",
    bins: Annotated[int | None, Field(ge=2, le=10_000, description="Bins of equal width; 10 if not given.")] = None,
    better_encoding: Annotated[bool, Field(description="MDL charges for the possible cuts, not the rows.")] = False,
) -> Any:
    """Turns numeric columns into nominal intervals, as Weka's two Discretize filters."""
    return Discretizer(method, bins or 10, better_encoding)


@dataclass
class Discretizer:
    method: str
    bins: int
    better_encoding: bool

    def fit_table(self, table: Table) -> Table:
        cuts = self._mdl_cuts(table) if self.method == "mdl" else self._equal_width_cuts(table.X)
        self.cuts_ = {place: cuts[place] for place in np.flatnonzero(~table.nominal).tolist()}
        self._columns = [
            Column(column.name, _intervals(self.cuts_[place])) if place in self.cuts_ else column
            for place, column in enumerate(table.columns)
        ]
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        """A bin includes its upper edge. Missing cells stay missing."""
        binned = np.array(table.X.T, order="C")
        for place, cuts in self.cuts_.items():
            binned[place] = np.searchsorted(cuts, binned[place]) if cuts else 0
        return table.with_features(np.where(np.isnan(table.X), np.nan, binned.T), self._columns)

    def _mdl_cuts(self, table: Table) -> list[list[float]]:
        from foldgap_builtin.weka.kernels.compiler import by_column
        from foldgap_builtin.weka.kernels.mdl import mdl_cuts

        training = by_column(table.X, np.array(table.value_counts, dtype=np.int64), table.y, int(table.y.max()) + 1)
        cuts, counts = mdl_cuts(training, self.better_encoding)
        return [cuts[start:stop] for start, stop in pairwise([0, *np.cumsum(counts).tolist()])]

    def _equal_width_cuts(self, X: Floats) -> list[list[float]]:
        lowest = np.fmin.reduce(X, axis=0)
        widths = (np.fmax.reduce(X, axis=0) - lowest) / self.bins
        cuts = lowest[:, None] + np.arange(1, self.bins) * widths[:, None]
        return [each if width > 0 else [] for each, width in zip(cuts.tolist(), widths.tolist(), strict=True)]


def _intervals(cuts: list[float]) -> tuple[str, ...]:
    if not cuts:
        return ("all",)
    edges = [f"{cut:.6g}" for cut in cuts]
    if len(set(edges)) < len(edges):
        edges = list(map(repr, cuts))
    return (*(f"({low}, {high}]" for low, high in pairwise(["-inf", *edges])), f"({edges[-1]}, inf)")
