"""Reading a data file that has no suite yet."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from foldgap.component.dataset import Dataset, Frame
from foldgap.component.errors import FoldgapError, Problem
from foldgap.plan.audit.vocabulary import bad_outcome
from foldgap.plan.datasets import load_dataset
from foldgap.suite.parser import parse_component

_OFFERED = re.compile(r'positive = "(?:[^"\\]|\\.)*"')


class Opened(NamedTuple):
    data: Dataset
    why_positive: str = ""
    """Why the positive class was chosen, if it had to be."""


def open_file(file: Path | Frame, parameters: Mapping[str, Any]) -> Opened:
    """Loads a file as the `file` dataset would, but chooses the positive class if it is needed and not given."""

    def load(**more: str) -> Dataset:
        return load_dataset(parse_component("dataset", {"use": "file", "path": file, **parameters, **more}))

    try:
        try:
            return Opened(load())
        except Problem as problem:
            # The refusal offers each label as a line for the suite. Either will do for reading the file.
            for offered in _OFFERED.findall(str(problem)) if "positive" not in parameters else ():
                with suppress(Problem, tomllib.TOMLDecodeError):
                    return _with_likeliest_positive(load(**tomllib.loads(offered)))
            raise
    except Problem as problem:
        place = f"{problem.parameter}: " if problem.parameter else ""
        raise FoldgapError(*(place + each for each in problem.problems)) from None


def _with_likeliest_positive(data: Dataset) -> Opened:
    table = data.table
    if (label := bad_outcome(table.classes)) is not None:
        reason = "it reads as the bad outcome"
    elif all(re.fullmatch(r"-?\d+", each) for each in table.classes):
        label, reason = int(int(table.classes[1]) > int(table.classes[0])), "it is the higher code"
    else:
        label, reason = int(table.class_counts.argmin()), "it is the rarer class"
    why = f"Chosen because {reason}; check it. It decides which class recall and precision are about."
    return Opened(replace(data, table=replace(table, positive=label)), why)
