import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from foldgap import Column, Imputer, Table, one_hot


def mixed(counts, seed):
    """A count of 0 is a numeric column. The first row is complete."""
    random = np.random.default_rng(seed)
    X = (
        np.column_stack([random.integers(count, size=30) if count else random.normal(size=30) for count in counts])
        * 1.0
    )
    X[1:][random.random(X[1:].shape) < 0.2] = np.nan
    columns = [Column(f"c{at}", tuple(map(str, range(count))) or None) for at, count in enumerate(counts)]
    return Table.of(X, np.arange(30) % 2, columns=columns)


tables = st.builds(mixed, st.lists(st.sampled_from([0, 2, 3, 7]), min_size=1, max_size=5), st.integers(0, 99))


@given(tables, st.sampled_from(["mean", "median"]))
def test_imputation_equals_scikit_learns(table, strategy):
    filled = Imputer(strategy).fit_table(table).X
    for place, column in enumerate(table.columns):
        theirs = SimpleImputer(strategy="most_frequent" if column.nominal else strategy)
        assert filled[:, [place]] == pytest.approx(theirs.fit_transform(table.X[:, [place]]))


@given(tables)
def test_one_hot_equals_scikit_learns_and_keeps_gaps(table):
    parts = []
    for cells, count in zip(table.X.T[:, :, None], table.value_counts, strict=True):
        theirs = OneHotEncoder(categories=[np.arange(count)], drop="if_binary", sparse_output=False)
        parts.append(np.where(np.isnan(cells), np.nan, theirs.fit_transform(np.nan_to_num(cells)) if count else cells))
    encoded = one_hot(table)
    np.testing.assert_array_equal(encoded.X, np.hstack(parts))
    assert len(encoded.columns) == encoded.X.shape[1]
