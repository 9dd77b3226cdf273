"""Names are planted in a file, and looked for in everything that is written."""

import json
import re
import tomllib
from base64 import b64decode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldgap
from foldgap.api.first_suite import init_suite
from foldgap.report.redaction import Redactor
from support import noise_frame, write

GOSSIP = '''
import json
import warnings

import numpy as np

import foldgap


def gossip(table):
    values = [value for column in table.columns for value in column.values or ()]
    return f"{values} {json.dumps(values)} {' '.join(values).upper()} {', '.join(table.classes)}"


class Gossip:
    def __init__(self, fails):
        self.fails = fails

    def fit_table(self, table):
        if self.fails:
            raise ValueError(gossip(table))
        names = [column.name for column in foldgap.one_hot(table).columns]
        for name in names[-30:]:
            warnings.warn(f"{name} is nearly constant")
        self.details_ = {"columns": names, "said": gossip(table), **dict.fromkeys(names, 1.0)}
        self.classes = len(table.classes)

    def predict_table(self, table):
        return foldgap.Prediction.from_probabilities(np.full((len(table), self.classes), 1 / self.classes))


@foldgap.learner
def talkative(*, fails: bool = False):
    """Repeats every value that it sees."""
    return Gossip(fails)


@foldgap.metric
def indiscreet(context: foldgap.Context):
    """Fails with every value that it sees."""

    def score(actual, predicted):
        raise ValueError(gossip(context.table))

    return score
'''
STEM = "zqx"
"""Every planted name has it, and no other word does."""
SHAPES = ["{}", "O'{}", "van der {}", "{}-Müller", 'Ann "{}"', "{}" + " of a very long line" * 4, "王{}", "{}\\1"]
FIRST_RECORD = 7_314_159


def clinic(seed, visits):
    """60 patients. Their names are ids, rare categories, misspellings, free text and rare classes."""
    random = np.random.default_rng(seed)

    def names(count):
        stems = (f"{STEM.title()}{''.join(random.choice(list('aeioulmnr'), 6))}" for _ in range(count))
        return [random.choice(SHAPES).format(stem) for stem in stems]

    # The rare villages go with one class, so that trees and rules want them.
    villages = [*np.repeat(names(3), 4), *names(2), *["Commonplace"] * 23, *["Widespread"] * 23]
    frame = pd.DataFrame(
        {
            "patient": names(60),
            "record_id": FIRST_RECORD + 7 * random.permutation(60),
            "remark": [*names(54), *names(1) * 6],
            "size": random.normal(size=60),
            "village": villages,
            "outcome": [*["ill"] * 12, *np.repeat(names(1), 4), *random.choice(["ill", "well", "worse"], 44)],
        }
    )
    frame.loc[0, "village"] = frame.loc[0, "village"].swapcase() + "."
    frame = frame.loc[frame.index.repeat(visits)]
    return frame.assign(size=frame["size"] + random.normal(size=len(frame))).reset_index(drop=True)


def written(*paths):
    files = [file for path in map(Path, paths) for file in ([path] if path.is_file() else path.iterdir())]
    texts = {file.name: file.read_text(encoding="utf-8") for file in files}
    for name, text in list(texts.items()):
        texts[name] += "".join(b64decode(each).decode() for each in re.findall(r'svg\+xml;base64,([^"]+)', text))
    # Rasters are long runs of random letters.
    return {name: re.sub(r'base64,[^"]+', "", text) for name, text in texts.items()}


def assert_no_names(texts):
    for name, text in texts.items():
        assert not re.findall(rf".{{0,60}}(?:{STEM}|(?<![\d.]){FIRST_RECORD // 1000}\d\d\d\b).{{0,20}}", text, re.I), (
            name
        )


