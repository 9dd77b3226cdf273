import numpy as np
import pytest

from foldgap import Column, Context, Problem, Table, Upcoming, run
from foldgap_builtin.by_class_name import libraries
from foldgap_builtin.learners.by_class_name import sklearn_classifier
from foldgap_builtin.preprocessors.by_class_name import imblearn, sklearn_transformer

RANDOM = np.random.default_rng(0)
TABLE = Table.of(
    np.c_[RANDOM.random(60), RANDOM.integers(3, size=60)],
    [0] * 45 + [1] * 15,
    columns=[Column("size"), Column("grade", ("1", "2", "3"))],
    classes=["well", "ill"],
)
CONTEXT = Context(TABLE, 0)


def problems(component, name, **params):
    return "\n".join(component.traits.check({"name": name, "params": params}, Upcoming(TABLE.classes, None, None)))


@pytest.mark.parametrize(
    ("component", "name", "params", "message"),
    [
        (sklearn_classifier, "ExtraTreeClasifier", {}, 'did you mean "ExtraTreeClassifier"'),
        (sklearn_classifier, "pathlib.Path", {}, "there is no scikit-learn classifier"),
        (sklearn_classifier, "Ridge", {}, "there is no scikit-learn classifier"),
        (sklearn_classifier, "SVC", {"kernal": "rbf"}, 'did you mean "kernel"'),
        (sklearn_classifier, "SVC", {"C": -1}, "'C' parameter of SVC must be"),
        (sklearn_classifier, "SVC", {"class_weight": {"il": 2}}, 'did you mean "ill"'),
        (sklearn_classifier, "SVC", {"random_state": 1}, "write seed"),
        (sklearn_classifier, "ExtraTreesClassifier", {"n_jobs": 4}, "one core"),
        (sklearn_classifier, "BaggingClassifier", {"estimator": "logistic"}, "must be an object"),
        (sklearn_classifier, "VotingClassifier", {}, "foldgap's own ensembles"),
        (sklearn_transformer, "FeatureAgglomeration", {"memory": "cache"}, "writes files"),
        (sklearn_transformer, "StandardScaler", {"copy": False}, "shared between fits"),
        (sklearn_transformer, "FunctionTransformer", {"func": "print"}, "must be a callable"),
        (sklearn_transformer, "HashingVectorizer", {"input": "filename"}, "does not work on a table"),
        (sklearn_transformer, "TSNE", {}, "does not work on a table"),
        (imblearn, "NearMis", {}, 'did you mean "NearMiss"'),
        (imblearn, "NearMiss", {"version": 9}, "'version' parameter"),
        (imblearn, "FunctionSampler", {}, "there is no imbalanced-learn sampler"),
    ],
)
def test_mistakes_are_found_by_check_and_never_built(component, name, params, message):
    assert message in problems(component, name, **params)
    with pytest.raises(Problem):
        component(CONTEXT, name=name, params=params)


def test_lists_become_tuples_where_a_class_wants_one():
    scaler = sklearn_transformer(CONTEXT, name="MinMaxScaler", params={"feature_range": [-1, 1]})
    assert scaler.fit_transform(TABLE.X).min() == -1


def test_classes_are_named_by_their_labels():
    sampler = imblearn(CONTEXT, name="RandomOverSampler", params={"sampling_strategy": {"ill": 30}})
    assert np.bincount(sampler.fit_resample(TABLE.X, TABLE.y)[1]).tolist() == [45, 30]


def test_smotenc_is_told_the_nominal_columns():
    X, _ = imblearn(CONTEXT, name="SMOTENC").fit_resample(TABLE.X, TABLE.y)
    assert len(X) == 90
    assert set(X[:, 1]) == {0, 1, 2}
    with pytest.raises(Problem, match="needs nominal and numeric"):
        imblearn(Context(TABLE.select([0]), 0), name="SMOTENC")


def test_classes_by_name_run_in_a_suite():
    steps = [{"use": "sklearn", "name": "PLSRegression"}, {"use": "imblearn", "name": "NearMiss"}]
    suite = {
        "datasets": ["wdbc"],
        "preprocessors": {"by name": steps},
        "learners": [{"use": "sklearn", "name": "NearestCentroid"}],
        "validators": [{"use": "kfold", "folds": 2}],
        "metrics": ["accuracy"],
    }
    scores = run(suite, jobs=1).scores.query("learner == 'sklearn'").set_index("arm").value
    assert scores["post_split"] > 0.9
    assert scores["pre_split"] > 0.9


@pytest.mark.parametrize(
    ("component", "trait", "name", "params", "expected"),
    [
        (sklearn_classifier, "probabilities", "SGDClassifier", {}, False),
        (sklearn_classifier, "probabilities", "SGDClassifier", {"loss": "log_loss"}, True),
        (sklearn_transformer, "missing", "KNNImputer", {}, True),
        (sklearn_transformer, "missing", "Normalizer", {}, False),
    ],
)
def test_traits_follow_the_class_and_its_parameters(component, trait, name, params, expected):
    assert getattr(component.traits, trait)({"name": name, "params": params}) == expected


@pytest.mark.filterwarnings("ignore")
def test_no_transformer_uses_labels_undeclared():
    X = np.random.default_rng(0).random((24, 3))
    labellings = [(X[:, 0] > 0.5).astype(int), (X[:, 2] > 0.5).astype(int)]
    names = [name for name in libraries.TRANSFORMERS.classes if not problems(sklearn_transformer, name)]
    declared = {name for name in names if sklearn_transformer.traits.uses_labels({"name": name, "params": None})}
    assert {"SelectKBest", "PLSRegression", "TargetEncoder", "LinearDiscriminantAnalysis"} <= declared
    for name in sorted(set(names) - declared):
        outputs = []
        for y in labellings:
            transformer = sklearn_transformer(CONTEXT, name=name)
            quick = {"random_state": 0, "n_components": 2, "max_iter": 3}
            transformer.set_params(**{key: quick[key] for key in quick.keys() & transformer.get_params().keys()})
            output = transformer.fit(X, y).transform(X)
            outputs.append(output.toarray() if hasattr(output, "toarray") else output)
        np.testing.assert_allclose(*outputs, atol=1e-6, err_msg=name)
