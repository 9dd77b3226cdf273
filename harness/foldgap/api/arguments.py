"""The check of what a program passes to `run`, `check` and `describe`, before any work is done."""

import os
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from foldgap.component.errors import FoldgapError
from foldgap.suite.parameters import shown


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and isinstance(path := os.fspath(value), str) and "\0" not in path


def _is_source(value: Any) -> bool:
    return is_path(value) or isinstance(value, Mapping)


def _is_cluster(value: Any) -> bool:
    return value is None or isinstance(value, str) or hasattr(value, "submit")


_FLAG = (lambda value: isinstance(value, Integral | np.bool_ | None), "True or False")
_EXPECTED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "suite": (_is_source, "the path of a suite file, or a dict of the same shape"),
    "source": (
        lambda value: _is_source(value) or (hasattr(value, "iloc") and hasattr(value, "columns")),
        "a suite, a dataset's name, the path of a data file, or a pandas DataFrame",
    ),
    "out": (lambda value: value is None or value is False or is_path(value), "the path of a folder"),
    "readme": (lambda value: value is None or value is False or is_path(value), "the path of a markdown file"),
    "jobs": (lambda value: isinstance(value, Integral | None), "a whole number"),
    "scheduler": (_is_cluster, 'an address such as "tcp://host:8786"'),
    "client": (_is_cluster, "a dask.distributed.Client"),
    "listener": (lambda value: value is None or hasattr(value, "warn"), "a foldgap.api.listener.Listener"),
    **dict.fromkeys(("fresh", "figures", "predictions", "timings"), _FLAG),
}


def check_arguments(**given: Any) -> None:
    wrong = {name: value for name, value in given.items() if not _EXPECTED[name][0](value)}
    if wrong:
        raise FoldgapError(*(f"{name} should be {_EXPECTED[name][1]}, not {shown(wrong[name])}" for name in wrong))
