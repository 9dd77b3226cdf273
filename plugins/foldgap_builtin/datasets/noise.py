"""Made-up data in which nothing can be learnt about a new patient, with the structure that shortcuts feed on."""

from typing import Annotated

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Dataset, Problem, Table

MOST_CELLS = 250_000_000
VISIT_NOISE = 0.5
"""How much a patient's visits differ, where patients differ by 1."""


@foldgap.dataset
def noise(
    *,
    patients: Annotated[int, Field(ge=10, description="How many different patients.")] = 200,
    columns: Annotated[int, Field(ge=1, description="How many normal columns.")] = 10,
    positives: Annotated[float, Field(ge=0.01, le=0.99, description="The share of positive patients.")] = 0.5,
    visits: Annotated[int, Field(ge=1, description="Rows for each patient, which are alike and share an id.")] = 1,
    copies: Annotated[float, Field(ge=0, le=1, description="The share of rows that occur twice, without an id.")] = 0,
    missing: Annotated[float, Field(ge=0, lt=1, description="The share of cells that are missing.")] = 0,
    batches: Annotated[
        int,
        Field(ge=1, description="Groups with their own means and class ratios. Each is both a site and a time."),
    ] = 1,
    seed: Annotated[int, Field(ge=0, description="Each gives another dataset.")] = 0,
) -> Dataset:
    """Random labels and columns. Any honest AUC is 0.5, apart from chance, so all that a shortcut adds is false."""
    if patients * visits * columns > MOST_CELLS:
        raise Problem(f"that is over {MOST_CELLS:,} cells; ask for fewer patients, visits or columns")
    random = np.random.default_rng(seed)
    batch = np.arange(patients) * batches // patients
    # Every other batch has more of the positives.
    risk = random.normal(size=patients) + batch % 2 * 1.5
    y = np.argsort(np.argsort(-risk)) < np.clip(round(positives * patients), 1, patients - 1)
    X = random.normal(size=(patients, columns)) + (batches > 1) * random.normal(size=(batches, columns))[batch]
    patient = np.repeat(np.arange(patients), visits)
    X = X[patient] + (visits > 1) * VISIT_NOISE * random.normal(size=(len(patient), columns))
    X[random.random(X.shape) < missing] = np.nan
    rows = np.concatenate([np.arange(len(X)), random.permutation(len(X))[: round(copies * len(X))]])
    patient = patient[rows]
    side = dict.fromkeys(("site", "time"), batch[patient].astype(float)) if batches > 1 else {}
    groups = patient if visits > 1 else None
    table = Table.of(X[rows], y[patient], classes=["negative", "positive"], groups=groups, side=side)
    # Only the audit can find the copies.
    return Dataset(table, credit="Made up by foldgap.", id_column="patient" if visits > 1 else None, audit=copies > 0)
