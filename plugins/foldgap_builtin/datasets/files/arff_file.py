"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from dataclasses import replace
from typing import Any

import arff
import numpy as np

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells
from foldgap_builtin.datasets.files.collectors import cells_of_objects
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.java_dates import with_plain_dates
from foldgap_builtin.datasets.files.options import FileFormat
from foldgap_builtin.datasets.files.text import text_of

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_NUMERIC = re.compile(r"(integer|real|numeric)\b", re.IGNORECASE)
_VALUE = rf"""\s*+(?:{_QUOTED}|[^\s,{{}}'"]++)\s*+"""
_NOMINAL = re.compile(rf"\{{({_VALUE}(?:,{_VALUE})*+)[\s,]*+\}}")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^\s,%]+")
_IRREGULAR = re.compile(r"[\s%<]|,,|,$|^,")


def read_arff(contents: Contents, file_format: FileFormat) -> Grid:
    source = contents.name
    with text_of(contents, file_format.encoding) as text:
        lines = [line.strip() for line in text]
    start = next((place for place, line in enumerate(lines, 1) if line.lower().startswith("@data")), None)
    if start is None:
        raise Problem(f"{source} has no @data line, so it is not ARFF; if it is CSV, rename it", parameter="path")
    head = [_plain_declaration(line, f"{source}, line {number}") for number, line in enumerate(lines[:start], 1)]
    kinds = [declared[2] for line in lines[:start] if (declared := _ATTRIBUTE.fullmatch(line))]
    limits.enforce_shape(source, sum(map(bool, lines[start:])), len(kinds))
    body = [_plain_row(line) if _IRREGULAR.search(line) else line for line in lines[start:]]
    document = _parsed(source, [*head, *body], lines)
    names, types = zip(*document["attributes"], strict=True)
    values = list(zip(*document["data"], strict=True)) or [()] * len(names)
    columns = [_cells(kind, each) for kind, each in zip(types, values, strict=True)]
    row_numbers = np.array([number for number, line in enumerate(body, start + 1) if line], dtype=np.intp)
    grid = Grid.of(source, names, columns, row_numbers, text.encoding)
    for name, kind in zip(list(grid.columns), kinds, strict=True):
        if kind.lower().startswith("date") and (pattern := _tokens(kind[4:])):
            grid = with_plain_dates(grid, name, _unquoted(pattern[0]))
    return _with_roles(grid, lines[:start])


def _parsed(source: str, plain: list[str], written: list[str]) -> Any:
    try:
        return arff.load(iter(plain), encode_nominal=True)
    except arff.ArffException as error:
        number = min(max(error.line, 1), len(written))
        # The library's own message fails on a line that contains a percent sign.
        cause = re.sub(r",? (at|in) line %d", "", error.message)
        raise Problem(f"{source}, line {number} ({quoted(written[number - 1])}): {cause[:200]}") from None
    except (ValueError, IndexError) as error:
        raise Problem(f"{source} is not valid ARFF: {error}", parameter="path") from None


def _tokens(line: str) -> list[str]:
    """As Weka splits a line: any run of commas and spaces separates, and a percent sign starts a comment."""
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in "'\"" else token


def _plain_row(line: str) -> str:
    if line.startswith("{"):  # A sparse row, in which spaces and commas differ.
        return _TOKEN.sub(lambda token: "" if token[0][0] == "%" else token[0], line).rstrip()
    return ",".join("?" if token == "<null>" else token for token in _tokens(line))


def _plain_declaration(line: str, where: str) -> str:
    """liac-arff truncates `integer` values, and knows neither ranges, dates, tabs nor trailing comments."""
    if line.lower().startswith("@relation"):
        return "@relation data"
    if not (declared := _ATTRIBUTE.fullmatch(line)):
        return "" if _ROLE.fullmatch(line) else line
    name, kind = declared.groups()
    if _NUMERIC.match(kind):
        kind = "numeric"
    elif kind.lower().startswith(("date", "string")):
        kind = "string"
    elif values := _NOMINAL.match(kind):
        kind = f"{{{values[1]}}}"
    else:
        # Refused here, because the library takes exponential time over a malformed list.
        raise Problem(
            f"{where}: the type of {name} should be numeric, string, date, or a list such as {{low, 'very high'}}, "
            "with quotes around any value that has a space"
        )
    return f"@attribute {name} {kind}"


def _with_roles(grid: Grid, head: list[str]) -> Grid:
    """KEEL's @inputs and @outputs. Without them, the last attribute is the output, as in Weka."""
    roles = {role[1].lower(): list(map(_unquoted, _tokens(role[2]))) for role in map(_ROLE.fullmatch, head) if role}
    outputs = roles.get("output") or list(grid.columns)[-1:]
    inputs = set(map(grid.find, roles.get("input", ())))
    # A list with a name that is not declared cannot be trusted to be complete.
    others = [name for name in grid.columns if name not in inputs] if inputs and None not in inputs else []
    return replace(grid, outputs=tuple(outputs), not_features=dict.fromkeys(others, "not among the file's @inputs"))


def _cells(kind: str | list[str], values: tuple[Any, ...]) -> Cells:
    if kind == "STRING":
        return cells_of_objects(values)
    numbers = np.array(values, dtype=np.float64)
    if isinstance(kind, str):
        return Cells.of_numbers(numbers)
    declared = Cells.of_categories((each or "" for each in kind), np.nan_to_num(numbers, nan=NO_TEXT).astype(np.int32))
    return declared.rewritten(str)
