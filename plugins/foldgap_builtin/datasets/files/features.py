"""The one typing step: decides whether a column holds numbers, categories, dates or free text."""

import numpy as np
from numpy.typing import NDArray

from foldgap import Column, Floats, Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.categories import categories
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells, is_among
from foldgap_builtin.datasets.files.dates import are_codes, holds_dates, read_days
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.numbers import NumberReader, is_word, marks_in
from foldgap_builtin.datasets.files.options import Roles
from foldgap_builtin.datasets.files.remarks import Remarks
from foldgap_builtin.datasets.files.units import refuse_mixed_units, without_unit
from foldgap_builtin.datasets.files.values import missing_in

_MOST_CODES = 20
_TEXTS_EXAMINED = 1000
_MOST_ROWS_OF_AN_ID = 20

Feature = tuple[Column, NDArray[np.floating]]
"""Category codes are held in single precision until the table is made, which halves their memory."""


class Typing:
    def __init__(self, grid: Grid, roles: Roles, remarks: Remarks) -> None:
        self._grid = grid
        self._roles = roles
        self._numbers = NumberReader(grid, roles.decimal)
        self._kept, self._nominal, self._numeric = set(roles.keep), set(roles.nominal), set(roles.numeric)
        self._remarks = remarks

    def feature(self, name: str) -> Feature | str:
        """The column with its values, or the reason why it is left out."""
        cells = self._grid.columns[name]
        kept = name in self._kept
        if cells.empty.all():
            return "empty"
        if name in self._grid.unnamed and not kept:
            return "no name in the header"
        if name in self._grid.not_features and not kept:
            return self._grid.not_features[name]
        if name in self._nominal or (cells.declared and name not in self._numeric):
            return self._categories(name)
        if cells.texts and name not in self._numeric:
            if holds_dates(cells):
                if are_codes(cells):
                    return self._categories(name)
                return (Column(name), self.moments(name)) if kept else "dates"
            refuse_mixed_units(self._grid, name)
            if is_word(cells).any() and not _holds_numbers(without_unit(cells)[0]):
                return "free text" if _is_free_text(cells) and not kept else self._categories(name)
        values = self.amounts(name)
        return "empty" if np.isnan(values).all() else (Column(name), values)

    def moments(self, name: str) -> Floats:
        """Dates as days, or numbers as they are."""
        if holds_dates(self._grid.columns[name]):
            return read_days(self._grid, name, self._roles.day_first)
        return self.amounts(name)

    def amounts(self, name: str) -> Floats:
        cells = self._grid.columns[name]
        cells, unit = without_unit(cells) if is_word(cells).any() else (cells, "")
        values = self._numbers.read(name, cells, words_are_missing=name in self._numeric)
        if unit:
            self._remarks.add(name, f"was read as numbers, without the unit {quoted(unit)}")
        if len(marks_in(self._numbers.in_first_file(cells))) > 1 and not self._numbers.stated_mark(name):
            self._remarks.add(name, "has both decimal points and decimal commas, and each was read as a decimal mark")
        if cells.texts and (words := int(cells.counts[is_word(cells)].sum())):
            self._remarks.add(name, f"is numeric, so its words are missing ({words:,} of its cells)")
        # Only now is it known which number a cell such as "999 mm" or "1.000" is.
        codes = [each for each in missing_in(name, self._roles) if type(each) in (int, float)]
        return np.where(is_among(values, list(map(float, codes))), np.nan, values) if codes else values

    def _categories(self, name: str) -> Feature:
        cells = self._grid.columns[name]
        found = categories(cells, match_case=name in self._roles.match_case, first_file=self._grid.first_file_rows)
        asked_for = name in self._kept or name in self._nominal
        # A column that may hold ids is left to the audit, whose message is more helpful.
        may_be_ids = not asked_for and len(found.values) * _MOST_ROWS_OF_AN_ID >= len(self._grid)
        if len(found.values) > limits.CATEGORIES and not may_be_ids:
            raise Problem(
                f"column {quoted(name)} has {len(found.values):,} categories, and the limit is "
                f"{limits.CATEGORIES:,}; write drop = [{quoted(name)}], or id = {quoted(name)} if it names the patient"
            )
        self._remarks.add_spellings(name, found)
        if not (asked_for or cells.declared) and _number_rows(cells) > cells.counts[is_word(cells)].sum():
            self._remarks.add(name, "mixes numbers and words, and was read as categories")
        return Column(name, found.values), np.where(
            found.codes == NO_TEXT, np.float32("nan"), found.codes.astype(np.float32)
        )


def _number_rows(cells: Cells) -> int:
    return int(cells.counts[~np.isnan(np.fmax(*cells.readings))].sum() + np.count_nonzero(~np.isnan(cells.numbers)))


def _holds_numbers(cells: Cells) -> bool:
    """Whether its words are strays among numbers, rather than codes such as 3, 4a and 4b."""
    words = is_word(cells)
    word_rows, number_rows = int(cells.counts[words].sum()), _number_rows(cells)
    if number_rows < (word_rows + number_rows) / 10:
        return False
    if word_rows <= max(min(2, number_rows), number_rows / 20):
        return True
    numbers = np.unique(np.concatenate([np.fmin(*cells.readings), cells.numbers]))
    numbers = numbers[np.isfinite(numbers)]
    if np.count_nonzero(numbers % 1) > 2:
        return True
    are_ids = words.sum() > max(_MOST_CODES, word_rows / 2) and not marks_in(cells)
    return len(numbers) > _MOST_CODES and not are_ids


def _is_free_text(cells: Cells) -> bool:
    """Phrases that seldom repeat. Short unique values are left for the audit, which looks for ids."""
    texts = cells.texts[:_TEXTS_EXAMINED]
    # Chinese and Japanese have no spaces, so every three of their characters count as a word.
    words = [text.count(" ") + 1 + (len(text.encode()) - len(text)) // 6 for text in texts]
    if np.mean(words) < 2.5 and np.mean(list(map(len, texts))) <= 64:
        return False
    # A list of diagnoses has rare values too, but few of them, and they make up little of the column.
    once, rows = np.count_nonzero(cells.counts == 1), cells.counts.sum()
    return bool(len(cells.texts) > rows / 2 or once >= max(10, len(cells.texts) * 2 / 3, min(50, rows / 10)))
