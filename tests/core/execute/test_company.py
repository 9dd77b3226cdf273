"""A cell's result never depends on the other cells, on their order, or on what the store holds."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings, strategies as st

from foldgap.api.listener import Listener
from foldgap.api.plugins import open_registry
from foldgap.api.runner import execute_suite
from foldgap.store.record import Unavailable
from support import ROOT, TROUBLEMAKERS, noise_frame, noise_suite, write

NEIGHBOURS = ROOT / "tests" / "neighbours.py"
LEARNERS = {
    "logistic": {"use": "logistic"},
    "knn": {"use": "knn", "n_neighbors": 2},
    "early": {"use": "guesser", "library": "drawing_library"},
    "late": {"use": "guesser", "library": "drawing_library", "late": True},
    "careless": {"use": "careless"},
    "overflowing": {"use": "overflowing"},
    "dividing": {"use": "dividing"},
    "consuming": {"use": "consuming", "draws": [1, 2]},
    "one way": {"use": "tuned", "learner": [{"use": "lda", "label": "a"}, {"use": "majority", "label": "b"}]},
    "other way": {"use": "tuned", "learner": [{"use": "lda", "label": "b"}, {"use": "majority", "label": "a"}]},
}
CHAINS = {
    "plain": [],
    "ours": ["foldgap:scale"],
    "theirs": ["neighbours:scale"],
    "noisy": ["noise"],
    "stacked": [{"use": "stacked_features", "learners": ["dividing"], "validator": "halves"}],
}


@pytest.fixture(autouse=True)
def _drawing_library(monkeypatch, tmp_path):
    write("site/drawing_library.py", """
        import warnings
        import numpy as np
        TABLE = np.random.random(7)
        np.seterr(all="ignore")
        warnings.warn("I am being imported")
    """)  # fmt: skip
    monkeypatch.syspath_prepend(tmp_path / "site")


def results(learners, chains=("plain",), validator="halves", plugins=(NEIGHBOURS,), jobs=1, fresh=True):
    """Everything about each arm of each cell but its times."""
    registry = open_registry(plugins, Listener())
    frame = noise_frame(60, 3, signal=2)
    frame.loc[::9, "x1"] = np.nan
    suite = noise_suite(
        frame,
        learners=[{**LEARNERS[label], "label": label} for label in learners],
        preprocessors={label: CHAINS[label] for label in chains},
        validators=[validator],
        controls=0,
    )
    return {
        (*cell.labels[1:3], arm.label): outcome
        if isinstance(outcome, Unavailable)
        else {name: np.asarray(value).tolist() for name, value in vars(outcome).items() if name != "seconds"}
        for (cell, arm), outcome in execute_suite(suite, registry, jobs=jobs, fresh=fresh).outcomes.items()
        if not cell.is_baseline
    }


def some_of(labels, most):
    return st.lists(st.sampled_from(list(labels)), min_size=1, max_size=most, unique=True)


def test_a_cells_result_never_depends_on_its_company():
    alone = {}

    def by_itself(chain, learner):
        if (chain, learner) not in alone:
            alone[chain, learner] = results([learner], [chain])
        return alone[chain, learner]

    grids = st.tuples(some_of(LEARNERS, 5), some_of(CHAINS, 3))
    plugins = st.sampled_from([[NEIGHBOURS], [TROUBLEMAKERS, NEIGHBOURS], [NEIGHBOURS, TROUBLEMAKERS]])

    @settings(max_examples=15, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(grids, st.none() | grids, plugins, st.sampled_from([1, 2]))
    def check(grid, earlier_grid, plugins, jobs):
        learners, chains = grid
        expected = {arm: each for chain in chains for one in learners for arm, each in by_itself(chain, one).items()}
        shutil.rmtree(".foldgap")
        if earlier_grid:
            results(*earlier_grid)
        assert results(learners, chains, plugins=plugins, jobs=jobs, fresh=False) == expected

    check()


@pytest.mark.parametrize("chains", [("ours", "theirs"), ("theirs", "ours")])
def test_two_steps_of_one_name_stay_apart(chains):
    found = results(["logistic"], chains, {"use": "kfold", "folds": 2})
    assert sorted(found) == [("ours", "logistic", "post_split")] + [
        ("theirs", "logistic", arm) for arm in ("post_split", "pre_split")
    ]
    risks = {chain: np.array(found[chain, "logistic", "post_split"]["scores"])[:, 1] for chain in chains}
    assert np.ptp(risks["theirs"]) < 0.01 < 0.5 < np.ptp(risks["ours"])


def test_a_renamed_plugin_file_keeps_its_draws():
    renamed = Path(shutil.copy(NEIGHBOURS, "renamed.py"))
    assert results(["early"], ["noisy"], plugins=[renamed]) == results(["early"], ["noisy"])


@pytest.mark.parametrize("company", [[], ["logistic"], ["careless"]])
def test_infinity_inside_a_pipeline_fails_in_any_company(company):
    outcome = results([*company, "overflowing"])["plain", "overflowing", "post_split"]
    assert "infinity" in outcome.reason


def test_settings_and_warning_filters_are_not_left_for_the_next_cell():
    outcome = results(["careless", "dividing"])["plain", "dividing", "post_split"]
    assert outcome["warnings"] == {("dividing", "RuntimeWarning: divide by zero encountered in divide"): 2}


@pytest.mark.parametrize("learners", [["early", "late"], ["late", "early"]])
def test_an_import_that_draws_and_warns_touches_no_fit(learners):
    validator = {"use": "kfold", "folds": 2}
    together = results(learners, validator=validator)
    assert together == results(learners[:1], validator=validator) | results(learners[1:], validator=validator)
    assert not any(each["warnings"] for each in together.values())


def test_swapped_labels_name_the_winner_from_a_warm_store():
    for learners in (["one way"], ["other way"], ["one way", "other way"]):
        for (_, learner, _), outcome in results(learners, validator={"use": "kfold", "folds": 2}, fresh=False).items():
            assert {each["chosen"] for each in outcome["details"]} == {"a" if learner == "one way" else "b"}
