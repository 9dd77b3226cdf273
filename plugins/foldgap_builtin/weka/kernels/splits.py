"""C4.5's best test on one column, for the rows of one node.

Rows are given by their place in the node. `codes` holds a nominal cell's value, or a numeric cell's rank among the
column's levels. Gains and split information are in bits for each unit of the node's weight.
"""

import math

import numpy as np

from foldgap import Floats, Ints
from foldgap_builtin.weka.kernels.compiler import helper
from foldgap_builtin.weka.kernels.counts import LOG_2, MISSING, TOLERANCE, x_log_x

NO_TEST = -1.0
"""The gain of a column that has no admissible test."""

_SMALLEST_GAP = 1e-5
_SIDE_SHARE = 0.1
_LARGEST_SIDE_NEEDED = 25.0
_PLACE_BITS = 32
_PLACE_MASK = (1 << _PLACE_BITS) - 1
MOST_DIGIT_BITS = 11


@helper
def _ratio(gain: float, branch_terms: float, known: float, weight: float) -> float:
    """The gain ratio. Missing cells count as one more branch."""
    information = (x_log_x(weight) - branch_terms - x_log_x(weight - known)) / LOG_2
    return gain * weight / information if information >= TOLERANCE else 0.0


@helper
def nominal_test(
    codes: Ints, rows: Ints, labels: Ints, weights: Floats, weight: float, min_leaf: float, table: Floats, classes: int
) -> tuple[float, float]:
    """The gain and gain ratio. `table` is scratch space, all zero before and after.

    It has a line for each declared value, one for their sum and one for missing cells; a column for each class, and a
    last one for the line's weight.
    """
    for place in range(len(rows)):
        code = codes[rows[place]]
        table[code, labels[place]] += weights[place]
        table[code, -1] += weights[place]
    by_class = len(table) - 2
    known = branch_terms = nats = 0.0
    large_branches = 0
    for value in range(by_class):
        in_branch = table[value, -1]
        if in_branch:
            known += in_branch
            branch_terms += x_log_x(in_branch)
            large_branches += in_branch > min_leaf - TOLERANCE
            for label in range(classes):
                nats += x_log_x(table[value, label])
                table[by_class, label] += table[value, label]
                table[value, label] = 0.0
            table[value, -1] = 0.0
    for label in range(classes):
        nats -= x_log_x(table[by_class, label])
        table[by_class, label] = table[MISSING, label] = 0.0
    table[MISSING, -1] = 0.0
    if large_branches < 2:
        return NO_TEST, 0.0
    bits = (nats + x_log_x(known) - branch_terms) / LOG_2
    gain = bits / weight if bits * known / weight >= TOLERANCE else 0.0
    return gain, _ratio(gain, branch_terms, known, weight)


@helper
def _sorted_by_rank(keys: Ints, spare: Ints, count: int, level_count: int, starts: Ints) -> Ints:
    """A radix sort of the first `count` keys. Fewer keys get narrower digits, which need fewer buckets."""
    rank_bits = math.frexp(float(level_count - 1))[1]
    widest = min(math.frexp(float(count))[1] + 1, MOST_DIGIT_BITS)
    passes = -(-rank_bits // widest)
    for turn in range(passes):
        bits = -(-rank_bits // passes)
        shift, mask = _PLACE_BITS + turn * bits, (1 << bits) - 1
        for digit in range(mask + 1):
            starts[digit] = 0
        for place in range(count):
            starts[keys[place] >> shift & mask] += 1
        start = 0
        for digit in range(mask + 1):
            starts[digit], start = start, start + starts[digit]
        for place in range(count):
            digit = keys[place] >> shift & mask
            spare[starts[digit]] = keys[place]
            starts[digit] += 1
        keys, spare = spare, keys
    return keys


@helper
def numeric_test(
    codes: Ints,
    levels: Floats,
    rows: Ints,
    labels: Ints,
    weights: Floats,
    weight: float,
    min_leaf: float,
    sides: Floats,
    classes: int,
    space: Ints,
) -> tuple[float, float, float]:
    """The gain, gain ratio and midpoint. `sides` is space for 2 by the declared classes, and `space` for sorting."""
    keys, count, known = space[0], 0, 0.0
    for label in range(classes):
        sides[0, label] = sides[1, label] = 0.0
    for place in range(len(rows)):
        rank = np.int64(codes[rows[place]])
        if rank != MISSING:
            keys[count] = rank << _PLACE_BITS | place
            sides[1, labels[place]] += weights[place]
            known += weights[place]
            count += 1
    needed = _SIDE_SHARE * known / sides.shape[1]
    needed = (min_leaf if needed < min_leaf + TOLERANCE else min(needed, _LARGEST_SIDE_NEEDED)) - TOLERANCE
    keys = _sorted_by_rank(keys, space[1], count, len(levels), space[2])

    prior = x_log_x(known)
    for label in range(classes):
        prior -= x_log_x(sides[1, label])
    left = best_gain = best_left = midpoint = 0.0
    candidates = 0
    for position in range(count - 1):
        place = keys[position] & _PLACE_MASK
        sides[0, labels[place]] += weights[place]
        sides[1, labels[place]] -= weights[place]
        left += weights[place]
        low, high = levels[keys[position] >> _PLACE_BITS], levels[keys[position + 1] >> _PLACE_BITS]
        if low + _SMALLEST_GAP < high and left > needed and known - left > needed:
            candidates += 1
            nats = prior - x_log_x(left) - x_log_x(known - left)
            for label in range(classes):
                nats += x_log_x(sides[0, label]) + x_log_x(sides[1, label])
            gain = nats / (LOG_2 * weight)
            if gain > best_gain + TOLERANCE:
                best_gain, best_left = gain, left
                midpoint = low / 2 + high / 2
                if midpoint == high:
                    midpoint = low
    gain = best_gain - math.log(max(candidates, 1)) / (LOG_2 * weight)
    if gain < TOLERANCE:
        return NO_TEST, 0.0, 0.0
    return gain, _ratio(gain, x_log_x(best_left) + x_log_x(known - best_left), known, weight), midpoint
