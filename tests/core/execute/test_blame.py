"""Failures and warnings name the component that they came from."""

import sys
from pathlib import Path

import pytest

import foldgap
from support import TROUBLEMAKERS, noise_suite

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


def run(**changes):
    return foldgap.run(noise_suite(**changes), plugins=[TROUBLEMAKERS], jobs=1)


def failures(results):
    return {each.cell.labels[1:3]: each for each in results.analysis.failures}


@pytest.mark.parametrize("how", ["raises", "segfaults", "hangs"])
@pytest.mark.parametrize("learner", ["naive_bayes", {"use": "tuned", "learner": ["naive_bayes"]}])
def test_a_step_is_blamed_for_its_own_failure(how, learner):
    chains = {name: ["impute", {"use": "troubled_step", "how": how, "label": f"{name} step"}] for name in "ab"}
    results = run(learners=[learner], preprocessors=chains, timeout=1)
    assert {chain: each.culprit for (chain, _), each in failures(results).items()} == {"a": "a step", "b": "b step"}
    assert all(each.reason.startswith(each.culprit) for each in failures(results).values())
    assert "2 of 3 cells failed** (a step and b step)" in results.markdown


def test_a_member_is_named_with_its_ensemble():
    member = {"use": "trouble", "how": "raises", "label": "member"}
    [failure] = failures(run(learners=[{"use": "voting", "learners": ["naive_bayes", member]}])).values()
    assert (failure.culprit, failure.reason) == ("member", "member in voting: ValueError: no good")


def test_an_ensemble_of_quick_members_is_blamed_for_its_timeout():
    bagging = {"use": "bagging", "learner": "slow", "size": 500}
    assert [each.culprit for each in failures(run(learners=[bagging], timeout=1)).values()] == ["bagging"]


def test_a_validator_is_blamed_for_a_failure_in_the_leakage_check():
    results = run(validators=["fussy"], preprocessors={"more": ["oversample"]}, controls=0)
    assert "1 of 2 cells failed** (fussy), 1 of them only in the leakage check" in results.markdown


def test_a_steps_warning_goes_by_its_label_of_today():
    for label, fits in (("first", 9), ("second", 0)):
        step = {"use": "troubled_step", "how": "warns", "label": label}
        results = run(learners=["naive_bayes", "lda"], preprocessors={"c": [step]})
        assert results.fits_made == fits
        assert f"In 2 of 3 cells, {label} gave warnings (RuntimeWarning)." in results.markdown


@pytest.mark.parametrize("how", ["forks_and_crashes", "forks_natively_and_crashes"])
def test_a_crash_is_noticed_while_a_forked_child_lives_on(how):
    [reason] = run(learners=[{"use": "trouble", "how": how}]).failures.values()
    assert "SIGSEGV" in reason
    assert not Path("child-finished").exists()
