"""Reading a data file that has no suite yet."""

from collections.abc import Mapping
from typing import Any

from foldgap.component.dataset import Dataset, PositiveUnknown
from foldgap.component.errors import FoldgapError, Problem
from foldgap.plan.datasets import load_dataset
from foldgap.registry import Registry
from foldgap.suite.parser import parse_component


def reader(registry: Registry) -> Mapping[str, Any]:
    """The dataset that reads users' files, as a suite would write it."""
    if written := registry.defaults.get("reader"):
        return written
    remedy = 'in a plugin that has one, write: def foldgap_defaults(): return {"reader": "name"}'
    raise FoldgapError(f"no plugin names a dataset that reads files; {remedy}")


def open_file(parameters: Mapping[str, Any], registry: Registry) -> tuple[Dataset, PositiveUnknown | None]:
    """If the positive class is needed and not given, the reader's guess is taken, and returned too."""

    def load(**more: str) -> Dataset:
        return load_dataset(parse_component("dataset", {**reader(registry), **parameters, **more}, registry=registry))

    try:
        try:
            return load(), None
        except PositiveUnknown as unknown:
            return load(positive=unknown.guess), unknown
    except Problem as problem:
        place = f"{problem.parameter}: " if problem.parameter else ""
        raise FoldgapError(*(place + each for each in problem.problems)) from None
