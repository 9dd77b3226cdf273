"""Weka's two learners that predict from a single column."""

from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap_builtin.parameters import WEKA_LEARNER


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.models"))
def one_r(
    context: foldgap.Context,
    *,
    min_bucket: Annotated[int, Field(ge=1, description="Fewest rows of its class in a numeric interval.")] = 6,
) -> Any:
    """The rule on a single column that gets the most training rows right, as Weka's OneR."""
    from foldgap_builtin.learners.one_column.models import OneRule

    return OneRule(context.table.columns, context.table.classes, min_bucket=min_bucket)


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.models"))
def decision_stump(context: foldgap.Context) -> Any:
    """One two-way test, chosen by entropy, with a third branch for missing cells, as Weka's DecisionStump."""
    from foldgap_builtin.learners.one_column.models import Stump

    return Stump(context.table.columns, context.table.classes)
