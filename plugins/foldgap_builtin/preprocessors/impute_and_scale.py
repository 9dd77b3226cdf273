"""Steps that fill in missing cells, or change a column's scale."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap

_HARMLESS = {"missing": True, "keeps_order": True, "same_columns": True, "changes_rows": False, "uses_labels": False}


@foldgap.preprocessor(
    nominal=True, in_folds={"by_class": False}, **_HARMLESS | {"uses_labels": lambda parameters: parameters["by_class"]}
)
def impute(
    *,
    strategy: Annotated[Literal["mean", "median"], Field(description="What fills a numeric column.")] = "mean",
    by_class: Annotated[
        bool, Field(description="Before the split, fill each class from its own rows. That is a leak, to be measured.")
    ] = False,
) -> Any:
    """Fills missing cells from the training rows; a nominal column gets its commonest value."""
    return _ImputerByClass(strategy) if by_class else foldgap.Imputer(strategy)


class _ImputerByClass(foldgap.Imputer):
    """A class that lacks a column altogether gets the filling of all rows."""

    def fit_table(self, table: foldgap.Table) -> foldgap.Table:
        X = super().fit_table(table).X.copy()
        for label in np.flatnonzero(table.class_counts):
            rows = np.flatnonzero(table.y == label)
            own = table.take(rows)
            X[rows] = np.where(np.isnan(own.X).all(axis=0), X[rows], foldgap.Imputer(self.strategy).fit_table(own).X)
        return table.with_features(X, table.columns)


@foldgap.preprocessor(numeric_only=True, preload=("sklearn.preprocessing",), **_HARMLESS)
def scale() -> Any:
    """Gives each numeric column mean 0 and standard deviation 1."""
    from sklearn.preprocessing import StandardScaler

    return StandardScaler()


@foldgap.preprocessor(numeric_only=True, preload=("sklearn.preprocessing",), **_HARMLESS)
def minmax() -> Any:
    """Maps each numeric column's training range to 0 to 1."""
    from sklearn.preprocessing import MinMaxScaler

    return MinMaxScaler()
