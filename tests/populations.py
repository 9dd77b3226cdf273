"""Sources of simulated patients, from which any number of rows can be drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from statistics import NormalDist

import numpy as np

from foldgap import Table
from support import SHARED

COLUMNS = 5


@dataclass(frozen=True)
class Population:
    features: Callable
    """Draws the columns of rows that have these labels and patients."""
    shares: tuple = (0.7, 0.3)
    rows: int = 200
    most_visits: int = 1

    def draw(self, seed, rows=None, copies=1):
        """With several `copies`, each is a set of columns of its own, and all are equally telling."""
        random, rows = np.random.default_rng(seed), rows or self.rows
        y = random.choice(len(self.shares), rows, p=self.shares)
        patients = np.repeat(np.arange(rows), random.integers(self.most_visits, size=rows) + 1)[:rows]
        X = np.hstack([self.features(random, y[patients], patients) for _ in range(copies)])
        return Table.of(X, y[patients], classes=list("abcd"[: len(self.shares)]), groups=patients)


def shifts_for(auc, columns=COLUMNS):
    """The shifts of so many independent normal columns that allow this AUC at best."""
    return [NormalDist().inv_cdf(auc) * (2 / columns) ** 0.5] * columns


def independent(random, y, patients, auc=0.75, columns=COLUMNS):
    return random.normal(size=(len(y), columns)) + np.outer(y, shifts_for(auc, columns))


def correlated(random, y, patients):
    """Ten columns that correlate at 0.6, three of which tell."""
    noise = 0.6**0.5 * random.normal(size=(len(y), 1)) + 0.4**0.5 * random.normal(size=(len(y), 10))
    return noise + np.outer(y, [0.5] * 3 + [0] * 7)


def nominal(random, y, patients):
    """Five columns of four values each, one-hot encoded. Many scores tie."""
    return np.eye(4)[np.digitize(independent(random, y, patients), [-0.5, 0.5, 1.3])].reshape(len(y), -1)


def visits(random, y, patients):
    """Four fifths of each column's variance belong to the patient."""
    own = 0.8**0.5 * random.normal(size=(len(y), COLUMNS))[patients]
    return own + 0.2**0.5 * random.normal(size=own.shape) + np.outer(y, shifts_for(0.75))


def four_classes(random, y, patients):
    return random.normal(size=(len(y), COLUMNS)) + np.eye(4, COLUMNS)[y]


def letters(random, y, patients):
    """Real rows: the letters A to M against N to Z, of 20,000."""
    X, by_class = _letters()
    return X[np.where(y, *(random.choice(rows, len(y)) for rows in by_class))]


@cache
def _letters():
    from foldgap_builtin.components.file import file

    table = file(path=SHARED / "data" / "extra" / "letter.arff", target="class").table
    is_early = (np.array(table.classes) < "N")[table.y]
    return (table.X - table.X.mean(axis=0)) / table.X.std(axis=0), [np.flatnonzero(is_early == at) for at in (1, 0)]


POPULATIONS = {
    "noise": Population(partial(independent, auc=0.5)),
    "AUC 0.6": Population(partial(independent, auc=0.6)),
    "AUC 0.75": Population(independent),
    "AUC 0.95": Population(partial(independent, auc=0.95)),
    "2,000 rows": Population(independent, rows=2000),
    "100 columns": Population(partial(independent, auc=0.9, columns=100)),
    "correlated columns": Population(correlated),
    "nominal columns": Population(nominal),
    "real rows": Population(letters, shares=(0.5, 0.5)),
    "ids": Population(visits, rows=300, most_visits=5),
    "four classes": Population(four_classes, shares=(0.4, 0.3, 0.2, 0.1)),
    "noise, few positives": Population(partial(independent, auc=0.5), shares=(0.85, 0.15), rows=80),
    "5% positives": Population(independent, shares=(0.95, 0.05), rows=500),
}
