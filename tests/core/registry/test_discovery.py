import os
from pathlib import Path

import pytest

import foldgap
from support import cli, noise_suite, problems_of, write

RIVAL = '''
    import foldgap

    @foldgap.learner
    def majority():
        """A rival."""
        from foldgap_builtin.learners.majority import majority
        return majority()

    @foldgap.learner(requires={"no_such_module": "rival[gpu]"})
    def absent():
        """Needs an extra."""

    def foldgap_components():
        return [majority, absent]
'''


def install(distribution, text):
    module = distribution.replace("-", "_")
    write(f"site/{module}.py", text)
    write(f"site/{module}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
    write(f"site/{module}-1.0.dist-info/entry_points.txt", f"[foldgap]\nplugin = {module}\n")
    return {**os.environ, "PYTHONPATH": str(Path("site").resolve())}


@pytest.mark.parametrize(
    "text", ["import no_such_module", "raise SystemExit(1)", "def foldgap_components(): return [len]", "def ("]
)
def test_a_broken_plugin_gives_one_warning_and_the_rest_works(text):
    write("s.toml", 'datasets = ["ljubljana"]\nlearners = ["naive_bayes"]')
    done = cli("run", "s.toml", "--no-figures", env=install("my-broken", text))
    assert done.returncode == 0
    assert done.stderr.count("my-broken") == 1


def test_a_name_from_two_plugins_is_settled_by_its_distribution():
    environment = install("my-rival", RIVAL)
    listing = cli("list", "learners", env=environment).stdout
    assert "my-rival:majority" in listing
    assert "foldgap:majority" in listing
    assert 'pip install "rival[gpu]"' in listing
    refused = cli("run", write("s.toml", 'datasets = ["ljubljana"]\nlearners = ["majority"]'), env=environment)
    assert refused.returncode == 2
    assert '"my-rival:majority"' in refused.stderr
    write("s.toml", 'datasets = ["ljubljana"]\nlearners = ["my_rival:majority"]')
    assert cli("run", "s.toml", "--no-figures", env=environment).returncode == 0
    assert '"my-rival": "1.0"' in Path("reports/s/manifest.json").read_text()


def test_a_local_file_needs_no_hook_and_may_postpone_annotations():
    plugin = write(
        "mine.py",
        """
        from __future__ import annotations
        import foldgap

        @foldgap.learner
        def ridge(alpha: float = 1.0) -> RidgeClassifier:
            from sklearn.linear_model import RidgeClassifier
            return RidgeClassifier(alpha)
        """,
    )
    results = foldgap.run(noise_suite(learners=[{"use": "ridge", "alpha": 2}]), plugins=[plugin], jobs=1)
    assert results.scores.query("learner == 'ridge'")["value"].item() > 0.7


def test_a_broken_local_file_is_an_error_with_its_line():
    assert "mine.py, line 2" in problems_of(noise_suite(), plugins=[write("mine.py", "a = 1\nb = 1 / 0")])
    assert "cannot read" in problems_of(noise_suite(), plugins=["absent.py"])
