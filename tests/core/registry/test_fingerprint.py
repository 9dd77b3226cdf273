import pytest

from foldgap.registry import installed
from foldgap.registry.fingerprint import Fingerprints
from foldgap.suite.parser import parse_component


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
