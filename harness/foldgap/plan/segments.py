"""Which rows lie on the straight line between two others, as those of SMOTE and its relatives do."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from foldgap.component.table import Floats, Ints

BLOCK_CELLS = 1 << 20
TREE_DIMENSIONS = 8
"""Above this, a matrix product finds neighbours faster than a k-d tree."""
SEARCH_DIMENSIONS = 64
SKETCH_DIMENSIONS = 6
ANCHORS = 32
"""How many of a point's nearest rows are tried as one end of its segment."""
TRIAL_POINTS = 256
SET_SIZE = 16


def find_segments(points: Floats, ends: Floats) -> Ints:
    """For each point, the two rows of `ends` between which it lies, the nearer first; or -1, -1.

    A point that equals a row gets that row and its duplicate, or that row twice if it has none.
    """
    usable = np.isfinite(ends).all(axis=0) & np.isfinite(points).all(axis=0)
    if not (len(points) and len(ends) and usable.any()):
        return np.full((len(points), 2), -1, dtype=np.intp)
    if not usable.all():
        points, ends = points[:, usable], ends[:, usable]
    search = _Search(points, ends)
    everything = np.arange(len(points))
    # Points that were not interpolated at all cost the most, so a few are tried before the rest.
    trial = everything[:: max(1, len(points) // TRIAL_POINTS)]
    search.place(trial)
    if (search.pairs[trial] >= 0).any():
        search.place(np.setdiff1d(everything, trial, assume_unique=True))
    return search.rows_of_ends()


def nearest_rows(points: Floats, rows: Floats, count: int) -> Ints:
    """The places of each point's `count` nearest rows, nearest first. Both should be centred."""
    count = min(count, len(rows))
    lifted = np.empty((rows.shape[1] + 1, len(rows)), dtype=rows.dtype)
    lifted[:-1] = rows.T
    lifted[-1] = np.einsum("ij,ij->i", rows, rows)
    queries = np.column_stack([-2 * points, np.ones(len(points), dtype=points.dtype)])
    nearest = np.empty((len(points), count), dtype=np.intp)
    for block in _blocks(len(points), len(rows), at_least=8):
        distances = queries[block] @ lifted
        if count == 1:
            nearest[block, 0] = distances.argmin(axis=1)
        else:
            nearest[block] = _least(distances, count)
    return nearest


def _least(distances: Floats, count: int) -> Ints:
    """The places of each row's `count` least values, least first."""
    rows, width = distances.shape
    places = np.broadcast_to(np.arange(width), distances.shape)
    if (sets := width // SET_SIZE) > 8 * count:
        # They all lie in the `count` sets with the least minima, and a minimum costs far less than a partition.
        minima = distances[:, : sets * SET_SIZE].reshape(rows, SET_SIZE, sets).min(axis=1)
        members = minima.argpartition(count - 1, axis=1)[:, :count, None] + sets * np.arange(SET_SIZE)
        places = np.column_stack([members.reshape(rows, -1), places[:, sets * SET_SIZE :]])
        distances = np.take_along_axis(distances, places, axis=1)
    chosen = distances.argpartition(count - 1, axis=1)[:, :count]
    order = np.take_along_axis(distances, chosen, axis=1).argsort(axis=1)
    return np.take_along_axis(places, np.take_along_axis(chosen, order, axis=1), axis=1)


def most_opposite(offsets: Floats) -> Ints:
    """For each neighbour of each point, the neighbour that is most nearly on the point's other side.

    `offsets` is points by neighbours by columns, and holds each neighbour less its point.
    """
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets))
    directions = offsets / np.where(lengths > 0, lengths, 1)[..., None]
    return (directions @ directions.transpose(0, 2, 1)).argmin(axis=2)


def lies_between(point: Floats, first: Floats, second: Floats, tolerance: Floats | float) -> NDArray[np.bool_]:
    """Whether one fraction of the way from `first` to `second` gives `point` in every column (the last axis).

    Each column allows a range of fractions, and the ranges must overlap. A missing cell allows any.
    """
    offset, span = point - first, second - first
    with np.errstate(divide="ignore", invalid="ignore"):
        one, other = (offset - tolerance) / span, (offset + tolerance) / span
    lowest = np.fmax.reduce(np.minimum(one, other), axis=-1, initial=0.0)
    highest = np.fmin.reduce(np.maximum(one, other), axis=-1, initial=1.0)
    return lowest <= highest


class _Search:
    """Neighbours come from the columns as they are, which is how a sampler saw them.

    Lines are tested in a sketch of a few random directions. A projection keeps every line, and in
    full precision it all but never makes a new one.
    """

    def __init__(self, points: Floats, ends: Floats) -> None:
        random = np.random.default_rng(0)
        columns = ends.shape[1]
        centre, spread = ends.mean(axis=0), np.ptp(ends, axis=0)
        size = np.abs(ends).max(axis=0)
        spread = np.where(spread > 1e-9 * size, spread, np.where(size > 0, size, 1))
        self.tolerance = 64 * np.finfo(float).eps * float(np.linalg.norm(1 + size / spread))

        to_sketch = random.standard_normal((columns, SKETCH_DIMENSIONS)) / spread[:, None]
        self.sketched_points = points @ to_sketch
        all_ends = ends @ to_sketch
        cells = np.ascontiguousarray(ends + 0.0).view(f"V{ends.itemsize * columns}").ravel()
        _, self.distinct, kinds = np.unique(cells, return_index=True, return_inverse=True)
        self.duplicate = self.distinct.copy()
        np.maximum.at(self.duplicate, kinds, np.arange(len(ends)))
        self.sketched_ends = all_ends[self.distinct]

        ends = ends[self.distinct]
        if columns > SEARCH_DIMENSIONS:
            narrow = random.standard_normal((columns, SEARCH_DIMENSIONS))
            points, ends, centre = points @ narrow, ends @ narrow, centre @ narrow
        self.points, self.ends = points - centre, ends - centre
        self.pairs = np.full((len(points), 2), -1, dtype=np.intp)

    def place(self, wanted: Ints) -> None:
        if self.ends.shape[1] <= TREE_DIMENSIONS:
            from scipy.spatial import KDTree

            tree = KDTree(self.ends)
            for count in (8, 2 * ANCHORS):
                wanted = wanted[self.pairs[wanted, 0] < 0]
                near = tree.query(self.points[wanted], k=range(1, min(count, len(self.ends)) + 1))[1]
                self._match_equal(wanted, near[:, 0])
                self._match_among(wanted, near)
        else:
            nearest = nearest_rows(self.points[wanted].astype(np.float32), self.ends.astype(np.float32), 1)[:, 0]
            self._match_equal(wanted, nearest)
            self._match_through(wanted, nearest)
            wanted = wanted[self.pairs[wanted, 0] < 0]
            near = nearest_rows(self.points[wanted], self.ends, ANCHORS)
            self._match_equal(wanted, near[:, 0])
            self._match_among(wanted, near)
        for anchors in near.T:
            self._match_through(wanted, anchors)

    def rows_of_ends(self) -> Ints:
        first, second = self.pairs.T
        rows = self.distinct[self.pairs]
        rows[:, 1] = np.where(first == second, self.duplicate[second], rows[:, 1])
        to_first, to_second = (np.abs(self.sketched_ends[end] - self.sketched_points).sum(1) for end in (first, second))
        rows[to_second < to_first] = rows[to_second < to_first, ::-1]
        rows[first < 0] = -1
        return rows

    def _match_equal(self, wanted: Ints, nearest: Ints) -> None:
        self._accept(wanted, nearest, nearest)

    def _match_among(self, wanted: Ints, near: Ints) -> None:
        """Looks for both ends among each point's neighbours."""
        for block in _blocks(len(wanted), near.shape[1] * max(near.shape[1], SKETCH_DIMENSIONS)):
            points, pool = wanted[block], near[block]
            opposite = most_opposite(self.sketched_ends[pool] - self.sketched_points[points, None])
            for first, second in zip(pool.T, np.take_along_axis(pool, opposite, axis=1).T, strict=True):
                self._accept(points, first, second)

    def _match_through(self, wanted: Ints, anchors: Ints) -> None:
        """Looks for the other end among all rows, along the line from each point's anchor through the point."""
        unplaced = self.pairs[wanted, 0] < 0
        wanted, anchors = wanted[unplaced], anchors[unplaced]
        start = self.sketched_ends[anchors, :2]
        across, up = (self.sketched_points[wanted, :2] - start).T
        lines = np.column_stack([-up, across, up * start[:, 0] - across * start[:, 1]])
        plane = np.vstack([self.sketched_ends[:, :2].T, np.ones(len(self.ends))])
        margin = 4 * self.tolerance * np.ptp(plane, axis=1).max()
        for block in _blocks(len(wanted), 4 * len(self.ends)):
            sideways = lines[block] @ plane
            line, second = np.divmod(np.flatnonzero(np.abs(sideways, out=sideways) <= margin), len(self.ends))
            self._accept(wanted[block][line], anchors[block][line], second)

    def _accept(self, points: Ints, first: Ints, second: Ints) -> None:
        """Records, for each point that has no segment yet, the shortest of those proposed that it lies on."""
        unplaced = self.pairs[points, 0] < 0
        points, proposed = points[unplaced], np.column_stack([first[unplaced], second[unplaced]])
        one, other = self.sketched_ends[proposed.T]
        right = np.flatnonzero(lies_between(self.sketched_points[points], one, other, self.tolerance))
        right = right[np.abs(one[right] - other[right]).sum(axis=1).argsort()]
        placed, shortest = np.unique(points[right], return_index=True)
        self.pairs[placed] = proposed[right[shortest]]


def _blocks(rows: int, cells_in_row: int, at_least: int = 1) -> Iterator[slice]:
    step = max(at_least, BLOCK_CELLS // cells_in_row)
    return (slice(start, start + step) for start in range(0, rows, step))
