"""Excel and OpenDocument workbooks."""

import re
import zipfile
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum

from foldgap import Problem, suggest
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import key_of, quoted, spell
from foldgap_builtin.datasets.files.collectors import cells_of_objects
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.header import Header, Rows, given_header, header_with, likeliest_header
from foldgap_builtin.datasets.files.options import FileFormat

_USED_RANGE = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read_workbook(contents: Contents, file_format: FileFormat) -> Grid:
    try:
        _enforce_limits(contents)
        # Opened as a stream, its format is told from its content and not from its name.
        with contents.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            loaded = {name: _sheet(book, name) for name in _candidates(contents.name, book, file_format)}
    except (CalamineError, zipfile.BadZipFile) as error:
        message = f"{contents.name} cannot be read as a workbook ({error}); save it again, without a password"
        raise Problem(message, parameter="path") from None
    tops = {name: _top(sheet) for name, (sheet, _) in loaded.items() if sheet.height}
    name, header = _choose(contents.name, {name: top for name, top in tops.items() if any(map(any, top))}, file_format)
    sheet, merges = loaded[name]
    rows = sheet.to_python(skip_empty_area=False)
    width = len(rows[0])
    places = [place for place in range(header.data_start, len(rows)) if rows[place].count("") < width]
    # A cell that is merged down a column, such as a patient's id over her visits, belongs to each of those rows.
    for (top, left), (bottom, right) in merges:
        if top >= header.data_start and left == right < width:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    first = sheet.start[1]
    values = list(zip(*(rows[place] for place in places), strict=True)) or [()] * width
    columns = [cells_of_objects(each) for each in values[first : first + len(header.names)]]
    return Grid.of(contents.name, header.names, columns, np.array(places, dtype=np.intp) + 1)


def _enforce_limits(contents: Contents) -> None:
    """A small file can unpack to a vast sheet, and the reader would run out of memory."""
    if contents.read(2) != b"PK":
        return
    with contents.open() as stream, zipfile.ZipFile(stream) as archive:
        limits.enforce_bytes(f"{contents.name}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for part in archive.namelist():
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                with archive.open(part) as xml:
                    used = _USED_RANGE.search(xml.read(4096))
                if used:
                    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(used[1])))
                    remedy = f"it reaches to {used[1].decode()}{int(used[2])}, so delete stray cells or save it as CSV"
                    limits.enforce(
                        f"a sheet of {contents.name}", width * int(used[2]), "cells", limits.SHEET_CELLS, remedy
                    )


def _candidates(source: str, book: CalamineWorkbook, file_format: FileFormat) -> list[str]:
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if file_format.sheet is None:
        return names
    if isinstance(file_format.sheet, int) and 1 <= file_format.sheet <= len(names):
        return [names[file_format.sheet - 1]]
    if named := [name for name in names if key_of(name) == key_of(file_format.sheet)]:
        return named[:1]
    wrong = str(file_format.sheet)
    message = f"{source} has no sheet {quoted(wrong)}; {suggest(wrong, names)}"
    raise Problem(message, parameter=file_format.sheet_parameter)


def _sheet(book: CalamineWorkbook, name: str) -> tuple[Any, list[Any]]:
    """The sheet, with its merged ranges where the reader can tell them."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _top(sheet: Any) -> Rows:
    """The first rows as texts, from row 1 and from the first column in use."""
    rows = sheet.to_python(skip_empty_area=False, nrows=limits.ROWS_ABOVE_HEADER + 2)
    return [[spell(cell) for cell in islice(row, sheet.start[1], None)] for row in rows]


def _choose(source: str, tops: dict[str, Rows], file_format: FileFormat) -> tuple[str, Header]:
    if not tops:
        raise Problem(f"{source} is empty", parameter="path")
    if file_format.columns is not None:
        found = {name: given_header(source, file_format.columns, top) for name, top in islice(tops.items(), 1)}
        rivals = list(tops)
    else:
        found = {name: header for name, top in tops.items() if (header := header_with(file_format.landmark, top))}
        # A codebook also mentions the column, but in a row of two or three cells.
        widest = max((len(header.names) for header in found.values()), default=0)
        rivals = [name for name, header in found.items() if len(header.names) > min(3, widest / 2)]
    if len(rivals) > 1:
        raise Problem(
            f"{source} has several sheets that could hold the data ({', '.join(map(quoted, rivals))}); "
            f"name one, as in {file_format.sheet_parameter} = {quoted(rivals[0])}",
            parameter=file_format.sheet_parameter,
        )
    if rivals:
        return rivals[0], found[rivals[0]]
    largest = max(tops, key=lambda name: sum(map(len, tops[name])))
    return largest, likeliest_header(tops[largest])
