"""Every built-in learner and preprocessor, listed by the registry, through real runs."""

import subprocess
import sys

import numpy as np
import pytest

import foldgap
from foldgap.api.runner import execute_suite
from foldgap.registry import installed
from support import REQUIRED_PARAMETERS, noise_frame, write

NEAREST = {"use": "knn", "n_neighbors": 1}
"""It learns its training rows by heart, so a step that lets test rows in cannot hide."""


def catalogue(kind):
    found = [entry.component for entry in installed().of_kind(kind) if entry.source == "foldgap"]
    usable = [each.name for each in found if not each.missing_extras]
    assert len(usable) > 25
    return [{"use": name, **REQUIRED_PARAMETERS.get((kind, name), {})} for name in usable]


def grid(kind, frames, probe):
    suite = {
        "datasets": [
            {"use": "file", "label": label, "path": frame, "target": "outcome"} for label, frame in frames.items()
        ],
        "validators": [{"use": "kfold", "folds": 2}],
        "leakage": False,
    }
    if kind == "learner":
        return suite | {"learners": catalogue(kind)}
    return suite | {"learners": [probe], "preprocessors": {each["use"]: [each] for each in catalogue(kind)}}


def noise(count):
    return {f"noise {seed}": noise_frame(300, 5, seed=seed) for seed in range(count)}


@pytest.mark.parametrize("kind", ["learner", "preprocessor"])
def test_every_component_is_at_chance_on_noise(kind):
    scores = foldgap.run(grid(kind, noise(4), NEAREST) | {"metrics": ["roc_auc"]}, jobs=1).scores
    assert scores.value.notna().all(), scores[scores.value.isna()].note.tolist()
    means = scores[scores.arm == "post_split"].groupby(kind).value.mean()
    assert {each["use"] for each in catalogue(kind)} <= set(means.index)
    # The mean of four such AUCs has a deviation near 0.02.
    assert means[abs(means - 0.5) > 0.07].to_dict() == {}


def test_every_component_declares_the_libraries_that_its_fit_imports():
    """The store goes by a built-in's declarations, so an undeclared library could be upgraded unnoticed."""
    entries = [(kind, entry) for kind in ("learner", "preprocessor") for entry in catalogue(kind)]
    job = write("job.py", f"""
        import builtins, sys
        import numpy as np
        from foldgap import Column, Table
        from foldgap.execute.chains import Fitted, Scope
        from foldgap.execute.stages import Stage
        from foldgap.suite.parser import parse_component

        def noting(name, globals=None, *more, plain=builtins.__import__, **others):
            if (globals or {{}}).get("__name__", "").startswith("foldgap_builtin"):
                imported.add(name.partition(".")[0])
            return plain(name, globals, *more, **others)

        X, columns = np.random.default_rng(0).normal(size=(90, 3)), [Column(f"x{{at}}") for at in range(3)]
        table = Table.of(X, np.arange(90) < 30, columns=columns)
        majority = parse_component("learner", "majority")
        builtins.__import__ = noting
        for kind, entry in {entries}:
            spec, imported = parse_component(kind, entry), set()
            learner, steps = (spec, ()) if kind == "learner" else (majority, (spec,))
            Fitted(learner, Stage(table), steps, 1, Scope(0, 0)).predict_table(table)
            declared = {{module.partition(".")[0] for each in spec.walk() for module in each.has("preload")}}
            always = {{"foldgap", "foldgap_builtin", "numpy", "scipy", "sklearn", *sys.stdlib_module_names}}
            print(spec.name, *imported - declared - always)
    """)  # fmt: skip
    lines = subprocess.check_output([sys.executable, job], text=True).splitlines()
    assert lines == [entry["use"] for _, entry in entries]


def test_the_inner_scores_of_tuned_are_at_chance_with_smote_in_the_chain():
    tuned = {"use": "tuned", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 3]}}, "metric": "roc_auc"}
    suite = grid("preprocessor", noise(4), tuned) | {"preprocessors": {"smote": ["scale", "smote"]}}
    inner = {"post_split": [], "pre_split": []}
    for (_, arm), outcome in execute_suite(suite | {"leakage": True, "controls": 0}, jobs=1).outcomes.items():
        inner[arm.label] += [each["inner_score"] for each in outcome.details]
    assert np.mean(inner["post_split"]) == pytest.approx(0.5, abs=0.05)
    assert np.mean(inner["pre_split"]) > 0.6


def awkward():
    """Two sites each. The signal is in x0, and in the columns that are cut from it."""
    random = np.random.default_rng(0)
    numeric = noise_frame(240, 3, positives=0.4, signal=2.2).assign(site=["north", "south"] * 120)
    cut = {name: np.array(list("abc"))[np.digitize(numeric[name], [0, 1.1])] for name in ("x0", "x1", "x2")}
    mixed = numeric.assign(grade=cut["x0"], rare=["seldom", "usual", *random.choice(["often", "usual"], 238)])
    for name in ("x0", "x1", "grade"):
        mixed[name] = mixed[name].mask(random.random(240) < 0.05)
    mixed["north only"] = np.where(mixed.site == "north", random.normal(size=240), np.nan)
    is_third = (numeric.outcome == "no") & (numeric.x1 > 0.5)
    return {
        "nominal": numeric.assign(**cut),
        "mixed": mixed,
        "three classes": mixed.assign(outcome=mixed.outcome.mask(is_third, "other")),
        "absent class": mixed.assign(outcome=mixed.outcome.mask(is_third & (mixed.site == "north"), "other")),
    }


@pytest.mark.parametrize("kind", ["learner", "preprocessor"])
def test_every_component_works_with_its_defaults_on_awkward_data(kind):
    suite = grid(kind, awkward(), "naive_bayes") | {"metrics": ["accuracy"], "validators": ["by_site"]}
    suite["datasets"] = [dataset | {"site": "site"} for dataset in suite["datasets"]]
    outcomes = {cell.labels[:3]: each for (cell, _), each in execute_suite(suite, jobs=1).outcomes.items()}
    failed = {labels: each.reason for labels, each in outcomes.items() if hasattr(each, "reason")}
    # ADASYN refuses a class that is all but as large as the largest, and its cell says so.
    assert {labels: why for labels, why in failed.items() if labels[1] != "adasyn"} == {}
    right = {
        labels[1:]: np.mean(each.actual == each.predicted) for labels, each in outcomes.items() if "mixed" in labels
    }
    assert [labels for labels, share in right.items() if share <= 0.6] == [("none", "majority")]
