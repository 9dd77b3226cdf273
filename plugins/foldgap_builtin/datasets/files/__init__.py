"""A user's own table: its cells are read as they are written, and one step then types them, whatever the format."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

import foldgap
from foldgap_builtin.datasets.files import options
from foldgap_builtin.datasets.files.options import FileFormat, Mark, Roles, Survival, Value


@foldgap.dataset(may_use=("pyarrow", "pyreadstat"))
def file(
    *,
    path: Annotated[Path | foldgap.Frame, Field(description="The file, or a glob; in Python, also a DataFrame.")],
    target: Annotated[
        str | None, Field(description="The column to predict; required, except with survival and for ARFF and KEEL.")
    ] = None,
    positive: Annotated[
        Value | None, Field(description="The label to detect; required for two classes other than 0/1 or no/yes.")
    ] = None,
    id: options.Id = None,
    own_ids: options.OwnIds = False,
    drop: options.Drop = None,
    keep: options.Keep = None,
    columns: Annotated[list[str] | None, Field(min_length=2, description="Names for a file without a header.")] = None,
    missing: options.Missing = None,
    recode: Annotated[
        dict[str, dict[str, Value]] | None, Field(description='Values to replace, as in { er = { pos = "positive" } }.')
    ] = None,
    nominal: options.Nominal = None,
    numeric: options.Numeric = None,
    match_case: Annotated[list[str] | None, Field(description="Columns in which all spellings differ.")] = None,
    sheet: Annotated[str | int | None, Field(description="A workbook's sheet, by name or counted from 1.")] = None,
    encoding: options.Encoding = None,
    separator: Annotated[
        str | None, Field(min_length=1, max_length=1, description="The character between cells, if it is unusual.")
    ] = None,
    decimal: Annotated[
        Mark | dict[str, Mark] | None,
        Field(description="The decimal mark where 1,234 is unclear, or a table by column."),
    ] = None,
    day_first: Annotated[bool | None, Field(description="Whether 01/02/2024 is the first of February.")] = None,
    pad: Annotated[bool, Field(description="Fill rows that have too few cells with missing ones at the end.")] = False,
    site: options.Site = None,
    time: options.Time = None,
    test: Annotated[
        Path | foldgap.Frame | None, Field(description="A second file with the same columns: the external test set.")
    ] = None,
    test_sheet: Annotated[
        str | int | None, Field(description="The sheet of the external test set, in test or else in path.")
    ] = None,
    survival: Annotated[
        Survival | None, Field(description="Derives the target from survival time, vital status and cause of death.")
    ] = None,
    accept: options.Accept = None,
    credit: Annotated[str, Field(description="Who made the data, and their licence: printed in the report.")] = "",
) -> foldgap.Dataset:
    """Your own table: CSV, TSV, Excel, OpenDocument, ARFF, KEEL, Parquet, SPSS, Stata, SAS, or a DataFrame.

    The separator, the header row, the decimal mark and each column's type are found from the file. Where it can be
    read in two ways, the message names the cell and the parameter that settles it.
    """
    from foldgap_builtin.datasets.files.loader import load

    roles = Roles.among(locals())
    file_format = FileFormat(columns=columns, sheet=sheet, encoding=encoding, separator=separator)
    return replace(load(path, file_format, roles, test, test_sheet), credit=credit)
