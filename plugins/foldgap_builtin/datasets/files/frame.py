"""DataFrames and Parquet files."""

from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import spell
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells
from foldgap_builtin.datasets.files.collectors import LARGEST_EXACT, cells_of_objects
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat


def read_parquet(contents: Contents, file_format: FileFormat) -> Grid:
    if find_spec("pyarrow") is None:
        raise Problem('Parquet files need pyarrow; run pip install "foldgap[parquet]"', parameter="path")
    from pyarrow import ArrowException, parquet

    try:
        with contents.open() as stream, parquet.ParquetFile(stream) as stored:
            limits.enforce_shape(contents.name, stored.metadata.num_rows, stored.metadata.num_columns)
            frame = stored.read().to_pandas(integer_object_nulls=True)
    except (ArrowException, OSError) as error:
        raise Problem(f"{contents.name} cannot be read as Parquet ({error}); save it again", parameter="path") from None
    return read_frame(frame, file_format, source=contents.name)


def read_frame(frame: Any, file_format: FileFormat, source: str = "the DataFrame") -> Grid:
    limits.enforce_shape(source, *frame.shape)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name not in (None, *frame.columns)])
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    if file_format.columns is not None:
        if len(file_format.columns) != len(names):
            message = (
                f"{len(file_format.columns)} names are given, but {source} has {len(names)} columns; name every column"
            )
            raise Problem(message, parameter="columns")
        names = list(file_format.columns)
    return Grid.of(source, names, [_cells(series) for _, series in frame.items()], np.arange(1, len(frame) + 1))


def _cells(series: Any) -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype) and (dtype.ordered or dtype.categories.dtype.kind in "iuf"):
        used = series if dtype.ordered else series.cat.remove_unused_categories()
        values = map(spell, used.cat.categories.tolist())
        return Cells.of_categories(values, used.cat.codes.to_numpy(np.int32)).rewritten(str)
    if dtype.kind in "iuf":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if dtype.kind == "f" or not (np.abs(numbers) >= LARGEST_EXACT).any():
            return Cells.of_numbers(numbers)
    try:
        codes, distinct = pd.factorize(series)
    except (TypeError, NotImplementedError):  # Cells that hold lists or tables.
        codes, distinct = pd.factorize(series.map(str, na_action="ignore"))
    return cells_of_objects([*distinct.tolist(), None]).take(np.where(codes == NO_TEXT, len(distinct), codes))
