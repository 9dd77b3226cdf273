import re
import tomllib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.metrics import roc_auc_score, roc_curve

from foldgap import Dataset, Table
from foldgap_builtin.audit.association import rank_lean, threshold_accuracy
from support import SHARED, audit, needs_shared, noise_frame, opened


def findings(frame, target="outcome", **roles):
    return audit(opened(path=frame, target=target, **roles))


def stopping(frame, target="outcome", **roles):
    return {name for each in findings(frame, target, **roles) if each.stops for name in each.columns}


def cohort(rows=600, seed=0):
    """Honest predictors, and the times to relapse and death under censoring."""
    random = np.random.default_rng(seed)
    risk = random.normal(size=rows)

    def graded(centre, step):
        return np.round(np.abs(centre + step * (risk + random.normal(size=rows))))

    honest = {
        "Age (years)": graded(60, 7),
        "years": graded(60, 7),
        "ER status": np.where(graded(9, 2) > 9, "Negative", "Positive"),
        "Menopausal state": np.where(graded(9, 2) > 8, "Post", "Pre"),
        "T stage": graded(3, 0.5),
        "tumour size": graded(30, 6),
        "hormone therapy": graded(9, 2) > 9,
        "progesterone": graded(80, -15),
        "recurrence score": graded(30, 6),
        "family history of relapse": graded(9, 2) > 10,
        "prothrombin time": graded(30, 4),
        "years smoked": graded(20, 4),
        "months since screening": graded(30, -6),
        "vital capacity": graded(300, -30),
        "survivin": graded(30, 6),
        "Nottingham prognostic index": graded(40, 8),
        "ID4": graded(4000, 800),
    }
    relapse = random.exponential(2500 * np.exp(-risk))
    death = relapse + random.exponential(600, rows)
    end = random.uniform(1000, 4000, rows)
    later = {
        "first": np.minimum(relapse, end).round(),
        "came": (relapse < end) * 1,
        "last": np.minimum(death, end).round(),
    }
    return pd.DataFrame(honest), pd.DataFrame(later), (death < end) * 1


@pytest.mark.parametrize("target", ["death", "status", "E", "outcome"])
def test_honest_predictors_are_left_alone(target):
    honest, _, died = cohort()
    assert stopping(honest.assign(**{target: died}), target) == set()


@pytest.mark.parametrize("target", ["event", "y"])
@pytest.mark.parametrize(
    "name",
    [
        *("Time", "T", "duration", "week", "futime", "survtime", "OS_MONTHS", "osMonths", "PFS.time", "lenfol"),
        *("Follow-up (days)", "days_to_last_contact", "time to progression", "Überlebenszeit", "meses de seguimiento"),
    ],
)
def test_a_follow_up_time_is_found_under_many_names(name, target):
    honest, later, died = cohort()
    assert stopping(honest.assign(**{name: later["last"], target: died}), target) == {name}


def test_the_ends_of_an_interval_of_observation():
    honest, later, died = cohort()
    assert stopping(honest.assign(tstop=later["last"], event=died), "event") == {"tstop"}


@pytest.mark.parametrize("name", ["relapse", "Recurred?", "DFS_STATUS", "rfs", "pfs_event", "Rezidiv", "status"])
def test_another_event_is_found_under_many_names(name):
    honest, later, died = cohort()
    assert stopping(honest.assign(**{name: later["came"], "dead": died}), "dead") == {name}


def test_an_event_is_found_by_its_values():
    honest, later, died = cohort()
    frame = honest.assign(v9=np.where(later["came"], "Recurred", "Disease free"), outcome=died)
    assert stopping(frame) == {"v9"}


def test_two_times_and_their_indicator_are_found_without_any_name_only_beside_an_event():
    honest, later, died = cohort()
    frame = honest.assign(v1=later["first"], v2=later["came"], v3=later["last"])
    assert stopping(frame.assign(death=died), "death") == {"v1", "v2", "v3"}
    assert stopping(frame.assign(outcome=died)) == set()


@pytest.mark.parametrize(("target", "remarks"), [("fraud", []), ("death", [("Time",)])])
def test_a_time_that_barely_differs_by_class_stops_nothing(target, remarks):
    frame = noise_frame(20_000, 2).rename(columns={"outcome": target})
    frame["Time"] = np.random.default_rng(1).normal(900, 100, len(frame)) - 25 * (frame[target] == "yes")
    assert [(each.columns, each.stops) for each in findings(frame, target) if each.kind == "follow_up"] == [
        (columns, False) for columns in remarks
    ]


def test_a_length_is_no_time():
    frame = noise_frame(400, signal=-1.5)
    assert stopping(frame.assign(Length=frame.pop("x0") + 9)) == set()


def test_a_name_alone_is_only_a_remark():
    frame = noise_frame(400).assign(relapse=np.arange(400) % 2)
    assert [(each.columns, each.stops) for each in findings(frame)] == [(("relapse",), False)]


@needs_shared
def test_real_follow_up_times():
    gbsg = SHARED / "data/survival/gbsg.csv"
    assert stopping(gbsg, "status") == {"rownames", "pid", "rfstime"}
    names = ["id", "outcome", "Time", *(f"x{place}" for place in range(32))]
    assert stopping(SHARED / "data/wpbc/wpbc.data", columns=names, positive="R") == {"id", "Time"}


