import re

import pytest
from hypothesis import given, strategies as st

from foldgap import FoldgapError
from foldgap.suite.parser import load_suite
from support import write

BASE = {"datasets": ["wdbc"], "learners": ["svm"]}


def problems(**changes):
    with pytest.raises(FoldgapError) as caught:
        load_suite({**BASE, **changes})
    return list(caught.value.problems)


def labels(**changes):
    return [learner.label for learner in load_suite({**BASE, **changes}).learners]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learners": ["svn"]}, 'learners[0]: there is no learner "svn"; did you mean "svm"?'),
        ({"learners": ["smote"]}, '"smote" is a preprocessor, not a learner'),
        (
            {"learners": ["j48", {"use": "svm", "kernal": "rbf"}]},
            'learners[1].kernal: svm has no such parameter; did you mean "kernel"?',
        ),
        ({"learners": [{"use": "svm", "kernel": "lineer"}]}, 'did you mean "linear"?'),
        ({"learners": [{"use": "svm", "C": "1"}]}, "without quotes"),
        ({"learners": [{"use": "svm", "C": True}]}, "learners[0].C: should be a number, not true"),
        ({"learners": [{"use": "svm", "C": 0}]}, "should be greater than 0"),
        ({"learners": [{"use": "svm", "C": float("nan")}]}, "learners[0].C: should be"),
        ({"learners": [{"use": "svm", "C": [1, 2]}]}, "write sweep.C = [1, 2]"),
        ({"learners": [{"use": "svm", "sweep": {"C": [1, -1]}}]}, "learners[0].sweep.C: should be greater than 0"),
        ({"learners": [{"use": "svm", "sweep": {"C": []}}]}, "learners[0].sweep.C: should be a list"),
        ({"learners": [{"use": "svm", "sweep": {"C": [1, 1]}}]}, 'gives "svm(C=1)" twice'),
        ({"learners": [{"use": "svm", "C": 1, "sweep": {"C": [2]}}]}, "both set and swept"),
        (
            {"learners": [{"use": "bagging", "learner": {"use": "svm", "c": 1}}]},
            'learners[0].learner.c: svm has no such parameter; did you mean "C"?',
        ),
        ({"learners": [{"C": 1}]}, "add use ="),
        ({"learners": ["svm", "svm"]}, 'learners[1]: learners[0] is also labelled "svm"'),
        ({"learners": "svm"}, 'write learners = ["svm"]'),
        ({"learners": []}, "list at least one learner"),
        ({"lerners": []}, 'lerners: a suite has no such key; did you mean "learners"?'),
        ({"timeout": -1}, "timeout: should be greater than 0"),
        ({"preprocessors": ["scale"]}, "table of named chains"),
        ({"preprocessors": {"a": "scale"}}, 'write a = ["scale"]'),
        ({"preprocessors": {"validators": ["kfold"]}}, "move `validators` above"),
        ({"datasets": [{"use": "file", "target": "y"}]}, "datasets[0].path: file needs this parameter"),
        (
            {"skip": [{"learner": "svn"}]},
            'skip[0].learner: the suite has no learner labelled "svn"; did you mean "svm"?',
        ),
        ({"skip": [{"learner": "svm"}]}, "leaves no cell"),
        ({"claims": [{"source": "x", "value": 98.2}]}, "claims[0].value: scores are fractions; write 0.982"),
        ({"claims": [{"source": "x", "value": 0.9, "metric": "f1"}]}, 'no metric labelled "f1"'),
        ({"claims": [{"value": 0.9}]}, "claims[0].source: a claim needs this"),
        (
            {"learners": ["svm", "knn"], "claims": [{"source": "x", "value": 0.9}]},
            "claims[0].learner: the suite has several",
        ),
    ],
)
def test_a_mistake_gets_its_place_and_remedy(changes, message):
    assert any(message in problem for problem in problems(**changes)), problems(**changes)


def test_all_problems_come_at_once():
    found = problems(datasets=["wdbx"], learners=[{"use": "svm", "kernal": 1, "C": -1}], seed="x", metrics=["acc"])
    places = [problem.split(": ")[1] for problem in found]
    assert sorted(places) == ["datasets[0]", "learners[0].C", "learners[0].kernal", "metrics[0]", "seed"]


def test_sweeps_multiply_and_lists_do_not():
    swept = {"use": "svm", "sweep": {"C": [0.1, 1], "kernel": ["rbf", "poly"]}}
    assert labels(learners=[swept, {"use": "mlp", "hidden_layer_sizes": [3, 3]}]) == [
        "svm(C=0.1, kernel=rbf)",
        "svm(C=0.1, kernel=poly)",
        "svm(C=1, kernel=rbf)",
        "svm(C=1, kernel=poly)",
        "mlp",
    ]


def test_a_nested_sweep_makes_cells_except_under_tuned():
    inner = {"use": "svm", "sweep": {"C": [1, 2]}}
    expected = ["bagging(learner.C=1)", "bagging(learner.C=2)"]
    assert labels(learners=[{"use": "bagging", "learner": inner}]) == expected
    assert labels(learners=[{"use": "bagging", "learner": "svm", "sweep": {"learner": {"C": [1, 2]}}}]) == expected
    (tuned,) = load_suite({**BASE, "learners": [{"use": "tuned", "learner": inner}]}).learners
    assert [each.parameters["C"] for each in tuned.parameters["learner"]] == [1, 2]


def test_a_sweep_in_a_step_multiplies_the_chain():
    suite = load_suite({**BASE, "preprocessors": {"r": ["scale", {"use": "resample", "sweep": {"times": [1, 2]}}]}})
    assert [chain.label for chain in suite.chains] == ["r(times=1)", "r(times=2)"]


def test_the_key_ignores_labels_and_how_a_value_is_written():
    learners = ["svm", {"use": "foldgap:svm", "label": "b", "C": 1}, {"use": "svm", "label": "c", "C": 2}]
    first, same, other = (each.key for each in load_suite({**BASE, "learners": learners}).learners)
    assert first == same != other


def test_a_huge_sweep_is_refused_without_being_expanded():
    values = list(range(1, 1001))
    sweep = {"C": values, "degree": values, "max_iter": values}
    assert "1,000,000,000 combinations" in problems(learners=[{"use": "svm", "sweep": sweep}])[0]


def test_paths_are_relative_to_the_suite_file():
    write("study/data/clinic.csv", "a,y\n")
    text = 'learners = ["svm"]\ndatasets = [{ use = "file", path = "data/%s.csv", target = "y" }]'
    assert load_suite(write("study/s.toml", text % "clinic")).datasets[0].parameters["path"].is_file()
    with pytest.raises(FoldgapError, match=re.escape('did you mean "clinic.csv"?')):
        load_suite(write("study/s.toml", text % "klinic"))


keys = st.sampled_from(["use", "label", "sweep", "C", "learner", "learners", "seed", "path", "source", "value", "x"])
leaves = st.sampled_from(["svm", "bagging", "voting", "tuned", "file", "", 0, 1.5, -1, True])
values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3))


@given(st.sampled_from(["datasets", "learners", "preprocessors", "validators", "skip", "claims", "seed"]), values)
def test_any_document_parses_or_is_explained(key, value):
    for written in (value, [value], [{"use": "bagging", "sweep": value}], [{"use": "voting", "learners": value}]):
        try:
            assert load_suite({**BASE, key: written}).learners
        except FoldgapError as error:
            assert all(problem.startswith(f"suite: {key}") for problem in error.problems)
