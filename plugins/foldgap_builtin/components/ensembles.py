"""Learners made of other learners, which may themselves be ensembles."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, cast

from pydantic import Field

import foldgap
from foldgap_builtin.components.validators import by_site, kfold, leave_one_out
from foldgap_builtin.components.weka import weka_kfold

Member = Annotated[foldgap.Learner, Field(description="The learner that each member is.")]
Members = Annotated[list[foldgap.Learner], Field(min_length=1, description="The learners that are combined.")]
Size = Annotated[int, Field(ge=1, le=10_000, description="How many members.")]
InnerValidator = Annotated[foldgap.Validator, Field(description="How the training rows are split.")]
Vote = Annotated[
    Literal["hard", "soft"] | None,
    Field(description='"hard" counts votes, "soft" averages probabilities; soft if not given and all have them.'),
]

# Defaults of nested components are written as in a suite.
_TREE = cast(Any, "j48")
_STUMP = cast(Any, "decision_stump")
_LOGISTIC = cast(Any, "logistic")
_THREE_KINDS = cast(Any, ["logistic", "j48", "naive_bayes"])
_SVM_PENALTIES = cast(Any, {"use": "svm", "sweep": {"C": [0.1, 1, 10]}})
_FIVE_FOLDS = cast(Any, {"use": "kfold", "folds": 5})

_HOLD_OUT_EACH_ROW_ONCE = (kfold, weka_kfold, leave_one_out, by_site)
# Their members shuffle the rows for themselves, or need them in order.
_PASSES_ROWS_ON = {"nominal": True, "missing": True, "keeps_order": True}


def _without_probabilities(parameters: foldgap.Parameters) -> list[str]:
    members = parameters.get("learners") or parameters["learner"]
    listed = members if isinstance(members, list) else [members]
    return [member.label for member in listed if not member.has("probabilities")]


def _votes_softly(parameters: foldgap.Parameters) -> bool:
    return parameters["vote"] != "hard" and not _without_probabilities(parameters)


def _can_vote(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if parameters["vote"] == "soft":
        for label in _without_probabilities(parameters):
            yield f'{label} gives no probabilities to average; set vote = "hard"'
    if (weights := parameters.get("weights")) is not None and len(weights) != len(parameters["learners"]):
        yield f"there are {len(weights)} weights for {len(parameters['learners'])} learners; give one for each"


@foldgap.learner(**_PASSES_ROWS_ON, probabilities=_votes_softly, check=_can_vote)
def bagging(
    context: foldgap.Context,
    *,
    learner: Member = _TREE,
    size: Size = 10,
    fraction: Annotated[float, Field(gt=0, le=1, description="A bag's rows, as a share of the training rows.")] = 1.0,
    vote: Vote = None,
) -> Any:
    """One learner fitted on several bootstrap samples."""
    from foldgap_builtin.ensembles.voting import Bagging

    return Bagging(learner, size, fraction, vote, context.seed)


@foldgap.learner(**_PASSES_ROWS_ON, probabilities=False)
def adaboost(
    *,
    learner: Member = _STUMP,
    size: Size = 50,
    learning_rate: Annotated[float, Field(gt=0, description="Scales each member's say.")] = 1.0,
) -> Any:
    """AdaBoost (SAMME) over any learner. Rows are ranked by their share of the weighted vote.

    A learner that takes no weights is fitted on a weighted resample. Boosting ends early when a member is perfect, or
    no better than guessing.
    """
    from foldgap_builtin.ensembles.voting import AdaBoost

    return AdaBoost(learner, size, learning_rate)


@foldgap.learner(**_PASSES_ROWS_ON, probabilities=_votes_softly, check=_can_vote)
def voting(
    *,
    learners: Members = _THREE_KINDS,
    vote: Vote = None,
    weights: Annotated[
        list[Annotated[float, Field(gt=0)]] | None, Field(description="Each learner's say; equal if not given.")
    ] = None,
) -> Any:
    """Several learners that vote. A tie goes to the class that is commoner in training."""
    from foldgap_builtin.ensembles.voting import Voting

    return Voting(learners, weights, vote)


@foldgap.learner(
    **_PASSES_ROWS_ON,
    inner_splits=True,
    probabilities=lambda parameters: parameters["final"].has("probabilities"),
)
def stacking(
    *,
    learners: Members = _THREE_KINDS,
    final: Annotated[foldgap.Learner, Field(description="The learner that combines their scores.")] = _LOGISTIC,
    validator: InnerValidator = _FIVE_FOLDS,
) -> Any:
    """A final learner fitted on other learners' out-of-sample scores. The chain is refitted in each inner split."""
    from foldgap_builtin.ensembles.stacking import StackedFeatures, Stacking

    return Stacking(StackedFeatures(learners, validator), final)


def _repeats_or_omits_rows(parameters: foldgap.Parameters) -> bool:
    return parameters["validator"].repeats > 1 or parameters["validator"].component not in _HOLD_OUT_EACH_ROW_ONCE


@foldgap.preprocessor(**_PASSES_ROWS_ON, uses_labels=True, changes_rows=_repeats_or_omits_rows)
def stacked_features(*, learners: Members = _THREE_KINDS, validator: InnerValidator = _FIVE_FOLDS) -> Any:
    """Replaces the features with learners' out-of-sample scores.

    A training row appears once for each time that the validator holds it out. Test rows get the scores of models
    fitted on all training rows.
    """
    from foldgap_builtin.ensembles.stacking import StackedFeatures

    return StackedFeatures(learners, validator)


def _default_metric(parameters: foldgap.Parameters, metrics: Sequence[foldgap.Spec]) -> dict[str, Any]:
    first = metrics[0]
    lacks_input = first.traits.needs == "probabilities" and _without_probabilities(parameters)
    if parameters["validator"].component is leave_one_out and (lacks_input or first.traits.per_fold):
        return {"metric": {"use": "foldgap:balanced_accuracy", "label": "balanced_accuracy"}}
    return {"metric": {"use": "foldgap:roc_auc", "label": "roc_auc"} if lacks_input else first}


def _can_judge(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    from foldgap_builtin.ensembles.tuning import lacks_probabilities

    metric = parameters["metric"]
    if metric.traits.needs == "probabilities":
        yield from (lacks_probabilities(label, metric.label) for label in _without_probabilities(parameters))
    if metric.traits.per_fold and parameters["validator"].component is leave_one_out:
        yield f'{metric.label} needs every class in each inner test fold; set validator = "kfold" or another metric'


@foldgap.learner(
    **_PASSES_ROWS_ON,
    inner_splits=True,
    probabilities=lambda parameters: not _without_probabilities(parameters),
    check=_can_judge,
    from_suite=_default_metric,
)
def tuned(
    *,
    learner: Annotated[
        foldgap.Candidates, Field(description="The candidates: a learner with a sweep, or a list of learners.")
    ] = _SVM_PENALTIES,
    validator: InnerValidator = _FIVE_FOLDS,
    metric: Annotated[
        foldgap.Metric | None,
        Field(description="What the candidates are judged by. If not given, the suite's first, if they can give it."),
    ] = None,
) -> Any:
    """The candidate that scores best on inner splits of the training rows. The chain is refitted in each of them."""
    from foldgap_builtin.ensembles.tuning import Tuned

    assert metric is not None
    return Tuned(learner, validator, metric)
