"""Decision trees: scikit-learn's tree and forest, Weka's C4.5, and Weka's two trees of one level."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap
from foldgap_builtin.parameters import WEKA_LEARNER, ClassWeight, Depth, LeafSize, settings_in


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
    settings = settings_in(locals())
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(**settings)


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
    settings = settings_in(locals())
    if settings.pop("engine") == "fast":
        from sklearnex.ensemble import RandomForestClassifier
    else:
        from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(**settings, n_jobs=1)


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.c45"))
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
    from foldgap_builtin.learners.trees.c45 import C45

    return C45(context.table.columns, context.table.classes, pruned, confidence, min_leaf, subtree_raising)


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.one_column"))
def one_r(
    context: foldgap.Context,
    *,
    min_bucket: Annotated[int, Field(ge=1, description="Fewest rows of its class in a numeric interval.")] = 6,
) -> Any:
    """The rule on a single column that gets the most training rows right, as Weka's OneR."""
    from foldgap_builtin.learners.trees.one_column import OneRule

    return OneRule(context.table.columns, context.table.classes, min_bucket)


@foldgap.learner(**WEKA_LEARNER, preload=("numba", f"{__name__}.one_column"))
def decision_stump(context: foldgap.Context) -> Any:
    """One two-way test, chosen by entropy, with a third branch for missing cells, as Weka's DecisionStump."""
    from foldgap_builtin.learners.trees.one_column import Stump

    return Stump(context.table.columns, context.table.classes)
