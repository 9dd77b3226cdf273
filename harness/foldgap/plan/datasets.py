"""Reading a suite's datasets."""

from __future__ import annotations

from hashlib import sha256

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.errors import FoldgapError, Problem, suggest
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.plan.model import Loaded
from foldgap.suite.parameters import MissingFile


def load_dataset(spec: Spec) -> Dataset:
    """Raises MissingFile where the data are not on this machine, and Problem for anything else."""
    for value in spec.parameters.values():
        if isinstance(value, MissingFile):
            raise value
    try:
        data = spec.component(**spec.parameters)
    except FoldgapError:
        raise
    except FileNotFoundError as error:
        raise MissingFile(str(error)) from None
    except Exception as error:
        raise Problem(f"{spec.name} could not be loaded: {type(error).__name__}: {error}") from error
    if isinstance(data, Table):
        data = Dataset(data)
    if not isinstance(data, Dataset):
        raise Problem(f"{spec.name} returned a {type(data).__name__}; a dataset returns foldgap.Dataset")
    data = _without_incomplete_rows(data, spec.options.get("drop_missing", False))
    _require_usable(data)
    return data


def load_and_audit(spec: Spec) -> Loaded:
    data = load_dataset(spec)
    remarks: list[str] = []
    if data.audit:
        from foldgap.plan.audit import audit

        findings = audit(data)
        if stops := [finding.message for finding in findings if finding.stops]:
            raise Problem(*stops)
        remarks = [finding.message for finding in findings]
    return Loaded(spec, data, _digest(data.table), tuple(remarks))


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


def _digest(table: Table) -> str:
    digest = sha256(repr((table.columns, table.classes, table.positive, table.X.shape, sorted(table.side))).encode())
    for array in (table.X, table.y, table.groups, *(table.side[name] for name in sorted(table.side))):
        digest.update(np.ascontiguousarray(array, dtype=np.float64).data)
    return digest.hexdigest()
