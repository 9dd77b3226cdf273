"""Lays the suite's settings over SEER's own, and cleans the records as Zand's study did."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from foldgap import Dataset, Problem
from foldgap_builtin.datasets.files.assembly import assemble
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.contents import Contents, contents_of
from foldgap_builtin.datasets.files.options import Roles, Survival, Value, Values, listed
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.roles import resolve
from foldgap_builtin.datasets.files.rows import refuse_empty
from foldgap_builtin.datasets.files.survival import check_survival, check_values
from foldgap_builtin.datasets.files.values import missing_in, with_missing
from foldgap_builtin.datasets.seer import export, fixed_width
from foldgap_builtin.datasets.seer.source import ALIVE, DEAD, Source

CREDIT = (
    "Surveillance, Epidemiology, and End Results (SEER) Program, National Cancer Institute. "
    "Cite the release that your data-use agreement covers."
)


def load_seer(
    path: Path,
    roles: Roles,
    *,
    unknown: Mapping[str, Values],
    clean: bool,
    layout: Mapping[str, Sequence[int]],
    surgery_codes: Mapping[str, Value],
    encoding: str | None,
) -> Dataset:
    written = roles.survival or Survival()
    path = _data_file(path)
    with contents_of(path) as contents:
        is_export = _is_export(path, contents)
        if is_export and (layout or surgery_codes):
            parameter = "layout" if layout else "surgery_codes"
            raise Problem(f"{path.name} is not a fixed-width file; remove this parameter", parameter=parameter)
        if is_export:
            source = export.read_export(path, contents, encoding, written.get("months", "Survival months"))
        else:
            source = fixed_width.read_fixed_width(contents, layout, encoding)
    grid = source.grid
    refuse_empty(grid)
    survival = _survival(source, written)
    check_survival(survival)
    problems = Problems()
    roles = resolve(grid, replace(roles, survival=survival, id=roles.id or source.id), problems)
    for name in unknown:
        if not grid.find(name):
            problems.add(grid.lacks(name), "unknown")
    problems.raise_any()
    codes = {**source.unknown, **{grid.find(name) or name: listed(values) for name, values in unknown.items()}}
    # SEER's own values cover several releases, so only those that the suite wrote must be in the file.
    unwritten = {"dead", "alive", "of"} - set(written)
    check_values(grid, cast(Survival, {at: each for at, each in (roles.survival or {}).items() if at not in unwritten}))
    roles = replace(
        roles,
        missing={name: [*codes.get(name, ()), *missing_in(name, roles)] for name in grid.columns},
        nominal=[*roles.nominal, *(name for name in source.nominal if name not in roles.numeric)],
    )
    if clean:
        grid = (export if is_export else fixed_width).in_study(grid)
    grid = with_missing(grid, roles)
    if not is_export:
        grid = fixed_width.with_surgery_merged(grid, surgery_codes)
    dataset = replace(assemble(replace(grid, not_features=source.excluded), roles, problems), credit=CREDIT)
    return _complete_records(dataset) if clean else dataset


def _data_file(path: Path) -> Path:
    if path.suffix.lower() != ".dic":
        return path
    if found := export.beside(path, ".txt", ".csv", ".tsv", ".txt.gz", ".gz"):
        return found
    raise Problem(f"{path.name} describes an export, but {path.stem}.txt is not beside it", parameter="path")


def _is_export(path: Path, contents: Contents) -> bool:
    """An export has a dictionary or separators; a fixed-width record holds only letters, digits and spaces."""
    return bool(export.beside(path, ".dic") or set(contents.read(4096)) & set(b'\t,;"'))


def _survival(source: Source, written: Survival) -> Survival:
    survival = source.survival | written
    if "dead" not in written and "alive" not in written:
        survival.update({"dead": DEAD, "alive": ALIVE})
    if "of" not in written and (disease := source.disease.get(source.grid.find(survival.get("cause", "")) or "")):
        survival["of"] = disease
    return survival


def _complete_records(dataset: Dataset) -> Dataset:
    unknown = np.isnan(dataset.table.X)
    incomplete = unknown.sum(axis=1) > 0
    if len(np.unique(dataset.table.y[~incomplete])) < 2:
        worst = int(unknown.sum(axis=0).argmax())
        name = quoted(dataset.table.columns[worst].name)
        raise Problem(
            f"a class has no complete record, and column {name} is unknown in {unknown[:, worst].sum():,} of "
            f"{len(unknown):,}; write drop = [{name}], or clean = false to keep incomplete records",
            parameter="clean",
        )
    return dataset.without(incomplete, "incomplete record")
