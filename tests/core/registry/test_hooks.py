"""The hooks beside components: what a plugin can add, what its failure costs, and the core without the built-ins."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import foldgap
from foldgap.api.first_suite import init_suite
from foldgap.registry import PluginFile, with_files
from foldgap.suite.parser import load_suite
from foldgap_builtin.audit import checks
from support import cli, noise_frame, noise_suite, problems_of, write

TOY = '''
    import numpy as np

    import foldgap

    @foldgap.dataset
    def blobs():
        """Two classes, and a ward that no report may name."""
        y = np.arange(60) % 2
        X = np.column_stack([np.random.default_rng(0).normal(size=60) + 4 * y, np.arange(60) // 30])
        columns = [foldgap.Column("size"), foldgap.Column("ward", ("East", "West"))]
        return foldgap.Dataset(foldgap.Table.of(X, y, columns=columns), notes=("Eastern rows are from East",))

    @foldgap.learner
    def commonest():
        """The majority class."""
        from sklearn.dummy import DummyClassifier
        return DummyClassifier()

    @foldgap.learner
    def nearest():
        """The nearest rows."""
        from sklearn.neighbors import KNeighborsClassifier
        return KNeighborsClassifier()

    @foldgap.validator
    def thirds():
        """Three folds."""
        from sklearn.model_selection import StratifiedKFold
        return StratifiedKFold(3)

    @foldgap.metric(percent=True)
    def hits():
        """The share that is right."""
        return lambda actual, predicted: float(np.mean(actual == predicted))
'''
TOY_DEFAULTS = """
    def foldgap_defaults():
        return {"baseline": "commonest", "validators": ["thirds"], "metrics": ["hits"]}
