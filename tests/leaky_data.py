"""A plugin for the shortcuts' simulations: datasets with a leak of any size, and learners that cost next to nothing."""

import numpy as np

import foldgap

ROWS, GROUPS = 300, 5


@foldgap.dataset
def simulated(
    *,
    seed: int,
    signal: float = 0.0,
    columns: int = 5,
    positives: float = 0.3,
    visits: int = 1,
    likeness: float = 0.0,
    copies: int = 0,
    batch_effect: float = 0.0,
    follow_up: float = 0.0,
):
    """`signal` shifts the positives' first column, and `follow_up` the column that is left out.

    Visits with a `likeness` share their label and that part of their variance. Without, they share only an id.
    `batch_effect` spreads the risk over five batches, which are both sites and periods, and which a column tells.
    """
    random = np.random.default_rng(seed)
    rows = np.arange(ROWS - copies)
    patient, batch = rows // visits, rows * GROUPS // len(rows)
    batch_risk = batch_effect * random.permutation(np.linspace(-1, 1, GROUPS))[batch]
    risk = random.normal(size=len(rows))[patient if likeness else rows] + batch_risk
    y = risk > np.quantile(risk, 1 - positives)
    y[[np.argmax(np.where(batch == each, risk, -np.inf)) for each in range(GROUPS)]] = True  # So that each has an AUC.
    own, shared = random.normal(size=(2, len(rows), columns))
    X = np.sqrt(1 - likeness) * own + np.sqrt(likeness) * shared[patient]
    X[:, 0] += signal * y
    X[:, -1] += 3 * batch_risk / (batch_effect or 1)
    later = random.normal(size=len(rows)) + follow_up * y
    rows = np.r_[rows, random.permutation(rows)[:copies]]
    side = dict.fromkeys(("site", "time"), batch[rows].astype(float))
    table = foldgap.Table.of(X[rows], y[rows], groups=patient[rows] if visits > 1 else None, side=side)
    spare = {"later": lambda: (foldgap.Column("later"), later[rows])}
    return foldgap.Dataset(table, spare=spare, audit=copies > 0)


class Scorer:
    def __init__(self, score):
        self._score = score

    def fit_table(self, table):
        self._train = table

    def predict_table(self, table):
        margin = self._score(self._train, table.X)
        return foldgap.Prediction((margin > 0).astype(int), np.column_stack([-margin, margin]), probabilities=False)


@foldgap.learner(probabilities=False, keeps_order=True, missing=True, nominal=True)
def linear(*, column: int | None = None):
    """The nearer centroid, on all columns or on one."""
    used = slice(None) if column is None else [column]

    def score(train, X):
        negative, positive = (train.X[:, used][train.y == each].mean(axis=0) for each in (0, 1))
        return (X[:, used] - (positive + negative) / 2) @ (positive - negative)

    return Scorer(score)


@foldgap.learner(probabilities=False, keeps_order=True, missing=True, nominal=True)
def near():
    """The share of positives among ten neighbours, the nearer counting more."""

    def score(train, X):
        order = np.argsort(np.square(train.X).sum(axis=1) - 2 * X @ train.X.T, axis=1)[:, :10]
        return (train.y[order] - 0.5) @ np.linspace(1, 0.1, 10)

    return Scorer(score)
