"""Steps that fill in missing cells, or change a column's scale."""

from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap

_HARMLESS = {"missing": True, "keeps_order": True, "same_columns": True, "changes_rows": False, "uses_labels": False}


@foldgap.preprocessor(nominal=True, **_HARMLESS)
def impute(
    *, strategy: Annotated[Literal["mean", "median"], Field(description="What fills a numeric column.")] = "mean"
) -> Any:
    """Fills missing cells from the training rows; a nominal column gets its commonest value."""
    return foldgap.Imputer(strategy)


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
