import contextlib
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import foldgap
from support import FOLDGAP, ROOT, cli, noise_frame, noise_suite, write

LEAKY = """
    metrics = ["accuracy"]
    datasets = ["ljubljana"]
    learners = ["j48"]
    validators = [{ use = "kfold", folds = 5, repeats = 5 }]
    [preprocessors]
    resampled = [{ use = "resample", times = 7 }]
"""


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "foldgap", *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["show", "j48"], ["--version"]])
def test_looking_things_up_imports_nothing_heavy(arguments):
    imported = imported_by(*arguments)
    assert "typer" in imported
    assert not imported & {"pandas", "sklearn", "scipy", "numba", "matplotlib"}


def test_a_run_from_the_store_imports_nothing_heavy():
    write("s.toml", 'datasets = ["wdbc"]\nlearners = ["logistic"]\npreprocessors.s = ["scale", "smote"]')
    cli("run", "s.toml", "--no-figures")
    assert not imported_by("run", "s.toml", "--no-figures") & {"pandas", "sklearn", "matplotlib"}


@pytest.mark.parametrize(
    ("dataset", "learner", "message"),
    [
        ('path = "clinic.csv"', '"svn"', 's.toml: learners[0]: there is no learner "svn"; did you mean "svm"?'),
        ('path = "clinic.csv"', '{ use = "svm", kernal = "rbf" }', 's.toml: learners[0].kernal: svm has no such'),
        ('path = "clinic.csv", positive = "yess"', '"svm"', "s.toml: datasets[0].positive: "),
        ('path = "clinik.csv"', '"svm"', 's.toml: datasets[0].path: there is no file "clinik.csv"; did you mean'),
    ],
)  # fmt: skip
@pytest.mark.parametrize("command", ["run", "check"])
def test_a_mistake_gives_status_2_and_writes_nothing(command, dataset, learner, message):
    noise_frame().to_csv("clinic.csv", index=False)
    write("s.toml", f'datasets = [{{ use = "file", target = "outcome", {dataset} }}]\nlearners = [{learner}]')
    done = cli(command, "s.toml")
    assert done.returncode == 2
    assert message in done.stderr
    assert sorted(os.listdir()) == ["clinic.csv", "s.toml"]  # noqa: PTH208


def test_scores_do_not_depend_on_the_number_of_workers():
    write("s.toml", LEAKY.replace('["j48"]', '["j48", "cart", { use = "bagging", size = 3 }]') + '    s = ["smote"]')
    for jobs in "12":
        assert (
            cli("run", "s.toml", "--jobs", jobs, "--out", jobs, "--fresh", "--no-figures", "--predictions").returncode
            == 0
        )
    for name in ("scores.csv", "leakage.csv", "predictions.csv"):
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()


def test_a_report_that_lost_its_hidden_ledger_is_still_replaced():
    suite = noise_suite(claims=[{"source": "a paper", "value": 0.9}], preprocessors={"r": ["resample"]})
    foldgap.run(suite, out="out", predictions=True)
    Path("out/.foldgap-report.json").unlink()
    with pytest.warns(UserWarning, match="kept as"):
        foldgap.run({**suite, "title": "Second"}, out="out", predictions=True)
    assert Path("out/leaderboard.md").read_text().startswith("# Second")
    assert Path("out/leaderboard.kept-1.md").read_text().startswith("# Leaderboard")


def test_an_edited_report_is_kept_and_one_line_says_so():
    arguments = "run", write("s.toml", 'datasets = ["wbc"]\nlearners = ["majority"]'), "--no-figures", "--out", "out"
    cli(*arguments)
    report = Path("out/leaderboard.md").read_text()
    write("out/leaderboard.md", f"{report}My remarks")
    done = cli(*arguments)
    assert done.returncode == 0
    assert done.stderr == "warning: out: leaderboard.md may hold your own work; kept as leaderboard.kept-1.md\n"
    assert Path("out/leaderboard.kept-1.md").read_text() == f"{report}My remarks"
    assert Path("out/leaderboard.md").read_text() == report


def test_options_for_ci():
    readme = write("README.md", "above\n<!-- foldgap:start -->\nold\n<!-- foldgap:end -->\nbelow\n")
    done = cli("run", write("s.toml", LEAKY), "--no-figures", "--readme", readme, "--fail-on-inflated")
    assert done.returncode == 3
    text = readme.read_text()
    assert text.startswith("above\n") and text.endswith("-->\nbelow\n") and "j48" in text and "\nold\n" not in text
    write("s.toml", LEAKY.replace('{ use = "resample", times = 7 }', '"impute"'))
    assert cli("run", "s.toml", "--no-figures", "--fail-on-inflated").returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not():
    write("s.toml", LEAKY)
    assert "Fitting" not in cli("run", "s.toml", "--no-figures").stderr
    ours, theirs = os.openpty()
    shown = b""
    command = [*FOLDGAP, "run", "s.toml", "--no-figures", "--fresh"]
    with subprocess.Popen(command, stderr=theirs, stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm"}):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Fitting" in shown


def test_the_python_results_hold_what_the_files_do():
    results = foldgap.run(noise_suite(preprocessors={"r": ["resample"]}), out="out", predictions=True, figures=False)
    for name in ("scores", "leakage", "predictions"):
        frame, written = getattr(results, name), pd.read_csv(f"out/{name}.csv")
        assert list(frame.columns) == list(written.columns)
        assert len(frame) == len(written) > 0
    assert results.scores["value"].tolist() == pytest.approx(pd.read_csv("out/scores.csv")["value"].tolist(), abs=1e-15)
    assert results.markdown == Path("out/leaderboard.md").read_text()
    assert "<table" in results._repr_html_()


def test_show_and_list_suggest_what_was_meant():
    assert "Penalty for errors" in cli("show", "svm").stdout
    assert 'did you mean "svm"?' in cli("show", "svn").stderr
    assert 'did you mean "learners"?' in cli("list", "lerners").stderr


def test_version_schema_and_completion():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert cli("--version").stdout == f"foldgap {version}\n"
    assert "learner" in json.loads(cli("schema").stdout)["definitions"]
    asking = {**os.environ, "_FOLDGAP_COMPLETE": "complete_bash", "COMP_WORDS": "foldgap ch", "COMP_CWORD": "1"}
    assert cli(env=asking).stdout.split() == ["check"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("suites/*.toml")), ids=lambda path: path.stem)
def test_every_suite_ships_as_an_example(path):
    assert cli("init", "--example", path.stem).returncode == 0
    assert Path(path.name).read_text() == path.read_text(), "reinstall foldgap, or list it in pyproject.toml"


@pytest.mark.parametrize("arguments", [["init", "--example", "basker"], ["new-plugin", "mine"]])
def test_nothing_is_overwritten(arguments):
    files = [write("basker.toml", "kept"), write("mine/README.md", "kept")]
    assert cli(*arguments).returncode == 2
    assert [file.read_text() for file in files] == ["kept", "kept"]
