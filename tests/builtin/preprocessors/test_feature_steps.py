import numpy as np
import pytest
from hypothesis import given, strategies as st
from matplotlib.cbook import boxplot_stats

from foldgap import Column, Context, Problem, Table
from foldgap_builtin.preprocessors.columns import drop_columns, keep_columns
from foldgap_builtin.preprocessors.outliers import cap_outliers, remove_outliers
from foldgap_builtin.preprocessors.pca import pca

COLUMNS = (Column("age"), Column("grade", ("1", "2", "3")), Column("size"))
SMALL = Table.of([[50, 0, 1.5], [60, 2, np.nan]], [0, 1], columns=COLUMNS)


def test_named_columns_keep_their_types_and_order():
    assert keep_columns(columns=["size", "grade"]).fit_table(SMALL).columns == COLUMNS[1:]
    np.testing.assert_array_equal(drop_columns(columns=["age"]).fit_table(SMALL).X, SMALL.X[:, 1:])


def test_a_mistyped_column_or_dropping_all_is_refused():
    with pytest.raises(Problem, match='did you mean "grade"'):
        drop_columns(columns=["grad"]).fit_table(SMALL)
    with pytest.raises(Problem, match="drops every column"):
        drop_columns(columns=["age", "grade", "size"]).fit_table(SMALL)


def test_pca_keeps_no_more_components_than_there_can_be():
    table = Table.of(np.random.default_rng(0).normal(size=(20, 3)), [0, 1] * 10)
    assert pca(Context(table, 0), n_components=10).fit_transform(table.X).shape == (20, 3)


@given(st.integers(0, 1000))
def test_removed_rows_are_a_boxplots_fliers(seed):
    X = np.random.default_rng(seed).standard_t(2, size=(40, 3))
    fliers = [np.isin(cells, stats["fliers"]) for cells, stats in zip(X.T, boxplot_stats(X), strict=True)]
    table = Table.of(X, [0, 1] * 20)
    step = remove_outliers()
    assert step.fit_table(table).origin.tolist() == np.flatnonzero(~np.any(fliers, axis=0)).tolist()
    assert len(step.transform_table(table)) == 40


def test_test_rows_are_capped_at_the_training_fences():
    columns = [Column("spread"), Column("code", tuple("abcdefghij")), Column("flat"), Column("empty")]
    X = np.array([[1, 2, 3, 4, 5, np.nan], [0, 0, 1, 1, 1, 1], [0, 0, 0, 0, 0, 7], [np.nan] * 6]).T
    step = cap_outliers()
    step.fit_table(Table.of(X, [0, 1] * 3, columns=columns))
    test = Table.of([[99, 9, 7, 5], [-99, 0, 0, 5], [np.nan] * 4], [0, 0, 0], columns=columns)
    np.testing.assert_array_equal(step.transform_table(test).X, [[7, 9, 7, 5], [-1, 0, 0, 5], [np.nan] * 4])


def test_a_class_of_outliers_is_kept_with_a_warning():
    table = Table.of(np.c_[[*range(20), 500, 900, 901]], [0] * 21 + [1] * 2, classes=["well", "ill"])
    with pytest.warns(UserWarning, match='"ill" is an outlier'):
        assert remove_outliers().fit_table(table).class_counts.tolist() == [20, 2]
