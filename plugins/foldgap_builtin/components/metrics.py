"""The built-in metrics. Each equals scikit-learn's wherever that is defined."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Annotated, Any

from pydantic import Field

import foldgap
from foldgap_builtin.scoring import confusion, losses, ranking

Of = Annotated[
    str | None,
    Field(description="The class to score. By default the positive one, or the macro average of more than two."),
]


def _class_exists(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if (name := parameters["of"]) is not None and name not in upcoming.classes:
        yield f'of = "{name}" is not a class; {foldgap.suggest(name, upcoming.classes)}'


def _aimed(function: Callable[..., Any], context: foldgap.Context, of: str | None) -> Callable[..., Any]:
    """The function with `of` in place of its last argument, the positive class."""
    if of is None:
        return function
    target = context.table.classes.index(of)
    return lambda *arguments: function(*arguments[:-1], target)


_SHARE: dict[str, Any] = {"batched": True, "bounds": (0, 1), "percent": True}
_AGREEMENT = _SHARE | {"bounds": (-1, 1), "percent": False}
_OF_A_CLASS = _SHARE | {"uses_positive": True, "check": _class_exists}
_AREA = _OF_A_CLASS | {"needs": "scores", "percent": False}
_LOSS = _SHARE | {"needs": "probabilities", "higher_is_better": False, "bounds": (0, inf), "percent": False}


@foldgap.metric(**_SHARE)
def accuracy() -> Any:
    """The share of rows that are classified correctly."""
    return confusion.accuracy


@foldgap.metric(**_SHARE)
def balanced_accuracy() -> Any:
    """The mean of the classes' recalls, which a rare class counts in as much as a common one."""
    return confusion.balanced_accuracy


@foldgap.metric(**_OF_A_CLASS)
def precision(context: foldgap.Context, *, of: Of = None) -> Any:
    """The share of the rows called positive that are positive."""
    return _aimed(confusion.precision, context, of)


@foldgap.metric(**_OF_A_CLASS)
def recall(context: foldgap.Context, *, of: Of = None) -> Any:
    """Sensitivity: the share of the positive rows that are found."""
    return _aimed(confusion.recall, context, of)


@foldgap.metric(**_OF_A_CLASS)
def sensitivity(context: foldgap.Context, *, of: Of = None) -> Any:
    """Recall, under its name in medicine."""
    return recall(context, of=of)


@foldgap.metric(**_OF_A_CLASS)
def specificity(context: foldgap.Context, *, of: Of = None) -> Any:
    """The share of the negative rows that are not called positive."""
    return _aimed(confusion.specificity, context, of)


@foldgap.metric(**_OF_A_CLASS, higher_is_better=False)
def fnr(context: foldgap.Context, *, of: Of = None) -> Any:
    """The false negative rate: the share of the positive rows that are missed."""
    return _aimed(confusion.fnr, context, of)


@foldgap.metric(**_OF_A_CLASS)
def f1(context: foldgap.Context, *, of: Of = None) -> Any:
    """The harmonic mean of precision and recall."""
    return _aimed(confusion.f1, context, of)


@foldgap.metric(**_AGREEMENT)
def mcc() -> Any:
    """Matthews' correlation of actual and predicted classes; undefined for a constant prediction."""
    return confusion.mcc


@foldgap.metric(**_AGREEMENT)
def kappa() -> Any:
    """Cohen's kappa: agreement beyond chance."""
    return confusion.kappa


@foldgap.metric(**_SHARE)
def weighted_precision() -> Any:
    """The classes' precisions, weighted by their rows."""
    return confusion.weighted_precision


@foldgap.metric(**_SHARE)
def weighted_recall() -> Any:
    """The classes' recalls, weighted by their rows. It always equals accuracy."""
    return confusion.accuracy


@foldgap.metric(**_SHARE)
def weighted_f1() -> Any:
    """The classes' F1 scores, weighted by their rows."""
    return confusion.weighted_f1


@foldgap.metric(**_AREA, per_fold=True, chance=0.5)
def roc_auc(context: foldgap.Context, *, of: Of = None) -> Any:
    """The area under the ROC curve, as a mean over folds."""
    return _aimed(ranking.roc_auc, context, of)


@foldgap.metric(**_AREA, chance=0.5)
def roc_auc_pooled(context: foldgap.Context, *, of: Of = None) -> Any:
    """The area under the ROC curve of all folds' scores together. It is biased downwards: use it to replay papers."""
    return _aimed(ranking.roc_auc, context, of)


@foldgap.metric(**_AREA, per_fold=True)
def average_precision(context: foldgap.Context, *, of: Of = None) -> Any:
    """The area under the precision-recall curve, as a mean over folds."""
    return _aimed(ranking.average_precision, context, of)


@foldgap.metric(**_LOSS)
def brier() -> Any:
    """The mean squared error of the positive class's probability; with more than two classes, summed over them."""
    return losses.brier


@foldgap.metric(**_LOSS)
def log_loss() -> Any:
    """The mean of minus the natural logarithm of the actual class's probability."""
    return losses.log_loss


@foldgap.metric(**_LOSS | {"bounds": (0, 1)})
def rmse() -> Any:
    """Weka's root mean squared error of the probabilities, over rows and classes."""
    return losses.rmse
