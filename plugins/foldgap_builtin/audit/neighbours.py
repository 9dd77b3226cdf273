"""Rows that were made from their neighbours: SMOTE's rows, and near-copies of one patient.

A fixed number of rows is probed, each against all rows of its class, so the cost is linear.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldgap import Finding, Floats, Ints, Table, lies_between, most_opposite, nearest_rows, toml_value
from foldgap_builtin.audit.association import binomial_surprise, distinct_values
from foldgap_builtin.audit.consequences import SAME_PATIENT, SMALL_CLASS, oversampled

FEWEST_COLUMNS = 4
MOST_COLUMNS = 32
OWN_VARIANCE = 0.03
NEIGHBOURS = 64
THREAD = 12
PROBES = 1200
PROBED_PAIRS = 12_000_000
SAMPLE_ROWS = 5000
CHANCE = 1e-4
"""A segment counts only if a row in the box around it would fall on it less often than this."""
LEAST_SHARE = 0.02
SMALL_CLASS_SHARE = 0.25
"""For a class that is still small beside the largest, which a sampler would at least have doubled."""
PLAIN_SHARE = 0.5
"""So many that no other class is needed for comparison, as when all were oversampled."""
CONCENTRATION = 3
SURPRISE = 7.0
JUMP = 3
MOST_COPIES = 30
FEWEST_CLUMPS = 8
NEAR_COPY_SHARE = 0.6


class _Probes(NamedTuple):
    """Some rows of one class, and the rows of that class that are nearest to each."""

    label: int
    rows: Ints
    near: Ints


class _Tally(NamedTuple):
    label: int
    tried: int
    on_line: int
    telling: int
    """The rows on a line, without those whose neighbours form a smooth curve anyway."""


def made_rows(table: Table) -> list[Finding]:
    sample = table.X[:: max(1, len(table) // SAMPLE_ROWS)]
    distinct = np.where(table.nominal, 0, distinct_values(sample))
    places = np.argsort(-distinct, kind="stable")[: min(MOST_COLUMNS, np.count_nonzero(distinct > 2))]
    places = places[_unrelated(sample[:, places])]
    if len(places) < FEWEST_COLUMNS:
        return []
    space = _Space(table, places, sample[:, places])
    probes = list(space.probes())
    return _interpolated(space, probes) or _near_copies(space, probes)


def _unrelated(cells: Floats) -> list[int]:
    """The columns that those before them do not all but determine. The others would line rows up by themselves."""
    centred = np.nan_to_num(cells - np.nanmean(cells, axis=0))
    squares = (centred**2).T @ ~np.isnan(cells)
    covariance = centred.T @ centred / np.maximum(np.sqrt(squares * squares.T), np.finfo(float).tiny)
    unrelated = []
    for place in range(len(covariance)):
        if covariance[place, place] > OWN_VARIANCE:
            unrelated.append(place)
            covariance -= np.outer(covariance[place], covariance[place]) / covariance[place, place]
    return unrelated


class _Space:
    """The most finely measured numeric columns."""

    def __init__(self, table: Table, places: Ints, sample: Floats) -> None:
        self.table, self.places = table, places
        gaps = np.diff(np.sort(sample, axis=0), axis=0)
        # The least gap between a column's values is at least the step that it was rounded to.
        self.grain = np.where(gaps > 0, gaps, np.inf).min(axis=0)
        self.last_digit = _last_digit(sample[:: max(1, len(sample) // 300)])
        self.centre = np.nanmean(sample, axis=0)
        # A coarse column says little about direction, so it is given less weight.
        self.scale = np.maximum(np.nanstd(sample, axis=0), 10 * self.grain)

    def cells(self, rows: Ints) -> Floats:
        return self.table.X[rows[..., None], self.places]

    def standardised(self, cells: Floats) -> Floats:
        scaled = ((cells - self.centre) / self.scale).astype(np.float32)
        scaled[np.isnan(scaled)] = 0
        return scaled

    def probes(self) -> Iterator[_Probes]:
        table = self.table
        random = np.random.default_rng(0)
        labels = np.flatnonzero(table.class_counts >= 3)
        for label in labels:
            members = np.flatnonzero(table.y == label)
            count = max(48, min(PROBES // max(4, len(labels)), PROBED_PAIRS // (len(members) * len(labels))))
            chosen = random.choice(len(members), min(count, len(members)), replace=False)
            pieces = np.array_split(members, len(members) // SAMPLE_ROWS + 1)
            points = np.concatenate([self.standardised(self.cells(piece)) for piece in pieces])
            yield _Probes(int(label), members[chosen], members[nearest_rows(points[chosen], points, NEIGHBOURS)])


def _last_digit(cells: Floats) -> float:
    """What the last digit is worth, as a share of the value, if the file was written with few significant digits."""
    sizes = np.abs(cells[np.abs(cells) > 1e-30])
    leading = sizes / 10 ** np.floor(np.log10(sizes))
    return next((10.0**-more for more in range(3, 6) if np.allclose(leading, leading.round(more), 0, 1e-9)), 1e-6)


def _interpolated(space: _Space, probes: list[_Probes]) -> list[Finding]:
    tallies = [_on_segments(space, each) for each in probes]
    if not (raised := [each for each in tallies if _is_raised(each, tallies, space.table.class_counts)]):
        return []
    most = max(raised, key=lambda each: each.telling / each.tried)
    evidence = (
        f"{most.on_line:,} of {most.tried:,} rows tried in {toml_value(space.table.classes[most.label])} lie on "
        "the straight line between two other rows of that class, as SMOTE's rows do"
    )
    return [oversampled(evidence)]


def _is_raised(tally: _Tally, tallies: list[_Tally], sizes: Ints) -> bool:
    """A sampler leaves a large class alone, which then shows how often rows line up by nature."""
    least = SMALL_CLASS_SHARE if sizes[tally.label] < SMALL_CLASS * sizes.max() else LEAST_SHARE
    if tally.telling < max(3, least * tally.tried):
        return False
    if tally.telling >= max(10, PLAIN_SHARE * tally.tried):
        return True
    large = (each for each in tallies if each is not tally and sizes[each.label] >= sizes[tally.label] / 2)
    natural = min((CONCENTRATION * (each.on_line + 0.25) / each.tried for each in large), default=1)
    return binomial_surprise(tally.telling, tally.tried, natural) >= SURPRISE


def _on_segments(space: _Space, probes: _Probes) -> _Tally:
    point, first = space.cells(probes.rows)[:, None], space.cells(probes.near)
    offsets = space.standardised(first) - space.standardised(point)
    opposite = most_opposite(offsets)
    second = np.take_along_axis(first, opposite[..., None], axis=1)
    span = np.abs(second - first)
    tolerance = np.maximum(1.001 * space.grain, space.last_digit * np.abs(point)) + 1e-3 * span
    probe, pair = np.nonzero(lies_between(point, first, second, tolerance))

    # Only columns in which the row differs from both ends are evidence. One of them just fixes its place on the line.
    point, first, second, tolerance = point[probe, 0], first[probe, pair], second[probe, pair], tolerance[probe, pair]
    is_clear = np.minimum(np.abs(point - first), np.abs(point - second)) > tolerance
    chances = np.minimum(1, np.divide(2 * tolerance, span[probe, pair], out=np.ones_like(point), where=is_clear))
    is_unlikely = (is_clear.sum(axis=1) >= FEWEST_COLUMNS) & (np.sort(chances, axis=1)[:, 1:].prod(axis=1) < CHANCE)
    # One patient's values may well be interpolated between visits, and they stay together anyway.
    groups = space.table.groups
    is_apart = groups[probes.near[probe, pair]] != groups[probes.rows[probe]]
    on_line = np.unique(probe[is_unlikely & is_apart])
    return _Tally(probes.label, len(probes.rows), len(on_line), int((~_is_thread(offsets[on_line, :THREAD])).sum()))


def _is_thread(offsets: Floats) -> NDArray[np.bool_]:
    """Whether a row's neighbours all lie along one line, as on a smooth curve, so that it is no wonder if it does."""
    spread = np.linalg.eigvalsh(offsets.transpose(0, 2, 1) @ offsets)
    return spread[:, -1] > 0.95 * spread.sum(axis=1)


