"""scikit-learn's decision tree and random forest. Each fit uses one thread."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap
from foldgap_builtin.parameters import ClassWeight, Depth, LeafSize


@foldgap.learner(missing=True, keeps_order=True, predicts_likeliest=True, preload=("sklearn.tree",))
def cart(
    *,
    criterion: Annotated[Literal["gini", "entropy"], Field(description="How a split is judged.")] = "gini",
    max_depth: Depth = None,
    min_samples_leaf: LeafSize = 1,
    ccp_alpha: Annotated[float, Field(ge=0, description="Strength of cost-complexity pruning.")] = 0.0,
    class_weight: ClassWeight = None,
) -> Any:
    """A binary decision tree."""
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(
        criterion=criterion,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        ccp_alpha=ccp_alpha,
        class_weight=class_weight,
    )


def _is_fast(parameters: foldgap.Parameters) -> bool:
    return parameters["engine"] == "fast"


def _engine_is_installed(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if _is_fast(parameters) and find_spec("sklearnex") is None:
        yield 'engine = "fast" needs scikit-learn-intelex, which runs on x86-64; pip install "foldgap[fast]"'


@foldgap.learner(
    # Given a missing value, the fast engine would silently hand the fit to the slow one.
    missing=lambda parameters: not _is_fast(parameters),
    keeps_order=True,
    predicts_likeliest=True,
    check=_engine_is_installed,
    may_use=("sklearnex",),
    preload=lambda parameters: ("sklearnex.ensemble" if _is_fast(parameters) else "sklearn.ensemble",),
)
def random_forest(
    *,
    n_estimators: Annotated[int, Field(ge=1, le=100_000, description="How many trees.")] = 100,
    max_features: Annotated[
        Annotated[int, Field(ge=1)] | Annotated[float, Field(gt=0, le=1)] | Literal["sqrt", "log2"],
        Field(description="Columns tried at each split: a count, a share, or a function of their number."),
    ] = "sqrt",
    max_depth: Depth = None,
    min_samples_leaf: LeafSize = 1,
    class_weight: ClassWeight = None,
    engine: Annotated[
        Literal["sklearn", "fast"],
        Field(description='"fast" is scikit-learn-intelex, from the extra `fast`. It grows other trees.'),
    ] = "sklearn",
) -> Any:
    """Random forest."""
    if engine == "fast":
        from sklearnex.ensemble import RandomForestClassifier
    else:
        from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(
        n_estimators=n_estimators,
        max_features=max_features,
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        class_weight=class_weight,
        n_jobs=1,
    )
