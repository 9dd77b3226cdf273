import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from foldgap.registry import installed
from foldgap.registry.fingerprint import Fingerprints
from foldgap.registry.sources import PackageSource
from foldgap.suite.parser import parse_component
from support import REQUIRED_PARAMETERS, ROOT, write


def code_of(learner):
    return Fingerprints(installed()).of_run([parse_component("learner", learner)])


def test_libraries_count_by_their_versions_and_plugins_by_their_source():
    import numba
    import sklearn

    code = code_of({"use": "bagging", "learner": "j48"})
    assert (code["scikit-learn"], code["numba"]) == (sklearn.__version__, numba.__version__)
    assert {"foldgap (source)", "foldgap_builtin (source)"} <= code.keys()


def test_an_optional_library_counts_only_where_it_is_used():
    pytest.importorskip("sklearnex")
    assert "scikit-learn-intelex" in code_of({"use": "random_forest", "engine": "fast"})
    assert "scikit-learn-intelex" not in code_of("random_forest")


def test_imports_are_followed_wherever_and_however_they_are_written():
    write("pack/start.py", """
        import pack.plain, numpy
        from . import relative
        from pack.family.member import thing
        from pack import left_out
        if TYPE_CHECKING:
            import pack.for_types

        def later():
            try:
                pass
            except ImportError:
                from pack import lazy
    """)  # fmt: skip
    write("pack/lazy.py", "from .deeper import thing")
    write("pack/left_out.py", "import pack.unused")
    reached = {"plain", "relative", "deeper", "family.member"}
    for name in (*reached, "for_types", "unused", "__init__", "family.__init__"):
        write(f"pack/{name.replace('.', '/')}.py", "")
    found = PackageSource(Path("pack"), ["pack.left_out"]).reached_from(["pack.start"])
    assert found.keys() == {f"pack.{name}" for name in (*reached, "start", "lazy", "family")}


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("Doubles.", "Gives twice\n    as much.", False),
        ("é is {x}", "too small", False),
        ("ValueError", "KeyError", True),
        ("; y = 1", "; y = 2", True),
        ("x < 0", "x < 1", True),
        ("'mean'", "'median'", True),
    ],
)
def test_code_counts_and_wording_does_not(old, new, counts):
    text = """def f(x):\n    '''Doubles.'''\n    if x < 0: raise ValueError(f'é is {x}'); y = 1\n    return 'mean'"""

    def digest(text):
        write("pack/module.py", text)
        return PackageSource(Path("pack")).digest(["pack.module"])

    assert (digest(text) != digest(text.replace(old, new))) == counts