def _near_copies(space: _Space, probes: list[_Probes]) -> list[Finding]:
    """Rows that come in many small clumps: the distances to a row's neighbours are small, and then jump."""
    groups = space.table.groups
    clumped = tried = 0
    for each in probes:
        largest_clump = min(MOST_COPIES, space.table.class_counts[each.label] // FEWEST_CLUMPS)
        if largest_clump < 2:
            continue
        near = each.near[:, : largest_clump + 1]
        offsets = space.standardised(space.cells(near)) - space.standardised(space.cells(each.rows))[:, None]
        distances = np.linalg.norm(offsets, axis=2)
        is_stranger = (groups[near] != groups[each.rows, None]) & (distances > 0)
        has_stranger = np.logical_or.accumulate(is_stranger, axis=1)
        clumped += int((has_stranger[:, :-1] & (distances[:, 1:] > JUMP * distances[:, :-1])).any(axis=1).sum())
        tried += len(each.rows)
    if tried < 30 or clumped < NEAR_COPY_SHARE * tried:
        return []
    evidence = f"{clumped:,} of {tried:,} rows tried have near-copies, as repeated measurements of one patient do"
    remedy, harmless_if = "Name the patients' column with id.", "they are different patients"
    return [Finding(evidence, SAME_PATIENT, remedy, stops=True, harmless_if=harmless_if, kind="repeated_ids")]
