"""Which identical rows are copies, and which coincide by nature.

Rows that coincide come with near misses: rows that agree in most columns. A copy has none, however odd its values are.
"""

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats, Ints, Table
from foldgap_builtin.audit.association import binomial_surprise, distinct_values

ALLOWANCE = {1e-4: 60, 1e-3: 20, 1e-2: 6, 1e-1: 2}
"""Rows whose chance of a natural twin is under a key are tried as the unusual ones. The smaller an estimate, the
rougher it is, so nature is allowed this many times the repeats that it predicts."""
SURPRISE = 9.0
FEWEST_REPEATS = 5
CERTAIN = 1e-6
"""Fewer repeats count only if the whole file would have one like them less often than this."""
CROWD, CROWD_SHARE = 50, 0.05
"""A row that so many share is an ordinary one, such as that of everyone without a symptom."""
SAMPLE_ROWS = 5000


def copy_numbers(table: Table) -> Ints | None:
    """Each row's first copy, whatever their labels. None if no two patients have copies of a row."""
    X = table.X
    keys = row_keys(X)
    if not X.shape[1] or np.diff(np.sort(keys)).all():
        return None
    _, firsts, pattern, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    is_repeated = np.zeros(len(firsts), dtype=bool)
    is_repeated[pattern[table.groups != table.groups[firsts][pattern]]] = True
    repeated = np.flatnonzero(is_repeated & (sizes <= max(CROWD, CROWD_SHARE * len(X))))
    if not len(repeated):
        return None

    # A sampler copies within one class, so each class is also judged by itself. Hashes put each in a random order.
    labels = table.y[firsts]
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels[repeated])]
    pools = [np.arange(len(firsts)), *classes]
    samples = [pool[: max(200, SAMPLE_ROWS // len(pools))] for pool in pools]
    asked = np.unique(np.concatenate([repeated, *samples]))
    chance = np.full(len(firsts), np.inf)
    chance[asked] = _chance_of_a_twin(X, firsts[asked], sizes[asked])

    is_copy = np.zeros(len(firsts), dtype=bool)
    for pool, sample in zip(pools, samples, strict=True):
        own = np.intersect1d(repeated, pool, assume_unique=True)
        odds = _copy_odds(chance[own], chance[sample], len(pool) / len(sample))
        is_copy[own] |= chance[own] <= max(odds, CERTAIN / len(firsts))
    return np.where(is_copy[pattern], firsts[pattern], np.arange(len(X))) if is_copy.any() else None


def row_keys(X: Floats) -> Ints:
    """Equal for equal rows."""
    factors, step = _factors(X), max(1, 100_000 // max(1, X.shape[1]))
    return np.concatenate([_hashed(X[at : at + step], factors).sum(axis=1) for at in range(0, len(X), step)])


def _factors(X: Floats) -> Ints:
    """A product with an odd factor loses no bit."""
    return np.random.default_rng(0).integers(0, 1 << 64, X.shape[1:], dtype=np.uint64) | np.uint64(1)


def _hashed(cells: Floats, factors: Ints) -> Ints:
    """Sums of these are 64-bit hashes of rows."""
    bits = np.where(np.isnan(cells), np.nan, cells + 0.0).view(np.uint64)
    # Whole numbers differ only in their top bits, which a product would push out.
    bits ^= bits >> np.uint64(32)
    bits *= factors
    bits ^= bits >> np.uint64(29)
    return bits


def _chance_of_a_twin(X: Floats, rows: Ints, sizes: Ints) -> Floats:
    """How many other patients would equal each row, which the file has `sizes` times.

    Columns are taken from the coarsest. As far as other rows agree, the coincidence is seen, however the columns go
    together; beyond that, it is the product of the values' shares. The likeliest of these estimates counts.
    """
    sample, factors = X[:: max(1, len(X) // SAMPLE_ROWS)], _factors(X)
    expected = (len(X) - sizes).astype(float)
    keys, own = np.zeros(len(X), np.uint64), np.zeros(len(rows), np.uint64)
    is_dummy, has_near_misses = _dummies(sample), True
    for place in np.argsort(distinct_values(sample), kind="stable"):
        values = X[rows, place]
        # Gaps come in blocks, and a dummy's 0 follows from another's 1, so neither is a coincidence.
        is_telling = ~np.isnan(values) & ~(is_dummy[place] & (values == 0))
        expected *= np.where(is_telling, _shares(values, sample[:, place], sizes * len(sample) / len(X)), 1)
        if has_near_misses:
            keys += _hashed(X[:, place], factors[place])
            own += _hashed(values, factors[place])
            others = _occurrences(own, keys) - sizes
            expected, has_near_misses = np.maximum(expected, others), bool(others.any())
        elif expected.max() < CERTAIN / len(X):
            break
    return expected


def _dummies(sample: Floats) -> NDArray[np.bool_]:
    """The columns of 0 and 1 that are never 1 together with such a neighbour, as after one-hot encoding."""
    is_binary = ((sample == 0) | (sample == 1)).all(axis=0)
    exclusive = is_binary[:-1] & is_binary[1:] & ~((sample[:, :-1] == 1) & (sample[:, 1:] == 1)).any(axis=0)
    return np.append(exclusive, False) | np.append(False, exclusive)


def _shares(values: Floats, column: Floats, own_rows: Floats) -> Floats:
    """Of the other rows. A value that none has is at most as likely as a tie between any two."""
    rows = len(column)
    ties = np.maximum(_occurrences(column, column) - 1, 0).sum()
    return np.maximum((_occurrences(values, column) - own_rows) / rows, min(1 / rows, (ties + 2) / rows**2))


def _occurrences(values: Floats | Ints, among: Floats | Ints) -> Ints:
    levels, counts = np.unique(among, return_counts=True)
    order, places = np.argsort(values), np.empty(len(values), np.intp)  # A search in order stays in the cache.
    places[order] = np.searchsorted(levels, values[order]).clip(max=len(levels) - 1)
    return counts[places] * (levels[places] == values)


def _copy_odds(repeated: Floats, sample: Floats, rows_each: float) -> float:
    """The odds that a row has a copy, as the unusual ones show them; 0 if chance explains their repeats.

    A repeat is then more likely a copy than a coincidence wherever its chance is under those odds.
    """
    odds = 0.0
    for level, allowance in ALLOWANCE.items():
        seen, chances = np.count_nonzero(repeated <= level), sample[sample <= level]
        if seen >= FEWEST_REPEATS and len(chances):
            unusual = max(int(seen) + 1, round(rows_each * len(chances)))
            if binomial_surprise(int(seen), unusual, max(allowance * chances.mean(), 1e-300)) >= SURPRISE:
                odds = seen / (unusual - seen)
    return float(odds)
