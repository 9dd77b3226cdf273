"""Bagging, boosting and voting: three ways to fit the members of one kind of committee."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Learner, Model, Prediction, Problem, Table
from foldgap_builtin.members import PASSES_ROWS_ON, THREE_KINDS, Members, without_probabilities

Member = Annotated[Learner, Field(description="The learner that each member is.")]
Size = Annotated[int, Field(ge=1, le=10_000, description="How many members.")]
Vote = Annotated[
    Literal["hard", "soft"] | None,
    Field(description='"hard" counts votes, "soft" averages probabilities; soft if not given and all have them.'),
]

# Defaults of nested components are written as in a suite.
_TREE = cast(Any, "j48")
_STUMP = cast(Any, "decision_stump")


def _votes_softly(parameters: foldgap.Parameters) -> bool:
    return parameters["vote"] != "hard" and not without_probabilities(parameters)


def _can_vote(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if parameters["vote"] == "soft":
        for label in without_probabilities(parameters):
            yield f'{label} gives no probabilities to average; set vote = "hard"'
    if (weights := parameters.get("weights")) is not None and len(weights) != len(parameters["learners"]):
        yield f"there are {len(weights)} weights for {len(parameters['learners'])} learners; give one for each"


@foldgap.learner(**PASSES_ROWS_ON, probabilities=_votes_softly, check=_can_vote)
def bagging(
    context: foldgap.Context,
    *,
    learner: Member = _TREE,
    size: Size = 10,
    fraction: Annotated[float, Field(gt=0, le=1, description="A bag's rows, as a share of the training rows.")] = 1.0,
    vote: Vote = None,
) -> Any:
    """One learner fitted on several bootstrap samples."""

    def fit_members(table: Table) -> list[tuple[Model, float]]:
        random = np.random.default_rng(context.seed)
        rows = max(1, round(fraction * len(table)))
        bags = (table.take(random.integers(len(table), size=rows)) for _ in range(size))
        return [(learner.fit(bag, draw=draw), 1.0) for draw, bag in enumerate(bags)]

    return Committee(fit_members, vote)


@foldgap.learner(**PASSES_ROWS_ON, probabilities=False)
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
    return Committee(partial(_boosted, learner, size, learning_rate), "hard")


@foldgap.learner(**PASSES_ROWS_ON, probabilities=_votes_softly, check=_can_vote)
def voting(
    *,
    learners: Members = THREE_KINDS,
    vote: Vote = None,
    weights: Annotated[
        list[Annotated[float, Field(gt=0)]] | None, Field(description="Each learner's say; equal if not given.")
    ] = None,
) -> Any:
    """Several learners that vote. A tie goes to the class that is commoner in training."""
    weighted = list(zip(learners, weights or [1.0] * len(learners), strict=True))
    return Committee(lambda table: [(learner.fit(table), weight) for learner, weight in weighted], vote)


@dataclass
class Committee:
    """Predicts by its members' weighted votes, or by their mean probabilities."""

    fit_members: Callable[[Table], list[tuple[Model, float]]]
    """Gives each fitted member with its weight."""
    vote: Vote

    def fit_table(self, table: Table) -> None:
        self._members = self.fit_members(table)

    def predict_table(self, table: Table) -> Prediction:
        votes: Floats = np.zeros((len(table), len(table.classes)))
        probabilities = np.zeros_like(votes)
        rows = np.arange(len(table))
        soft = self.vote != "hard"
        for member, weight in self._members:
            prediction = member.predict_table(table)
            votes[rows, prediction.labels] += weight
            soft = soft and prediction.probabilities
            if soft:
                probabilities += weight * prediction.scores
        if self.vote == "soft" and not soft:
            raise Problem('a learner gave no probabilities to average; set vote = "hard"', parameter="vote")
        shares = (probabilities if soft else votes) / sum(weight for _, weight in self._members)
        return Prediction(shares.argmax(axis=1), shares, probabilities=soft, follows_scores=True)


def _boosted(learner: Learner, size: int, learning_rate: float, table: Table) -> list[tuple[Model, float]]:
    """SAMME (Zhu et al., 2009), which for two classes is AdaBoost.M1."""
    classes = np.count_nonzero(table.class_counts)
    # The weights average 1, since learners read them as counts of rows: in a leaf's size, or against a penalty.
    weights = np.ones(len(table))
    members: list[tuple[Model, float]] = []
    for draw in range(size):
        member = learner.fit(table, draw=draw, weights=weights if draw else None)
        wrong = member.predict_table(table).labels != table.y
        error = float(np.average(wrong, weights=weights))
        if not 0 < error < 1 - 1 / classes:
            # Boosting ends with a perfect member, or before one that only guesses, unless that is the first.
            if error == 0 or not members:
                members.append((member, 1.0))
            break
        say = learning_rate * float(np.log((1 - error) / error * (classes - 1)))
        members.append((member, say))
        # Shrinking the right rows cannot overflow, as growing the wrong ones could.
        weights = np.where(wrong, weights, weights * np.exp(-say))
        weights = np.maximum(weights / weights.mean(), np.finfo(float).eps)
    return members
