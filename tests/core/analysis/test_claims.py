"""The flags of a claim."""

from dataclasses import replace

import numpy as np
import pytest

from foldgap import Table
from foldgap.analysis.analyser import analyse
from foldgap.plan.model import POST_SPLIT, PRE_SPLIT
from foldgap.store.record import Unavailable
from foldgap.suite.model import Claim
from records import Grid, holdout, majority, predict, record_of

# Each repeat tests 39 rows, of which the majority class gets 30 right.
TABLE = Table.of(np.zeros((156, 1)), np.arange(156) < 36)
SPLITS = holdout(TABLE.y, 10)


def with_hits(*hits):
    predictions = predict(TABLE, SPLITS, majority)
    wrong = (np.arange(39)[::-1] >= np.array(hits)[:, None]).ravel()
    return replace(predictions, predicted=predictions.actual ^ wrong)


WEAK = with_hits(33, *[29] * 9)
STRONG = with_hits(*[38] * 10)


def replay(value, arms, metric="accuracy", seed=None, **options):
    claim = Claim("a paper", "data", "none", "it", "splitter", metric, value, **options)
    record = record_of(Grid(TABLE, SPLITS, {"it": arms}), metrics=[metric], claims=[claim], seed=seed)
    return analyse(record).replays[0]


@pytest.mark.parametrize("value", [0.8461, 0.8462, 0.85])
def test_a_rounded_or_truncated_figure_counts_as_reached(value):
    found = replay(value, WEAK)
    assert (found.flags, found.reached) == (("lucky_split", "no_better_than_majority"), 0.1)
    assert (found.replayed.first, min(found.replayed.defined), max(found.replayed.defined)) == (
        33 / 39,
        29 / 39,
        33 / 39,
    )


@pytest.mark.parametrize(
    ("value", "arms", "options", "flags"),
    [
        (0.97, STRONG, {}, ("reproduced",)),
        (0.9, STRONG, {}, ("not_reproduced",)),
        (0.9, STRONG, {"tolerance": 0.1}, ("reproduced",)),
        (0.8464, WEAK, {}, ("no_better_than_majority", "not_reproduced")),
        (0.9, WEAK, {}, ("no_better_than_majority", "not_reproduced")),
        (0.8461, WEAK, {"seed": 1}, ("reproduced", "lucky_split", "no_better_than_majority")),
        (0.97, Unavailable("it failed", failed=True), {}, ("not_checkable",)),
        (0.97, STRONG, {"arm": "pre_split"}, ("not_checkable",)),
    ],
)
def test_flags(value, arms, options, flags):
    assert replay(value, arms, **options).flags == flags


def test_the_leaky_arm_is_replayed_unless_the_claim_says_otherwise():
    arms = {POST_SPLIT: WEAK, PRE_SPLIT: STRONG}
    found = replay(0.97, arms)
    assert found.flags == ("reproduced", "inflated", "no_better_than_majority")
    assert (found.replayed.value, found.honest.value, found.majority.value) == pytest.approx(
        (38 / 39, 29.4 / 39, 30 / 39)
    )
    assert replay(0.97, arms, arm="post_split").flags == ("no_better_than_majority", "not_reproduced")


def test_a_lower_loss_is_the_luckier_one():
    assert replay(0.0, with_hits(39, *[35] * 9), "fnr").flags == ("lucky_split",)


def test_a_perfect_majority_says_nothing_against_a_model():
    assert "no_better_than_majority" not in replay(0.9, WEAK, "specificity").flags


def test_a_claim_without_its_data():
    claim = Claim("a paper", "seer", "none", "it", "splitter", "accuracy", 0.87)
    [found] = analyse(record_of(Grid(TABLE, SPLITS), claims=[claim], absent={"seer": "put it here"})).replays
    assert (found.flags, found.note, found.replayed.value) == (("not_checkable",), "put it here", None)
