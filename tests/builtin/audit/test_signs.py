"""Patients inside texts, filled gaps, missing codes, strong columns and test files; and the lines that settle each."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.metrics import roc_auc_score

import foldgap
from support import audited, noise_frame, noise_suite, opened, problems_of, suggested

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def looked_at(frame, **entry):
    return audited(opened(path=frame, target="outcome", **entry))


def kinds(frame, **entry):
    return [(each.kind, each.stops) for each in looked_at(frame, **entry)[1]]


def followed(frame, kind, **entry):
    """The dataset after the first line that the finding offers. That line settles it, and so does the last."""
    (found,) = [each for each in looked_at(frame, **entry)[1] if each.kind == kind]
    *cure, overruling = suggested(found.remedy)
    overruled = looked_at(frame, **entry | overruling)[1]
    assert all(each.remedy == "The suite accepts this." for each in overruled if each.kind == kind)
    dataset, findings = looked_at(frame, **entry | {key: line[key] for line in cure for key in line})
    assert kind not in [each.kind for each in findings]
    return dataset


def recordings(form):
    random = np.random.default_rng(0)
    patient = np.repeat(random.permutation(90)[:30] + 5, 5)
    frame = noise_frame(150).assign(name=[form.format(each, row % 5) for row, each in enumerate(patient)])
    return frame.assign(outcome=random.integers(2, size=100)[patient]), patient


@pytest.mark.parametrize("entry", [{}, {"drop": ["name"]}, {"id": "name"}])
@pytest.mark.parametrize("form", ["take_P{:02}_{}", "{}-{}.wav", "TCGA-B6-A{:02X}Z-0{}A", "V{1}S{0}", "a/{1}/{0}/b"])
def test_a_patient_inside_a_text(form, entry):
    frame, patient = recordings(form)
    assert ("repeated_ids", True) in kinds(frame, **entry)
    assert np.array_equal(followed(frame, "repeated_ids", **entry).table.groups, pd.factorize(patient)[0])


def test_a_dropped_column_of_names_and_the_id_that_it_replaces():
    frame, patient = recordings("Mrs {}")
    dataset = followed(frame.assign(sample=np.arange(150)), "repeated_ids", drop=["name"], id="sample")
    assert np.array_equal(dataset.table.groups, pd.factorize(patient)[0]) and "sample" in dataset.left_out


@pytest.mark.parametrize("form", ["MB-{0:04}", "ward{1}-{0}", "{2}/{0}"])
def test_serial_numbers_and_wards_in_a_sorted_file_are_no_patients(form):
    frame = noise_frame(300).sort_values("outcome")
    frame["name"] = [form.format(row, row % 20, 2000 + row % 15) for row in range(300)]
    assert kinds(frame, drop=["name"]) == []


def test_a_pattern_must_match_every_id():
    frame = recordings("S{}_{}")[0]
    frame.loc[3, "name"] = "lost"
    for pattern, message in (("S[0-9]+", 'row 4, column "name": "lost" has no part'), ("S[", "no regular expression")):
        with pytest.raises(foldgap.FoldgapError, match=message):
            opened(path=frame, target="outcome", id={"column": "name", "pattern": pattern})


def with_gaps(seed, statistic, by_class, decimals=2):
    frame = noise_frame(400, 3, seed=seed)
    random = np.random.default_rng([seed, 1])
    marker = (
        (random.normal(100, 20, 400) + 10 * (frame["outcome"] == "yes")).round(decimals).mask(random.random(400) < 0.3)
    )
    filling = marker.groupby(frame["outcome"] if by_class else np.zeros(400)).transform(statistic)
    return frame.assign(marker=marker.fillna(filling)), marker.isna()


@pytest.mark.parametrize("decimals", [0, 2])
@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_gaps_filled_by_class_stop_and_become_gaps_again(statistic, decimals):
    frame, gaps = with_gaps(0, statistic, by_class=True, decimals=decimals)
    assert ("filled_by_class", True) in kinds(frame)
    blank = np.isnan(followed(frame, "filled_by_class").table.X[:, -1])
    assert blank[gaps].all() and blank[~gaps].mean() < 0.08


@settings(max_examples=30)
@given(st.integers(0, 1000), st.sampled_from(["mean", "median"]), st.sampled_from([-1, 0, 2]))
def test_gaps_filled_without_the_class_do_not(seed, statistic, decimals):
    assert not any(stops for _, stops in kinds(with_gaps(seed, statistic, by_class=False, decimals=decimals)[0]))


def with_cells(values, *cells):
    frame = noise_frame(300, 2).assign(v=np.asarray(values, dtype=float))
    frame.loc[: len(cells) - 1, "v"] = cells
    return frame


AGES = np.random.default_rng(0).integers(30, 80, 300)


@pytest.mark.parametrize("written", [{}, {"missing": ["n.d."]}, {"missing": {"x0": 77, "v": [4]}}])
@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (AGES, [999]),
        (AGES, [-999] * 30),
        (AGES / 7, [-9.99, 9999, 9999]),
        (AGES % 9 + 5, [97, 98, 99]),
        (AGES % 3, [9] * 9),
    ],
)
def test_a_code_for_missing_stops(values, codes, written):
    frame = with_cells(values, *codes)
    assert kinds(frame, **written) == [("missing_codes", True)]
    dataset = followed(frame, "missing_codes", **written)
    assert np.isnan(dataset.table.X[:, -1]).tolist() == [True] * len(codes) + [False] * (300 - len(codes))
    assert all(str(each) in str(dataset.settings["missing"]) for each in written.get("missing", ()))


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (AGES + 19, [99] * 4),
        (AGES * 12, [999]),
        (AGES % 3 - 1, [-1]),
        (AGES % 9, [9] * 5),
        (AGES - 30, [0] * 60),
        (AGES % 7, [99]),
    ],
)
def test_a_value_that_only_looks_like_a_code_does_not(values, cells):
    assert kinds(with_cells(values, *cells)) == []


def test_zeros_that_were_not_measured_are_named():
    frame = with_cells(AGES, *[0] * 20)
    assert kinds(frame) == [("zeros", False)]
    assert np.isnan(followed(frame, "zeros").table.X[:, -1]).sum() == 20


def test_a_column_that_carries_the_score_is_in_the_findings_with_its_figure():
    frame = noise_frame(600, signal=1.6)
    (found,) = looked_at(frame)[1]
    alone = float(found.evidence.partition("AUC ")[2][:4])
    assert found.columns == ("x0",) and alone == pytest.approx(roc_auc_score(frame["outcome"], frame["x0"]), abs=0.015)
    assert "x0" in followed(frame, "carrier").left_out
    assert found.evidence in foldgap.run(noise_suite(frame), figures=False).markdown.split("\n## ")[1]


def test_several_tests_of_the_same_disease_are_named_together():
    frame = noise_frame(800, 12)
    frame[["x3", "x5", "x7"]] += np.outer(frame["outcome"] == "yes", [2, 1.2, 0.9])
    assert [each.columns for each in looked_at(frame)[1]] == [("x3", "x5", "x7")]


def test_a_signal_that_many_columns_share_is_no_finding():
    frame = noise_frame(800, 12)
    frame.iloc[:, :12] += 0.5 * (frame[["outcome"]] == "yes").to_numpy()
    assert kinds(frame) == []


def external_run(frame, **entry):
    suite = noise_suite(frame, validators=["external"])
    suite["datasets"][0] |= entry
    return foldgap.run(suite, figures=False).markdown


def test_copies_in_the_test_file_leave_training_and_many_stop():
    frame, others = noise_frame(120), noise_frame(60, seed=1)
    markdown = external_run(frame, test=pd.concat([others, frame[:4]]))
    assert "4 copy a training row" in markdown and "training set had 116 rows" in markdown
    assert ("overlap", True) in kinds(frame, test=frame[:50])
    assert "left out of training: 50" in external_run(frame, test=frame[:50], accept=["overlap"])
    assert not any(stops for _, stops in kinds(frame, test=frame[:50], accept=["copies"]))


def test_two_files_that_both_count_from_one():
    frame, test = noise_frame(120).assign(no=np.arange(120)), noise_frame(60, seed=1).assign(no=np.arange(60))
    assert kinds(frame, test=test, id="no") == [("shared_ids", True)]
    assert followed(frame, "shared_ids", test=test, id="no").table.groups.max() == 179
    assert "left out of training: 60" in external_run(frame, test=test, id="no", accept=["shared_ids"])
    assert kinds(frame, test=test.assign(no=test["no"] + 117), id="no") == [("shared_ids", False)]


def test_two_sites_that_both_count_from_one():
    frame = noise_frame(120).assign(no=np.arange(120) % 70, hospital=np.arange(120) // 70)
    assert followed(frame, "shared_ids", id="no", site="hospital").table.groups.max() == 119


def receptors(rows, values, seed=0):
    return noise_frame(rows, 3, seed=seed).assign(er=np.resize(values, rows))


def test_another_spelling_in_the_test_file_stops_and_is_recoded():
    frame, test = receptors(100, ["positive", "negative"]), receptors(50, ["pos", "neg"], 1)
    assert kinds(frame, test=test) == [("unseen_values", True)]
    table = followed(frame, "unseen_values", test=test).table
    assert table.columns[-1].values == ("negative", "positive") and table.X[100:102, -1].tolist() == [1, 0]
    assert "er" in followed(frame, "unseen_values", test=receptors(50, ["1", "0"], 1)).left_out


def test_a_few_unseen_values_are_counted():
    markdown = external_run(receptors(100, ["a", "b"]), test=receptors(60, ["a", "b"] * 4 + ["a", "weak"], 1))
    assert 'in 6 of 60 test rows, "er" has a value that training lacks ("weak")' in markdown


def test_another_unit_in_the_test_file_is_named():
    frame = noise_frame(100, 3).assign(size=AGES[:100])
    (found,) = looked_at(frame, test=noise_frame(50, 3, seed=1).assign(size=AGES[:50] / 10))[1]
    assert 'in 50 of 50 test rows, "size" is outside its range' in found.evidence


def test_a_dataset_without_drop_is_offered_only_a_line_that_it_takes(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numpy as np, foldgap\n@foldgap.dataset\ndef leaky():\n"
        "    y = np.arange(100) % 2\n    return foldgap.Table.of(np.c_[y, np.random.default_rng(0).random(100)], y)\n"
    )
    suite = {"datasets": ["leaky"], "learners": ["one_r"]}
    (line,) = suggested(problems_of(suite, plugins=["mine.py"]))
    markdown = foldgap.run(
        suite | {"datasets": [{"use": "leaky", **line}]}, plugins=["mine.py"], figures=False
    ).markdown
    assert "The suite accepts this." in markdown and "overrules the audit (giveaway)" in markdown


def visits_without_an_id(*, is_exact, seed=0):
    random = np.random.default_rng(seed)
    patient = np.repeat(np.arange(120), 3)
    steady = pd.DataFrame(random.integers(0, [60, 9, 7, 5], (120, 4))).add_prefix("steady").iloc[patient]
    frame = noise_frame(360, columns=3, seed=seed).join(steady.reset_index(drop=True))
    if is_exact:
        frame["age"] = random.uniform(30, 80, 120).round(6)[patient]
    return frame.assign(outcome=random.integers(2, size=120)[patient]), patient


@pytest.mark.parametrize("is_exact", [False, True])
def test_visits_without_an_id_become_one_patient(is_exact):
    frame, patient = visits_without_an_id(is_exact=is_exact)
    order = np.random.default_rng(0).permutation(360) if is_exact else np.arange(360)
    dataset, findings = looked_at(frame.iloc[order])
    assert [(each.kind, each.stops) for each in findings] == [("visits", False)]
    assert np.array_equal(dataset.table.groups, pd.factorize(patient[order])[0])
    assert looked_at(frame.iloc[order], accept=["visits"])[0].table.groups.max() == 359


@settings(max_examples=30)
@given(st.integers(0, 1000), st.sampled_from([300, 3000]), st.sampled_from([0, 1, 5, 50]), st.booleans())
def test_rounded_measurements_that_tell_the_class_are_no_visits(seed, rows, strength, is_sorted):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 4))).round(2).add_prefix("x")
    frame = frame.assign(
        band=frame.x0.round(), sign=frame.x0 > 0, outcome=strength * frame.x0 > random.normal(size=rows)
    )
    assert "visits" not in dict(kinds(frame.sort_values("x0") if is_sorted else frame))


def test_sites_that_number_their_own_patients_with_several_visits():
    frame = noise_frame(240).assign(patient=np.arange(240) // 4 % 30, centre=np.arange(240) // 120)
    assert followed(frame, "shared_ids", id="patient", site="centre").table.groups.max() == 59
    assert kinds(frame, id="patient", site="centre", own_ids=True) == []


@pytest.mark.parametrize("entry", [{"drop": ["ID", "rownames"]}, {"drop": ["ID"], "id": "rownames", "own_ids": True}])
def test_a_dropped_id_that_both_files_have(entry):
    first, second = (
        noise_frame(100, seed=at).assign(rownames=range(100), ID=range(500 + at, 600 + at)) for at in (0, 40)
    )
    assert ("dropped_ids", True) in kinds(first, test=second, **entry)
    assert followed(first, "dropped_ids", test=second, **entry).table.groups.max() == 139


def test_a_row_counter_is_never_the_patient():
    frame = noise_frame(100).assign(rownames=range(100), ID=np.random.default_rng(0).permutation(900)[:100])
    lines = [suggested(each.remedy)[0] for each in looked_at(frame)[1]]
    assert lines == [{"drop": ["rownames"]}, {"id": "ID"}]


def test_strong_columns_that_hide_each_other():
    frame = noise_frame(400, columns=12)
    later = (frame.outcome == "yes") * 2.2 + np.random.default_rng(1).normal(size=400)
    for name in "abcd":
        frame[name] = later + np.random.default_rng(ord(name)).normal(0, 0.2, 400)
    (found,) = looked_at(frame)[1]
    assert (found.kind, sorted(found.columns)) == ("carrier", list("abcd"))


def test_a_short_follow_up_time_shows_that_the_target_is_an_event():
    random = np.random.default_rng(0)
    frame = noise_frame(300)
    frame["t1"] = (random.exponential(np.where(frame.outcome == "yes", 100, 900)) + 2).round()
    frame["wait"] = np.where(random.random(300) < 0.5, frame.t1, (frame.t1 * random.random(300)).round())
    assert [each.columns for each in looked_at(frame)[1] if each.stops] == [("t1", "wait")]


def test_patient_numbers_under_any_name_in_a_file_that_is_ordered_by_class():
    patient = np.repeat(np.arange(80), np.random.default_rng(0).integers(3, 5, 80))
    frame = noise_frame(len(patient)).assign(v7=patient + 500, outcome=patient >= 50)
    assert np.array_equal(followed(frame, "repeated_ids").table.groups, patient)
