"""Choosing columns by their scores."""

from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap


def _kernels(parameters: foldgap.Parameters) -> tuple[str, ...]:
    return ("numba", "foldgap_builtin.weka.kernels.mdl") if parameters["method"] in ("info_gain", "chi2") else ()


@foldgap.preprocessor(
    nominal=True,
    missing=True,
    keeps_order=True,
    changes_rows=False,
    uses_labels=lambda parameters: parameters["method"] != "variance",
    preload=_kernels,
)
def select(
    context: foldgap.Context,
    *,
    method: Annotated[
        Literal["info_gain", "chi2", "f_test", "variance"], Field(description="How each column is scored.")
    ] = "info_gain",
    k: Annotated[int, Field(ge=1, description="How many columns to keep; all of them if there are fewer.")] = 10,
) -> Any:
    """Keeps the k columns that score highest, in their original order. Among equal scores the earlier column wins.

    Information gain and chi-squared are Weka's: a numeric column is first cut by MDL, and scores 0 if no cut is
    worthwhile. The F-test is a one-way analysis of variance. Variance alone ignores the labels.
    """
    from foldgap_builtin.weka.selecting import Selector

    return Selector(context.table.columns, method=method, k=k)
