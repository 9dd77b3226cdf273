"""Seeded simulations of the analysis's error rates, on data whose truth is known.

tests/benchmarks/test_simulations.py runs them in full, and tests/core/analysis/test_error_rates.py in small.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from foldgap import Metric, Prediction
from foldgap.plan.model import POST_SPLIT, PRE_SPLIT
from forest import forest
from populations import COLUMNS, POPULATIONS, shifts_for
from records import (
    board_of,
    centroids,
    discriminant,
    holdout,
    kfold,
    leave_one_out,
    metric_spec,
    neighbours,
    normal_table,
    out_of_bag,
    predict,
    resampling_of,
    row_of,
    tree,
)

VALIDATORS = {
    "10 x 10-fold": partial(kfold, folds=10, repeats=10),
    "3 x 10-fold": partial(kfold, folds=10, repeats=3),
    "5 x 5-fold": partial(kfold, folds=5, repeats=5),
    "3 x 5-fold": partial(kfold, folds=5, repeats=3),
    "10-fold": partial(kfold, folds=10),
    "5-fold": partial(kfold, folds=5),
    "holdout": holdout,
    "30 holdouts": partial(holdout, repeats=30),
    "leave-one-out": leave_one_out,
    "bootstrap": partial(out_of_bag, repeats=30),
}
MODELS = {"linear": centroids, "LDA": discriminant, "neighbours": neighbours, "tree": tree, "forest": forest}


def seeds(datasets):
    """The methods and their constants were chosen on seeds below these."""
    return range(20_000, 20_000 + datasets)


def splits_of(table, validator, seed):
    """As in a run, the validator sees one row for each patient."""
    first_rows = np.unique(table.groups, return_index=True)[1]
    splits = VALIDATORS[validator](table.y[first_rows], seed=seed)
    if len(first_rows) == len(table):
        return splits
    return [[[np.flatnonzero(np.isin(table.groups, side)) for side in fold] for fold in folds] for folds in splits]


def equal_learners(datasets, model, population, validator, learners, metric="roc_auc"):
    """Each learner has columns of its own, all equally telling. On noise, the baseline is their equal too.

    Returns the share of datasets with a difference from the best, and the mean picked and corrected best scores.
    """

    def each_on_its_columns(train, test):
        if model == "linear":
            return centroids(train, test, learners)
        shares = np.split(np.arange(len(train.columns)), learners)
        return np.array([MODELS[model](train.select(share), test.select(share)) for share in shares])

    found = []
    for seed in seeds(datasets):
        table = POPULATIONS[population].draw((seed, 0), copies=learners)
        splits = splits_of(table, validator, seed)
        predictions = predict(table, splits, each_on_its_columns)
        board = board_of(table, splits, {str(at): each for at, each in enumerate(predictions)}, metrics=[metric])
        equals = [row for row in board.rows[1:] if "noise" in population or not row.cell.is_baseline]
        top = next(row for row in board.rows if not row.cell.is_baseline).scores[metric].value
        picked, corrected = (top, board.winner.corrected) if board.winner else (np.nan, np.nan)
        found.append((not all(row.like_best for row in equals if row.rank), picked, corrected))
    return tuple(np.nanmean(found, axis=0))


def power(datasets, validator, shared):
    """How often AUC 0.80 is told from 0.70 on 500 rows. The weaker learner's columns are its own, or shared."""
    weak, strong = shifts_for(0.7), shifts_for(0.8)
    if shared:
        strong = np.sqrt(np.square(strong) - np.square(weak)).tolist()
    found = []
    for seed in seeds(datasets):
        table = normal_table(500, weak + strong, seed=seed)
        splits = VALIDATORS[validator](table.y, seed=seed)
        columns = {"weak": range(COLUMNS), "strong": range(0 if shared else COLUMNS, 2 * COLUMNS)}
        cells = {name: predict(table.select(places), splits, centroids) for name, places in columns.items()}
        test = row_of(board_of(table, splits, cells, metrics=["roc_auc"]), "weak").against_best
        found.append(test is not None and test.effect == "worse")
    return np.mean(found)


def skill_among_near_copies(datasets, auc=0.675):
    """How often a learner beats the baseline on 300 rows: alone, and as one of 40 that differ in their shrinkage."""
    found = []
    for seed in seeds(datasets):
        table = normal_table(300, shifts_for(auc), seed=seed)
        splits = VALIDATORS["3 x 5-fold"](table.y, seed=seed)
        copies = predict(table, splits, partial(discriminant, shrinkage=np.geomspace(0.001, 10, 40)[:, None, None]))
        boards = (
            board_of(table, splits, {str(at): copies[at] for at in places}, metrics=["roc_auc"])
            for places in ([20], range(40))
        )
        found.append([row_of(board, "20").beats_baseline for board in boards])
    return tuple(np.mean(found, axis=0))


def after(step, model, seed):
    """The model, fitted on what the step makes of its training rows."""
    random = np.random.default_rng([seed, 1])

    def chain(train, test):
        processed, kept = step(train, random)
        return model(processed, test.select(kept))

    return chain


def skill_on_noise(datasets, model, step, validator, metrics, population="noise"):
    """For each metric, how often the model is said to beat the baseline. `step` may be None."""
    found = []
    for seed in seeds(datasets):
        table = POPULATIONS[population].draw((seed, 0))
        splits = splits_of(table, validator, seed)
        cells = {model: predict(table, splits, after(step, MODELS[model], seed) if step else MODELS[model])}
        found.append([row_of(board_of(table, splits, cells, metrics=[each]), model).beats_baseline for each in metrics])
    return dict(zip(metrics, np.mean(found, axis=0), strict=True))


