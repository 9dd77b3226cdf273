"""Splits a batch of whole rows without quotes or padding, several times as fast as the csv module does."""

import csv
from collections.abc import Sequence
from itertools import groupby

from foldgap import Floats
from foldgap_builtin.datasets.files.collectors import TextColumn, parsed_numbers

_SHORTEST_RUN = 4


def plain_columns(lines: list[str], separator: str, columns: list[TextColumn]) -> list[Sequence[str] | Floats] | None:
    """Each column's texts, or its numbers. None if some line needs the csv module."""
    block = "".join(lines)
    if separator == " " or '"' in block or block[-1] != "\n" or max(map(len, lines)) > csv.field_size_limit():
        return None
    if separator * (len(columns) - 1) + "\n" in lines or (" " in block and f"{separator} " in block):
        return None
    if found := _with_run_of_decimals(lines, separator, columns):
        return found
    step = len(columns) + 1
    cells = block.replace("\n", f"{separator}\n{separator}").split(separator)
    if len(cells) != step * len(lines) + 1 or cells[step - 1 :: step].count("\n") != len(lines):
        return None
    return [cells[place:-1:step] for place in range(len(columns))]


def _with_run_of_decimals(
    lines: list[str], separator: str, columns: list[TextColumn]
) -> list[Sequence[str] | Floats] | None:
    """Adjacent columns that have so far been measurements are converted together, without a text for each cell."""
    runs = groupby(range(len(columns)), lambda place: columns[place].is_measurement)
    run = max((list(places) for is_measurement, places in runs if is_measurement), key=len, default=[])
    if len(run) < _SHORTEST_RUN or separator not in ",\t":
        return None
    before, after = run[0], len(columns) - 1 - run[-1]
    try:
        *left, rest = zip(*(line.split(separator, before) for line in lines), strict=True) if before else [lines]
        middle, *right = zip(*(line.rsplit(separator, after) for line in rest), strict=True)
    except ValueError:
        return None
    joined = "],[".join(middle)
    # JSON also has the words true, false and null; and between tabs, a comma is part of a number.
    if "u" in joined or "a" in joined or (separator != "," and joined.count(",") >= len(lines)):
        return None
    numbers = parsed_numbers(f"[[{joined.replace(separator, ',')}]]", (len(lines), len(run)))
    if numbers is None or (len(left), len(right)) != (before, after):
        return None
    if right:
        right[-1] = tuple("".join(right[-1]).split("\n")[:-1])
    return [*left, *numbers.T, *right]
