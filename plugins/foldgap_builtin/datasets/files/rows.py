"""Chooses the rows that can be used: those with an outcome, and with the id, site and time that the suite names."""

from dataclasses import replace

import numpy as np

from foldgap import Problem, toml_value
from foldgap_builtin.datasets.files import survival
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, NO_NUMBER, quoted
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.labels import with_labels_only
from foldgap_builtin.datasets.files.options import Roles
from foldgap_builtin.datasets.files.remarks import Remarks
from foldgap_builtin.datasets.files.roles import not_features


def usable_rows(grid: Grid, roles: Roles, remarks: Remarks) -> tuple[Grid, Roles]:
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
            raise Problem(f"{source} has no {'usable' if grid.dropped else 'data'} rows{drops_of(grid)}")


def drops_of(grid: Grid) -> str:
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in grid.dropped.items())
    return f" ({reasons})" if reasons else ""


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
