"""The grid of a first suite: sized so that it passes `check` and is done in about a minute."""

from collections.abc import Iterator, Sequence
from typing import Any

from foldgap import Dataset, Finding, Ints, Table, toml_value

IMBALANCED = 1.5
"""How many times larger than the rarest class the largest is, before resampling is compared."""
SMALL, MEDIUM, REPEATABLE, LARGE = 1_000, 3_000, 10_000, 100_000
NEIGHBOURS = 5


def starter_grid(dataset: Dataset, patients: Ints, followed: Sequence[Finding]) -> Iterator[str]:
    """`patients` counts each class's ids. `followed` are the audit's stops that the suite has put right."""
    table = dataset.table
    size = _size(table)
    metrics = ["roc_auc", "balanced_accuracy", *(["recall", "specificity"] if table.positive is not None else ["f1"])]
    learners = ["logistic", "naive_bayes", "j48"]
    # Boosting is quicker on long files, but grows a tree for each class.
    learners.append("random_forest" if size <= MEDIUM or len(table.classes) > 3 else "gradient_boosting")
    if size <= SMALL:
        learners.append("svm")
    # Three repeats are the fewest that make the tests between learners sharp.
    repeats = 5 if size <= SMALL else 3 if size <= REPEATABLE else 1
    yield "seed = 0"
    yield f"metrics = {toml_value([*metrics, 'accuracy'])}  # the first one ranks"
    yield f"learners = {toml_value(learners)}"
    validator = f'{{ use = "kfold", folds = {_folds(table, patients)}, repeats = {repeats} }}'
    yield f"validators = [{validator}]  # more repeats give steadier scores"
    if shortcuts := list(_shortcuts(dataset, followed)):
        yield "# Mistakes that this file invites. The report shows what each would add to the honest scores."
        yield f"shortcuts = {toml_value(shortcuts)}"
    yield from _chains(table, patients)


def _shortcuts(dataset: Dataset, followed: Sequence[Finding]) -> Iterator[Any]:
    if dataset.repeats_ids:
        yield "ignore_id"
    if dataset.ids is not None:
        yield "ignore_copies"
    leaking = (name for each in followed if each.kind in ("follow_up", "giveaway") for name in each.columns)
    if columns := [name for name in dict.fromkeys(leaking) if name in dataset.spare]:
        yield {"use": "add_columns", "columns": columns}


def _chains(table: Table, patients: Ints) -> Iterator[str]:
    counts = table.class_counts[table.class_counts > 0]
    yield "[preprocessors]"
    yield 'plain = ["impute", "scale"]'
    if counts.max() < IMBALANCED * counts.min():
        return
    rarest = int(patients[patients > 0].min())
    in_training = rarest - -(-rarest // _folds(table, patients))
    yield f"# The largest class is {counts.max() / counts.min():.1f} times the rarest, so resampling is compared."
    yield "# It is done inside each training fold. The report shows what doing it before the split would add."
    if _size(table) <= LARGE and counts.max() * len(counts) <= 10 * len(table):
        sampler = "smote" if in_training > NEIGHBOURS else "oversample"
        yield f'{sampler} = ["impute", "scale", "{sampler}"]'
    yield 'undersample = ["impute", "scale", "undersample"]'


def _size(table: Table) -> float:
    """Rows, counted more heavily where there are many columns to fit."""
    width = sum(max(1, count) for count in table.value_counts)
    return len(table) * max(1, width / 50)


def _folds(table: Table, patients: Ints) -> int:
    return min(5 if _size(table) <= LARGE else 3, int(patients[patients > 0].min()))
