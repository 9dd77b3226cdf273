"""The few columns that carry far more than all the others, as a leak under a harmless name does.

A ridge regression on ranks is cheap enough to refit without each of them. It only measures, and chooses nothing.
"""

from functools import cache
from itertools import combinations

import numpy as np

from foldgap import Dataset, Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import rank_lean, ranks, sample_of

LIFT = 0.05
FAR_MORE = 3
"""As a ratio of the variance that each explains."""
STRONG_ALONE, MOST_ALONE = 0.85, 8
FEWEST_ROWS = 10
MOST_CARRIERS = 3
MOST_VALUES = 8
MOST_TERMS = 50
MOST_CLASSES = 10
FOLDS = 5
SAMPLE_ROWS = 4000
SAMPLE_CELLS = 1_000_000


def carrying_columns(dataset: Dataset) -> list[Finding]:
    width = len(dataset.table.columns)
    table = sample_of(dataset.table, min(SAMPLE_ROWS, max(300, SAMPLE_CELLS // max(1, width))))
    labels = [label for label in table.commonest_first[:MOST_CLASSES] if table.class_counts[label] >= FEWEST_ROWS]
    if width < 2 or len(labels) < 2:
        return []
    model = _Ridge(table.take(np.flatnonzero(np.isin(table.y, labels))))
    tied = [at for at in model.clearly_tied() if table.columns[at].name not in dataset.kept]
    strongest = tied[:MOST_CARRIERS]

    @cache
    def without(places: frozenset[int]) -> float:
        return model.auc(without=list(places))

    def carry(places: frozenset[int]) -> bool:
        """Each lifts what the other columns can do. Several must also stand clear of the strongest of those."""
        next_best = np.delete(model.strength, list(places)).max(initial=0)
        is_clear = 3 * len(places) <= width and model.strength[list(places)].min() >= FAR_MORE * next_best
        return (len(places) == 1 or is_clear) and all(without(places - {at}) - without(places) >= LIFT for at in places)

    sets = (frozenset(each) for size in range(len(strongest)) for each in combinations(strongest, size + 1))
    found = max(filter(carry, sets), key=lambda each: (len(each), -without(each)), default=frozenset[int]())
    places = [place for place in strongest if place in found]
    if not places and FAR_MORE * np.quantile(model.strength, 2 / 3) <= model.strength.max():
        # Leaks that overlap hide each other, as each takes the place of the one that is left out.
        places = [place for place in tied[:MOST_ALONE] if model.auc(only=[place]) >= STRONG_ALONE]
    if not places:
        return []
    them = "it" if len(places) == 1 else "them"
    figures = ", ".join(f"{toml_value(table.columns[at].name)} (AUC {model.auc(only=[at]):.2f} alone)" for at in places)
    evidence = (
        f"much of the score {'rests on' if found else 'can be had from'} {figures}: the audit's own rough model has "
        f"AUC {without(frozenset()):.2f} with {them}, and {without(frozenset(places)):.2f} without"
    )
    consequence = (
        f"That is a leak if {'it is' if len(places) == 1 else 'they are'} known only with the outcome, or later."
    )
    return [Finding(evidence, consequence, columns=tuple(table.columns[at].name for at in places), kind="carrier")]


class _Ridge:
    """Cross-validated by patient, for each class against the rest."""

    def __init__(self, table: Table) -> None:
        self.terms, self.owners = _terms(table)
        self.targets = table.y[:, None] == np.flatnonzero(table.class_counts)
        if self.targets.shape[1] == 2:
            self.targets = self.targets[:, 1:]
        patients = np.unique(table.groups, return_inverse=True)[1]
        self.rows_each = len(table) / (patients.max() + 1)
        fold = (np.random.default_rng(0).permutation(patients.max() + 1) % FOLDS)[patients]
        self.tests = [rows for each in range(FOLDS) if len(rows := np.flatnonzero(fold == each))]
        centred = self.targets - self.targets.mean(axis=0)
        ties = self.terms.T @ centred
        squared_z = (ties**2 / (centred**2).sum(axis=0)).max(axis=1)
        self.strength = np.zeros(len(table.columns))
        np.maximum.at(self.strength, self.owners, squared_z)
        self.ties = [ties - self.terms[rows].T @ centred[rows] for rows in self.tests]

    def clearly_tied(self) -> list[int]:
        """The columns that noise would hardly give, among so many terms: the most closely tied first."""
        by_chance = 2 * self.rows_each * np.log(100 * max(1, len(self.owners)) * self.targets.shape[1])
        return [int(place) for place in np.argsort(-self.strength, kind="stable") if self.strength[place] >= by_chance]

    def auc(self, *, only: list[int] | None = None, without: list[int] | None = None) -> float:
        usable = np.flatnonzero(np.isin(self.owners, only or without or [], invert=only is None))
        right, pairs = np.zeros((2, self.targets.shape[1]))
        for rows, ties in zip(self.tests, self.ties, strict=True):
            used = usable[np.argsort(-np.abs(ties[usable]).max(axis=1), kind="stable")[:MOST_TERMS]]
            terms = self.terms[:, used]
            # The penalty grows with the number of terms, so that a small file's noise does not drown its signal.
            gram = terms.T @ terms - terms[rows].T @ terms[rows] + (1 + len(used)) * np.eye(len(used))
            scores = terms[rows] @ np.linalg.solve(gram, ties[used])
            # Within each fold, as pooling would break ties by the folds' own class ratios.
            for label, in_class in enumerate(self.targets[rows].T):
                pairs[label] += (weight := in_class.sum() * (~in_class).sum())
                right[label] += weight * rank_lean(scores[:, label], in_class)[0]
        return float(np.mean(np.divide(right, pairs, out=np.full_like(right, 0.5), where=pairs > 0)))


def _terms(table: Table) -> tuple[Floats, Ints]:
    """Standardised ranks, common categories and gaps, with the column that each comes from."""
    terms, owners = [], []
    for place, (column, values) in enumerate(zip(table.columns, table.X.T, strict=True)):
        known = ~np.isnan(values)
        own = [known.astype(float)] * (not known.all())
        if column.nominal:
            counts = np.bincount(values[known].astype(np.intp))
            own += [(values == code) * 1.0 for code in np.argsort(-counts, kind="stable")[:MOST_VALUES]]
        else:
            own.append(np.full(len(values), (known.sum() + 1) / 2))
            own[-1][known] = ranks(values[known])
        terms += own
        owners += [place] * len(own)
    matrix = np.array(terms).reshape(len(terms), len(table)).T
    varies = (spread := matrix.std(axis=0)) > 0
    return ((matrix - matrix.mean(axis=0)) / np.where(varies, spread, 1))[:, varies], np.array(owners, np.intp)[varies]
