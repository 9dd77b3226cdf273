"""What components that hold learners share. They pass whole tables on, so ids and the chain reach every depth."""

from collections.abc import Sequence
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Ints, Learner, Prediction, Table, Validator

Members = Annotated[list[Learner], Field(min_length=1, description="The learners that are combined.")]
InnerValidator = Annotated[Validator, Field(description="How the training rows are split.")]

# Defaults of nested components are written as in a suite.
THREE_KINDS = cast(Any, ["logistic", "j48", "naive_bayes"])
FIVE_FOLDS = cast(Any, {"use": "kfold", "folds": 5})

# The rows reach the members as they are; each member is then given the encoding and the order that it needs.
PASSES_ROWS_ON = {"nominal": True, "missing": True, "keeps_order": True}


def without_probabilities(parameters: foldgap.Parameters) -> list[str]:
    members = parameters.get("learners") or parameters["learner"]
    listed = members if isinstance(members, list) else [members]
    return [member.label for member in listed if not member.has("probabilities")]


def predict_held_out(
    learners: Sequence[Learner], validator: Validator, table: Table
) -> tuple[list[Ints], list[list[Prediction]]]:
    """The test rows of each split, and for each learner its predictions of them."""
    held_out: list[Ints] = []
    predictions: list[list[Prediction]] = [[] for _ in learners]
    for draw, split in enumerate(validator.splits(table), start=1):
        # Learners that get the same Table objects in turn share one fit of the chain.
        train, test = table.take(split.train), table.take(split.test)
        held_out.append(split.test)
        for learner, own in zip(learners, predictions, strict=True):
            own.append(learner.fit(train, draw=draw).predict_table(test))
    return held_out, predictions


def end_to_end(predictions: Sequence[Prediction]) -> Prediction:
    return Prediction(
        np.concatenate([each.labels for each in predictions]),
        np.concatenate([each.scores for each in predictions]),
        all(each.probabilities for each in predictions),
    )
