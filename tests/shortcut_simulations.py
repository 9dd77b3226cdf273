"""Each shortcut, through real runs on datasets of 300 rows under 5 x 5-fold.

A leak's strength was set, on seeds below 100, so that its mean gap is 0.10 AUC.
"""

from pathlib import Path

import pandas as pd

import foldgap

PLUGIN = Path(__file__).with_name("leaky_data.py")
SIGNAL = 0.8
"""Gives the linear learner an AUC of about 0.7."""
AT_ONCE = 50
LATER = {"use": "add_columns", "columns": ["later"]}
BOTH = {"use": "together", "shortcuts": [LATER, "test_on_training"]}
BY_SITE, BY_TIME = {"use": "by_site"}, {"use": "by_time", "folds": 4}


def case(shortcut, learner="linear", chain=(), validator=None, **data):
    return {"shortcut": shortcut, "learner": learner, "chain": list(chain), "validator": validator, "data": data}


def search(columns):
    candidates = {"use": "linear", "sweep": {"column": list(range(columns))}}
    return {"use": "tuned", "learner": candidates, "validator": {"use": "kfold", "folds": 3}}


SELECTION = [{"use": "select", "method": "f_test", "k": 10}]
LEAKS = {
    "pre_split": case("pre_split", chain=SELECTION, columns=75, signal=SIGNAL),
    "ignore_id": case("ignore_id", "near", visits=4, likeness=0.6, signal=SIGNAL),
    "ignore_copies": case("ignore_copies", "near", copies=82, signal=SIGNAL),
    "ignore_site": case("ignore_site", validator=BY_SITE, batch_effect=0.61, signal=SIGNAL),
    "ignore_time": case("ignore_time", validator=BY_TIME, batch_effect=0.735, signal=SIGNAL),
    "tune_on_test": case("tune_on_test", search(100), columns=100, signal=0.0),
    "test_on_training": case("test_on_training", columns=27, signal=SIGNAL),
    "add_columns": case(LATER, follow_up=0.97, signal=SIGNAL),
    "together": case(BOTH, columns=10, follow_up=0.7, signal=SIGNAL),
}
HARMLESS = {
    "pre_split": case("pre_split", "near", chain=[{"use": "scale", "before_split": True}], signal=SIGNAL),
    "ignore_id": case("ignore_id", "near", visits=4, signal=SIGNAL),
    "ignore_copies": case("ignore_copies", columns=2, copies=82, signal=SIGNAL),
    "ignore_site": case("ignore_site", validator=BY_SITE, signal=SIGNAL),
    "ignore_time": case("ignore_time", validator=BY_TIME, signal=SIGNAL),
    "tune_on_test": case("tune_on_test", search(5), signal=SIGNAL),
    "test_on_training": case("test_on_training", columns=1, signal=SIGNAL),
    "add_columns": case(LATER, signal=SIGNAL),
    "together": case(BOTH, columns=1, signal=2 * SIGNAL),
}


def on_noise(leak):
    return leak | {"data": leak["data"] | {"signal": 0.0}}


def simulate(scenario, seeds):
    """One row of leakage.csv for each dataset."""
    runs = []
    for start in range(0, len(seeds), AT_ONCE):
        data = {"use": "simulated", **scenario["data"], "sweep": {"seed": list(seeds[start : start + AT_ONCE])}}
        suite = {
            "seed": seeds[start],
            "datasets": [data | {"accept": ["oversampled", "filled_by_class", "repeated_ids"]}],
            "preprocessors": {"chain": scenario["chain"]},
            "learners": [scenario["learner"]],
            "validators": [(scenario["validator"] or {"use": "kfold", "folds": 5}) | {"repeats": 5}],
            "metrics": ["roc_auc"],
            "shortcuts": [scenario["shortcut"]],
            "controls": 0,
        }
        runs.append(foldgap.run(suite, plugins=[PLUGIN]).leakage)
    found = pd.concat(runs)
    assert len(found) == len(seeds) and found.gap.notna().all()
    return found