def resampling_helped(datasets, step, validator):
    """How often a sampler raises a linear rule's balanced accuracy, and how often it is said to have helped.

    All that it can do for this rule is to move its threshold.
    """
    found = []
    for seed in seeds(datasets):
        table = normal_table(500, shifts_for(0.75), positives=0.15, seed=seed)
        splits = VALIDATORS[validator](table.y, seed=seed)
        models = {"linear": centroids, ("sample", "linear"): after(step, centroids, seed)}
        cells = {name: predict(table, splits, model) for name, model in models.items()}
        [judged] = resampling_of(board_of(table, splits, cells, metrics=["balanced_accuracy"]))
        found.append((judged.scored_better, judged.helped))
    return tuple(np.mean(found, axis=0))


def coverage(datasets, model, population, validator, metrics):
    """For each metric: how often the interval holds the true score, and its mean width over the width that 95% needs.

    The true score is that of the model fitted on all rows, on 20 times as many fresh ones.
    """
    source, found = POPULATIONS[population], {metric: [] for metric in metrics}
    for seed in seeds(datasets):
        table, fresh = source.draw((seed, 0)), source.draw((seed, 1), 20 * source.rows)
        answer = Prediction.from_probabilities(MODELS[model](table, fresh))
        splits = splits_of(table, validator, seed)
        board = board_of(table, splits, {model: predict(table, splits, MODELS[model])}, metrics=metrics)
        for metric, score in row_of(board, model).scores.items():
            found[metric].append((score.value, score.low, score.high, Metric(metric_spec(metric)).score(fresh, answer)))
    return {metric: _coverage_and_width(*np.array(rows, dtype=float).T) for metric, rows in found.items()}


def _coverage_and_width(value, low, high, truth):
    """A dataset without an interval counts as not covered."""
    needed = 2 * np.nanquantile(np.abs(value - truth), 0.95)
    return np.mean((low <= truth) & (truth <= high)), np.nanmean(high - low) / needed


# A step gives the processed table, and the columns that it kept.


def oversample(table, random):
    rare, common = np.flatnonzero(table.y == 1), np.flatnonzero(table.y == 0)
    return table.take(np.r_[common, rare, random.choice(rare, len(common) - len(rare))]), range(len(table.columns))


def undersample(table, random):
    rare, common = np.flatnonzero(table.y == 1), np.flatnonzero(table.y == 0)
    return table.take(np.r_[rare, random.permutation(common)[: len(rare)]]), range(len(table.columns))


def smote(table, random):
    rare = np.flatnonzero(table.y == 1)
    nearest = np.square(table.X[rare, None] - table.X[rare]).sum(axis=2).argsort(axis=1)[:, 1:6]
    starts = random.integers(len(rare), size=len(table) - 2 * len(rare))
    nearer, further = rare[starts], rare[nearest[starts, random.integers(nearest.shape[1], size=len(starts))]]
    steps = random.random(len(starts))
    nearer, further = np.where(steps < 0.5, [nearer, further], [further, nearer])
    grown = table.take(np.r_[np.arange(len(table)), nearer])
    grown.X[len(table) :] += np.minimum(steps, 1 - steps)[:, None] * (table.X[further] - table.X[nearer])
    grown.parents[len(table) :, 1] = table.origin[further]
    return replace(grown, origin=np.r_[table.origin, np.full(len(starts), -1)]), range(len(table.columns))


def select_by_labels(table, random):
    kept = np.abs((table.y - table.y.mean()) @ table.X).argsort()[-10:]
    return table.select(kept), kept


def select_by_variance(table, random):
    kept = np.einsum("ij,ij->j", table.X, table.X).argsort()[-10:]
    return table.select(kept), kept


# The step, the model, and the shifts of the columns.
PLANTED = {
    "oversampling": (oversample, neighbours, [0] * 10),
    "SMOTE": (smote, neighbours, [0] * 10),
    "selection among 1,000 columns": (select_by_labels, centroids, [0] * 1000),
}
HARMLESS = {
    "undersampling, noise": (undersample, centroids, [0] * 10),
    "undersampling, signal": (undersample, centroids, shifts_for(0.75, 10)),
    "undersampling, neighbours": (undersample, neighbours, shifts_for(0.75, 10)),
    "selection by variance": (select_by_variance, centroids, [0] * 100),
}


def both_arms(table, step, model, repeats, seed):
    """The honest splits, and the predictions of each arm."""
    random, chain = np.random.default_rng([seed, 2]), after(step, model, seed)
    splits = kfold(table.y, 5, repeats, seed)
    leaky = [step(table, random)[0] for _ in range(repeats)]
    same_rows = len(leaky[0]) == len(table)
    leaky_splits = splits if same_rows else [kfold(each.y, 5, seed=random)[0] for each in leaky]
    return splits, {POST_SPLIT: predict(table, splits, chain), PRE_SPLIT: predict(leaky, leaky_splits, model)}


def called_inflated(datasets, scenario, repeats):
    """The share of datasets, of 200 rows with a fifth positive, on which the 5-fold AUC is called inflated."""
    step, model, shifts = (PLANTED | HARMLESS)[scenario]
    verdicts = []
    for seed in seeds(datasets):
        table = normal_table(200, shifts, positives=0.2, seed=seed)
        splits, arms = both_arms(table, step, model, repeats, seed)
        board = board_of(table, splits, {("step", "model"): arms}, metrics=["roc_auc"])
        verdicts.append(board.leaks[0].gaps["roc_auc"].verdict)
    return verdicts.count("inflated") / datasets