def test_what_is_hashed_covers_all_that_each_built_in_imports_and_runs():
    usable = [each.component for each in installed().entries if each.source == "foldgap"]
    uses = [
        (each.kind, {"use": each.name, **REQUIRED_PARAMETERS.get((each.kind, each.name), {})})
        for each in usable
        if each.kind != "dataset" and not each.missing_extras
    ]
    job = write("job.py", f"""
        import builtins, sys
        from pathlib import Path
        import numpy as np
        import foldgap, foldgap_builtin
        from foldgap.execute.fitter import Fitter
        from foldgap.execute.messages import Fit, Item, Job, Partition
        from foldgap.plan.model import Layout
        from foldgap.registry import installed
        from foldgap.registry.fingerprint import FITTER, NO_BEARING_ON_FITS, Fingerprints, home_modules
        from foldgap.registry.sources import PackageSource
        from foldgap.suite.parser import parse_component

        def note_call(frame, event, argument):
            seen.add(frame.f_globals.get("__name__", ""))

        def note_import(name, globals=None, *more, plain=builtins.__import__, **others):
            if (globals or {{}}).get("__name__", "").startswith("foldgap"):
                seen.add(name)
            return plain(name, globals, *more, **others)

        core = PackageSource(Path(foldgap.__file__).parent, NO_BEARING_ON_FITS).reached_from([FITTER])
        built_ins = PackageSource(Path(foldgap_builtin.__file__).parent)
        rows = np.arange(120)
        side = {{"site": rows // 2 % 2.0, "time": rows * 1.0, "external": (rows >= 90) * 1.0}}
        X, columns = np.random.default_rng(0).normal(size=(120, 3)), [foldgap.Column(f"x{{at}}") for at in range(3)]
        table = foldgap.Table.of(X, rows % 3 == 0, columns=columns, side=side)
        seen, builtins.__import__ = set(), note_import
        for kind, use in {uses}:
            if kind == "metric" or use["use"] == "tuned":
                kind, use = "learner", {{"use": "tuned", "learner": "lda", "metric": use if kind == "metric" else "f1"}}
            given = {{"validator": "kfold", "preprocessor": "impute", "learner": "majority", kind: use}}
            validator, step, learner, *taken = specs = [parse_component(*each) for each in given.items()]
            leaky = Layout(validator, tuple(taken), (step,), tuple(taken))
            job = Job(0, (Layout(validator), leaky), (((step,), learner), ((), learner)))
            fitter = Fitter(job, Fingerprints(installed()), {{0: table}}, lambda is_fitting: None)
            partitions = [Partition(0, 0, False, 0), Partition(0, 1, True, 0)]
            seen = set()
            sys.settrace(note_call)
            wanted = partitions[: 1 + (kind in ("preprocessor", "shortcut"))]
            reports = [fitter.do(Item(each, 0, each.layout)) for each in wanted]
            sys.settrace(None)
            assert all(isinstance(each, Fit) for each in reports) and FITTER in seen, (use, reports)
            homes = [home for spec in specs for each in spec.walk() for home in home_modules(each)]
            hashed = {{"foldgap", *core, *NO_BEARING_ON_FITS, *built_ins.reached_from(homes)}}
            print(*sorted(name for name in seen - hashed if name.startswith("foldgap")))
    """)  # fmt: skip
    missed = subprocess.check_output([sys.executable, job], text=True).splitlines()
    assert len(missed) == len(uses) > 80
    assert [(use, modules) for use, modules in zip(uses, missed, strict=True) if modules] == []


def test_only_an_edit_that_bears_on_a_fit_refits_it():
    for package in ("harness/foldgap", "plugins/foldgap_builtin"):
        shutil.copytree(ROOT / package, Path("copy", Path(package).name), ignore=shutil.ignore_patterns("__pycache__"))
    write("job.py", """
        import foldgap
        tuned = {"use": "tuned", "learner": "majority", "metric": "roc_auc"}
        suite = {"datasets": ["wbc"], "learners": [tuned], "validators": [{"use": "kfold", "folds": 2}]}
        print(foldgap.run(suite | {"metrics": ["accuracy"]}, jobs=1).fits_made)
    """)  # fmt: skip

    def fits_after_editing(*patterns):
        for pattern in patterns:
            files = list(Path("copy").glob(pattern))
            assert files, pattern
            for file in files:
                file.write_bytes(file.read_bytes() + b"EDITED = True\n")
        return int(subprocess.check_output([sys.executable, "job.py"], env={**os.environ, "PYTHONPATH": "copy"}))

    assert fits_after_editing() == 4
    in_core = ["execute/scheduler.py", "execute/worker.py", "plan/preflight.py", "component/errors.py", "suite/*.py"]
    built_in = ["__init__.py", "datasets/**/*.py", "sections/*.py", "metrics/losses.py", "learners/svm.py"]
    built_in += ["audit/*.py", "description/*.py", "starter.py"]
    assert fits_after_editing(*(f"foldgap/{at}" for at in in_core), *(f"foldgap_builtin/{at}" for at in built_in)) == 0
    assert fits_after_editing("foldgap_builtin/metrics/areas.py") == 2
    assert fits_after_editing("foldgap/execute/order.py") == 4
