"""The account of each dataset: its rows, its columns and what the audit noticed."""

import numpy as np

from foldgap.analysis.model import Analysis
from foldgap.component.dataset import Dataset
from foldgap.component.table import Column
from foldgap.plan.model import Loaded
from foldgap.plan.privacy import Privacy
from foldgap.report.document import Block, Bullets, Folded, Section, Strong, Text, TextTable, top_rows
from foldgap.report.phrases import count, counted, listed, portable, sentence
from foldgap.report.sections.audit import account, doubts, remarks

_SHOWN = 12
_MOST_COLUMNS_APART = 200


def data_section(analysis: Analysis) -> list[Block]:
    datasets = analysis.plan.datasets
    header = ["Dataset", "Rows read", "Dropped", "Used", "Features", "Target", "Classes", "Positive class"]
    blocks = top_rows(TextTable(header, [_summary(each) for each in datasets]), _SHOWN, "datasets")
    notes: list[Text] = [[Strong(each.label), ": ", note] for each in datasets for note in _notes(each)]
    if notes:
        blocks.append(Bullets(notes[:_SHOWN]))
        if rest := notes[_SHOWN:]:
            blocks.append(Folded(f"{counted(len(rest), 'more note')} on the data", [Bullets(rest)]))
    columns: list[Block] = [Folded(f"The columns of {each.label}", [_columns(each.data)]) for each in datasets]
    return [Section("Data", [*blocks, *(columns if len(columns) <= _SHOWN else [Folded("Columns", columns)])])]


def _summary(loaded: Loaded) -> list[Text]:
    data, table = loaded.data, loaded.data.table
    classes = (f"{name} ({rows:,})" for name, rows in zip(Privacy(data).classes, table.class_counts, strict=True))
    return [
        loaded.label,
        *map(count, (data.rows_read, sum(data.dropped.values()), len(table), len(table.columns))),
        *(data.target, listed(classes), "none" if table.positive is None else table.classes[table.positive]),
    ]


def _notes(loaded: Loaded) -> list[str]:
    data = loaded.data
    notes = []
    if data.identifiers is None:
        notes.append("no plugin could tell which columns identify people, so their values are all withheld")
    if data.id_column:
        notes.append(f'rows with the same patient in "{data.id_column}" stay on one side of every split')
    if data.accepted:
        notes.append(f"the suite accepts these audit findings: {listed(data.accepted)}")
    return [*doubts(loaded), *remarks(loaded), *account(loaded), *map(sentence, (*notes, *map(portable, data.notes)))]


def _columns(data: Dataset) -> TextTable:
    missing = np.isnan(data.table.X).sum(axis=0).tolist()
    columns = [(each.name, _type(each), gaps) for each, gaps in zip(data.table.columns, missing, strict=True)]
    if len(columns) > _MOST_COLUMNS_APART:
        by_type: dict[str, dict[str, int]] = {}
        for name, kind, gaps in columns:
            by_type.setdefault(kind, {})[name] = gaps
        columns = [(", ".join(names), kind, sum(names.values())) for kind, names in by_type.items()]
    rows: list[list[Text]] = [[name, kind, count(gaps)] for name, kind, gaps in columns]
    rows += [[name, f"not a feature: {why}", ""] for name, why in data.left_out.items()]
    return TextTable(["Column", "Type", "Missing cells"], rows)


def _type(column: Column) -> str:
    return "numeric" if column.values is None else f"nominal, {counted(len(column.values), 'value')}"
