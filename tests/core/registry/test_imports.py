"""An edit to any code that a plugin really imports refits its cells."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import foldgap
from support import cli, noise_suite, write

PLUGIN = """
import functools, importlib, importlib.util, pickle, sys
from pathlib import Path
import numpy as np
import foldgap

LIB = str(Path(__file__).resolve().parent / "lib")
{top}

def answer():
{body}

class Constant:
    def fit(self, X, y):
        self.answer = answer()

    def predict(self, X):
        return np.full(len(X), self.answer)

@foldgap.learner
def constant(*, twin: int = 0):
    return Constant()
"""
BY_PATH = """
spec = importlib.util.spec_from_file_location("anything", LIB + "/aide.py")
module = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
return module.ANSWER
"""
WAYS = {
    "after a change of path": ("sys.path.insert(0, LIB)\nimport aide", "return aide.ANSWER", "lib"),
    "in a one-line try": ("try: import aide\nexcept ImportError: pass", "return aide.ANSWER", "site"),
    "after a semicolon": ("import os; import aide", "return aide.ANSWER", "site"),
    "while fitting": ("", "sys.path.append(LIB)\nfrom aide import ANSWER\nreturn ANSWER", "lib"),
    "by a computed name": ("", "return importlib.import_module('ai' + 'de').ANSWER", "site"),
    "through another helper": ("", "return __import__('go_between').ANSWER", "site"),
    "by pickle": ("", "return pickle.loads(b'caide\\nANSWER\\n.')", "site"),
    "by its path": ("", BY_PATH, "lib"),
}


@pytest.fixture(autouse=True)
def _site(monkeypatch, tmp_path):
    write("site/go_between.py", "from aide import ANSWER")
    monkeypatch.syspath_prepend(tmp_path / "site")


def plugin(top, body, name="mine.py"):
    return write(name, PLUGIN.format(top=top, body=textwrap.indent(body, "    ")))


def run(*plugins, learners=("constant",)):
    """What each learner always answers, and how many fits were made."""
    results = foldgap.run(noise_suite(learners=list(learners), metrics=["recall"]), plugins=plugins, jobs=1)
    assert not results.failures
    answers = results.scores.query("learner != 'majority'").sort_values("learner")["value"].tolist()
    return answers, results.fits_made


@pytest.mark.parametrize("way", WAYS)
def test_an_edited_helper_is_refitted_within_one_process(way, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    top, body, folder = WAYS[way]
    file, helper = plugin(top, body), write(f"{folder}/aide.py", "ANSWER = 0")
    assert [run(file), run(file)] == [([0], 6), ([0], 0)]
    before = helper.stat()
    helper.write_text("ANSWER = 1")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))  # So that cached bytecode looks current.
    assert [run(file), run(file)] == [([1], 3), ([1], 0)]


def test_a_helper_named_like_a_standard_module_counts():
    plugin("sys.path.insert(0, LIB)\nimport code", "return code.ANSWER")
    write("s.toml", 'datasets = ["wbc"]\nlearners = ["constant"]\nmetrics = ["recall"]')
    for answer in (0, 1):
        write("lib/code.py", f"ANSWER = {answer}")
        assert cli("run", "s.toml", "--plugin", "mine.py", "--no-figures").returncode == 0
        [row] = [line for line in Path("reports/s/scores.csv").read_text().splitlines() if ",constant," in line]
        header = Path("reports/s/scores.csv").read_text().splitlines()[0].split(",")
        assert float(row.split(",")[header.index("value")]) == answer


def test_a_helper_that_appears_later_counts():
    file = plugin("", "try:\n    return importlib.import_module('latecomer').ANSWER\nexcept ImportError:\n    return 0")
    assert run(file) == ([0], 6)
    write("site/latecomer.py", "ANSWER = 1")
    assert run(file) == ([1], 3)


def test_a_helper_that_a_sibling_imported_first_counts():
    cached = "@functools.cache\ndef helper():\n    return importlib.import_module('aide')"
    files = [plugin(cached, "return helper().ANSWER", f"{name}.py") for name in "ab"]
    last = {"use": "b:constant", "label": "twin", "twin": 1}
    write("site/aide.py", "ANSWER = 0")
    assert run(*files, learners=["a:constant", "b:constant", last])[0] == [0, 0, 0]
    write("site/aide.py", "ANSWER = 1")
    assert run(*files, learners=[last]) == ([1], 3)


@pytest.mark.parametrize("way", ["after a change of path", "while fitting"])
def test_two_plugins_each_get_their_own_helper_of_one_name(way):
    files = [plugin(*WAYS[way][:2], f"{name}/{name}.py") for name in "ab"]
    write("a/lib/aide.py", "ANSWER = 0")
    write("b/lib/aide.py", "ANSWER = 1")
    assert run(*files, learners=["a:constant", "b:constant"]) == ([0, 1], 9)
    assert run(files[1], learners=["b:constant"]) == ([1], 0)
    write("a/lib/aide.py", "ANSWER = 1")
    assert run(*files, learners=["b:constant", "a:constant"]) == ([1, 1], 3)


def test_a_copy_of_a_plugin_goes_by_the_helper_beside_it():
    write("old/lib/aide.py", "ANSWER = 0")
    assert run(plugin(*WAYS["while fitting"][:2], "old/mine.py"))[0] == [0]
    shutil.copytree("old", "new")
    write("new/lib/aide.py", "ANSWER = 1")
    assert run("new/mine.py")[0] == [1]


def test_an_installed_plugins_preloaded_helper_is_not_served_by_the_warm_server():
    text = plugin("", "import go_between\nreturn go_between.ANSWER", "site/packaged.py").read_text()
    write("site/packaged.py", text.replace("@foldgap.learner", "@foldgap.learner(preload=('go_between',))"))
    write("site/packaged-1.dist-info/METADATA", "Name: packaged\nVersion: 1\n")
    write("site/packaged-1.dist-info/entry_points.txt", "[foldgap]\npackaged = packaged\n")
    write("job.py", """
        import pathlib, sys, foldgap
        sys.path.append("site")
        for answer in "011":
            pathlib.Path("site/aide.py").write_text(f"ANSWER = {answer}")
            results = foldgap.run({"datasets": ["wbc"], "learners": ["constant"], "metrics": ["recall"]}, jobs=1)
            print(results.scores.query("learner == 'constant'")["value"].item(), results.fits_made)
    """)  # fmt: skip
    assert subprocess.check_output([sys.executable, "job.py"], text=True).splitlines() == ["0.0 20", "1.0 10", "1.0 0"]


def test_a_run_from_the_store_imports_no_library_that_the_plugin_does():
    plugin("", "import sklearn.svm, aide\nreturn aide.ANSWER")
    write("aide.py", "ANSWER = 1")
    write("job.py", """
        import sys, foldgap
        results = foldgap.run({"datasets": ["wbc"], "learners": ["constant"]}, plugins=["mine.py"], jobs=1)
        print(results.fits_made, "sklearn" in sys.modules, "aide" in sys.modules)
    """)  # fmt: skip
    outputs = [subprocess.check_output([sys.executable, "job.py"], text=True) for _ in range(2)]
    assert outputs == ["20 False False\n", "0 False False\n"]


def test_a_dask_worker_with_another_helper_is_named():
    distributed = pytest.importorskip("distributed")
    file = plugin(*WAYS["by a computed name"][:2])
    write("site/aide.py", "ANSWER = 0")
    elsewhere = str(write("elsewhere/aide.py", "ANSWER = 1").parent.resolve())
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        suite = noise_suite(learners=["constant"])
        assert [foldgap.run(suite, plugins=[file], client=client).fits_made for _ in range(2)] == [6, 0]
        client.run(lambda: sys.path.insert(0, elsewhere))
        with pytest.raises(foldgap.FoldgapError, match=r"Dask worker .* it has aide \(source\)"):
            foldgap.run(suite, plugins=[file], client=client, fresh=True)


LAZY = """
import sys
from pathlib import Path
import numpy as np
import foldgap

