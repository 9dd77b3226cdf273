"""Where a sampler's output rows came from."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldgap.component.table import SYNTHETIC, Floats, Ints, Table
from foldgap.plan.segments import find_segments


def resampled(sampler: Any, table: Table, *, trace_parents: bool) -> Table:
    """Finding a synthetic row's parents takes a search, which only the pre-split arm needs."""
    X, y = sampler.fit_resample(table.X.copy(), table.y.copy())
    X, y = np.ascontiguousarray(X, dtype=np.float64), np.asarray(y, dtype=np.intp)
    sources = _sources(sampler, table, X, y)
    result = replace(table.take(np.maximum(sources, 0)), X=X, y=y)
    orphans = np.flatnonzero(sources == SYNTHETIC)
    made_up = np.union1d(orphans, _altered(table, X, sources))
    # `take` made new arrays, so they are ours to fill in.
    result.origin[made_up] = result.parents[orphans] = SYNTHETIC
    result.groups[made_up] = table.groups.max() + 1 + np.arange(len(made_up))
    for values in result.side.values():
        values[made_up] = np.nan
    if trace_parents:
        _trace_parents(table, result, orphans)
    return result


def with_fresh_ids(table: Table) -> Table:
    """Gives each copy and each synthetic row an id of its own. Keeping them with their patient would hide the leak."""
    added = np.ones(len(table), dtype=bool)
    added[np.unique(table.origin, return_index=True)[1]] = False
    added |= table.origin == SYNTHETIC
    groups = table.groups.copy()
    groups[added] = groups.max() + 1 + np.arange(added.sum())
    return replace(table, groups=groups)


def _sources(sampler: Any, table: Table, X: Floats, y: Ints) -> Ints:
    """For each output row, the input row that it is or copies; SYNTHETIC for a new one."""
    indices = getattr(sampler, "sample_indices_", None)
    if indices is not None and len(indices) == len(y):
        return np.asarray(indices, dtype=np.intp)
    count = len(table)
    if np.array_equal(y[:count], table.y) and np.array_equal(X[:count], table.X, equal_nan=True):
        # The added rows of imbalanced-learn's samplers are interpolated even where they equal a real row.
        interpolates = type(sampler).__module__.startswith("imblearn.over_sampling")
        added = np.full(len(y) - count, SYNTHETIC) if interpolates else _matches(table, X[count:], y[count:])
        return np.concatenate([np.arange(count), added])
    return _matches(table, X, y)


def _altered(table: Table, X: Floats, sources: Ints) -> Ints:
    """The rows that name a source and are no copy of it, such as jittered ones. Their source is their parent.

    If no output row equals a source, the sampler has transformed all rows: the first to name it then counts as real.
    """
    rows = np.flatnonzero(sources != SYNTHETIC)
    named = sources[rows]
    changed = _differ(X[rows], table.X[named]) if X.shape[1] == table.X.shape[1] else np.ones(len(rows), dtype=bool)
    if not changed.any():
        return rows[changed]
    unchanged_first = np.argsort(changed, kind="stable")
    distinct, first = np.unique(named[unchanged_first], return_index=True)
    real = rows[unchanged_first[first]][np.searchsorted(distinct, named)]
    return rows[_differ(X[rows], X[real])]


def _differ(one: Floats, other: Floats) -> NDArray[np.bool_]:
    return np.asarray(((one != other) & ~(np.isnan(one) & np.isnan(other))).any(axis=1))


def _matches(table: Table, X: Floats, y: Ints) -> Ints:
    """Equal input rows are handed out in turn, so that natural repeats are not taken for copies."""
    equal_rows: dict[tuple[bytes, int], list[int]] = {}
    for place in reversed(range(len(table))):
        equal_rows.setdefault((table.X[place].tobytes(), int(table.y[place])), []).append(place)
    sources = np.full(len(y), SYNTHETIC)
    for place, (row, label) in enumerate(zip(X, y.tolist(), strict=True)):
        if left := equal_rows.get((row.tobytes(), label)):
            sources[place] = left.pop() if len(left) > 1 else left[0]
    return sources


def _trace_parents(table: Table, result: Table, made_up: Ints) -> None:
    numeric = ~table.nominal
    if not numeric.any():
        return
    for label in np.unique(result.y[made_up]):
        children, candidates = made_up[result.y[made_up] == label], np.flatnonzero(table.y == label)
        ends = find_segments(result.X[children][:, numeric], table.X[candidates][:, numeric])
        found = ends[:, 0] >= 0
        result.parents[children[found]] = table.parents[candidates[ends[found]], 0]
