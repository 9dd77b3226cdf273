"""Numbers that stand for a missing value: codes such as -999, and zeros that cannot have been measured."""

import re
from typing import NamedTuple

import numpy as np

from foldgap import Dataset, Finding, Floats, toml_value
from foldgap_builtin.audit.consequences import as_missing, plain

FEWEST_CELLS = 3
FEWEST_MEASURED = 20
LOWEST_VALUES = 10
STEPS_TO_ZERO = 5
MANY_ZEROS = 0.05
SAMPLE_ROWS = 5000
_CODE = re.compile(r"-?(9+[6-9]|9+(\.9+)?|8{2,}|7{2,}|6{3,})|-[1-8]")


class _Codes(NamedTuple):
    name: str
    values: list[float]
    cells: int
    least: float
    most: float
    """The ends of the column's other values."""

    def __str__(self) -> str:
        values = " or ".join(str(plain(each)) for each in self.values)
        cells = f"{self.cells:,} cell{'s' * (self.cells != 1)}"
        return f"{toml_value(self.name)} is {values} in {cells}, and otherwise from {self.least:.4g} to {self.most:.4g}"


def missing_codes(whole: Dataset, skipped: set[str]) -> list[Finding]:
    table = whole.table
    least, most = np.fmin.reduce(table.X, axis=0), np.fmax.reduce(table.X, axis=0)
    codes, doubtful = [], []
    for place in np.flatnonzero(~table.nominal & (least < most)):
        name, values = table.columns[place].name, table.X[:, place]
        if name in skipped:
            continue
        if (_is_code(least[place]) or _is_code(most[place])) and (found := _far_codes(name, values)):
            codes.append(found)
        elif least[place] in (0, -1) and (found := _detached_least(name, values, least[place])):
            doubtful.append(found)
    findings = []
    if codes:
        consequence = "Such a code stands for a missing value, and as a quantity it would mislead most learners."
        findings.append(_finding(codes, whole, consequence, stops=True, kind="missing_codes"))
    if doubtful:
        findings.append(_finding(doubtful, whole, "That value may mean not measured.", stops=False, kind="zeros"))
    return findings


def _finding(found: list[_Codes], dataset: Dataset, consequence: str, *, stops: bool, kind: str) -> Finding:
    settings = as_missing({each.name: each.values for each in found}, dataset)
    evidence = "; ".join(map(str, found))
    return Finding(evidence, consequence, stops=stops, settings=settings, harmless_if="they were measured", kind=kind)


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.7g}"))


def _far_codes(name: str, values: Floats) -> _Codes | None:
    """Codes at either end of a column, beyond a gap that its other values give no reason to expect."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)

    def code_runs(order: slice) -> range:
        """How many values at that end may be codes, from the most, as 97, 98 and 99 hide each other's gap."""
        return range(next((at for at, value in enumerate(levels[order]) if not _is_code(value)), len(levels)), -1, -1)

    for low in code_runs(slice(None)):
        for high in code_runs(slice(None, None, -1)):
            rest = levels[low : len(levels) - high]
            if len(rest) < 2 or not (low or high):
                continue
            ends = ((levels[low - 1], counts[:low].sum()), (levels[-high], counts[len(levels) - high :].sum()))
            if all(_is_far(*end, rest) for end, count in zip(ends, (low, high), strict=True) if count):
                is_code = (levels < rest[0]) | (levels > rest[-1])
                return _Codes(name, levels[is_code].tolist(), int(counts[is_code].sum()), rest[0], rest[-1])
    return None


def _is_far(code: float, cells: int, rest: Floats) -> bool:
    """The longer a code and the more often it occurs, the less it can be chance, and the smaller a gap is needed."""
    digits = sum(map(str.isdigit, f"{code:.7g}"))
    if code < 0 <= rest[0] and code != -1:
        return digits > 1 or cells >= FEWEST_CELLS  # The one negative value of a column.
    gap = max(rest[0] - code, code - rest[-1]) / (rest[-1] - rest[0])
    if cells < FEWEST_CELLS:
        return bool(digits >= 3 and gap >= 2)
    return bool(gap >= 1.5 if digits == 1 else gap >= 0.5 or (digits >= 3 and gap >= 0.2))


def _detached_least(name: str, values: Floats, least: float) -> _Codes | None:
    """A zero far below the lowest measurement, by the steps between the next ones; or -1 as the one negative value."""
    sample = values[:: max(1, len(values) // SAMPLE_ROWS)]
    levels = np.unique(sample[sample > least])
    if len(levels) < FEWEST_MEASURED or levels[0] < 0:
        return None
    if least == 0:
        # A few zeros just under a skewed measurement are its own lowest values.
        is_notable = np.mean(sample == 0) >= MANY_ZEROS or levels[0] >= np.median(sample[sample > 0]) / 4
        if not is_notable or levels[0] < STEPS_TO_ZERO * np.median(np.diff(levels[:LOWEST_VALUES])):
            return None
    rest, cells = values[values > least], int(np.count_nonzero(values == least))
    return _Codes(name, [least], cells, rest.min(), rest.max()) if cells >= FEWEST_CELLS and rest.min() >= 0 else None
