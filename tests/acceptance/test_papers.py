"""The shipped suites give their papers' known figures."""

import pytest

import foldgap
from foldgap.api.examples import copy_example
from support import ROOT, SHARED, needs_shared


def replay(name):
    results = foldgap.run(ROOT / "suites" / f"{name}.toml", out=False)
    assert not results.failures
    return results


def headline(results):
    claims = results.claims
    return claims[claims["headline"].astype(str).str.lower() == "true"].iloc[0]


def test_basker():
    results = replay("basker")
    untouched = results.claims.query("dataset == 'Ljubljana'")["replayed_first"]
    assert untouched.tolist() == pytest.approx([216 / 286, 205 / 286, 199 / 286])
    claim = headline(results)
    assert (claim["replayed_first"], claim["honest_first"]) == pytest.approx((273 / 278, 161 / 278))
    assert {"reproduced", "inflated", "no_better_than_majority"} <= set(claim["flags"].split())
    # Its four datasets are two versions each of two.
    assert not results.analysis.ranks


def test_agrawal():
    results = replay("agrawal")
    assert set(results.claims["flags"]) == {"lucky_split no_better_than_majority"}
    assert results.claims["replayed"].tolist() == pytest.approx([0.752, 0.755], abs=0.02)


def test_anupama():
    assert "not_reproduced" in headline(replay("anupama"))["flags"]


@needs_shared
def test_cruz(monkeypatch):
    monkeypatch.setenv("FOLDGAP_DATA", str(SHARED / "data"))
    claim = headline(replay("cruz"))
    assert (claim["replayed"], claim["honest"]) == pytest.approx((0.805, 0.761), abs=0.03)
    assert len(foldgap.check(ROOT / "suites/cruz-full.toml").plan.cells) == 9 + 3


@needs_shared
def test_zand(monkeypatch):
    monkeypatch.setenv("FOLDGAP_DATA", str(SHARED / "data"))
    results = replay("zand")
    counts = {each.label: each.data.table.class_counts.tolist() for each in results.analysis.plan.datasets}
    assert len(counts) == 4
    assert counts["METABRIC(survival.rule=zand)"] == [773, 337]
    assert counts["SEER extract(survival.rule=zand)"] == [2654, 449]
    assert set(results.claims["flags"]) == {"not_checkable"}


def test_zand_without_its_data_says_where_each_file_goes():
    copy = copy_example("zand", None)
    with pytest.raises(foldgap.FoldgapError) as caught:
        foldgap.run(copy)
    assert [problem.count('put the file at "data/') for problem in caught.value.problems] == [1, 1, 1]
