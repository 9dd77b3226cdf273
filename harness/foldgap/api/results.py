"""What `foldgap.run` returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from foldgap.analysis.model import Analysis
from foldgap.report import tables
from foldgap.report.outputs import leaderboard_html, leaderboard_markdown

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Results:
    """The DataFrames have the columns of the CSV files of the same names."""

    analysis: Analysis
    folder: Path | None
    """Where the report was written, if it was."""
    fits_made: int
    """How many fits this run made."""
    fits_reused: int
    """How many fits came from the store."""

    @cached_property
    def scores(self) -> DataFrame:
        """Every score of every arm, with its interval."""
        return self._frame("scores")

    @cached_property
    def ranking(self) -> DataFrame:
        """Each cell's rank, its verdicts against the best and the baseline, and whether it is recommended."""
        return self._frame("ranking").astype({"rank": "Int64"})

    @cached_property
    def leakage(self) -> DataFrame:
        """The gap, its verdict and its evidence, for each cell, shortcut and metric."""
        return self._frame("leakage")

    @cached_property
    def steps(self) -> DataFrame:
        """Each step's part of the pre-split gap, where a chain has several that can leak."""
        return self._frame("steps")

    @cached_property
    def parts(self) -> DataFrame:
        """The parts of any other shortcut's gap, such as that of `together`."""
        return self._frame("parts")

    @cached_property
    def claims(self) -> DataFrame:
        """Each claim beside its replay and the honest score."""
        return self._frame("claims")

    @cached_property
    def predictions(self) -> DataFrame:
        """Every out-of-fold prediction."""
        from pandas import DataFrame, concat

        parts = list(map(DataFrame, tables.predictions_parts(self.analysis)))
        whole = concat(parts or [DataFrame(columns=tables.predictions_header(self.analysis))], ignore_index=True)
        return whole.astype({"row": "Int64"})

    @cached_property
    def markdown(self) -> str:
        """The leaderboard, without figures."""
        return leaderboard_markdown(self.analysis)

    @property
    def failures(self) -> dict[tuple[str, str, str, str], str]:
        """The reason of each cell that failed, by its dataset, preprocessor, learner and validator."""
        return {each.cell.labels: each.reason for each in self.analysis.failures}

    @property
    def inflated(self) -> list[tuple[str, str, str, str]]:
        """The cells whose ranking metric the leakage check calls inflated, by any shortcut."""
        return list(dict.fromkeys(leak.cell.labels for board in self.analysis.boards for leak in board.inflated))

    def __repr__(self) -> str:
        plan = self.analysis.plan
        return f"<Results of {plan.suite.title!r}: {len(plan.cells)} cells, {len(self.failures)} failed>"

    def _repr_html_(self) -> str:
        return leaderboard_html(self.analysis)

    def _frame(self, name: str) -> DataFrame:
        from pandas import DataFrame

        return DataFrame(getattr(tables, f"{name}_columns")(self.analysis))
