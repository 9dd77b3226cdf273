"""Turns the values of one column, as a reader delivers them, into `Cells`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from pydantic_core import from_json

from foldgap import Floats, Ints
from foldgap_builtin.datasets.files.cells import Cells, Numbering, no_numbers, no_texts

LARGEST_EXACT = 2**53
"""Whole numbers from here on are ids or codes that a float would round, and so stay text."""

_PROBE = 48
_NULLS = dict.fromkeys(("", "?", "NA"), "null")
_JSON_NUMBER_BYTES = b"0123456789+-eE.,;"
_SURE_DECIMAL = re.compile(r"\.(?:\d{1,2}(?!\d)|\d{4})|(?<!\d)0\.")


class TextColumn:
    """Collects texts a batch at a time. A batch of varied plain numbers is converted at once, and never held."""

    def __init__(self, *, marks: str) -> None:
        """`marks` are the decimal marks that such a batch may have. Without any, it may hold only digits."""
        self._allowed = marks
        self._seen: set[str] = set()
        self._gap_signs: set[str] = set()
        self._numbering = Numbering()
        self._rows = 0
        self._codes: dict[int, Ints] = {}
        self._numbers: dict[int, Floats] = {}

    @property
    def is_measurement(self) -> bool:
        """Whether every batch so far was converted, and they showed the point to be the decimal mark."""
        return self._seen == {"."} and not (self._codes or self._gap_signs)

    def add(self, texts: Sequence[str] | Floats) -> None:
        """Only a measurement may be given as numbers."""
        if isinstance(texts, np.ndarray):
            self._numbers[self._rows] = texts
        elif len(set(texts[:_PROBE])) > _PROBE // 2 and (numbers := self._plain_numbers(texts)) is not None:
            self._numbers[self._rows] = numbers
        else:
            self._codes[self._rows] = self._numbering(texts)
        self._rows += len(texts)

    def finish(self) -> Cells:
        codes, numbers = _gathered(self._codes, no_texts(self._rows)), _gathered(self._numbers, no_numbers(self._rows))
        cells = Cells.of_texts(self._numbering.texts, codes, numbers)
        return replace(cells, marks=frozenset(self._seen), gap_signs=frozenset(self._gap_signs))

    def _plain_numbers(self, texts: Sequence[str]) -> Floats | None:
        joined = ";".join(texts)
        letters = joined.encode().translate(None, _JSON_NUMBER_BYTES)
        if letters.translate(None, b"?NA") or not (self._allowed or joined.replace(";", "").isdigit()):
            return None
        if letters or not all(texts):
            joined = ";".join(map(_NULLS.get, texts, texts))
        marks = [mark for mark in ".," if mark in joined]
        joined = joined.replace(",", ".")
        if marks and (len(marks) > 1 or marks[0] not in self._allowed or not _SURE_DECIMAL.search(joined)):
            return None
        if (numbers := parsed_numbers(f"[{joined.replace(';', ',')}]", (len(texts),))) is None:
            return None
        self._seen.update(marks)
        self._gap_signs.update(["NA"] * (b"NA" in letters))
        return numbers


def parsed_numbers(array: str, shape: tuple[int, ...]) -> Floats | None:
    """The JSON parser rounds as float() does, and is several times as fast. None unless it gives this shape."""
    try:
        numbers = np.array(from_json(array, allow_inf_nan=False), dtype=np.float64)
    except (ValueError, OverflowError, TypeError):
        return None
    return numbers if numbers.shape == shape and not (np.abs(numbers) >= LARGEST_EXACT).any() else None


def _gathered(batches: dict[int, Any], blank: Any) -> Any:
    """Empties `batches`, which are keyed by their first row, into one array."""
    gathered = blank.copy() if batches else blank
    while batches:
        start, batch = batches.popitem()
        gathered[start : start + len(batch)] = batch
    return gathered


def cells_of_objects(values: Sequence[Any]) -> Cells:
    """For sources whose cells have types of their own: workbooks and DataFrames."""
    kinds = set(map(type, values))
    if kinds <= {float}:
        return Cells.of_numbers(np.array(values, dtype=np.float64))
    if kinds == {str}:
        numbering = Numbering()
        codes = numbering(values)
        return Cells.of_texts(numbering.texts, codes)
    plain = [value if type(value) in (float, str) else _number_or_text(value) for value in values]
    texts = cells_of_objects([value if type(value) is str else "" for value in plain])
    return replace(texts, numbers=np.array([np.nan if type(value) is str else value for value in plain]))


def _number_or_text(value: Any) -> float | str:
    if value is None:
        return ""
    if isinstance(value, timedelta):
        return value / timedelta(days=1)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool) or (isinstance(value, Integral) and abs(int(value)) >= LARGEST_EXACT):
        return str(value)
    return float(value) if isinstance(value, Real | Decimal) else str(value)
