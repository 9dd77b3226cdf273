"""However a command ends, it says so in one line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import foldgap
from support import FOLDGAP, noise_frame, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")

SUITE = 'datasets = ["wbc"]\nlearners = ["majority"]\nvalidators = [{ use = "kfold", folds = 2 }]'
COMMANDS = [
    *(["--help"], ["--version"], ["run", "--help"], ["list"], ["show", "svm"], ["schema"], ["store"]),
    *(["check", "s.toml"], ["run", "s.toml", "--no-figures", "--jobs", "1"], ["describe", "wbc", "--no-figures"]),
    *(["init", "clinic.csv", "--target", "outcome"], ["new-plugin", "mine"]),
]


@pytest.fixture(params=["a full disk", "a closed pipe"])
def unwritable(request):
    if request.param == "a full disk":
        descriptor = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, descriptor = os.pipe()
        os.close(reader)
    yield descriptor
    os.close(descriptor)


@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_output_that_cannot_be_written(arguments, unwritable):
    write("s.toml", SUITE)
    noise_frame().to_csv("clinic.csv", index=False)
    done = subprocess.run([*FOLDGAP, *arguments], stdout=unwritable, stderr=subprocess.PIPE, text=True)
    (line,) = done.stderr.splitlines()
    assert line.startswith("cannot write to standard output")
    assert done.returncode == 2
    assert Path("reports/s/leaderboard.md").exists() == (arguments[:2] == ["run", "s.toml"])


def test_a_mistake_keeps_its_status_when_it_cannot_be_told(unwritable):
    assert subprocess.run([*FOLDGAP, "show", "svn"], stdout=unwritable, stderr=unwritable).returncode == 2


INTERRUPTING = """
    import runpy, signal, sys, time

    module, manner = sys.argv[1:3]
    del sys.argv[1:3]

    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    class Finder:
        def find_spec(self, name, path, target=None):
            if name != module:
                return None
            if manner == "in a finaliser":
                type("Doomed", (), {"__del__": interrupt})()
                for _ in range(3000):
                    time.sleep(0.01)
                print("the interrupt was dropped")
            try:
                interrupt()
            except KeyboardInterrupt:
                if manner == "disguised":
                    raise ImportError("a C extension failed to start") from None
                raise

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.meta_path.insert(0, Finder())
    runpy.run_module("foldgap", run_name="__main__")
"""


@pytest.mark.parametrize("manner", ["plainly", "disguised", "in a finaliser"])
@pytest.mark.parametrize("module", ["typer", "numpy", "pydantic"])
def test_ctrl_c_during_an_import(module, manner):
    command = [sys.executable, write("interrupting.py", INTERRUPTING), module, manner, "run", write("s.toml", SUITE)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "Interrupted.\n")


def test_every_public_name_loads_on_use():
    assert all(getattr(foldgap, name) is not None for name in foldgap.__all__)
    assert set(foldgap.__all__) <= set(dir(foldgap))
    assert not hasattr(foldgap, "np")