"""
TOY_SUITE = 'datasets = ["blobs"]\nlearners = ["nearest"]\n'


@pytest.fixture
def without_built_ins():
    """An environment, so that the workers lack them too."""
    write("blocked/foldgap_builtin/__init__.py", "raise ImportError('blocked')")
    folders = [str(Path("blocked").resolve()), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}


def plugin(text):
    return write("mine.py", f"import foldgap\n{text}\n")


def section(markdown, title):
    return markdown.split(f"## {title}\n")[1].split("\n## ")[0].replace("\\", "")


def test_a_toy_plugin_alone_runs_to_a_report(without_built_ins):
    arguments = write("s.toml", TOY_SUITE), "--plugin", write("toy.py", TOY + TOY_DEFAULTS), "--jobs", 1
    done = cli("run", *arguments, env=without_built_ins)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("warning") == 1
    assert "ImportError: blocked" in done.stderr
    report = Path("reports/s/leaderboard.md").read_text(encoding="utf-8")
    assert "nearest" in section(report, "Findings")
    assert "no plugin supplies audit checks" in section(report, "Findings")
    assert "Eastern rows are from [other]" in section(report, "Data")


def test_without_defaults_the_errors_say_what_to_write(without_built_ins):
    toy = write("toy.py", TOY)
    said = cli("check", write("s.toml", TOY_SUITE), "--plugin", toy, env=without_built_ins).stderr
    assert 'validators = ["name"]' in said
    assert 'metrics = ["name"]' in said
    write("s.toml", TOY_SUITE + 'validators = ["thirds"]\nmetrics = ["hits"]')
    assert 'return {"baseline": "name"}' in cli("check", "s.toml", "--plugin", toy, env=without_built_ins).stderr
    assert 'return {"reader": "name"}' in cli("init", "a.csv", "--target", "y", env=without_built_ins).stderr


def test_a_plugin_changes_no_default_by_its_own_or_by_taking_a_name():
    rival = write("toy.py", (TOY + TOY_DEFAULTS).replace("thirds", "kfold").replace("commonest", "majority"))
    suite = load_suite(tomllib.loads(TOY_SUITE), with_files([PluginFile.read(rival)]))
    defaults = [suite.baseline, *suite.validators, *suite.metrics]
    assert [each.label for each in defaults] == ["majority", "kfold", "roc_auc", "balanced_accuracy", "accuracy"]
    assert all(each.is_built_in for each in defaults)


@pytest.mark.parametrize("body", ["raise RuntimeError('broken')", "return [42]"])
@pytest.mark.parametrize("hook", ["defaults", "audit_checks", "identifiers", "report_parts"])
def test_a_failing_hook_costs_one_warning_and_the_run_ends_with_a_report(hook, body):
    suite = noise_suite()
    del suite["validators"]
    suite["datasets"] += [{**suite["datasets"][0], "label": "again"}]
    with pytest.warns(UserWarning, match="plugin mine failed") as caught:
        results = foldgap.run(suite, plugins=plugin(f"def foldgap_{hook}(): {body}"), out="out", figures=False, jobs=1)
    assert len(caught) == 1
    assert not results.failures
    findings = section(Path("out/leaderboard.md").read_text(encoding="utf-8"), "Findings")
    assert ("is incomplete" in findings) == (hook == "audit_checks")


@pytest.mark.parametrize("body", ["raise RuntimeError('broken')", "return [42]"])
def test_a_failing_description_hook_leaves_the_other_sections(body):
    mine = plugin(f"def foldgap_description_sections(): {body}")
    with pytest.warns(UserWarning, match="plugin mine failed") as caught:
        markdown = foldgap.describe("wbc", plugins=mine, figures=False).markdown
    assert len(caught) == 1
    assert "## Information gain" in markdown


def test_a_failing_starter_grid_leaves_a_suite_to_fill_in(monkeypatch):
    monkeypatch.setattr("foldgap_builtin.starter._size", None)
    noise_frame().to_csv("clinic.csv", index=False)
    with pytest.warns(UserWarning, match="foldgap_starter_grid") as caught:
        init_suite(Path("clinic.csv"), target="outcome")
    suite = tomllib.loads(Path("suite.toml").read_text())
    assert len(caught) == 1
    assert suite["learners"] == []
    assert foldgap.check({**suite, "learners": ["j48"]}).plan.cells


@pytest.mark.parametrize(
    "body", ["1 / 0", "return ['text']", "dataset.table.X[:] = 0", "yield foldgap.Finding('a', columns=('absent',))"]
)
def test_a_failed_check_is_named_and_the_next_still_runs(body):
    mine = plugin(
        f"def broken(dataset): {body}\n"
        "def sound(dataset): yield foldgap.Finding('it has few rows')\n"
        "def foldgap_audit_checks(): return [broken, sound]"
    )
    with pytest.warns(UserWarning, match="the check broken"):
        report = foldgap.run(noise_suite(), plugins=mine, jobs=1).markdown
    with pytest.warns(UserWarning, match="the check broken"):
        description = foldgap.describe(noise_suite(), plugins=mine, figures=False).markdown
    for text in section(report, "Findings"), section(report, "Data"), section(description, "Audit"):
        assert "the check broken of the plugin mine failed" in text
    assert "it has few rows" in section(report, "Data")


def test_drop_and_keep_settle_a_plugins_finding():
    mine = plugin(
        "def late(dataset):\n"
        "    if dataset.table.columns[0].name == 'x0':\n"
        "        yield foldgap.Finding('x0 comes late', stops=True, columns=('x0',))\n"
        "def foldgap_audit_checks(): return [late]"
    )
    suite = noise_suite(noise_frame().assign(row=range(200)))
    problems = problems_of(suite, plugins=mine)
    assert problems.count('drop = ["row", "x0"]') == 2
    assert 'keep = ["x0"]' in problems
    for settled in {"drop": ["row", "x0"]}, {"drop": ["row"], "keep": ["x0"]}:
        checked = foldgap.check({**suite, "datasets": [suite["datasets"][0] | settled]}, plugins=mine)
        assert not checked.plan.datasets[0].remarks


@pytest.mark.parametrize("broken", ["check", "rule"])
def test_ids_stay_private_when_the_audit_fails(broken, monkeypatch):
    if broken == "check":
        monkeypatch.setattr(checks, "CHECKS", (lambda dataset: 1 / 0,))
    else:
        monkeypatch.setattr("foldgap_builtin.audit.ids._candidates", None)
    patients = np.arange(120) // 6
    frame = noise_frame(120, 2).assign(patient=[f"Zqx{each}" for each in patients], record_id=7_314_000 + patients)
    frame["outcome"] = np.where(patients == 0, "Zqx's disease", frame["outcome"])
    with pytest.warns(UserWarning, match="plugin foldgap failed"):
        markdown = foldgap.describe(frame, target="outcome", figures=False).markdown
    assert "The audit is incomplete" in markdown
    assert "Zqx" not in markdown
    assert "7314" not in markdown


def test_only_an_audited_dataset_imports_the_audit():
    program = (
        "import sys, foldgap\n"
        "foldgap.run({'datasets': ['wbc'], 'learners': ['naive_bayes']}, jobs=1).markdown\n"
        "print([name for name in sys.modules if name.startswith('foldgap_builtin.audit')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
