"""The error rates that docs/statistics.md and docs/leakage.md quote. Run with -s to see them.

Every case has the same number of datasets and the same bounds. One that cannot be met stays here, and fails.
"""

from functools import cache

import numpy as np
import pytest

from foldgap.registry import installed
from simulations import (
    HARMLESS,
    PLANTED,
    called_inflated,
    coverage,
    equal_learners,
    power,
    resampling_helped,
    skill_among_near_copies,
    skill_on_noise,
    smote,
    undersample,
)
from support import SHARED, needs_shared

DATASETS = 1000
MOST_FALSE = 0.07
REPEATED = "10 x 10-fold"
EVERYDAY = ["5 x 5-fold", "10-fold"]
"""What `init` writes for a small file, and the default."""
HARDER = ["correlated columns", "nominal columns", "real rows", "ids", "four classes", "5% positives"]

INTERVALS = [
    *(
        ("linear", "AUC 0.75", validator)
        for validator in (REPEATED, "10-fold", "5-fold", "holdout", "30 holdouts", "leave-one-out", "bootstrap")
    ),
    *(("linear", population, REPEATED) for population in ("noise", "AUC 0.95")),
    *((model, "AUC 0.75", validator) for model in ("neighbours", "tree") for validator in (REPEATED, "10-fold")),
    *(
        ("linear", population, validator)
        for population in ("noise", "AUC 0.6", "2,000 rows", "100 columns")
        for validator in EVERYDAY
    ),
    *(("LDA", population, validator) for population in HARDER for validator in EVERYDAY),
    *(("forest", "AUC 0.75", validator) for validator in EVERYDAY),
]
EQUALS = [
    *(
        ("linear", population, validator, learners)
        for population in ("noise", "AUC 0.75")
        for validator in (REPEATED, "10-fold")
        for learners in (2, 50)
    ),
    *(("LDA", population, validator, n) for population in HARDER for validator in EVERYDAY for n in (2, 10)),
    *(("linear", "noise, few positives", validator, n) for validator in ("holdout", "5-fold") for n in (2, 10)),
    *(("forest", population, validator, 2) for population in ("noise", "AUC 0.75") for validator in EVERYDAY),
]


def cases(listed):
    return [pytest.param(*case, marks=[needs_shared] * ("real rows" in case)) for case in listed]


@pytest.mark.parametrize(("model", "population", "validator", "learners"), cases(EQUALS))
def test_equal_learners(model, population, validator, learners):
    called, picked, corrected = equal_learners(DATASETS, model, population, validator, learners)
    print(f"\n{learners} {model}, {population}, {validator}: called {called:.1%}, best {picked:.3f} -> {corrected:.3f}")
    assert called < MOST_FALSE
    if population == "noise":
        assert corrected == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("validator", [REPEATED, "10-fold"])
def test_power(validator, shared):
    found = power(DATASETS, validator, shared)
    print(f"\n{validator}, {'shared' if shared else 'separate'} columns: found {found:.1%}")
    assert found >= 0.8


def test_near_copies_cost_little_power():
    alone, among_forty = skill_among_near_copies(DATASETS)
    print(f"\nbeats the baseline: alone {alone:.1%}, as one of forty {among_forty:.1%}")
    assert alone == pytest.approx(0.95, abs=0.02), "the case should be one that is found about 95% of the time"
    assert among_forty >= 0.9


@pytest.mark.parametrize("step", [None, smote], ids=["plain", "SMOTE"])
@pytest.mark.parametrize(
    ("model", "population", "validator"),
    [
        *((model, "noise", validator) for model in ("linear", "neighbours") for validator in ("3 x 5-fold", "10-fold")),
        ("linear", "noise, few positives", "holdout"),
    ],
)
def test_skill_is_rarely_claimed_on_noise(model, population, validator, step):
    metrics = [entry.component.name for entry in installed().of_kind("metric") if entry.source == "foldgap"]
    claimed = skill_on_noise(DATASETS, model, step, validator, metrics, population)
    print(f"\n{model}, {population}, {validator}, {'SMOTE' if step else 'plain'}:")
    print(*(f"{n} {s:.1%}" for n, s in claimed.items()))
    assert max(claimed.values()) <= MOST_FALSE


@pytest.mark.parametrize("step", [smote, undersample])
@pytest.mark.parametrize("validator", EVERYDAY)
def test_a_moved_threshold_is_rarely_called_help(validator, step):
    scored_better, helped = resampling_helped(DATASETS, step, validator)
    print(f"\n{step.__name__}, {validator}: scored better {scored_better:.1%}, helped {helped:.1%}")
    assert helped < MOST_FALSE


@cache
def intervals(model, population, validator):
    metrics = ["accuracy", "balanced_accuracy", "recall", "brier"] + ["roc_auc"] * (validator != "leave-one-out")
    return coverage(DATASETS, model, population, validator, metrics)


@pytest.mark.parametrize(("model", "population", "validator"), cases(INTERVALS))
def test_coverage(model, population, validator):
    found = intervals(model, population, validator)
    print(f"\n{model}, {population}, {validator}:", *(f"{name} {c:.1%} x{w:.2f}" for name, (c, w) in found.items()))
    assert all(covered >= 0.92 for covered, _ in found.values())


def test_coverage_is_not_bought_with_width():
    available = [case for case in INTERVALS if SHARED.is_dir() or "real rows" not in case]
    widths = [width for case in available for _, width in intervals(*case).values()]
    print(f"\nmean width {np.mean(widths):.3f} times the needed one, over {len(widths)} intervals")
    assert np.mean(widths) <= 1.2


@pytest.mark.parametrize("repeats", [1, 5, 10])
@pytest.mark.parametrize("scenario", [*PLANTED, *HARMLESS])
def test_leakage_verdicts(scenario, repeats):
    called = called_inflated(DATASETS, scenario, repeats)
    print(f"\n{scenario}, {repeats} repeats: inflated {called:.1%}")
    assert called >= 0.95 if scenario in PLANTED else called <= 0.05
