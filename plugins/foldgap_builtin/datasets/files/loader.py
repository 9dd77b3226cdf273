"""Loads a user's file, and the external test file that may go with it."""

from dataclasses import replace
from pathlib import Path

from foldgap import Dataset, Frame, Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.assembly import assemble, refuse_empty
from foldgap_builtin.datasets.files.clutter import without_clutter
from foldgap_builtin.datasets.files.formats import read
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat, Roles
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.roles import landmark, patients_with_missing, resolve, with_missing
from foldgap_builtin.datasets.files.survival import check_survival, check_values


def load(
    source: Path | Frame, file_format: FileFormat, roles: Roles, test: Path | Frame | None, test_sheet: str | int | None
) -> Dataset:
    if roles.survival is not None:
        if roles.target is not None:
            raise Problem("survival derives the target; remove target or survival", parameter="target")
        check_survival(roles.survival)
    elif roles.target is None:
        raise Problem('name the column to predict, as in target = "outcome"', parameter="target")
    if test_sheet is not None and test is None:
        test = source
    verbatim = [name for name in (roles.target, roles.site, *roles.nominal) if name]
    file_format = replace(file_format, landmark=landmark(roles), verbatim=verbatim, decimal=roles.decimal)
    grid = _patients(source, file_format)
    problems = Problems()
    roles = resolve(grid, roles, problems)
    if test is not None:
        test_grid = _patients(test, replace(file_format, sheet=test_sheet, sheet_parameter="test_sheet"))
        grid = _joined(grid, test_grid, roles, problems)
    if roles.survival is not None:
        with problems.collecting():
            check_values(grid, roles.survival)
        problems.raise_any()
    dataset = assemble(with_missing(grid, roles), roles, problems)
    return replace(dataset, blanked=patients_with_missing(grid, roles))


def _patients(source: Path | Frame, file_format: FileFormat) -> Grid:
    grid = read(source, file_format)
    if (found := grid.find(file_format.landmark)) is None:
        return grid
    grid = without_clutter(grid, found)
    refuse_empty(grid)
    return grid


def _joined(grid: Grid, test: Grid, roles: Roles, problems: Problems) -> Grid:
    limits.enforce_shape(f"{grid.sources[0]} with {test.sources[0]}", len(grid) + len(test), len(grid.columns))
    unneeded = {*roles.drop, *grid.unnamed}
    absent = [name for name, cells in grid.columns.items() if not (test.find(name) or cells.empty.all())]
    if absent := [name for name in absent if name not in unneeded]:
        for name in absent:
            problems.add(test.lacks(name), "test")
        problems.raise_any()
    return grid.with_external(test)
