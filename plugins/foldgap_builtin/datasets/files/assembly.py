"""From a file's cells to a dataset: choose the rows, then type the columns."""

from dataclasses import replace
from functools import partial

import numpy as np

from foldgap import Column, Dataset, Floats, Ints, Problem, Table
from foldgap_builtin.datasets.files import survival
from foldgap_builtin.datasets.files.categories import categories, identities
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, is_number, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.dates import holds_dates
from foldgap_builtin.datasets.files.features import Feature, Typing
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.labels import Labels, read_labels
from foldgap_builtin.datasets.files.options import Roles
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.remarks import Remarks
from foldgap_builtin.datasets.files.roles import not_features
from foldgap_builtin.datasets.files.rows import drops_of, usable_rows
from foldgap_builtin.datasets.files.values import gap_signs, with_gaps, with_id_from_pattern

_BLOCK_ROWS = 4096
_TEXTS_EXAMINED = 200


def assemble(grid: Grid, roles: Roles, problems: Problems) -> Dataset:
    """Raises `problems` together with any new ones."""
    if roles.target is None and roles.survival is None:
        problems.raise_any()
    remarks = Remarks()
    with problems.collecting():
        signs = gap_signs(grid)
        grid = with_gaps(grid, signs, [roles.site] if roles.site else [], roles, remarks)
        grid, roles = usable_rows(with_id_from_pattern(grid, roles), roles, remarks)
        left_out = not_features(roles)
        candidates = [name for name in grid.columns if name != roles.target and name not in left_out]
        grid = with_gaps(grid, signs, candidates, roles, remarks)
        typing = Typing(grid, roles, remarks)
        with problems.collecting():
            labels = _labels(grid, roles, remarks)
        with problems.collecting():
            side = _side(grid, roles, typing, remarks)
        features: list[Feature] = []
        for name in candidates:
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
        groups=_patients(grid, roles, side, remarks),
        side=side,
    )
    rule = [survival.describe_rule(roles.survival)] if roles.survival else []
    encodings = [f"The file {quoted(source)} was read as {encoding}." for source, encoding in grid.encodings.items()]
    # Any of these may still tell whose row it is.
    unused = [
        name for name, why in left_out.items() if name in (*roles.drop, roles.id, *grid.unnamed) or why == "free text"
    ]
    aside = {name: _comparable(grid.columns[name]) for name in unused}
    rest = replace(grid, columns={name: grid.columns[name] for name in left_out if left_out[name] != "empty"})
    return Dataset(
        table,
        target=roles.target or "",
        file_rows=grid.places if grid.dropped else None,
        dropped=grid.dropped,
        left_out={name: left_out[name] for name in grid.columns if name in left_out},
        spare={name: partial(_as_feature, name, rest, signs, roles) for name in rest.columns},
        id_column=roles.id,
        kept=tuple(roles.keep),
        accepted=tuple(roles.accept),
        set_aside={name: codes for name, (codes, _) in aside.items()},
        set_aside_texts={name: texts for name, (_, texts) in aside.items() if texts},
        notes=(*rule, *encodings),
        remarks=tuple(remarks.sentences),
        spellings=remarks.spellings,
        time_is_date=roles.time is not None and holds_dates(grid.columns[roles.time]),
    )


def _as_feature(name: str, grid: Grid, signs: list[str], roles: Roles) -> tuple[Column, Floats]:
    """A column that was left out is typed only if a shortcut asks, as it may well be unreadable."""
    roles, remarks = replace(roles, keep=[name]), Remarks()
    found = Typing(with_gaps(grid, signs, [name], roles, remarks), roles, remarks).feature(name)
    if isinstance(found, str):
        raise Problem(f"column {quoted(name)} cannot be a feature: {found}")
    return found[0], found[1].astype(float)


def _matrix(features: list[Feature]) -> Floats:
    """Filled a block of rows at a time: whole columns would miss the processor's cache at every cell."""
    matrix = np.empty((len(features[0][1]), len(features)))
    for start in range(0, len(matrix), _BLOCK_ROWS):
        matrix[start : start + _BLOCK_ROWS].T[:] = [values[start : start + _BLOCK_ROWS] for _, values in features]
    return matrix


def _comparable(cells: Cells) -> tuple[Floats, tuple[str, ...]]:
    """Equal numbers for equal cells, and a spelling for each number if the column holds words other than dates."""
    if not cells.texts:
        return cells.numbers, ()
    known = cells.blanking(NO_LABEL).spelt()
    firsts = np.unique(known.key_codes, return_index=True)[1].tolist()
    is_text = not (all(map(is_number, known.texts[:_TEXTS_EXAMINED])) or holds_dates(known))
    return known.by_row(known.key_codes, np.nan), tuple(map(known.texts.__getitem__, firsts)) if is_text else ()


def _patients(grid: Grid, roles: Roles, side: dict[str, Floats], remarks: Remarks) -> Ints | None:
    if roles.id is None:
        return None
    cells = grid.columns[roles.id]
    cells = cells.spelt() if cells.texts else cells
    ids = identities(cells, match_case=roles.id in roles.match_case).astype(np.int64)
    if (merged := len(cells.texts) - int(ids.max()) - 1) > 0:
        remarks.add(roles.id, f"has {merged:,} more spellings than patients, as case and leading zeros do not count")
    for place in (side[role] for role in ("site", "external") if roles.own_ids and role in side):
        ids = ids * (int(place.max()) + 1) + place.astype(np.int64)
    return ids


def _labels(grid: Grid, roles: Roles, remarks: Remarks) -> Labels:
    target = roles.target or ""
    cells = grid.columns[target]
    if roles.survival and not cells.counts.all():
        raise Problem(
            f"every usable row is in the class {quoted(survival.CLASSES[cells.counts.argmax()])}{drops_of(grid)}; "
            "check unit and horizon, and the values of dead, alive and of",
            parameter="survival",
        )
    return read_labels(grid, target, cells, roles, remarks)


def _side(grid: Grid, roles: Roles, typing: Typing, remarks: Remarks) -> dict[str, Floats]:
    side = {}
    if roles.site:
        sites = categories(grid.columns[roles.site], match_case=roles.site in roles.match_case)
        remarks.add_spellings(roles.site, sites)
        side["site"] = sites.codes.astype(float)
    if roles.time:
        side["time"] = typing.moments(roles.time)
        if np.isnan(side["time"]).any():
            rows = np.isnan(side["time"])
            raise Problem(f"{grid.point_at(roles.time, rows)} is not a time; list it in missing", parameter="time")
    if len(grid.sources) > 1:
        side["external"] = grid.external.astype(float)
    return side
