"""Loads a user's file, and the external test file that may go with it."""

from dataclasses import replace
from pathlib import Path

from foldgap import Dataset, Frame, PositiveUnknown, Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.assembly import assemble
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.clutter import without_clutter
from foldgap_builtin.datasets.files.formats import read
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat, Roles
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.roles import landmark, resolve
from foldgap_builtin.datasets.files.rows import refuse_empty
from foldgap_builtin.datasets.files.survival import check_survival, check_values
from foldgap_builtin.datasets.files.values import patients_with_missing, recoded, with_missing


def load(
    source: Path | Frame, file_format: FileFormat, roles: Roles, test: Path | Frame | None, test_sheet: str | int | None
) -> Dataset:
    if roles.survival is not None:
        if roles.target is not None:
            raise Problem("survival derives the target; remove target or survival", parameter="target")
        check_survival(roles.survival)
    if test_sheet is not None and test is None:
        test = source
    file_format = replace(
        file_format,
        landmark=landmark(roles),
        verbatim=[name for name in (roles.target, roles.site, roles.id, *roles.nominal) if name],
        marks=".," if roles.decimal is None else roles.decimal if isinstance(roles.decimal, str) else "",
        numeric=roles.numeric,
    )
    grid = _patients(source, file_format)
    if is_declared := not file_format.landmark:
        roles = replace(roles, target=_declared_target(grid))
        file_format = replace(file_format, landmark=landmark(roles))
    problems = Problems()
    roles = resolve(grid, roles, problems)
    if test is not None:
        test_format = replace(file_format, sheet=test_sheet, sheet_parameter="test_sheet", marks=".,")
        grid = _joined(grid, _patients(test, test_format), roles, problems)
    blanked = patients_with_missing(grid, roles)
    with problems.collecting():
        grid = recoded(grid, roles)
    if roles.survival is not None:
        with problems.collecting():
            check_values(grid, roles.survival)
        problems.raise_any()
    grid = with_missing(grid, roles)
    try:
        dataset = assemble(grid, roles, problems)
    except PositiveUnknown as unknown:
        if not is_declared:
            raise
        # A collection's files differ in their labels, so one entry for all of them cannot name the class.
        dataset = assemble(grid, replace(roles, positive=unknown.guess), Problems())
        dataset = replace(
            dataset, notes=(f"The positive class is {quoted(unknown.guess)}. {unknown.why}", *dataset.notes)
        )
    return replace(dataset, blanked=blanked)


def _declared_target(grid: Grid) -> str:
    if len(grid.outputs) > 1:
        message = f"{grid.sources[0]} declares several outputs; name one, as in target = {quoted(grid.outputs[0])}"
        raise Problem(message, parameter="target")
    return grid.outputs[0]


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
