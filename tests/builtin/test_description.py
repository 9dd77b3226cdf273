import numpy as np
import pandas as pd
from hypothesis import given, settings, strategies as st
from matplotlib.cbook import boxplot_stats

from foldgap import Dataset, Table
from foldgap.registry import installed
from foldgap.report.description import described
from foldgap_builtin.datasets.breast_cancer import wdbc
from foldgap_builtin.description.models import readable_tree
from foldgap_builtin.description.summaries import Exploration, correlations_of, summaries_of


def explored(data):
    return Exploration(described(data, installed(), None))


@settings(max_examples=30)
@given(rows=st.integers(1, 60), gaps=st.sampled_from([0, 0.3, 0.9]), seed=st.integers(0, 1000))
def test_summaries_agree_with_pandas_and_matplotlib(rows, gaps, seed):
    random = np.random.default_rng(seed)
    X = random.lognormal(size=(rows, 4)).round(1) + np.array([0, 0, 1000, -5])
    X[random.random(X.shape) < gaps] = np.nan
    frame, spread = pd.DataFrame(X), summaries_of(X)
    np.testing.assert_allclose(spread.five_numbers, frame.quantile([0, 0.25, 0.5, 0.75, 1]).T, atol=1e-9)
    np.testing.assert_allclose([spread.mean, spread.deviation], [frame.mean(), frame.std()], atol=1e-9)
    np.testing.assert_allclose(correlations_of(X), frame.corr(min_periods=3), atol=1e-6)


def test_outliers_and_whiskers_agree_with_matplotlib():
    X = wdbc().table.X
    spread, boxes = summaries_of(X), boxplot_stats(X)
    assert spread.outliers.tolist() == [len(box["fliers"]) for box in boxes]
    assert spread.whiskers.tolist() == [[box["whislo"], box["whishi"]] for box in boxes]


def test_the_closest_pair_and_the_best_column_of_wdbc():
    found = explored(wdbc())
    names = [column.name for column in found.data.table.columns]
    assert {names[found.pairs[0].first], names[found.pairs[0].second]} == {"radius_mean", "perimeter_mean"}
    assert names[found.ranking[0]] == "perimeter_worst"


def test_a_bushy_tree_is_cut_down_to_a_screen():
    X = np.random.default_rng(0).random((3000, 2))
    text, min_leaf = readable_tree(Table.of(X, (12 * np.hypot(*X.T)).astype(int) % 2))
    assert min_leaf > 3
    assert text.count("\n") < 55


def test_an_external_test_set_is_not_looked_at():
    external = np.arange(100) >= 60
    table = Table.of(
        np.where(external, 999.0, np.arange(100) % 7)[:, None], np.arange(100) % 2, side={"external": external * 1.0}
    )
    assert explored(Dataset(table)).summaries.five_numbers[0, 4] == 6
