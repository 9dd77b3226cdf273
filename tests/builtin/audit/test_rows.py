import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

from foldgap import Column, Dataset, Table
from foldgap_builtin.components.file import file
from foldgap_builtin.datasets import breast_cancer as datasets
from support import SHARED, audit, needs_shared

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def stops(X, y, *, shuffle=True, groups=None, columns=None):
    order = np.random.default_rng(0).permutation(len(y)) if shuffle else np.arange(len(y))
    table = Table.of(X[order], y[order], columns=columns, groups=None if groups is None else groups[order])
    return [each.kind for each in audit(Dataset(table)) if each.stops]


def complete(name):
    table = getattr(datasets, name)().table
    return table.take(np.flatnonzero(~np.isnan(table.X).any(axis=1)))


@pytest.mark.parametrize("written", ["%r", "%.4g", "%.2f", "%.1f"])
def test_wpbc_after_smote_saved_to_csv(written, tmp_path):
    table = complete("wpbc")
    X, y = SMOTE(random_state=0).fit_resample(table.X, table.y)
    frame = pd.DataFrame(X).add_prefix("x").assign(outcome=y).sample(frac=1, random_state=0)
    frame.to_csv(tmp_path / "smote.csv", index=False, float_format=None if written == "%r" else written)
    (found,) = audit(file(path=tmp_path / "smote.csv", target="outcome"))
    assert found.stops
    assert 'accept = ["oversampled"]' in found.message
    (accepted,) = audit(file(path=tmp_path / "smote.csv", target="outcome", accept=["oversampled"]))
    assert not accepted.stops


@pytest.mark.parametrize("name", ["wpbc", "wdbc", "wbc"])
@pytest.mark.parametrize("sampler", [SMOTE, ADASYN, RandomOverSampler])
def test_oversampled_sets_are_caught(name, sampler):
    table = complete(name)
    assert stops(*sampler(random_state=0).fit_resample(table.X, table.y)) == ["oversampled"]


def test_copies_of_nominal_rows_are_caught():
    table = complete("ljubljana")
    assert stops(*RandomOverSampler(random_state=0).fit_resample(table.X, table.y), columns=table.columns) == [
        "oversampled"
    ]


@pytest.mark.parametrize("numeric", [2, 6])
def test_smote_with_nominal_columns_is_caught(numeric):
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(3, size=(400, 2)), random.normal(50, 15, (400, numeric)).round()])
    columns = [Column(name, ("a", "b", "c")) for name in "uv"] + [Column(f"x{at}") for at in range(numeric)]
    y = (np.arange(400) % 5 == 0) * 1
    assert stops(X, y, columns=columns) == []
    assert stops(*SMOTENC([0, 1], random_state=0).fit_resample(X, y), columns=columns) == ["oversampled"]


def test_whole_number_rows_at_the_end_of_the_file_are_caught():
    X, y = np.random.default_rng(0).normal(50, 15, (400, 3)).astype(int), (np.arange(400) % 5 == 0) * 1
    assert stops(*SMOTE(random_state=0).fit_resample(X, y), shuffle=False) == ["oversampled"]


def test_real_patients_added_until_the_classes_are_equal_are_not():
    y = np.r_[np.arange(400) % 5 == 0, np.ones(240)].astype(int)
    assert stops(np.random.default_rng(0).normal(50, 15, (640, 3)).round(), y, shuffle=False) == []


def test_a_row_number_added_afterwards_does_not_hide_smote():
    table = complete("wpbc")
    X, y = SMOTE(random_state=0).fit_resample(table.X, table.y)
    assert stops(np.column_stack([np.arange(len(y)), X]), y, shuffle=False) == ["id", "oversampled"]


def test_near_copies_of_patients_stop_unless_an_id_holds_them_together():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 5)
    X, y = random.normal(size=(60, 8))[patient] + random.normal(0, 0.02, (300, 8)), patient % 2
    assert stops(X, y) == ["repeated_ids"]
    assert stops(X, y, groups=patient) == []


