"""Helpers that several test folders use."""

import subprocess
import sys
import textwrap
import time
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


def audit(dataset):
    """The findings of the installed checks, none of which may fail."""
    from foldgap.plan import audit
    from foldgap.registry import installed

    audited, findings = audit.audit(dataset, installed())
    assert not audited.audit_gaps
    return findings


def wait_until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.02)
