"""A SEER*Stat case listing: a delimited file, with a dictionary beside it."""

import configparser
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from foldgap import Problem
from foldgap_builtin.datasets.files.cell_text import key_of
from foldgap_builtin.datasets.files.contents import Contents, contents_of
from foldgap_builtin.datasets.files.delimited import read_delimited
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat, Survival, Value
from foldgap_builtin.datasets.files.text import text_of
from foldgap_builtin.datasets.seer import source

_DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "semi-colon": ";", "space": " "}
_MISSING_CHARACTERS = {"period": ".", "space": "", "blank": ""}
_UNKNOWN_EVERYWHERE = ("Blank(s)", "Unknown")
_FIRST_YEAR = 1988

# Releases append years and revisions to the names, so columns are recognised by how their names start.
_UNKNOWN: Mapping[str, Sequence[Value]] = {
    "survival months$": source.UNKNOWN_MONTHS,
    "regional nodes (positive|examined)": source.UNKNOWN_NODES,
    "cs tumor size|tumor size summary": source.UNKNOWN_CS_SIZE,
    "eod 10 - size": source.UNKNOWN_EOD_SIZE,
    "age at diagnosis": (999,),
    "total number": source.UNKNOWN_TUMOURS,
    "seer cause-specific death": source.UNKNOWN_CAUSE,
}
_DISEASE = {"cod to site recode": source.BREAST_CANCER, "seer cause-specific death": source.THIS_CANCER}
_YEAR = "year of diagnosis"
_AMOUNTS = f"{_YEAR}|survival months$|regional nodes|cs tumor size|tumor size|eod 10 - size|age at diag|total number"
_CODES = (
    "age recode|primary site|histolog|.*icd-o|behavior|rx summ|(site specific )?surg|eod 10 - (extent|nodes)"
    "|eod (primary|regional|mets)|cs (extension|lymph nodes|mets|site-specific|.*eval)"
)
"""Columns that are numbers even in an export with labels, though not quantities."""
_LATER_TUMOURS = "total number|sequence number"
_FOLLOW_UP = "survival months|vital status|cod to site|seer .*death|year of (follow-up|death)"


def beside(path: Path, *suffixes: str) -> Path | None:
    stem = Path(path.name.removesuffix(".gz")).stem
    named = (path.with_name(stem + spelling) for suffix in suffixes for spelling in (suffix, suffix.upper()))
    return next((each for each in named if each.is_file()), None)


def read_export(path: Path, contents: Contents, encoding: str | None, months: str) -> source.Source:
    dictionary = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=", allow_no_value=True)
    if found := beside(path, ".dic"):
        _read_dictionary(dictionary, found, encoding)
    written = dictionary.items("Export Options") if "Export Options" in dictionary else []
    options = {name: (value or "").strip('"') for name, value in written}
    names = _variable_names(dictionary)
    headerless = options.get("variable names included", "").lower() == "false"
    separator = _DELIMITERS.get(options.get("field delimiter", "").lower())
    file_format = FileFormat(
        landmark=months, columns=names if headerless else None, separator=separator, encoding=encoding
    )
    grid = read_delimited(contents, file_format)
    as_codes = options.get("variable format", "").lower().startswith("numeric")
    if as_codes:
        grid = _with_labels(grid, dictionary)
    missing = options.get("missing character", "")
    return _described(grid, _MISSING_CHARACTERS.get(missing.lower(), missing), as_codes=as_codes)


def in_study(grid: Grid) -> Grid:
    for name in _starting(grid, _YEAR)[:1]:
        years = grid.columns[name]
        grid = grid.without(
            {"diagnosed before 1988": np.fmin(years.numbers, years.by_row(years.readings[0], np.nan)) < _FIRST_YEAR}
        )
    return grid


def _read_dictionary(dictionary: configparser.ConfigParser, path: Path, encoding: str | None) -> None:
    with contents_of(path) as contents, text_of(contents, encoding) as text:
        try:
            dictionary.read_file(map(str.strip, text))
        except configparser.Error:
            raise Problem(f"{path.name} is not a SEER*Stat dictionary; export it again", parameter="path") from None


def _variable_names(dictionary: configparser.ConfigParser) -> list[str] | None:
    entries = [entry for section in dictionary.values() for entry in section.items()]
    numbered = {int(found[1]): name for option, name in entries if (found := re.fullmatch(r"var(\d+)name", option))}
    return [numbered[number] for number in sorted(numbered)] or None


def _with_labels(grid: Grid, dictionary: configparser.ConfigParser) -> Grid:
    """Replaces codes with the labels that the dictionary lists for them."""
    labelled = {}
    for section in dictionary.sections():
        if section.startswith("Format=") and (name := grid.find(section.removeprefix("Format="))):
            labels = {key_of(code): (label or code).strip('"') for code, label in dictionary[section].items()}
            cells = grid.columns[name].spelt()
            replacements = {text: labels.get(key, text) for text, key in zip(cells.texts, cells.keys, strict=True)}
            labelled[name] = cells.rewritten(replacements.__getitem__)
    return grid.with_columns(labelled)


def _described(grid: Grid, missing: str, *, as_codes: bool) -> source.Source:
    disease = {name: values for start, values in _DISEASE.items() for name in _starting(grid, start)}
    statuses = _starting(grid, "vital status|status$") or ["Vital status recode (study cutoff used)"]
    survival = Survival(months="Survival months", status=statuses[0])
    if disease:
        survival["cause"] = next(iter(disease))
    unknown: dict[str, list[Value]] = {name: [*_UNKNOWN_EVERYWHERE, missing] for name in grid.columns}
    for start, values in _UNKNOWN.items():
        for name in _starting(grid, start):
            unknown[name] += values
    amounts, codes = _starting(grid, _AMOUNTS), _starting(grid, _CODES)
    return source.Source(
        grid,
        survival,
        disease,
        id=grid.find("Patient ID"),
        unknown=unknown,
        nominal=[name for name in grid.columns if name not in amounts] if as_codes else codes,
        excluded=dict.fromkeys(_starting(grid, _FOLLOW_UP), source.FOLLOW_UP)
        | dict.fromkeys(_starting(grid, _LATER_TUMOURS), source.LATER_TUMOURS)
        | dict.fromkeys(_starting(grid, _YEAR), source.YEAR),
    )


def _starting(grid: Grid, pattern: str) -> list[str]:
    return [name for name in grid.columns if re.match(pattern, name, re.IGNORECASE)]
