"""From a file's cells to a dataset: choose the rows, then type the columns."""

from dataclasses import replace

import numpy as np

from foldgap import Dataset, Floats, Ints, Problem, Table, toml_value
from foldgap_builtin.datasets.files import survival
from foldgap_builtin.datasets.files.categories import categories, identities
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, NO_NUMBER, is_number, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.dates import holds_dates
from foldgap_builtin.datasets.files.features import Feature, Typing
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.labels import Labels, read_labels, with_labels_only
from foldgap_builtin.datasets.files.options import Roles
from foldgap_builtin.datasets.files.problems import Problems
from foldgap_builtin.datasets.files.remarks import Remarks
from foldgap_builtin.datasets.files.roles import not_features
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
        grid, roles = _usable_rows(with_id_from_pattern(grid, roles), roles, remarks)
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
    return Dataset(
        table,
        target=roles.target or "",
        file_rows=grid.places if grid.dropped else None,
        dropped=grid.dropped,
        left_out={name: left_out[name] for name in grid.columns if name in left_out},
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


def _refuse_features_in_other_rows(every: Grid, labelled: Grid, roles: Roles) -> None:
    """As in REDCap's export of several events, where the baseline row has the features and a later one the outcome."""
    if len(labelled) in (0, len(every)):
        return
    others = [name for name in every.columns if name not in (roles.target, *not_features(roles), *every.unnamed)]
    lost = []
    for name in others:
        in_all, in_labelled = (int(np.count_nonzero(~grid.columns[name].empty)) for grid in (every, labelled))
        elsewhere = (in_all - in_labelled) / (len(every) - len(labelled))
        # A column such as "reason for leaving the study" is also filled only where there is no outcome, but seldom.
        if in_labelled / len(labelled) < elsewhere / 10 and in_all >= len(labelled) / 2:
            lost.append(name)
    if lost:
        raise Problem(
            f"{every.sources[0]} has {', '.join(map(quoted, lost[:8]))} almost only in rows without "
            f"{quoted(roles.target or '')}, which are left out; put each patient's features and outcome in one row, "
            f"or add drop = {toml_value([*roles.drop, *lost])} to do without them"
        )


def _usable_rows(grid: Grid, roles: Roles, remarks: Remarks) -> tuple[Grid, Roles]:
    every = grid
    if roles.survival is not None:
        classes, unclassed = survival.derive(grid, roles, roles.survival, remarks)
        target = survival.target_name(roles.survival)
        roles = replace(
            roles, target=target, positive=survival.CLASSES[1] if roles.positive is None else roles.positive
        )
        grid = grid.with_columns({target: classes}).without(unclassed)
    elif roles.target is not None:
        grid = with_labels_only(grid, roles.target, roles)
    _refuse_features_in_other_rows(every, grid, roles)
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


def _labels(grid: Grid, roles: Roles, remarks: Remarks) -> Labels:
    target = roles.target or ""
    cells = grid.columns[target]
    if roles.survival and not cells.counts.all():
        raise Problem(
            f"every usable row is in the class {quoted(survival.CLASSES[cells.counts.argmax()])}{_drops(grid)}; "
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
