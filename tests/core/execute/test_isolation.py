import csv
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil
import pytest

import foldgap
from foldgap.api.listener import Listener
from foldgap.store.database import Store
from support import FOLDGAP, TROUBLEMAKERS, cli, noise_suite, wait_until, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

REASONS = {
    "raises": "ValueError: no good",
    "unpicklable": "NeedsTwoArguments: 1 and 2",
    "exits": "SystemExit: 3",
    "segfaults": "SIGSEGV",
    "allocates": "out of memory",
    "is_killed": "SIGKILL",
    "hangs": "timeout of 2 s",
}


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_fault_fails_its_own_cell(jobs):
    suite = write(
        "s.toml",
        f"""
        timeout = 2
        metrics = ["accuracy"]
        datasets = ["ljubljana"]
        learners = ["naive_bayes", {{ use = "trouble", sweep.how = {[*REASONS, "warns"]} }}, "one_r"]
        """,
    )
    done = cli("run", suite, "--plugin", TROUBLEMAKERS, "--no-figures", "--jobs", jobs)
    assert done.returncode == 1
    assert "did not converge" not in done.stderr
    with Path("reports/s/scores.csv").open() as file:
        rows = {row["learner"]: row for row in csv.DictReader(file)}
    report = Path("reports/s/leaderboard.md").read_text()
    for how, reason in REASONS.items():
        row = rows.pop(f"trouble(how={how})")
        assert (row["value"], reason in row["note"], reason in report) == ("", True, True)
    assert len(rows) == 4
    assert all(row["value"] for row in rows.values())
    assert "did not converge" in report


def test_the_next_run_retries_only_the_failed_cell():
    suite = noise_suite(learners=["naive_bayes", {"use": "trouble", "how": "fails_until_mended"}])
    assert len(foldgap.run(suite, plugins=[TROUBLEMAKERS]).failures) == 1
    Path("mended").touch()
    again = foldgap.run(suite, plugins=[TROUBLEMAKERS])
    assert (again.failures, again.fits_made, again.fits_reused) == ({}, 3, 6)


def test_the_timeout_is_for_one_fit_and_not_for_its_factory():
    learners = [{"use": "slow", "seconds": 0.3}, {"use": "slow", "label": "setup", "setup": 1.2}]
    suite = noise_suite(learners=learners, timeout=1, validators=[{"use": "kfold", "folds": 4}])
    assert not foldgap.run(suite, plugins=[TROUBLEMAKERS], jobs=2).failures


def running_descendants(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if is_running(process)]


def stored_fits():
    with Store() as store:
        return store.usage().fits


def test_an_interrupt_keeps_the_fits_that_were_not_yet_written(monkeypatch):
    class Impatient(Listener):
        def advance(self, done, total):
            if done:
                self.done = done
                raise KeyboardInterrupt

    monkeypatch.setattr("foldgap.store.holdings._SAVE_EVERY_SECONDS", 1e9)
    with pytest.raises(KeyboardInterrupt):
        foldgap.run(noise_suite(), listener=(listener := Impatient()), jobs=1)
    assert stored_fits() == listener.done


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_a_stopped_run(how):
    write("s.toml", 'datasets = ["ljubljana"]\nlearners = ["naive_bayes", { use = "trouble", how = "hangs" }]')
    command = [*FOLDGAP, "run", "s.toml", "--plugin", TROUBLEMAKERS, "--jobs", "2"]
    # Tests that a shell runs in the background inherit its deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=hear) as run:
        try:
            wait_until(lambda: len(list(Path().glob("hanging-*"))) == 2 and stored_fits() >= 2)
            descendants = psutil.Process(run.pid).children(recursive=True)
            # A terminal sends Ctrl-C to the whole group.
            (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    wait_until(lambda: not running_descendants(descendants), seconds=20)
    assert "Traceback" not in errors
    if how != signal.SIGKILL:
        assert run.returncode == 130
        assert foldgap.run({"datasets": ["ljubljana"], "learners": ["naive_bayes"]}).fits_reused >= 2


def test_a_script_needs_no_main_guard_and_its_neighbours_shadow_nothing():
    write("scripts/job.py", """
        import foldgap
        print("started")
        print(foldgap.run({"datasets": ["wbc"], "learners": ["logistic"]}, jobs=2).fits_made)
    """)  # fmt: skip
    write("random.py", "raise RuntimeError('the working directory was on the path')")
    done = subprocess.run([sys.executable, "scripts/job.py"], capture_output=True, text=True, timeout=200)
    assert (done.stdout, done.stderr) == ("started\n20\n", "")


def test_workers_use_one_thread():
    plugin = write("threads.py", """
        import foldgap

        class Reporter:
            def __init__(self, forest):
                self.forest = forest

            def fit(self, X, y):
                from threadpoolctl import threadpool_info
                raise ValueError(sorted({pool["num_threads"] for pool in threadpool_info()} | {self.forest.n_jobs}))

        @foldgap.learner
        def reporter():
            from sklearn.ensemble import RandomForestClassifier
            return Reporter(RandomForestClassifier(n_jobs=-1))
    """)  # fmt: skip
    write("s.toml", 'datasets = ["wbc"]\nlearners = ["reporter"]')
    greedy = {**os.environ, "OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "4"}
    cli("run", "s.toml", "--plugin", plugin, "--no-figures", env=greedy)
    assert "ValueError: [1]" in Path("reports/s/scores.csv").read_text()
