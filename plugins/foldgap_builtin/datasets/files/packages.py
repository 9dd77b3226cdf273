"""The files of SPSS, Stata and SAS."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import pandas as pd

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import key_of, spell
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.frame import read_frame
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat

_READERS = {".zsav": "read_sav", ".xpt": "read_xport"}


def read_package(contents: Contents, file_format: FileFormat) -> Grid:
    """The library blanks the codes that the file declares missing, and turns its dates into dates."""
    if find_spec("pyreadstat") is None:
        raise Problem(f'{contents.suffix} files need pyreadstat; run pip install "foldgap[stats]"', parameter="path")
    import pyreadstat

    def read(**options: bool) -> tuple[Any, Any]:
        reader = getattr(pyreadstat, _READERS.get(contents.suffix, f"read_{contents.suffix[1:]}"))
        with contents.open() as stream:
            return reader(stream, **options, **({"encoding": file_format.encoding} if file_format.encoding else {}))

    try:
        _, about = read(metadataonly=True)
        limits.enforce_shape(contents.name, about.number_rows or 0, about.number_columns)
        frame, about = read()
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError, TypeError) as error:
        remedy = 'save it again, or name its encoding, as in encoding = "cp1252"'
        raise Problem(f"{contents.name} cannot be read ({error}); {remedy}", parameter="path") from None
    as_codes = set(map(key_of, file_format.numeric))
    for name, labels in about.variable_value_labels.items():
        if key_of(name) not in as_codes:
            frame[name] = _labelled(frame[name], labels)
    return read_frame(frame, file_format, source=contents.name)


def _labelled(values: Any, labels: Mapping[Any, str]) -> Any:
    """Categories in the order of their codes, unless most codes have no label, as in an age with "90 or older"."""
    codes = sorted(code for code in values.dropna().unique() if code != "")
    if 2 * sum(code in labels for code in codes) <= len(codes):
        return values
    names = {code: labels.get(code) or spell(code) for code in codes}
    return pd.Categorical(values.map(names), list(dict.fromkeys(names.values())), ordered=True)
