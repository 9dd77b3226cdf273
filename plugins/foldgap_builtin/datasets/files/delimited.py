"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from foldgap import Floats, Ints, Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import key_of
from foldgap_builtin.datasets.files.cells import Mask
from foldgap_builtin.datasets.files.collectors import TextColumn
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.header import Header, Rows, filled, given_header, header_with, likeliest_header
from foldgap_builtin.datasets.files.options import FileFormat
from foldgap_builtin.datasets.files.plain_lines import plain_columns
from foldgap_builtin.datasets.files.text import text_of

_SEPARATORS = "\t;|, "
_SAMPLE_CHARACTERS = 200_000
_FEWEST_SAMPLE_LINES = 10
_BATCH_ROWS = 512
_OPEN_QUOTE = 'a quote (") opens a cell and is not closed; close or remove it'


def read_delimited(contents: Contents, file_format: FileFormat) -> Grid:
    with text_of(contents, file_format.encoding) as text:
        sample = _first_lines(text)
        separator, header = _find_header(contents.name, sample, file_format)
        names = [""] * _has_row_names(sample, separator, header) + header.names
        limits.enforce_shape(contents.name, _count_lines(contents) - header.data_start, len(names))
        body = _Body(contents.name, names, file_format, separator)
        body.read(chain(sample, text), skip=header.data_start)
    return body.grid(text.encoding)


def _count_lines(contents: Contents) -> int:
    with contents.open() as data:
        blocks = iter(partial(data.read, 1 << 20), b"")
        return sum(int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) for block in blocks)


def _has_row_names(sample: list[str], separator: str, header: Header) -> bool:
    """R's write.table starts each row with its name, and gives that column no place in the header."""
    rows = [row for row in _split(sample, separator)[header.data_start :] if any(row)]
    if not rows or any(len(row) != len(header.names) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    # Between commas, one cell too many may also be a decimal comma; but R puts quotes around the names.
    is_marked = separator != "," or sample[header.data_start].startswith('"')
    return is_marked and len({row[0] for row in rows}) == len(rows) > 1


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _first_lines(text: Iterator[str]) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in islice(text, limits.ROWS_ABOVE_HEADER + 2):
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) >= _FEWEST_SAMPLE_LINES:
            break
    return lines


def _find_header(source: str, sample: list[str], file_format: FileFormat) -> tuple[str, Header]:
    """The separator is the one under which a row names the expected column."""
    stated = re.fullmatch(r'"?sep=(.)"?\W*', sample[0], re.IGNORECASE) if sample else None
    separators = file_format.separator or (stated[1] if stated else _SEPARATORS)
    if set(separators) & set('"\r\n'):
        raise Problem("a quote or a line end cannot separate cells", parameter="separator")
    splits = {separator: _split(sample, separator) for separator in separators}
    likeliest = max(splits, key=lambda separator: _regularity(splits[separator], file_format.columns))
    if not any(map(filled, splits[likeliest])):
        raise Problem(f"{source} is empty, or holds no table", parameter="path")
    if file_format.columns is not None:
        return likeliest, given_header(source, file_format.columns, splits[likeliest])
    # Any title can be split at its spaces, so they count only where nothing else separates the rows.
    for separator in dict.fromkeys(likeliest + separators.replace(" ", "")):
        if header := header_with(file_format.landmark, splits[separator]):
            return separator, header
    return likeliest, likeliest_header(splits[likeliest])


def _split(lines: list[str], separator: str) -> Rows:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Under the wrong separator, a wide row is one cell that is too long.
        rows.extend(_reader(lines, separator))
    return rows


def _regularity(rows: Rows, names: Sequence[str] | None) -> tuple[bool, float]:
    widths = Counter(len(row) for row in rows if any(row))
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))
    if width < 2:
        return False, 0.0
    return names is not None and width - len(names) in (0, 1), round(count / widths.total(), 1)


class _Body:
    """The rows below the header, read in batches that stay in the processor's cache."""

    def __init__(self, source: str, names: Sequence[str], file_format: FileFormat, separator: str) -> None:
        self._source, self._names, self._separator = source, names, separator
        self._named = max((place for place, name in enumerate(names, 1) if name.strip()), default=0)
        verbatim = set(map(key_of, file_format.verbatim))
        self._columns = [TextColumn(marks="" if key_of(name) in verbatim else file_format.marks) for name in names]
        self._row_numbers: list[Ints] = [np.empty(0, np.intp)]
        self._short: list[Mask] = [np.empty(0, bool)]

    def read(self, text: Iterator[str], *, skip: int) -> None:
        done = sum(1 for _ in islice(_reader(text, self._separator), skip))
        while lines := list(islice(text, _BATCH_ROWS)):
            if columns := plain_columns(lines, self._separator, self._columns):
                self._add(columns, np.arange(done + 1, done + len(lines) + 1), np.zeros(len(lines), dtype=bool))
                done += len(lines)
            else:
                done += self._read_rows(_reader(chain(lines, text), self._separator), len(lines), done)
            limits.enforce_shape(self._source, done - skip, len(self._names))

    def grid(self, encoding: str) -> Grid:
        columns = [column.finish() for column in self._columns]
        grid = Grid.of(self._source, self._names, columns, np.concatenate(self._row_numbers), encoding)
        return replace(grid, short=np.concatenate(self._short), semicolons=self._separator == ";")

    def _read_rows(self, reader: Any, count: int, done: int) -> int:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, count))
        except csv.Error:
            problem = f"a cell has over {csv.field_size_limit():,} characters, perhaps because {_OPEN_QUOTE}"
            raise self._problem(done + len(rows) + 1, problem) from None
        if reader.line_num > len(rows):
            self._refuse_swallowed_rows(rows, done)
        numbers = done + 1 + np.flatnonzero(list(map(any, rows)))
        used = list(filter(any, rows))
        widths = np.fromiter(map(len, used), np.intp, len(used))
        for place in np.flatnonzero(widths != len(self._names)).tolist():
            used[place] = self._fitted(used[place], numbers[place])
        self._add(zip(*used, strict=True), numbers, widths < self._named)
        return len(rows)

    def _add(self, columns: Iterable[Sequence[str] | Floats], row_numbers: Ints, short: Mask) -> None:
        self._row_numbers.append(row_numbers)
        self._short.append(short)
        for column, texts in zip(self._columns, columns, strict=False):
            column.add(texts)

    def _fitted(self, row: list[str], number: int) -> list[str]:
        width = len(self._names)
        if len(row) > width and filled(row[self._named :]):
            raise self._problem(
                number,
                f"it has {len(row)} cells, but the header has {width}; "
                f'put quotes around a cell that contains "{self._separator}", or name every column',
            )
        return row[:width] + [""] * (width - len(row))

    def _refuse_swallowed_rows(self, rows: list[list[str]], done: int) -> None:
        """A cell may span lines, but not lines that are themselves rows."""
        for number, row in enumerate(rows, done + 1):
            later_lines = [line for cell in row for line in cell.split("\n")[1:-1]]
            whole_rows = sum(line.count(self._separator) >= len(self._names) - 1 for line in later_lines)
            cut_short = len(row) < self._named and filled(row) > 1 and "\n" in row[-1]
            if cut_short or whole_rows > len(later_lines) * 0.9:
                raise self._problem(number, _OPEN_QUOTE)

    def _problem(self, row_number: int, problem: str) -> Problem:
        return Problem(f"{self._source}, row {row_number}: {problem}")
