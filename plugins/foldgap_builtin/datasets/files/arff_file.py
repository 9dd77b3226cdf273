"""Weka's ARFF, dense or sparse."""

import re
from pathlib import Path
from typing import Any

import arff
import numpy as np

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells
from foldgap_builtin.datasets.files.collectors import cells_of_objects
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat
from foldgap_builtin.datasets.files.text import text_of

_ATTRIBUTE = re.compile(r"""@attribute\s+("[^"]*"|'(?:[^'\\]|\\.)*'|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_NUMERIC = re.compile(r"(integer|real|numeric)\b", re.IGNORECASE)
_VALUE = r"""\s*+(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[^\s,{}'"]++)\s*+"""
_NOMINAL = re.compile(rf"\{{{_VALUE}(?:,{_VALUE})*+\}}")


def read_arff(path: Path, file_format: FileFormat) -> Grid:
    with text_of(path, file_format.encoding) as text:
        lines = [line.strip() for line in text]
    start = next((place for place, line in enumerate(lines, 1) if line.lower().startswith("@data")), None)
    if start is None:
        raise Problem(f"{path.name} has no @data line, so it is not ARFF; if it is CSV, rename it", parameter="path")
    for place, line in enumerate(lines[:start]):
        lines[place] = _plain_declaration(line, f"{path.name}, line {place + 1}")
    row_numbers = [number for number, line in enumerate(lines[start:], start + 1) if line and line[0] != "%"]
    limits.enforce_shape(path.name, len(row_numbers), sum(line.startswith("@attribute") for line in lines[:start]))
    try:
        document = arff.load(iter(lines), encode_nominal=True)
    except arff.ArffException as error:
        number = min(max(error.line, 1), len(lines))
        # The library's own message fails on a line that contains a percent sign.
        cause = re.sub(r",? (at|in) line %d", "", error.message)
        raise Problem(f"{path.name}, line {number} ({quoted(lines[number - 1])}): {cause[:200]}") from None
    except (ValueError, IndexError) as error:
        raise Problem(f"{path.name} is not valid ARFF: {error}", parameter="path") from None
    names, kinds = zip(*document["attributes"], strict=True)
    values = list(zip(*document["data"], strict=True)) or [()] * len(names)
    columns = [_cells(kind, each) for kind, each in zip(kinds, values, strict=True)]
    return Grid.of(path.name, names, columns, np.array(row_numbers, dtype=np.intp), text.encoding)


def _plain_declaration(line: str, where: str) -> str:
    """liac-arff truncates `integer` values, and knows neither ranges, dates, tabs nor trailing comments."""
    if line.lower().startswith("@relation"):
        return "@relation data"
    if not (declared := _ATTRIBUTE.fullmatch(line)):
        return line
    name, kind = declared.groups()
    if _NUMERIC.match(kind):
        kind = "numeric"
    elif kind.lower().startswith(("date", "string")):
        kind = "string"
    elif values := _NOMINAL.match(kind):
        kind = values[0]
    else:
        # Refused here, because the library takes exponential time over a malformed list.
        raise Problem(
            f"{where}: the type of {name} should be numeric, string, date, or a list such as {{low, 'very high'}}, "
            "with quotes around any value that has a space"
        )
    return f"@attribute {name} {kind}"


def _cells(kind: str | list[str], values: tuple[Any, ...]) -> Cells:
    if kind == "STRING":
        return cells_of_objects(values)
    numbers = np.array(values, dtype=np.float64)
    if isinstance(kind, str):
        return Cells.of_numbers(numbers)
    declared = Cells.of_categories((each or "" for each in kind), np.nan_to_num(numbers, nan=NO_TEXT).astype(np.int32))
    return declared.rewritten(str)
