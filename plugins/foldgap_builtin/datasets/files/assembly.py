"""From a file's cells to a dataset: choose the rows, then type the columns."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from foldgap import Dataset, Floats, Problem, Table
from foldgap_builtin.datasets.files import survival
from foldgap_builtin.datasets.files.categories import categories, identities
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, NO_NUMBER, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.dates import holds_dates
from foldgap_builtin.datasets.files.features import Feature, Typing
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.labels import Labels, read_labels, with_labels_only
from foldgap_builtin.datasets.files.options import Roles
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.roles import not_features

_BLOCK_ROWS = 4096


def assemble(grid: Grid, roles: Roles, problems: Problems, excluded: Mapping[str, str] | None = None) -> Dataset:
    """Raises `problems` together with any new ones. `excluded` names columns to leave out, each with its reason."""
    if roles.target is None and roles.survival is None:
        problems.raise_any()
    with problems.collecting():
        grid, roles = _usable_rows(grid, roles)
        typing = Typing(grid, roles)
        left_out = {**(excluded or {}), **not_features(roles)}
        with problems.collecting():
            labels = _labels(grid, roles)
        with problems.collecting():
            side = _side(grid, roles, typing)
        features: list[Feature] = []
        for name in grid.columns:
            if name != roles.target and name not in left_out:
                with problems.collecting():
                    found = typing.feature(name)
                    if isinstance(found, str):
                        left_out[name] = found
                    else:
                        features.append(found)
    problems.raise_any()
    if not features:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in list(left_out.items())[:8])
        raise Problem(f"{grid.sources[0]} has no column that can be a feature ({reasons or 'it has only the target'})")
    table = Table.of(
        _matrix(features),
        labels.y,
        columns=[column for column, _ in features],
        classes=labels.classes,
        positive=labels.positive,
        groups=identities(grid.columns[roles.id], match_case=roles.id in roles.match_case) if roles.id else None,
        side=side,
    )
    rule = [survival.describe_rule(roles.survival)] if roles.survival else []
    encodings = [f"The file {quoted(source)} was read as {encoding}." for source, encoding in grid.encodings.items()]
    return Dataset(
        table,
        target=roles.target or "",
        file_rows=grid.places if grid.dropped else None,
        dropped=grid.dropped,
        left_out={name: left_out[name] for name in grid.columns if name in left_out},
        id_column=roles.id,
        kept=tuple(roles.keep),
        accepted=tuple(roles.accept),
        set_aside={name: _comparable(grid.columns[name]) for name in roles.drop},
        notes=(*rule, *typing.notes, *encodings),
        spellings=typing.spellings,
        time_is_date=roles.time is not None and holds_dates(grid.columns[roles.time]),
    )


def _matrix(features: list[Feature]) -> Floats:
    """Filled a block of rows at a time: whole columns would miss the processor's cache at every cell."""
    matrix = np.empty((len(features[0][1]), len(features)))
    for start in range(0, len(matrix), _BLOCK_ROWS):
        matrix[start : start + _BLOCK_ROWS].T[:] = [values[start : start + _BLOCK_ROWS] for _, values in features]
    return matrix


def _comparable(cells: Cells) -> Floats:
    """Equal numbers for equal cells, so that the audit can tell whether a dropped id repeats."""
    if not cells.texts:
        return cells.numbers
    known = cells.blanking(NO_LABEL)
    return np.where(known.empty, np.nan, identities(known))


def _usable_rows(grid: Grid, roles: Roles) -> tuple[Grid, Roles]:
    if roles.survival is not None:
        classes, unclassed = survival.derive(grid, roles, roles.survival)
        target = survival.target_name(roles.survival)
        roles = replace(
            roles, target=target, positive=survival.CLASSES[1] if roles.positive is None else roles.positive
        )
        grid = grid.with_columns({target: classes}).without(unclassed)
    elif roles.target is not None:
        grid = with_labels_only(grid, roles.target, roles)
    if grid.short.any() and not roles.pad:
        raise Problem(
            f"{grid.where(int(grid.short.argmax()))}: it has fewer cells than the header, so they may be under the "
            "wrong names; complete it, or write pad = true if the absent cells are the last ones"
        )
    # A row without an id may belong to any patient, as under a merged cell, and so could leak across a split.
    needed = (("id", roles.id, NO_LABEL), ("site", roles.site, frozenset[str]()), ("time", roles.time, NO_NUMBER))
    grid = grid.without(
        {f"no {role}": grid.columns[name].blanking(signs).empty for role, name, signs in needed if name}
    )
    refuse_empty(grid)
    return grid, roles


def refuse_empty(grid: Grid) -> None:
    for source, rows in zip(grid.sources, (~grid.external, grid.external), strict=False):
        if not rows.any():
            raise Problem(f"{source} has no {'usable' if grid.dropped else 'data'} rows{_drops(grid)}")


def _drops(grid: Grid) -> str:
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in grid.dropped.items())
    return f" ({reasons})" if reasons else ""


def _labels(grid: Grid, roles: Roles) -> Labels:
    target = roles.target or ""
    cells = grid.columns[target]
    if roles.survival and not cells.counts.all():
        raise Problem(
            f"every usable row is in the class {quoted(survival.CLASSES[cells.counts.argmax()])}{_drops(grid)}; "
            "check unit and horizon, and the values of dead, alive and of",
            parameter="survival",
        )
    return read_labels(grid, target, cells, roles)


def _side(grid: Grid, roles: Roles, typing: Typing) -> dict[str, Floats]:
    side = {}
    if roles.site:
        sites = categories(grid.columns[roles.site], match_case=roles.site in roles.match_case)
        side["site"] = sites.codes.astype(float)
    if roles.time:
        side["time"] = typing.moments(roles.time)
        if np.isnan(side["time"]).any():
            rows = np.isnan(side["time"])
            raise Problem(f"{grid.point_at(roles.time, rows)} is not a time; list it in missing", parameter="time")
    if len(grid.sources) > 1:
        side["external"] = grid.external.astype(float)
    return side
