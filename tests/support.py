"""Helpers that several test folders use."""

import re
import subprocess
import sys
import textwrap
import time
import tomllib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
TROUBLEMAKERS = ROOT / "tests" / "troublemakers.py"
FOLDGAP = [sys.executable, "-m", "foldgap"]
REQUIRED_PARAMETERS = {
    ("learner", "sklearn"): {"name": "ExtraTreeClassifier"},
    ("preprocessor", "sklearn"): {"name": "RobustScaler"},
    ("preprocessor", "imblearn"): {"name": "SMOTETomek"},
    ("preprocessor", "keep_columns"): {"columns": ["x0", "x1"]},
    ("preprocessor", "drop_columns"): {"columns": ["x1"]},
    ("shortcut", "add_columns"): {"columns": ["Time"]},
    ("shortcut", "together"): {"shortcuts": ["ignore_id", "pre_split"]},
}

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data in ../shared are absent")


def noise_frame(rows=200, columns=8, positives=0.3, seed=0, signal=0.0):
    """Normal features and a no/yes column "outcome". `signal` shifts the first column of the positives."""
    import pandas as pd

    random = np.random.default_rng(seed)
    is_positive = random.permutation(rows) < round(rows * positives)
    features = random.normal(size=(rows, columns))
    features[:, 0] += signal * is_positive
    frame = pd.DataFrame(features, columns=[f"x{place}" for place in range(columns)])
    return frame.assign(outcome=np.where(is_positive, "yes", "no"))


def noise_suite(frame=None, **changes):
    """A small suite over a DataFrame, as a dict."""
    frame = noise_frame(rows=120, signal=1.5) if frame is None else frame
    return {
        "datasets": [{"use": "file", "label": "data", "path": frame, "target": "outcome"}],
        "learners": ["naive_bayes"],
        "validators": [{"use": "kfold", "folds": 3}],
        "metrics": ["accuracy"],
        **changes,
    }


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def cli(*arguments, **options):
    """Runs the command line in a process of its own."""
    done = subprocess.run([*FOLDGAP, *map(str, arguments)], capture_output=True, text=True, timeout=500, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def problems_of(suite, **options):
    import foldgap

    with pytest.raises(foldgap.FoldgapError) as caught:
        foldgap.check(suite, **options)
    return str(caught.value)


def opened(**parameters):
    """A user's file, loaded as a suite loads it."""
    from foldgap.api.data_file import open_file
    from foldgap.registry import installed

    return open_file(parameters, installed())[0]


def audited(dataset):
    """The dataset after the installed checks, none of which may fail, and their findings."""
    from foldgap.plan import audit
    from foldgap.registry import installed

    dataset, findings = audit.audit(dataset, installed())
    assert not dataset.audit_gaps
    return dataset, findings


def audit(dataset):
    return audited(dataset)[1]


def suggested(message):
    """The lines of TOML that a message offers, each as a dict, in their order."""
    lines = []
    for start in re.finditer(r"(?<=[ (])[a-z_]+ = ", message):
        if lines and start.start() < lines[-1][0]:
            continue
        for end in range(start.end(), len(message) + 1):
            with suppress(tomllib.TOMLDecodeError):
                lines.append((end, tomllib.loads(message[start.start() : end])))
                break
    return [line for _, line in lines]


def wait_until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.02)
