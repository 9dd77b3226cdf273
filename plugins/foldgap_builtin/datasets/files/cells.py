"""One column before it has a type. Each distinct text is held, and later examined, once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats, Ints
from foldgap_builtin.datasets.files.cell_text import BLANKS, are_tidy, key, keys_of, number, spell, tidy
from foldgap_builtin.datasets.files.options import Value
from foldgap_builtin.datasets.files.spellings import are_different

Mask = NDArray[np.bool_]
NO_TEXT = -1


def no_texts(rows: int) -> Ints:
    """Most columns hold only numbers or only texts, so the unused half is a view that takes no memory."""
    return np.broadcast_to(np.int32(NO_TEXT), rows)


def no_numbers(rows: int) -> Floats:
    return np.broadcast_to(np.nan, rows)


def is_among(numbers: Floats, wanted: Sequence[float]) -> Mask:
    """Also where the file held them in single precision, in which -99.9 is -99.90000153."""
    with np.errstate(over="ignore"):
        rounded = [float(np.float32(each)) for each in wanted if each % 1]
    return np.isin(numbers, [*wanted, *rounded])


class Numbering:
    """Numbers texts in the order of their first appearance."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, texts: Sequence[str]) -> Ints:
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32, len(texts))

    @property
    def texts(self) -> list[str]:
        return list(self._codes)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each row holds a text, a number that needs no interpretation, or nothing."""

    texts: list[str]
    codes: Ints
    """For each row, a place in `texts`, or NO_TEXT."""
    numbers: Floats
    """For each row, its number, or NaN."""
    marks: frozenset[str] = frozenset()
    """The decimal marks that `numbers` were written with, in the first file."""
    declared: bool = False
    """The source says that `texts` are the column's categories, in this order, used or not."""
    gap_signs: frozenset[str] = frozenset()
    """The words, such as NA, that stood among `numbers` and are now NaN."""

    @classmethod
    def of_texts(cls, written: Iterable[str], codes: Ints, numbers: Floats | None = None) -> Cells:
        """`written` holds no text twice."""
        rough = cls(list(written), codes, no_numbers(len(codes)) if numbers is None else numbers)
        return rough if are_tidy(rough.texts) and BLANKS.isdisjoint(rough.texts) else rough.rewritten(tidy)

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Cells:
        return cls([], no_texts(len(numbers)), numbers)

    @classmethod
    def of_categories(cls, values: Iterable[str], codes: Ints) -> Cells:
        return cls(list(values), codes, no_numbers(len(codes)), declared=True)

    @cached_property
    def keys(self) -> list[str]:
        return keys_of(self.texts)

    @cached_property
    def key_codes(self) -> Ints:
        """For each text, a number that those with its key share. They count up from 0, as the keys first appear."""
        return np.arange(len(self.keys)) if len(set(self.keys)) == len(self.keys) else Numbering()(self.keys)

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    @cached_property
    def readings(self) -> tuple[Floats, Floats]:
        """Each text as a number with a decimal point, and with a decimal comma."""
        both = np.full((2, len(self.texts)), np.nan)
        places = [place for place, text in enumerate(self.texts) if not text[:1].isalpha()]
        both[:, places] = [[number(self.texts[place], mark) for place in places] for mark in ".,"]
        return both[0], both[1]

    @property
    def empty(self) -> Mask:
        return (self.codes == NO_TEXT) & np.isnan(self.numbers)

    def by_row(self, by_text: Any, otherwise: Any) -> NDArray[Any]:
        """Spreads one value for each text over the rows."""
        return np.append(np.asarray(by_text, dtype=type(otherwise)), otherwise)[self.codes]

    def at(self, row: int) -> str:
        if self.codes[row] != NO_TEXT:
            return self.texts[self.codes[row]]
        return "" if np.isnan(self.numbers[row]) else spell(float(self.numbers[row]))

    def keys_of_several_values(self, first_rows: int | None = None) -> set[str]:
        """The keys whose spellings, by the evidence of the first rows or of all, are different values."""
        if len(distinct := set(self.keys)) == len(self.keys):
            return set()
        counts = np.bincount(self.codes[:first_rows] + 1, minlength=len(self.texts) + 1)[1:].tolist()
        spellings: dict[str, dict[str, int]] = defaultdict(dict)
        for each, text, rows in zip(self.keys, self.texts, counts, strict=True):
            if rows:
                spellings[each][text] = rows
        is_only = len(distinct) == 1
        return {
            each for each, rows in spellings.items() if len(rows) > 1 and are_different(each, rows, is_only=is_only)
        }

    def spelling(self, text: str) -> Mask:
        """The rows that hold exactly this text."""
        return self.by_row([each == text for each in self.texts], False)

    def holds(self, values: Iterable[Value]) -> Mask:
        """The rows that hold one of these values, in any of its spellings."""
        texts = set(map(spell, values))
        keys = set(map(key, texts))
        matches = np.zeros(len(self.keys), dtype=bool)
        if not keys.isdisjoint(self.keys):
            matches[:] = list(map(keys.__contains__, self.keys))
        if matches.sum() > 1 and (apart := self.keys_of_several_values() & keys):
            matches &= [each not in apart or text in texts for each, text in zip(self.keys, self.texts, strict=True)]
            keys -= apart
        numbers = [float(each) if each in ("inf", "-inf") else number(each, ".") for each in keys]
        found = self.by_row(matches, False)
        if numbers := [each for each in numbers if not np.isnan(each)]:
            found |= is_among(self.numbers, numbers)
            # With a point, "999.000" is the code 999, but "1.000" may be a thousand.
            point, comma = self.readings
            unambiguous = np.where(np.isnan(point), comma, np.where(np.isnan(comma), point, np.nan))
            found |= self.by_row(np.isin(unambiguous, numbers), False)
        return found

    def take(self, rows: Ints) -> Cells:
        codes = self.codes[rows] if self.texts else no_texts(len(rows))
        numbers = no_numbers(len(rows)) if self.numbers.strides == (0,) else self.numbers[rows]
        return replace(self, codes=codes, numbers=numbers)._without_unused_texts()

    def blanking(self, values: Iterable[Value]) -> Cells:
        """The same cells, with these values made missing."""
        return self.replacing(self.holds(values), "")

    def replacing(self, rows: Mask, text: str) -> Cells:
        """The same cells, with this text in these rows."""
        if not rows.any():
            return self
        codes, numbers = np.where(rows, len(self.texts), self.codes), np.where(rows, np.nan, self.numbers)
        changed = replace(self, texts=[*self.texts, text], codes=codes, numbers=numbers)
        return changed._keeping((changed.counts > 0) | np.append(self.counts == 0, False)).rewritten(str)

    def rewritten(self, rewrite: Callable[[str], str]) -> Cells:
        """With each text replaced. Texts that become equal are merged, and blank ones are missing."""
        rewritten = list(map(rewrite, self.texts))
        numbering = Numbering()
        codes = np.append(numbering(rewritten), np.int32(NO_TEXT))[self.codes]
        merged = replace(self, texts=numbering.texts, codes=codes)
        return merged._keeping(np.array([text not in BLANKS for text in merged.texts], dtype=bool))

    def spelt(self) -> Cells:
        """The same cells, with each number turned into a text."""
        rows = np.flatnonzero(~np.isnan(self.numbers))
        if not rows.size:
            return self
        distinct, inverse = np.unique(self.numbers[rows], return_inverse=True)
        codes = self.codes.copy()
        codes[rows] = len(self.texts) + inverse
        return Cells([*self.texts, *map(spell, distinct.tolist())], codes, no_numbers(len(codes))).rewritten(str)

    def followed_by(self, other: Cells) -> Cells:
        if self.declared:
            known = dict(zip(self.keys, self.texts, strict=True)) | {text: text for text in self.texts}
            other = other.spelt().rewritten(lambda text: known.get(text) or known.get(key(text), text))
        later = np.where(other.codes == NO_TEXT, NO_TEXT, other.codes + len(self.texts))
        codes, numbers = np.concatenate([self.codes, later]), np.concatenate([self.numbers, other.numbers])
        joined = replace(self, texts=self.texts + other.texts, codes=codes, numbers=numbers)
        joined = replace(joined, gap_signs=self.gap_signs | other.gap_signs)
        return joined.rewritten(str)._without_unused_texts()

    def _without_unused_texts(self) -> Cells:
        return self if self.declared or not self.texts else self._keeping(self.counts > 0)

    def _keeping(self, wanted: Mask) -> Cells:
        if wanted.all():
            return self
        places = np.append(np.where(wanted, np.cumsum(wanted) - 1, NO_TEXT), NO_TEXT).astype(np.int32)
        texts = [self.texts[place] for place in np.flatnonzero(wanted).tolist()]
        return replace(self, texts=texts, codes=places[self.codes])
