"""Weka's learners, filters and folds, with Weka's defaults and results."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap

_PACKAGE = "foldgap_builtin.weka"
# Weka's results depend on the order of the rows, and it gives a tie to the first class.
_AS_IN_WEKA = {"nominal": True, "missing": True, "keeps_order": True}
_LEARNER = {**_AS_IN_WEKA, "predicts_likeliest": True, "settles_ties": True}


@foldgap.learner(**_LEARNER, preload=("numba", f"{_PACKAGE}.c45"))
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
    from foldgap_builtin.weka.c45 import C45

    return C45(
        context.table.columns,
        context.table.classes,
        pruned=pruned,
        confidence=confidence,
        min_leaf=min_leaf,
        subtree_raising=subtree_raising,
    )


@foldgap.learner(**_LEARNER, preload=(f"{_PACKAGE}.bayes",))
def naive_bayes(context: foldgap.Context) -> Any:
    """Naive Bayes on nominal and numeric columns together, as Weka's NaiveBayes."""
    from foldgap_builtin.weka.bayes import Bayes

    return Bayes(context.table.columns, context.table.classes)


def _solver_modules(parameters: foldgap.Parameters) -> tuple[str, ...]:
    solver = ("sklearn.svm",) if parameters["solver"] == "svc" else ("numba", f"{_PACKAGE}.kernels.keerthi")
    return f"{_PACKAGE}.smo", *solver


@foldgap.learner(**_LEARNER, preload=_solver_modules)
def smo(
    context: foldgap.Context,
    *,
    C: Annotated[float, Field(gt=0, description="Penalty for errors; a smaller one regularises more.")] = 1.0,
    tol: Annotated[float, Field(ge=1e-8, lt=1, description="Tolerance at which the solver stops.")] = 1e-3,
    solver: Annotated[
        Literal["weka", "svc"],
        Field(description="Weka's iteration, or scikit-learn's SVC, which ends nearer the optimum."),
    ] = "weka",
) -> Any:
    """A linear support vector machine that imputes, encodes and scales for itself, as Weka's SMO.

    Its probabilities are shares of the votes between pairs of classes. With two classes they are 0 or 1, so its AUC
    equals its balanced accuracy; `svm` ranks by the margin.
    """
    from foldgap_builtin.weka.smo import PairwiseMachines

    return PairwiseMachines(context.table.columns, context.table.classes, C=C, tol=tol, solver=solver)


@foldgap.learner(**_LEARNER, preload=("numba", f"{_PACKAGE}.one_column"))
def one_r(
    context: foldgap.Context,
    *,
    min_bucket: Annotated[int, Field(ge=1, description="Fewest rows of its class in a numeric interval.")] = 6,
) -> Any:
    """The rule on a single column that gets the most training rows right, as Weka's OneR."""
    from foldgap_builtin.weka.one_column import OneRule

    return OneRule(context.table.columns, context.table.classes, min_bucket=min_bucket)


@foldgap.learner(**_LEARNER, preload=("numba", f"{_PACKAGE}.one_column"))
def decision_stump(context: foldgap.Context) -> Any:
    """One two-way test, chosen by entropy, with a third branch for missing cells, as Weka's DecisionStump."""
    from foldgap_builtin.weka.one_column import Stump

    return Stump(context.table.columns, context.table.classes)


def _by_mdl(parameters: foldgap.Parameters) -> bool:
    return parameters["method"] == "mdl"


def _settings_fit_method(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if _by_mdl(parameters) and parameters["bins"] is not None:
        yield 'MDL chooses the number of bins itself; remove bins, or set method = "equal_width"'
    if not _by_mdl(parameters) and parameters["better_encoding"]:
        yield 'better_encoding is a setting of MDL; remove it, or set method = "mdl"'


@foldgap.preprocessor(
    **_AS_IN_WEKA,
    changes_rows=False,
    uses_labels=_by_mdl,
    check=_settings_fit_method,
    preload=lambda parameters: ("numba", f"{_PACKAGE}.kernels.mdl") if _by_mdl(parameters) else (),
)
def discretize(
    context: foldgap.Context,
    *,
    method: Annotated[
        Literal["mdl", "equal_width"], Field(description="Fayyad and Irani's cuts by the labels, or even ones.")
    ] = "mdl",
    bins: Annotated[int | None, Field(ge=2, le=10_000, description="Bins of equal width; 10 if not given.")] = None,
    better_encoding: Annotated[bool, Field(description="MDL charges for the possible cuts, not the rows.")] = False,
) -> Any:
    """Turns numeric columns into nominal intervals, as Weka's two Discretize filters."""
    from foldgap_builtin.weka.discretizing import Discretizer

    return Discretizer(context.table.columns, method=method, bins=bins or 10, better_encoding=better_encoding)


def _leaves_rows(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    from foldgap_builtin.weka.resampling import Resample

    if upcoming.class_counts:
        try:
            Resample(**parameters).draws(list(upcoming.class_counts.values()))
        except foldgap.Problem as problem:
            yield from problem.problems


@foldgap.preprocessor(**_AS_IN_WEKA, changes_rows=True, uses_labels=True, same_columns=True, check=_leaves_rows)
def resample(
    context: foldgap.Context,
    *,
    times: Annotated[int, Field(ge=1, le=1000, description="Passes, each on the output of the last.")] = 1,
    bias: Annotated[float, Field(ge=0, le=1, description="0 keeps the class counts; 1 makes them equal.")] = 0.0,
    percent: Annotated[
        float, Field(gt=0, le=1e6, description="Size of each pass's output, against its input.")
    ] = 100.0,
    replacement: Annotated[bool, Field(description="Whether a row can be drawn more than once.")] = True,
) -> Any:
    """Draws rows at random within each class, as Weka's supervised Resample. With `seed = 1` they are Weka's rows."""
    from foldgap_builtin.weka.resampling import Resample

    return Resample(times=times, bias=bias, percent=percent, replacement=replacement, seed=context.seed)


def _enough_rows(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    from foldgap_builtin.weka.folds import too_many_folds

    if upcoming.class_counts:
        yield from too_many_folds(parameters["folds"], sum(upcoming.class_counts.values()))


@foldgap.validator(check=_enough_rows)
def weka_kfold(
    context: foldgap.Context, *, folds: Annotated[int, Field(ge=2, description="How many folds.")] = 10
) -> Any:
    """Stratified cross-validation as Weka deals it. With `seed = 1` the folds are those of Weka's default.

    A class may have fewer rows than there are folds.
    """
    from foldgap_builtin.weka.folds import WekaKFold

    return WekaKFold(folds, context.seed)
