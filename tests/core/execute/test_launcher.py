"""Starting workers changes nothing in the caller's process, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

import foldgap
from support import TROUBLEMAKERS, noise_suite, wait_until, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses fork, signals and /dev/full")

PRELUDE = """
import multiprocessing, os, signal, sys
import foldgap

def fits(learner="one_r", **options):
    suite = {"datasets": ["ljubljana"], "learners": [learner], "validators": [{"use": "kfold", "folds": 2}]}
    return foldgap.run(suite, jobs=1, fresh=True, **options).fits_made
"""
WITNESS = """
    import os
    import foldgap

    class Witness:
        def fit(self, X, y):
            raise ValueError(os.getppid())

    @foldgap.learner(preload={preload})
    def witness():  # {remark}
        return Witness()
"""


def script(start_method, body):
    return [sys.executable, write("job.py", start_method + PRELUDE + textwrap.dedent(body))]


def output_of(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def parent_of_workers(remark="", preload=()):
    plugin = write("witness.py", WITNESS.format(remark=remark, preload=preload))
    [reason] = foldgap.run(noise_suite(learners=["witness"]), plugins=[plugin], jobs=1).failures.values()
    return int(reason.split()[-1])


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_only_spawned_workers_are_children_of_the_caller(start_method):
    assert (parent_of_workers() == os.getpid()) == ("del" in start_method)


def test_the_server_stays_warm_until_the_code_changes_or_it_is_killed():
    first = parent_of_workers()
    assert parent_of_workers() == first
    second = parent_of_workers("edited")
    assert second != first
    assert not psutil.pid_exists(first)
    server = psutil.Process(second)
    server.kill()
    wait_until(lambda: not is_running(server))
    assert parent_of_workers("edited") not in (second, os.getpid())


def test_a_module_that_crashes_the_server_fails_its_own_cell(monkeypatch, tmp_path):
    write("site/crashing.py", "import ctypes\nctypes.string_at(0)")
    monkeypatch.syspath_prepend(tmp_path / "site")
    plugin = write("witness.py", WITNESS.format(remark="", preload=("crashing",)))
    results = foldgap.run(noise_suite(learners=["witness"]), plugins=[plugin], jobs=1)
    assert ["SIGSEGV" in reason for reason in results.failures.values()] == [True]
    assert results.fits_made == 3


def test_the_callers_process_and_its_own_fork_server_are_as_they_were(start_method):
    command = script(start_method, """
        def state():
            return os.environ.get("OPENBLAS_NUM_THREADS"), signal.pthread_sigmask(signal.SIG_BLOCK, [])

        if __name__ == "__main__":
            before = state()
            fits()
            with multiprocessing.get_context("forkserver").Pool(1) as pool:
                print(state() == before, pool.apply(state) == before)
    """)  # fmt: skip
    assert output_of(command, env={**os.environ, "OPENBLAS_NUM_THREADS": "2"}) == "True True"


def test_a_run_works_in_a_fork_of_a_process_that_has_run(start_method):
    command = script(start_method, """
        first = fits()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(first, pool.apply(fits), fits())
    """)  # fmt: skip
    assert output_of(command) == "4 4 4"


def test_a_long_temporary_folder_is_no_obstacle(start_method):
    folder = Path("t" * 110).resolve()
    folder.mkdir()
    assert output_of(script(start_method, "print(fits())"), env={**os.environ, "TMPDIR": str(folder)}) == "4"


def test_a_killed_run_leaves_no_file_and_no_process(start_method, tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")
    command = script(start_method, f'fits({{"use": "trouble", "how": "hangs"}}, plugins=[{str(TROUBLEMAKERS)!r}])')
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(folder)}) as run:
        try:
            wait_until(lambda: any(Path().glob("hanging-*")) or run.poll() is not None)
            descendants = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()
    assert (run.returncode, bool(descendants)) == (-signal.SIGKILL, True)
    wait_until(lambda: not any(map(is_running, descendants)), seconds=20)
    assert list(folder.iterdir()) == []


def test_a_learner_may_print_to_a_full_disk(start_method):
    call = f'fits({{"use": "trouble", "how": "prints"}}, plugins=[{str(TROUBLEMAKERS)!r}])'
    command = script(start_method, f"print({call}, file=sys.stderr)")
    with Path("/dev/full").open("w") as full:
        assert subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=300).stderr == "4\n"


def test_crashes_and_hangs_fail_one_cell_each(start_method):
    troubles = {"use": "trouble", "sweep": {"how": ["segfaults", "forks_natively_and_crashes", "hangs"]}}
    results = foldgap.run(noise_suite(learners=[troubles], timeout=3), plugins=[TROUBLEMAKERS], jobs=1)
    reasons = {labels[2]: reason for labels, reason in results.failures.items()}
    assert "SIGSEGV" in reasons["trouble(how=segfaults)"]
    assert "SIGSEGV" in reasons["trouble(how=forks_natively_and_crashes)"]
    assert "timeout of 3 s" in reasons["trouble(how=hangs)"]
    assert results.fits_made == 3
