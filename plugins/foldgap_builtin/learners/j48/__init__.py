"""Weka's C4.5 decision tree."""

from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap_builtin.parameters import WEKA_LEARNER


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.tree"))
def j48(
    context: foldgap.Context,
    *,
    pruned: Annotated[bool, Field(description="Whether to prune the tree.")] = True,
    confidence: Annotated[float, Field(gt=0, le=0.5, description="A smaller one prunes more.")] = 0.25,
    min_leaf: Annotated[int, Field(ge=1, description="Fewest rows in at least two branches of a test.")] = 2,
    subtree_raising: Annotated[
        bool, Field(description="Whether pruning may put a branch in its parent's place.")
    ] = True,
) -> Any:
    """A C4.5 decision tree, as Weka's J48: gain ratio, multiway splits and error-based pruning."""
    from foldgap_builtin.learners.j48.tree import C45

    return C45(
        context.table.columns,
        context.table.classes,
        pruned=pruned,
        confidence=confidence,
        min_leaf=min_leaf,
        subtree_raising=subtree_raising,
    )
