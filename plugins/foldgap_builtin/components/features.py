"""Steps that choose or project columns, and that cap or remove outliers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap_builtin.columns import NamedColumns
from foldgap_builtin.outliers import CapOutliers, RemoveOutliers, outside_fences

Names = Annotated[list[str], Field(min_length=1, description="The columns' names.")]
Factor = Annotated[float, Field(gt=0, description="How many interquartile ranges beyond a quartile an outlier lies.")]
Replace = Annotated[bool, Field(description="Whether the new columns replace the old ones, or join them.")]

ON_ANY_COLUMNS = {"nominal": True, "missing": True, "changes_rows": False, "uses_labels": False}
# The labels are used only to keep a class from vanishing.
REMOVES_ROWS = {"nominal": True, "missing": True, "changes_rows": True, "uses_labels": True, "same_columns": True}


def _names_exist(keep: bool) -> Callable[[foldgap.Parameters, foldgap.Upcoming], Iterator[str]]:
    def check(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
        if upcoming.columns is not None:
            yield from NamedColumns(parameters["columns"], keep).problems(upcoming.columns)

    return check


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, check=_names_exist(keep=True))
def keep_columns(*, columns: Names) -> Any:
    """Keeps only the named columns."""
    return NamedColumns(columns, keep=True)


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, check=_names_exist(keep=False))
def drop_columns(*, columns: Names) -> Any:
    """Drops the named columns."""
    return NamedColumns(columns, keep=False)


@foldgap.preprocessor(keeps_order=True, changes_rows=False, uses_labels=False, preload=("foldgap_builtin.projection",))
def pca(
    context: foldgap.Context,
    *,
    n_components: Annotated[
        Annotated[int, Field(ge=1)] | Annotated[float, Field(gt=0, lt=1)],
        Field(description="The most components to keep, or the share of the variance that they must explain."),
    ] = 0.95,
    whiten: Annotated[bool, Field(description="Whether each component is scaled to unit variance.")] = False,
) -> Any:
    """Principal components. Put `scale` first, unless the columns share a unit."""
    from foldgap_builtin.projection import NamedPCA

    return NamedPCA(min(n_components, *context.table.X.shape), whiten=whiten)


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, same_columns=True)
def cap_outliers(*, factor: Factor = 1.5) -> Any:
    """Moves outliers in numeric columns to the fences of the training rows, by the interquartile rule.

    A column whose quartiles are equal is left alone.
    """
    return CapOutliers(factor)


@foldgap.preprocessor(**REMOVES_ROWS, keeps_order=True)
def remove_outliers(*, factor: Factor = 1.5) -> Any:
    """Removes the training rows that have an outlier in any numeric column, by the interquartile rule.

    A column whose quartiles are equal is left out. A class that would lose every row keeps them all, with a warning.
    """
    return RemoveOutliers(partial(outside_fences, factor=factor))