sys.path.insert(0, str(Path(__file__).parent / "lib"))

def answer():
    from aide import ANSWER
    return ANSWER

@foldgap.metric(check=lambda parameters, upcoming: ["wrong helper"] * (answer() != {answer}))
def fixed():
    return lambda actual, predicted: answer()

@foldgap.dataset
def made():
    return foldgap.Table.of(np.random.default_rng(0).random((int(100 * answer()), 2)), np.arange(100 * answer()) % 2)

def foldgap_report_parts():
    from foldgap.sections import ReportPart
    yield ReportPart(finding=f"Expected {answer}, found {{answer()}}.")
"""


def test_plugins_keep_their_own_helpers_in_the_main_process_too():
    answers, path = {"a": 0.5, "b": 0.75}, list(sys.path)
    for name, answer in answers.items():
        write(f"{name}/lib/aide.py", f"ANSWER = {answer}")
        write(f"{name}/{name}.py", LAZY.format(answer=answer))
    suite = noise_suite(datasets=["a:made", "b:made"], metrics=["accuracy", "a:fixed", "b:fixed"])
    results = foldgap.run(suite, plugins=["a/a.py", "b/b.py"], jobs=1)
    for dataset, (name, answer) in zip(results.analysis.plan.datasets, answers.items(), strict=True):
        assert set(results.scores.query(f"metric == '{name}:fixed'")["value"]) == {answer}
        assert len(dataset.data.table) == 100 * answer
        assert f"Expected {answer}, found {answer}." in results.markdown
    assert sys.path == path
    assert "aide" not in sys.modules


def test_a_parameter_whose_class_is_a_helpers_reaches_the_workers():
    write("lib/aide.py", "import enum\nclass Side(enum.Enum):\n    LEFT = 1")
    file = plugin("sys.path.insert(0, LIB)\nfrom aide import Side", "return 1")
    Path(file).write_text(Path(file).read_text().replace("twin: int = 0", "side: Side = Side.LEFT"))
    assert run(file) == ([1], 6)


def test_a_metrics_edited_helper_is_loaded_afresh():
    file = write("mine.py", """
        import foldgap

        @foldgap.metric
        def fixed():
            from aide import ANSWER
            return lambda actual, predicted: ANSWER
    """)  # fmt: skip
    for answer in (0.25, 0.75):
        write("site/aide.py", f"ANSWER = {answer}")
        scores = foldgap.run(noise_suite(metrics=["accuracy", "fixed"]), plugins=[file], jobs=1).scores
        assert set(scores.query("metric == 'fixed'")["value"]) == {answer}
