"""Ties the column names in a suite to those in the file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from foldgap_builtin.datasets.files.cell_text import is_number, quoted
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import EVERY_COLUMN, Roles
from foldgap_builtin.datasets.files.problems import Problems

_SINGLE = ("target", "id", "site", "time")
_LISTS = ("drop", "keep", "nominal", "numeric", "match_case")
_BY_COLUMN = ("missing", "decimal", "recode")
_SURVIVAL = ("months", "status", "cause")
_EXCLUSIVE = (
    *combinations(("target", "id", "keep"), 2),
    *((role, other) for role in ("target", "keep") for other in ("drop", "site", "time")),
    *(("keep", f"survival.{part}") for part in _SURVIVAL),
    ("nominal", "numeric"),
)


def landmark(roles: Roles) -> str:
    """The column that every row needs."""
    return roles.survival["months"] if roles.survival is not None else roles.target or ""


def resolve(grid: Grid, roles: Roles, problems: Problems) -> Roles:
    """The roles under the file's own names. A name that is not found is reported, and then has no role."""

    def find(name: str, parameter: str) -> str | None:
        if (found := grid.find(name)) is None:
            problems.add(grid.lacks(name) + _headerless_hint(grid), parameter)
        return found

    changes: dict[str, Any] = {role: find(name, role) for role in _SINGLE if (name := getattr(roles, role)) is not None}
    for role in _LISTS:
        changes[role] = [found for name in getattr(roles, role) if (found := find(name, role))]
    for role in _BY_COLUMN:
        if isinstance(table := getattr(roles, role), Mapping):
            is_general = role != "recode"
            named = {name if name == EVERY_COLUMN and is_general else find(name, role): table[name] for name in table}
            changes[role] = {name: value for name, value in named.items() if name}
    if roles.survival is not None:
        written: Mapping[str, Any] = roles.survival
        parts = {part: find(written[part], f"survival.{part}") for part in _SURVIVAL if part in written}
        changes["survival"] = {**written, **parts} if all(parts.values()) else None
    resolved = replace(roles, **changes)
    for problem, parameter in _conflicts(grid, resolved):
        problems.add(problem, parameter)
    return resolved


def not_features(roles: Roles) -> dict[str, str]:
    """The columns that their role keeps from being features, each with its reason."""
    by_role = _by_role(roles)
    reasons = {
        "drop": "dropped by the suite",
        "time": "the time, for splitting",
        "site": "the site, for splitting",
        "id": "the patient id",
    } | {f"survival.{part}": "the target is derived from it" for part in _SURVIVAL}
    return {name: reason for role, reason in reasons.items() for name in by_role[role]}


def _by_role(roles: Roles) -> dict[str, Sequence[str]]:
    survival: Mapping[str, Any] = roles.survival or {}
    single = {role: getattr(roles, role) for role in _SINGLE} | {f"survival.{at}": survival.get(at) for at in _SURVIVAL}
    return {role: [name] if name else [] for role, name in single.items()} | {at: getattr(roles, at) for at in _LISTS}


def _conflicts(grid: Grid, roles: Roles) -> Iterator[tuple[str, str]]:
    by_role = _by_role(roles)
    for first, second in _EXCLUSIVE:
        for name in sorted(set(by_role[first]) & set(by_role[second])):
            yield f"column {quoted(name)} is named by both {first} and {second}; remove it from one", second
    if roles.own_ids and roles.id is None:
        yield "there is no id; name its column with id, or remove this parameter", "own_ids"
    twin = f"{roles.target} (2)"
    if roles.target and twin in grid.columns and twin not in (*roles.drop, *roles.keep):
        yield (
            f"{grid.sources[0]} has two columns named {quoted(roles.target)}; write drop = [{quoted(twin)}] to predict "
            f"the first, or target = {quoted(twin)} for the second",
            "target",
        )


def _headerless_hint(grid: Grid) -> str:
    names = [name.partition(" (")[0] for name in list(grid.columns)[:50]]
    if sum(map(is_number, names)) < len(names) / 3:
        return ""
    return f" (if the file has no header, name its {len(grid.columns)} columns with columns = [...])"
