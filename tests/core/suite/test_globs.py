from pathlib import Path

import foldgap
from support import noise_frame, problems_of, write


def suite(path, **more):
    return {"datasets": [{"use": "file", "path": path, "target": "outcome", **more}], "learners": ["one_r"]}


def save(*names):
    for seed, name in enumerate(names):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        noise_frame(60 + seed, seed=seed).to_csv(name, index=False)


def sizes(source):
    return {each.label: len(each.data.table) for each in foldgap.check(source).plan.datasets}


def test_each_file_is_a_dataset_labelled_by_its_stem():
    save("s/data/b.csv", "s/data/a.csv.gz", "s/data/.hidden.csv", "s/data/~$lock.csv")
    assert sizes(suite("s/data/*.csv*")) == {"a": 61, "b": 60}
    assert sizes(suite("s/data/?.csv", label="raw")) == {"raw b": 60}
    path = write(
        "s/suite.toml", 'datasets = [{ use = "file", path = "data/*.csv", target = "outcome" }]\nlearners = ["one_r"]'
    )
    assert sizes(path) == {"b": 60}


def test_equal_stems_are_told_apart_by_their_folders():
    save("data/x/a.csv", "data/y/a.csv")
    assert list(sizes(suite("data/**/*.csv"))) == ["x/a.csv", "y/a.csv"]


def test_a_file_with_brackets_in_its_name_is_no_pattern():
    save("a[1].csv", "a1.csv")
    assert sizes(suite("a[1].csv")) == {"file": 60}


def test_messages_name_the_file_or_the_pattern():
    save("a.csv")
    write("b.csv", "x,result\n1,2\n")
    assert problems_of(suite("*.csv")).startswith('suite: datasets[0](b).target: b.csv has no column "outcome"')
    assert 'there is no file "*.arff"' in problems_of(suite("*.arff"))


def test_one_of_the_files_can_have_settings_of_its_own():
    save("a.csv")
    noise_frame(60).assign(row=range(60)).to_csv("b.csv", index=False)
    both = suite("*.csv")
    assert 'add a dataset with its path and label = "b"' in problems_of(both)
    both["datasets"].append({"use": "file", "path": "b.csv", "label": "b", "target": "outcome", "drop": ["row"]})
    assert sizes(both) == {"a": 60, "b": 60}
