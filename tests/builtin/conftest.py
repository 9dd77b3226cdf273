import re
from functools import cache

import arff
import numpy as np
import pytest

from foldgap import Column, Context, Table
from foldgap_builtin.validators.weka_folds import weka_kfold


@cache
def _read_arff(path):
    text = re.sub(r"(?im)^(@attribute\s.*\s)integer\b.*$", r"\1numeric", path.read_text())
    content = arff.loads(text, encode_nominal=True)
    cells = np.array(content["data"], dtype=float)
    *features, (_, classes) = content["attributes"]
    columns = [Column(name, tuple(kind) if isinstance(kind, list) else None) for name, kind in features]
    return Table.of(cells[:, :-1], cells[:, -1], columns=columns, classes=classes)


def _awkward_table(seed):
    random = np.random.default_rng(seed)
    rows, present = random.choice([4, 12, 30, 80, 250]), random.choice([2, 2, 3, 6])
    classes = present + random.choice([0, 2])
    y = random.permutation(classes)[random.choice(present, rows, p=random.dirichlet(np.full(present, 2.0)))]
    missing = random.choice([0, 0.05, 0.5])
    columns, cells = [], []
    for place in range(random.integers(1, 8)):
        signal = random.normal(size=classes)[y] * random.choice([0, 1, 3]) + random.normal(size=rows)
        values = random.choice([0, 0, 0, 0, 1, 2, 3, 5, 40])
        if values:
            column = np.minimum(np.floor((np.tanh(signal / 3) + 1) / 2 * values), values - 1)
        else:
            near_equal = np.round(signal) + random.integers(0, 9, rows) * 3.1e-6
            column = [signal, signal.round(), signal.round(1), near_equal, np.full(rows, 3.5)][random.integers(5)]
        columns.append(Column(f"x{place}", tuple(f"v{value}" for value in range(values)) or None))
        cells.append(np.where(random.random(rows) < missing, np.nan, column + 0.0))
    return Table.of(np.column_stack(cells), y, columns=columns, classes=[f"c{label}" for label in range(classes)])


def _weka_splits(table):
    return list(weka_kfold(Context(table, seed=1), folds=min(10, len(table))).split(table.X, table.y))


def _fit(factory, table, weights=None, **parameters):
    if factory.kind == "preprocessor":
        step = factory(**parameters)
        step.fit_table(table)
        return step
    return factory(Context(table, seed=1), **parameters).fit(table.X, table.y, *([] if weights is None else [weights]))


@pytest.fixture(scope="session")
def read_arff():
    return _read_arff


@pytest.fixture(scope="session")
def awkward_table():
    """From a seed: few rows, absent classes, many or single values, missing cells, constant and near-equal numbers."""
    return _awkward_table


@pytest.fixture(scope="session")
def weka_splits():
    return _weka_splits


@pytest.fixture(scope="session")
def fit():
    """Builds a learner or step for a table, as the runner does, and fits it."""
    return _fit