IDS = {
    "counter": np.arange(300),
    "counter in steps": np.linspace(0, 1, 300),
    "counter for each class": np.r_[np.arange(210), np.arange(90)],
    "serial numbers": np.random.default_rng(0).permutation(500)[:300] + 7000,
    "rising numbers": np.cumsum(np.random.default_rng(0).integers(5, 900, 300)),
    "text": [f"k{place * 37 % 300}" for place in range(300)],
}


@pytest.mark.parametrize("kind", IDS)
def test_an_id_without_a_name_in_a_sorted_file(kind):
    frame = noise_frame(300).sort_values("outcome").assign(v=IDS[kind])
    (found,) = findings(frame)
    assert (found.kind, found.stops) == ("id", True)
    assert 'drop = ["v"]' in found.message
    assert "sorted by class" in found.message
    assert findings(frame, drop=["v"]) == findings(frame, keep=["v"]) == []


@pytest.mark.parametrize("name", ["ID", "PatientID", "patient no.", "MRN", "subject", "Sample code number"])
def test_an_id_is_found_by_its_name(name):
    frame = noise_frame().assign(**{name: np.random.default_rng(0).integers(10**9, size=200)})
    assert stopping(frame) == {name}
    assert findings(frame, id=name) == []


@pytest.mark.parametrize("name", ["income", "Number of samples", "site_id"])
def test_other_whole_numbers_are_no_ids(name):
    values = np.random.default_rng(0).integers(8 if name == "site_id" else 10**6, size=200)
    assert findings(noise_frame().assign(**{name: values})) == []


def visits(name):
    frame = noise_frame(300)
    patient = np.random.default_rng(0).permutation(300) // 5
    return frame.assign(**{name: patient}, outcome=frame["outcome"].to_numpy()[patient])


@pytest.mark.parametrize("name", ["patient", "v"])
def test_ids_that_repeat_ask_for_id(name):
    (found,) = findings(visits(name))
    assert (found.kind, found.stops) == ("repeated_ids", True)
    assert f'id = "{name}"' in found.message
    assert findings(visits(name), id=name) == []


def test_dropping_an_id_that_repeats_does_not_settle_it():
    (found,) = findings(visits("patient"), drop=["patient"])
    assert found.stops
    assert 'id = "patient"' in found.message
    (accepted,) = findings(visits("patient"), drop=["patient"], accept=["repeated_ids"])
    assert not accepted.stops


def test_a_finer_id_does_not_stand_in_for_the_patient():
    (found,) = findings(visits("patient").assign(sample=np.arange(300)), id="sample")
    assert 'id = "patient"' in found.message


def giveaways(is_yes):
    random = np.random.default_rng(1)
    flipped = is_yes ^ (np.arange(len(is_yes)) % 40 == 0)
    return {
        "copy": is_yes * 1,
        "nearly a copy": np.where(flipped, "treated", "watched"),
        "measurement": is_yes + random.normal(0, 0.2, len(is_yes)),
        "scattered codes": 2 * random.integers(4, size=len(is_yes)) + is_yes,
        "filled for one class": np.where(is_yes, random.normal(size=len(is_yes)), np.nan),
        "with gaps": np.where(random.random(len(is_yes)) < 0.4, np.nan, is_yes),
    }


@pytest.mark.parametrize("kind", giveaways(np.ones(1, dtype=bool)))
def test_a_giveaway_stops_until_it_is_dropped_or_kept(kind):
    frame = noise_frame(400, signal=1)
    frame["v"] = giveaways(frame["outcome"].to_numpy() == "yes")[kind]
    assert [(each.kind, each.columns) for each in findings(frame) if each.stops] == [("giveaway", ("v",))]
    assert not any("v" in each.columns for each in findings(frame, keep=["v"]))


def test_the_measurement_that_three_classes_were_cut_from():
    frame = noise_frame(400)
    assert stopping(frame.assign(outcome=np.digitize(frame["x3"], [-0.5, 0.5]))) == {"x3"}


@pytest.mark.parametrize("load", [load_breast_cancer, load_iris, load_wine])
def test_strong_honest_predictors_stop_nothing(load):
    assert not any(each.stops for each in audit(Dataset(Table.of(*load(return_X_y=True)))))


def test_the_line_in_any_message_settles_all_columns_to_drop():
    honest, later, died = cohort()
    frame = honest.assign(**{'a"b\\': np.arange(600), "time": later["last"], "copy": died, "outcome": died})
    for found in findings(frame, drop=["years"]):
        line = tomllib.loads(re.search(r"drop = \[.*?\]", found.message)[0])
        assert line == {"drop": ["years", 'a"b\\', "time", "copy"]}


def test_external_labels_and_curated_data_are_not_audited():
    y = np.arange(400) % 2
    external = np.arange(400) >= 8
    X = np.column_stack([np.where(external, y, 0), np.random.default_rng(0).normal(size=400)])
    leaky = Dataset(Table.of(X, y))
    assert [each.kind for each in audit(leaky)] == ["giveaway"]
    assert audit(replace(leaky, audit=False)) == []
    assert [each.kind for each in audit(Dataset(Table.of(X, y, side={"external": external * 1.0})))] == [
        "unseen_values"
    ]


@settings(max_examples=40)
@given(st.integers(0, 1000))
def test_measures_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    y = np.arange(80) % 3 == 0
    values = np.round(random.normal(size=80) + 2 * y, 1)
    assert rank_lean(values, y)[0] == pytest.approx(roc_auc_score(y, values))
    false, true, _ = roc_curve(y, values)
    both_ways = threshold_accuracy(np.column_stack([values, -values]), y * 1)
    assert both_ways == pytest.approx((1 + (true - false).max()) / 2, abs=1e-6)
