"""Expanding `sweep` tables, and labelling what they give."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from os import PathLike
from typing import Any, TypeVar

from foldgap.component.errors import Problem
from foldgap.component.toml import toml_value
from foldgap.suite.parameters import shown
from foldgap.suite.values import is_series, plain_value

MOST_COMBINATIONS = 10_000

T = TypeVar("T")


def expand(entry: Mapping[str, Any]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """Each combination of the entry's sweep: the entry with those values written in, and the values."""
    fixed = {key: value for key, value in entry.items() if key != "sweep"}
    sweep = entry.get("sweep", {})
    if not isinstance(sweep, Mapping):
        raise Problem(f"should name a parameter, as in sweep.C = [0.1, 1, 10], not {shown(sweep)}", parameter="sweep")
    axes = dict(_axes(sweep, ()))
    for path in axes:
        if path[0] in ("use", "label") or _is_set(fixed, path):
            reason = "cannot be swept" if path[0] in ("use", "label") else "is both set and swept; keep one"
            raise Problem(f"{'.'.join(path)} {reason}", parameter=f"sweep.{'.'.join(path)}")
    expanded = []
    for values in combinations(list(axes.values())):
        written = fixed
        for path, value in zip(axes, values, strict=True):
            written = _with_value(written, path, value)
        expanded.append((written, {".".join(path): value for path, value in zip(axes, values, strict=True)}))
    return expanded


def combinations(axes: Sequence[Sequence[T]]) -> Iterator[tuple[T, ...]]:
    require_few_enough(prod(map(len, axes)))
    return product(*axes)


def require_few_enough(count: int) -> None:
    if count > MOST_COMBINATIONS:
        raise Problem(f"its sweeps give {count:,} combinations; the limit is {MOST_COMBINATIONS:,}")


def swept_label(family: str, swept: Mapping[str, Any]) -> str:
    if not swept:
        return family
    return f"{family}({', '.join(f'{name}={_brief(value)}' for name, value in swept.items())})"


def _brief(value: Any) -> str:
    """A value within a label: text has no quotes, and a component is named by its own label."""
    if isinstance(value, Mapping):
        rest = {key: each for key, each in value.items() if key not in ("use", "sweep")}
        return str(value.get("label") or swept_label(str(value.get("use", "")), rest))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_brief, value))}]"
    return str(value) if isinstance(value, str | PathLike) else toml_value(value)


def _axes(sweep: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, values in sweep.items():
        here = (*path, *str(key).split("."))
        if isinstance(values, Mapping):
            yield from _axes(values, here)
        elif is_series(values) and len(values):
            yield here, [plain_value(each, keep_tuples=True) for each in values]
        else:
            raise Problem(f"should be a list of values, not {shown(values)}", parameter=f"sweep.{'.'.join(here)}")


def _is_set(entry: Any, path: tuple[str, ...]) -> bool:
    return not path or (isinstance(entry, Mapping) and path[0] in entry and _is_set(entry[path[0]], path[1:]))


def _with_value(entry: Any, path: tuple[str, ...], value: Any) -> Any:
    if not path:
        return value
    table = entry if isinstance(entry, Mapping) else {"use": entry}
    return {**table, path[0]: _with_value(table.get(path[0], {}), path[1:], value)}
