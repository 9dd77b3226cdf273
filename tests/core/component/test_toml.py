import tomllib
from pathlib import PurePosixPath

import pytest
from hypothesis import given, strategies as st

from foldgap import toml_value
from foldgap.suite.sweeps import swept_label

PLAIN = st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.dates() | st.datetimes()
VALUES = st.recursive(PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


@given(VALUES)
def test_a_value_reads_back_and_is_safe_in_a_comment(value):
    text = toml_value(value)
    assert text.isprintable()
    assert tomllib.loads(f"a = {text} # {text}") == {"a": value}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"use": "j48", "C4.5": (1, True)}, '{ use = "j48", "C4.5" = [1, true] }'),
        (PurePosixPath("data/é.csv"), '"data/é.csv"'),
        ("a\n\u202e", r'"a\n\u202E"'),
    ],
)
def test_spelling(value, text):
    assert toml_value(value) == text


def test_swept_labels_leave_text_unquoted():
    swept = {"a": "rbf", "b": [1e-9, False, "x"], "c": None, "d": {"use": "svm", "C": 1}, "e": PurePosixPath("x.csv")}
    assert swept_label("f", swept) == "f(a=rbf, b=[1e-09, false, x], c=None, d=svm(C=1), e=x.csv)"
