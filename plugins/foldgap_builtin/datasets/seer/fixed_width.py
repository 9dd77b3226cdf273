"""The fixed-width research file, as laid out in the 1973-2014 release."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import key_of
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells
from foldgap_builtin.datasets.files.contents import Contents
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import Survival, Value
from foldgap_builtin.datasets.files.text import text_of
from foldgap_builtin.datasets.seer import source


class Field(NamedTuple):
    start: int
    """Counted from 1, as in SEER's record description."""
    width: int
    unknown: Sequence[Value] = ()
    nominal: bool = True


FIELDS = {
    "PUBCSNUM": Field(1, 8),
    "MAR_STAT": Field(19, 1, [9]),
    "RACE1V": Field(20, 2, [99]),
    "AGE_DX": Field(25, 3, [999], nominal=False),
    "YEAR_DX": Field(39, 4, nominal=False),
    "PRIMSITE": Field(43, 4),
    "HISTO3V": Field(53, 4),
    "BEHO3V": Field(57, 1),
    "GRADE": Field(58, 1, [9]),
    "EOD10_SZ": Field(61, 3, source.UNKNOWN_EOD_SIZE, nominal=False),
    "EOD10_EX": Field(64, 2, [99]),
    "EOD10_ND": Field(68, 1, [9]),
    "EOD10_PN": Field(69, 2, source.UNKNOWN_NODES, nominal=False),
    "EOD10_NE": Field(71, 2, source.UNKNOWN_NODES, nominal=False),
    "EOD_CODE": Field(92, 1),
    "CSTUMSIZ": Field(96, 3, source.UNKNOWN_CS_SIZE, nominal=False),
    "SURGPRIF": Field(159, 2, [99]),
    "SS_SURG": Field(170, 2),
    "HST_STGA": Field(236, 1, [9]),
    "CODPUB": Field(255, 5),
    "STAT_REC": Field(265, 1),
    "VSRTSADX": Field(272, 1, source.UNKNOWN_CAUSE),
    "SRV_TIME_MON": Field(301, 4, source.UNKNOWN_MONTHS, nominal=False),
    "SRV_TIME_MON_FLAG": Field(305, 1),
    "MALIGCOUNT": Field(359, 2, source.UNKNOWN_TUMOURS, nominal=False),
}
_EXCLUDED = {
    **dict.fromkeys(("CODPUB", "STAT_REC", "VSRTSADX", "SRV_TIME_MON", "SRV_TIME_MON_FLAG"), source.FOLLOW_UP),
    "YEAR_DX": source.YEAR,
    "EOD_CODE": source.YEAR,
    "MALIGCOUNT": source.LATER_TUMOURS,
    "SEQ_NUM": source.LATER_TUMOURS,
    "PUBCSNUM": "the patient id",
    "SURGPRIF": "merged into SS_SURG",
    "CSTUMSIZ": "recorded only from 2004",
}


def read_fixed_width(contents: Contents, layout: Mapping[str, Sequence[int]], encoding: str | None) -> source.Source:
    fields = dict(FIELDS)
    for written, (start, width) in layout.items():
        name = written.upper() if written.upper() in FIELDS else written
        fields[name] = fields.get(name, Field(start, width))._replace(start=start, width=width)
    grid = _read_fields(contents, fields, encoding)
    survival = Survival(months="SRV_TIME_MON", status="STAT_REC", cause="CODPUB")
    return source.Source(
        grid,
        survival,
        disease={"CODPUB": source.BREAST_CANCER, "VSRTSADX": source.THIS_CANCER},
        id="PUBCSNUM",
        unknown={name: field.unknown for name, field in fields.items()},
        nominal=[name for name, field in fields.items() if field.nominal],
        excluded=_EXCLUDED,
    )


def in_study(grid: Grid) -> Grid:
    """Breast tumours under the coding system that has the extent of disease."""
    sites = grid.columns["PRIMSITE"]
    return grid.without(
        {
            "not a breast tumour": ~sites.by_row([text.upper().startswith("C50") for text in sites.texts], False),
            "not diagnosed in 1988-2003 (EOD_CODE is not 4)": ~grid.columns["EOD_CODE"].holds([4]),
        }
    )


def with_surgery_merged(grid: Grid, older_codes: Mapping[str, Value]) -> Grid:
    """The two fields number operations differently, so a newer code without a stated equivalent stays apart."""
    equivalents = {key_of(code): str(older) for code, older in older_codes.items()}
    older = grid.columns["SS_SURG"]
    newer = grid.columns["SURGPRIF"].rewritten(lambda code: equivalents.get(key_of(code), f"SURGPRIF {code}"))
    filling = np.where(newer.codes == NO_TEXT, NO_TEXT, newer.codes + len(older.texts))
    merged = Cells(older.texts + newer.texts, np.where(older.empty, filling, older.codes), older.numbers).rewritten(str)
    return grid.with_columns({"SS_SURG": merged.take(np.arange(len(grid)))})


def _read_fields(contents: Contents, fields: Mapping[str, Field], encoding: str | None) -> Grid:
    last = max(fields, key=lambda name: fields[name].start + fields[name].width)
    length = fields[last].start + fields[last].width - 1
    rows: list[int] = []

    def records(lines: Iterable[str]) -> Iterator[bytes]:
        for row, line in enumerate(lines, 1):
            if not (record := line.strip("\ufeff\n\x1a")).strip():
                continue
            if len(record) < length:
                raise Problem(
                    f"{contents.name}, row {row}: the record has {len(record)} characters, but {last} ends at "
                    f"{length}; for another release, give the places, as in layout = {{ {last} = [start, width] }}; "
                    "for a SEER*Stat export, put its .dic file beside it"
                )
            rows.append(row)
            yield record.encode("ascii", "replace")

    with text_of(contents, encoding) as lines:
        characters = np.fromiter(records(lines), f"S{length}").view(np.uint8).reshape(len(rows), length)
    limits.enforce_shape(contents.name, len(rows), len(fields))
    columns = []
    for start, width, *_ in fields.values():
        written = characters[:, start - 1 : start - 1 + width].copy().view(f"S{width}").ravel()
        distinct, codes = np.unique(written, return_inverse=True)
        columns.append(Cells.of_texts((text.decode() for text in distinct.tolist()), codes))
    return Grid.of(contents.name, list(fields), columns, np.array(rows, dtype=np.intp), lines.encoding)