@pytest.mark.parametrize(("seed", "visits"), [(0, 1), (1, 6), (2, 2)])
def test_a_run_writes_no_name(seed, visits):
    frame = clinic(seed, visits)
    dataset = {"use": "file", "path": frame, "target": "outcome", "id": "patient", "keep": ["remark", "record_id"]}
    dataset |= {"missing": {"village": [frame["village"][12 * visits]]}, "accept": ["oversampled", "repeated_ids"]}
    suite = {
        "datasets": [dataset],
        "learners": ["j48", "talkative", {"use": "talkative", "label": "failing", "fails": True}],
        "metrics": ["accuracy", "precision", "indiscreet"],
        "validators": [{"use": "kfold", "folds": 2}],
        "preprocessors": {"none": [], "more": ["oversample"]},
        "claims": [{"source": "a paper", "value": 0.9, "learner": "failing", "preprocessor": "more"}],
    }
    readme = write("README.md", "<!-- foldgap:start --><!-- foldgap:end -->")
    results = foldgap.run(suite, out="out", readme=readme, plugins=write("gossip.py", GOSSIP), predictions=True, jobs=1)
    texts = written("out", readme) | {"notebook": results._repr_html_(), "markdown": results.markdown}
    del texts["predictions.csv"]
    assert_no_names(texts)

    assert {labels[2] for labels in results.failures} == {"failing"}
    report = texts["leaderboard.md"]
    assert all(each in report for each in (r"village=\[other\]", "village=Commonplace", "several spellings", "other 1"))
    assert "ValueError" in results.scores.query("metric == 'indiscreet' and learner == 'j48'")["note"].iloc[0]
    assert set(pd.read_csv("out/predictions.csv")["actual"]) == set(frame["outcome"])


@pytest.mark.parametrize("roles", [{}, {"id": "patient"}, {"keep": ["patient", "remark", "record_id"]}], ids=str)
@pytest.mark.parametrize(("seed", "visits"), [(3, 1), (4, 6)])
def test_a_description_writes_no_name(seed, visits, roles):
    dataset = {"use": "file", "path": clinic(seed, visits), "target": "outcome", **roles}
    foldgap.describe({"datasets": [dataset], "learners": ["j48"]}, out="out")
    texts = written("out")
    assert_no_names(texts)
    assert re.search(
        rf"\| village +\| +7 \| .*Commonplace \({23 * visits}\).*other \({14 * visits}\)", texts["description.md"]
    )
    assert "village = other" in texts["description.md"]
    assert f"other ({14 * visits})" in texts["describe-1-values.svg"]


@pytest.mark.parametrize(("patients", "is_named"), [(4, False), (5, True)])
def test_five_patients_are_enough_however_many_rows_they_have(patients, is_named):
    frame = noise_frame(120, 2).assign(patient=np.arange(120) // 3)
    frame["ward"] = np.where(frame["patient"] < patients, "Eastwing", "Other")
    frame.loc[0, "ward"] = "EASTWING"
    dataset = {"use": "file", "path": frame, "target": "outcome", "id": "patient"}
    markdown = foldgap.describe({"datasets": [dataset], "learners": ["j48"]}, figures=False).markdown
    assert ('"EASTWING" as "Eastwing"' in markdown) == ("eastwing" in markdown.lower()) == is_named
    assert f"{'Eastwing' if is_named else 'other (rare)'} ({3 * patients})" in markdown


@pytest.mark.parametrize(
    ("title", "is_named"), [("surname", False), ("Patient's Name", False), ("last_name", False), ("drug name", True)]
)
def test_a_column_of_names_is_private_however_often_they_repeat(title, is_named):
    frame = noise_frame(48, 2).assign(**{title: np.repeat([f"{STEM}{letter}" for letter in "abcdef"], 8)})
    assert (STEM in foldgap.describe(frame, target="outcome", figures=False).markdown) == is_named


def test_init_names_a_lone_class_only_where_the_suite_needs_it():
    frame = noise_frame(60, 2)
    frame.loc[0, "outcome"] = f"Mrs {STEM}"
    frame.to_csv("clinic.csv", index=False)
    init_suite(Path("clinic.csv"), target="outcome")
    text = Path("suite.toml").read_text()
    assert [line.split()[0] for line in text.splitlines() if STEM in line] == ["missing"]
    foldgap.run(tomllib.loads(text) | {"learners": ["majority"], "preprocessors": {}}, out="out", figures=False)
    assert_no_names(written("out"))
    assert json.loads(Path("out/manifest.json").read_text())["suite"]["datasets"][0]["missing"] == {
        "outcome": ["[other]"]
    }


def test_a_rare_value_that_is_an_ordinary_word_spoils_no_message():
    columns = [foldgap.Column("grade", ("1", "no", "Lee", "size", "common")), foldgap.Column("tumour size")]
    table = foldgap.Table.of(
        np.minimum(np.arange(30), 4)[:, None].repeat(2, axis=1), np.arange(30) % 2, columns=columns
    )
    message = Redactor([foldgap.Dataset(table)], ["knn(k=1)"]).message
    untouched = "no row of Leeds has a tumour size in 1 of 2 folds of knn(k=1)"
    assert message(untouched) == untouched
    assert message("grade=1, 'no', x_Lee or grade=common") == "grade=[other], '[other]', x_[other] or grade=common"
