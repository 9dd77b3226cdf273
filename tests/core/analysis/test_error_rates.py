"""The simulations in small. The limits allow for the few datasets; tests/benchmarks has the full form."""

import pytest

from simulations import (
    HARMLESS,
    PLANTED,
    called_inflated,
    coverage,
    equal_learners,
    power,
    resampling_helped,
    skill_on_noise,
    smote,
)


def test_two_equal_learners_are_rarely_told_apart():
    assert equal_learners(60, "linear", "noise", "3 x 10-fold", 2)[0] <= 0.12


def test_the_best_of_fifty_on_noise_is_luck():
    called, picked, corrected = equal_learners(15, "linear", "noise", "5-fold", 50)
    assert called <= 0.2
    assert picked > 0.6
    assert corrected == pytest.approx(0.5, abs=0.03)


def test_a_real_difference_is_found():
    assert power(20, "3 x 10-fold", shared=True) >= 0.8


@pytest.mark.parametrize("step", [None, smote])
def test_skill_is_rarely_claimed_on_noise(step):
    metrics = ["f1", "recall", "precision", "mcc", "average_precision", "roc_auc_pooled"]
    assert max(skill_on_noise(30, "neighbours", step, "3 x 5-fold", metrics).values()) <= 0.1


def test_a_moved_threshold_is_no_help():
    scored_better, helped = resampling_helped(15, smote, "3 x 5-fold")
    assert scored_better >= 0.8
    assert helped <= 0.1


@pytest.mark.parametrize(
    ("model", "population", "validator"),
    [("linear", "AUC 0.75", "3 x 10-fold"), ("linear", "AUC 0.75", "holdout"), ("LDA", "ids", "5-fold")],
)
def test_intervals_cover(model, population, validator):
    for covered, width in coverage(60, model, population, validator, ["accuracy", "roc_auc"]).values():
        assert covered >= 0.87
        assert width <= 1.5


@pytest.mark.parametrize("repeats", [1, 5])
def test_leaks_are_called_and_harmless_steps_are_not(repeats):
    assert sum(called_inflated(10, scenario, repeats) for scenario in PLANTED) / len(PLANTED) >= 0.9
    assert sum(called_inflated(15, scenario, repeats) for scenario in HARMLESS) / len(HARMLESS) <= 0.1