@pytest.mark.parametrize("name", ["wpbc", "wdbc", "wbc", "ljubljana"])
def test_natural_repeats_are_not_oversampling_even_when_the_classes_are_equal(name):
    table = complete(name)
    assert stops(table.X, table.y, columns=table.columns) == []
    assert stops(*RandomUnderSampler(random_state=0).fit_resample(table.X, table.y), columns=table.columns) == []


def headerless(before, after, positive):
    names = [*(f"a{at}" for at in range(before)), "class", *(f"b{at}" for at in range(after))]
    return {"target": "class", "columns": names, "positive": positive}


CLEAN = {
    "wbc/breast-cancer-wisconsin.data": headerless(10, 0, 4),
    "wbc/breast-w.arff": {"target": "Class", "positive": "malignant"},
    "wdbc/wdbc.data": headerless(1, 30, "M"),
    "wpbc/wpbc.data": headerless(1, 33, "R"),
    "ljubljana/breast-cancer.arff": {"target": "Class", "positive": "recurrence-events"},
    "ljubljana/breast-cancer.data": headerless(0, 9, "recurrence-events"),
    "coimbra/dataR2.csv": {"target": "Classification", "positive": 2},
    "seer/seer-breast-cancer-teng2019.csv": {"target": "Status", "positive": "Dead"},
    "survival/brca_metabric_clinical_data.tsv": {"target": "Overall Survival Status", "positive": "1:DECEASED"},
    "survival/rotterdam.csv": {"target": "death"},
    "survival/gbsg.csv": {"target": "status"},
    "extra/soybean.arff": {"target": "class"},
    "extra/letter.arff": {"target": "class"},
    "extra/mammography.csv": headerless(6, 0, "'1'"),
}


@needs_shared
@pytest.mark.parametrize("name", CLEAN)
def test_no_clean_file_is_called_oversampled(name):
    found = audit(file(path=SHARED / "data" / name, **CLEAN[name]))
    assert [each.message for each in found if each.kind in ("oversampled", "repeated_ids", "giveaway")] == []


SHAPES = {
    "normal": lambda X: X,
    "skewed": lambda X: np.exp(1.5 * X),
    "all but equal": lambda X: X[:, :1] + 0.01 * X,
    "correlated": lambda X: X[:, :1] + 0.3 * X,
    "on a curve": lambda X: np.sin(X[:, :1] * np.linspace(0.5, 2, X.shape[1]) + np.arange(X.shape[1])),
    "often zero": lambda X: np.maximum(X, 0),
    "one-hot": lambda X: np.eye(3)[np.digitize(X, [0, 1])].reshape(len(X), -1),
    "large whole numbers": lambda X: np.round(1e5 * X),
}


@settings(max_examples=150)
@given(
    rows=st.sampled_from([2, 5, 12, 40, 200, 1000]),
    columns=st.sampled_from([1, 2, 4, 5, 10, 40]),
    classes=st.sampled_from([2, 3, 8]),
    shape=st.sampled_from(list(SHAPES)),
    decimals=st.sampled_from([0, 1, 2, 15]),
    gaps=st.sampled_from([0, 0.2, 0.9]),
    seed=st.integers(0, 1000),
)
def test_noise_never_stops_a_run(rows, columns, classes, shape, decimals, gaps, seed):
    random = np.random.default_rng(seed)
    X = SHAPES[shape](random.normal(size=(rows, columns))).round(decimals)
    X[random.random(X.shape) < gaps] = np.nan
    assert stops(X, random.choice(classes, rows, p=random.dirichlet([3] * classes))) == []


@pytest.mark.parametrize("rows", [10, 20, 60])
def test_wide_noise_has_no_findings(rows):
    X = np.random.default_rng(0).normal(size=(rows, 5000))
    assert audit(Dataset(Table.of(X, np.arange(rows) % 2))) == []
