"""Records made without the runner, from quick numpy models, to test the analysis by itself."""

from dataclasses import dataclass, field, replace

import numpy as np

import foldgap
from foldgap import Dataset, Spec, Table
from foldgap.analysis.analyser import analyse
from foldgap.execute.contact import contacts
from foldgap.plan.model import POST_SPLIT, Cell, Loaded, Plan
from foldgap.registry import installed
from foldgap.store.record import Predictions, Record
from foldgap.suite.model import Chain, Suite
from foldgap_builtin.sections.sampler_effects import judge_resampling


def metric_spec(metric, label=None, **parameters):
    if isinstance(metric, Spec):
        return metric
    component = installed().find("metric", metric).component if isinstance(metric, str) else metric
    defaults = {name: parameter.default for name, parameter in component.parameters.items()}
    return Spec(component, "foldgap", label or component.name, defaults | parameters)


def stand_in(decorator, name, options=None, **traits):
    return Spec(decorator(name=name, **traits)(lambda: None), "test", name, {}, options or {})


def kfold(y, folds=10, repeats=1, seed=0):
    """Stratified. Like the other splitters here, it gives a list of (train, test) for each repeat."""
    random = np.random.default_rng(seed)
    splits = []
    for _ in range(repeats):
        fold = np.empty(len(y), dtype=int)
        fold[np.lexsort((random.random(len(y)), y))] = np.arange(len(y)) % folds
        splits.append([(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(folds)])
    return splits


def holdout(y, repeats=1, seed=0):
    return [folds[:1] for folds in kfold(y, 4, repeats, seed)]


def leave_one_out(y, seed=0):
    return kfold(y, len(y))


def out_of_bag(y, repeats=50, seed=0):
    drawn = np.random.default_rng(seed).integers(len(y), size=(repeats, len(y)))
    return [[(train, np.setdiff1d(np.arange(len(y)), train))] for train in drawn]


def binary(probabilities):
    return np.stack([1 - probabilities, probabilities], axis=-1)


def majority(train, test):
    return np.tile(train.class_counts / len(train), (len(test), 1))


def predict(table, splits, model, *, probabilities=True):
    """`model(train, test)` gives rows by classes; or models by rows by classes, for a list of `Predictions`.

    `table` may be a list, with one for each repeat.
    """
    tables = table if isinstance(table, list) else [table] * len(splits)
    fits, answers = [], []
    for repeat, folds in enumerate(splits):
        for fold, rows in enumerate(folds):
            train, test = map(tables[repeat].take, rows)
            answers.append(model(train, test))
            fits.append(
                {
                    "repeat": [repeat],
                    "fold": [fold],
                    "size": [len(test)],
                    "split_counts": [tables[repeat].class_counts],
                    "train_counts": [train.class_counts],
                    "fitted_counts": [train.class_counts],
                    "seconds": [0.5],
                    "origin": test.origin,
                    "anchor": test.parents[:, 0],
                    "actual": test.y,
                    "contact": contacts(train, test),
                }
            )
    shared = {name: np.concatenate([fit[name] for fit in fits]) for name in fits[0]}
    scores = np.concatenate(answers, axis=-2)
    found = [
        Predictions(**shared, predicted=each.argmax(axis=1), scores=each, probabilities=probabilities)
        for each in scores.reshape(-1, *scores.shape[-2:])
    ]
    return found if scores.ndim == 3 else found[0]


@dataclass
class Grid:
    """A dataset's outcomes: learner or (chain, learner) -> predictions, or arm -> predictions."""

    table: Table
    splits: list
    cells: dict = field(default_factory=dict)
    label: str = "data"


def record_of(*grids, metrics=("accuracy",), claims=(), needs=None, seed=None, absent=None):
    """A chain's label is its steps joined by "+". Those that begin with "sample" change rows."""
    validator = stand_in(foldgap.validator, "splitter", {"seed": seed}, needs=needs)
    baseline = stand_in(foldgap.learner, "majority")
    pre_split = stand_in(foldgap.shortcut, "pre_split")
    datasets, cells, outcomes = [], [], {}
    for grid in grids:
        dataset = Loaded(stand_in(foldgap.dataset, grid.label), Dataset(grid.table))
        datasets.append(dataset)
        for name, arms in ({"majority": predict(grid.table, grid.splits, majority)} | grid.cells).items():
            chain, learner = name if isinstance(name, tuple) else ("none", name)
            arms = arms if isinstance(arms, dict) else {POST_SPLIT: arms}
            steps = tuple(stand_in(foldgap.preprocessor, step) for step in chain.split("+") if step != "none")
            repeats = dict.fromkeys(arms, len(grid.splits))
            learner = stand_in(foldgap.learner, learner)
            honest = foldgap.Procedure(dataset.data, validator, steps, (learner,))
            leaky = replace(honest, before_split=len(steps), taken=(pre_split,)).as_part(chain)
            procedures = {arm: leaky if arm.shortcut else honest for arm in arms}
            cell = Cell(dataset, Chain(chain, steps), learner, validator, repeats, procedures, name == "majority")
            cells.append(cell)
            outcomes |= {(cells[-1], arm): outcome for arm, outcome in arms.items()}
    suite = Suite(
        name="suite",
        title="",
        description="",
        seed=0,
        datasets=tuple(each.spec for each in datasets),
        chains=(),
        learners=(),
        validators=(validator,),
        metrics=tuple(map(metric_spec, metrics)),
        shortcuts=(pre_split,),
        baseline=baseline,
        claims=tuple(claims),
        skipped=frozenset(),
        leakage=True,
        controls=1,
        timeout=None,
        document={"metrics": metrics},
    )
    changers = frozenset(step.key for cell in cells for step in cell.chain.steps if step.name.startswith("sample"))
    return Record(Plan(suite, tuple(datasets), absent or {}, tuple(cells), changers), outcomes, {}, 0, 0)


def board_of(table, splits, cells, **options):
    return analyse(record_of(Grid(table, splits, cells), **options)).boards[0]


def resampling_of(board):
    steps = (step for row in board.rows for step in row.cell.chain.steps)
    return judge_resampling(board, frozenset(step.key for step in steps if step.name.startswith("sample")))


def row_of(board, learner, chain="none"):
    return next(row for row in board.rows if row.cell.labels[1:3] == (chain, learner))


def normal_table(rows, shifts, positives=0.3, seed=0):
    """Independent normal columns, whose means are higher by `shifts` among the positives."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < positives).astype(int)
    return Table.of(random.normal(size=(rows, len(shifts))) + y[:, None] * np.asarray(shifts), y)


def centroids(train, test, learners=1):
    """The linear rule for unit variances. With several learners, each has an equal share of the columns."""
    negative, positive = (train.X[train.y == each].mean(axis=0) for each in (0, 1))
    terms = (test.X - (positive + negative) / 2) * (positive - negative)
    log_odds = terms.reshape(len(test), learners, -1).sum(axis=2).T + np.log(train.y.mean() / (1 - train.y.mean()))
    scores = binary((1 + np.tanh(log_odds / 2)) / 2)
    return scores[0] if learners == 1 else scores


def neighbours(train, test, k=5):
    distances = np.square(train.X).sum(axis=1) - 2 * test.X @ train.X.T
    return binary(train.y[np.argpartition(distances, k - 1, axis=1)[:, :k]].mean(axis=1))


def tree(train, test):
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    with config_context(skip_parameter_validation=True):
        fitted = DecisionTreeClassifier(random_state=0).fit(train.X.astype(np.float32), train.y, check_input=False)
    return fitted.predict_proba(test.X.astype(np.float32), check_input=False)


def discriminant(train, test, shrinkage=0.05):
    """Linear discriminant analysis, for any number of classes. A stack of shrinkages gives a model for each."""
    counts = np.maximum(train.class_counts, 1e-9)
    means = np.eye(len(counts))[train.y].T @ train.X / counts[:, None]
    residuals = train.X - means[train.y]
    weights = np.linalg.inv(residuals.T @ residuals / len(train) + shrinkage * np.eye(train.X.shape[1])) @ means.T
    odds = np.exp(test.X @ weights - (means.T * weights).sum(axis=-2, keepdims=True) / 2) * counts
    return odds / odds.sum(axis=-1, keepdims=True)
