"""Reading a suite's datasets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.errors import FoldgapError, Problem, one_line, suggest
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.component.toml import toml_value
from foldgap.isolation.imports import as_plugin
from foldgap.plan.audit import audit
from foldgap.plan.model import Loaded
from foldgap.plan.privacy import with_identifiers
from foldgap.registry import Registry
from foldgap.suite.model import Suite
from foldgap.suite.parameters import MissingFile

T = TypeVar("T")


def load_dataset(spec: Spec) -> Dataset:
    """Raises MissingFile where the data are not on this machine, and Problem for anything else."""
    for value in spec.parameters.values():
        if isinstance(value, MissingFile):
            raise value
    try:
        with as_plugin(spec.source):
            data = spec.component(**spec.parameters)
    except FoldgapError:
        raise
    except FileNotFoundError as error:
        raise MissingFile(str(error)) from None
    except Exception as error:
        raise Problem(f"{spec.name} could not be loaded: {one_line(error)}") from error
    if isinstance(data, Table):
        data = Dataset(data)
    if not isinstance(data, Dataset):
        raise Problem(f"{spec.name} returned a {type(data).__name__}; a dataset returns foldgap.Dataset")
    data = _without_incomplete_rows(data, spec.options.get("drop_missing", False))
    _require_usable(data)
    accepted = (*data.accepted, *(spec.options.get("accept") or ()))
    return replace(data, settings={**spec.parameters, **spec.options}, accepted=accepted).read_only()


def load_and_audit(spec: Spec, registry: Registry) -> Loaded:
    data, findings = audit(load_dataset(spec), registry)
    if stops := [finding.message for finding in findings if finding.stops]:
        alone = f"to give this file lines of its own, add a dataset with its path and label = {toml_value(spec.label)}"
        raise Problem(*stops, *[alone] * spec.is_from_glob)
    remarks = tuple(finding.message for finding in findings)
    return Loaded(spec, with_identifiers(data, registry), remarks)


def load_all(
    suite_name: str, specs: Iterable[Spec], load: Callable[[Spec], T]
) -> tuple[list[T], dict[str, str], list[str]]:
    """The datasets that loaded, how to get those whose file is absent, and the problems."""
    datasets: list[T] = []
    absent: dict[str, str] = {}
    problems: list[str] = []
    for spec in specs:
        try:
            datasets.append(load(spec))
        except MissingFile as missing:
            absent[spec.label] = f"{str(missing).rstrip('.')}. {spec.options.get('obtain', '')}".strip()
            if not spec.options.get("optional"):
                problems.append(f"{suite_name}: {spec.place}: {absent[spec.label]}")
        except FoldgapError as error:
            problems += placed(suite_name, spec, error)
    return datasets, absent, list(dict.fromkeys(problems))


def none_present(suite: Suite, absent: Mapping[str, str]) -> Iterable[str]:
    """The problems of a suite whose datasets are all optional and all absent."""
    return dict.fromkeys(f"{suite.name}: {spec.place}: {absent[spec.label]}" for spec in suite.datasets)


def placed(suite_name: str, spec: Spec, error: FoldgapError) -> list[str]:
    parameter = f".{error.parameter}" if isinstance(error, Problem) and error.parameter else ""
    return [f"{suite_name}: {spec.place}{parameter}: {problem}" for problem in error.problems]


def _without_incomplete_rows(data: Dataset, wanted: bool | list[str]) -> Dataset:
    if not wanted:
        return data
    if wanted is True:
        return data.without(np.isnan(data.table.X).sum(axis=1) > 0, "a value is missing")
    names = [column.name for column in data.table.columns]
    places = {name.strip().casefold(): place for place, name in enumerate(names)}
    if unknown := [name for name in wanted if name.strip().casefold() not in places]:
        problems = [f'there is no feature "{name}"; {suggest(name, names)}' for name in unknown]
        raise Problem(*problems, parameter="drop_missing")
    for place in (places[name.strip().casefold()] for name in wanted):
        data = data.without(np.isnan(data.table.X[:, place]), f"{names[place]} is missing")
    return data


def _require_usable(data: Dataset) -> None:
    table = data.table
    if not len(table):
        raise Problem("no rows are left" + "".join(f"; {count} dropped: {why}" for why, count in data.dropped.items()))
    if not table.columns:
        raise Problem("no feature columns are left")
    if np.count_nonzero(table.class_counts) < 2:
        raise Problem(f'every row has the class "{table.classes[table.y[0]]}"; a classifier needs at least two')
    if (infinite := np.isinf(table.X).any(axis=0)).any():
        raise Problem(f'the column "{table.columns[int(infinite.argmax())].name}" has an infinite value')
