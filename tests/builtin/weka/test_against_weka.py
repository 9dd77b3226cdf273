"""Against a real Weka, run as a black box: the jar that WEKA_JAR names, or else Debian's."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import arff
import numpy as np
import pytest

from foldgap_builtin.learners.bayes import naive_bayes
from foldgap_builtin.learners.svm import smo
from foldgap_builtin.learners.trees import decision_stump, j48, one_r
from foldgap_builtin.preprocessors.intervals import discretize
from foldgap_builtin.preprocessors.selection import select

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar")).resolve()
EXAMPLES = Path("/usr/share/doc/weka/examples")
LEARNERS = {
    "trees.J48": (j48, {}),
    "trees.J48 -U": (j48, {"pruned": False}),
    "trees.J48 -C 0.1 -M 5": (j48, {"confidence": 0.1, "min_leaf": 5}),
    "trees.J48 -S -M 1": (j48, {"subtree_raising": False, "min_leaf": 1}),
    "bayes.NaiveBayes": (naive_bayes, {}),
    "functions.SMO": (smo, {}),
    "rules.OneR": (one_r, {}),
    "trees.DecisionStump": (decision_stump, {}),
}


@pytest.fixture(scope="module", autouse=True)
def java_and_weka():
    if shutil.which("javac") and JAR.is_file():
        return
    if os.environ.get("CI") == "true" and shutil.which("apt-get"):
        pytest.fail("CI must run this comparison: apt-get install weka default-jdk-headless")
    pytest.skip("needs a JDK and Weka")


def _as_arff(table):
    kinds = [(column.name, list(column.values) if column.nominal else "NUMERIC") for column in table.columns]
    rows = [
        [
            None if np.isnan(cell) else column.values[int(cell)] if column.nominal else cell
            for cell, column in zip(row, table.columns, strict=True)
        ]
        + [table.classes[label]]
        for row, label in zip(table.X.tolist(), table.y, strict=True)
    ]
    return arff.dumps({"relation": "made", "attributes": [*kinds, ("class", list(table.classes))], "data": rows})


@pytest.fixture(scope="module")
def cases(tmp_path_factory, awkward_table, read_arff):
    """Tables, each with Weka's results."""
    folder = tmp_path_factory.mktemp("weka")
    examples = [EXAMPLES / f"{name}.arff" for name in ("contact-lenses", "iris", "labor", "vote", "weather.numeric")]
    tables = [awkward_table(seed) for seed in range(25)] + [read_arff(path) for path in examples if path.is_file()]
    paths = [folder / f"{place}.arff" for place in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        path.write_text(_as_arff(table))
    jars = os.pathsep.join(map(str, [JAR, *JAR.parent.glob("mtj.jar")]))
    java = ["java", "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", jars]
    command = [*java, Path(__file__).with_name("Oracle.java"), ";".join(LEARNERS), *paths]
    subprocess.run(command, check=True, env={**os.environ, "WEKA_HOME": str(folder)})
    results = [json.loads(Path(f"{path}.json").read_text(), strict=False) for path in paths]
    return list(zip(tables, results, strict=True))


@pytest.mark.parametrize("learner", LEARNERS)
def test_cross_validated_predictions(learner, cases, weka_splits, fit):
    factory, parameters = LEARNERS[learner]
    same = []
    for table, results in cases:
        if results[learner]:
            models = [(fit(factory, table.take(train), **parameters), test) for train, test in weka_splits(table)]
            found = np.vstack([model.predict_proba(table.X[test]) for model, test in models])
            expected = np.array(results[learner]["probabilities"])
            same.extend(np.isclose(found, expected, atol=1e-6).all(axis=1))
    assert len(same) > 1000
    assert np.mean(same) >= 0.999


def test_cuts_and_information_gain(cases, fit):
    for table, results in cases:
        cuts = fit(discretize, table).cuts_
        assert cuts == {place: results["cuts"][place] or [] for place in np.flatnonzero(~table.nominal)}
        assert fit(select, table).scores_ == pytest.approx(results["info_gain"], abs=1e-9)
