"""The sections of a dataset's description."""

import math

import numpy as np

from foldgap import Table
from foldgap.sections import (
    DECIMAL,
    FEWEST_PATIENTS,
    NOT_AVAILABLE,
    OTHER,
    RATE,
    Block,
    Bullets,
    Described,
    Figure,
    Listing,
    Number,
    Paragraph,
    Section,
    Strong,
    Text,
    TextTable,
    count,
    counted,
    listed,
    portable,
    sentence,
    top_rows,
)
from foldgap_builtin.description.models import modelled, readable_tree, top_rules
from foldgap_builtin.description.summaries import FENCE, Exploration, value_counts_by_class

SHOWN = 15
MOST_LISTED = 300
"""A table of columns lists this many at most, so that the page stays small."""


def description_sections(subject: Described) -> list[Block]:
    found = Exploration(subject)
    table = modelled(subject.data.table, found.ranking)
    figures: dict[str, Figure] = {}
    if subject.figure_prefix:
        from foldgap_builtin.description.figures import figures_of

        figures = figures_of(found, subject.figure_prefix)

    def figure(*names: str) -> list[Block]:
        return [figures[name] for name in names if name in figures]

    parts: dict[str, list[Block]] = {
        "Rows and classes": _overview(found),
        "Audit": _audit(found),
        "Missing cells": _missing(found),
        "Numeric columns": [*_numeric(found), *figure("boxes")],
        "Nominal columns": [*_nominal(found), *figure("values")],
        "Correlation": [*_pairs(found), *figure("correlations", "pairs")],
        "Information gain": _gains(found),
        "A C4.5 tree (descriptive)": _tree(table) if table.columns else [],
        "Top rules (descriptive)": [Listing(top_rules(table))] if table.columns else [],
    }
    return [Section(title, blocks) for title, blocks in parts.items() if blocks]


def _overview(found: Exploration) -> list[Block]:
    data, table = found.data, found.data.table
    nominal = int(table.nominal.sum())
    facts = [
        f"{counted(len(table), 'row')} and {counted(len(table.columns), 'feature')}: "
        f'{len(table.columns) - nominal:,} numeric and {nominal:,} nominal. The target is "{data.target}"'
    ]
    if data.dropped:
        reasons = "; ".join(f"{rows:,} ({why})" for why, rows in data.dropped.items())
        facts.append(f"Of {data.rows_read:,} rows read, these are left out: {reasons}")
    if (patients := len(np.unique(table.groups))) < len(table) or data.id_column:
        by_id = f', whom "{data.id_column}" names' * bool(data.id_column)
        facts.append(f"The rows belong to {counted(patients, 'patient')}{by_id}")
    if data.left_out:
        facts.append("Not features: " + listed((f'"{name}" ({why})' for name, why in data.left_out.items()), SHOWN))
    facts += [*map(portable, (*data.remarks, *data.notes)), *filter(None, [data.credit])]
    rows: list[list[Text]] = [
        [name + " (positive)" * (label == table.positive), count(size), RATE.number(size / len(table))]
        for label, (name, size) in enumerate(zip(table.classes, table.class_counts.tolist(), strict=True))
    ]
    return [Bullets(list(map(sentence, facts))), *top_rows(TextTable(["Class", "Rows", "Share"], rows), 30, "classes")]


def _audit(found: Exploration) -> list[Block]:
    if not found.data.is_audited:
        return [Paragraph("The suite switches the audit off.")] if found.data.audit else []
    if not (found.subject.findings or found.data.audit_gaps):
        return [Paragraph("The audit finds nothing that the suite has not settled.")]
    items: list[Text] = [
        [Strong("Stops a run:", "bad") if each.stops else Strong("Remark:"), " ", each.message]
        for each in found.subject.findings
    ]
    items += [[Strong("The audit is incomplete:", "bad"), f" {gap}."] for gap in found.data.audit_gaps]
    blocks: list[Block] = [Bullets(items)]
    if len(found.ranking) < len(found.data.table.columns):
        left_out = "Ids and columns that stop a run are left out of the figures, correlations, ranking and models."
        blocks.append(Paragraph(left_out, aside=True))
    return blocks


def _missing(found: Exploration) -> list[Block]:
    table = found.data.table
    gaps = np.isnan(table.X)
    missing = gaps.sum(axis=0)
    if not (cells := int(missing.sum())):
        return [Paragraph("No cell is missing.")]
    places = np.argsort(-missing, kind="stable")[: np.count_nonzero(missing)]
    rows: list[list[Text]] = [
        [table.columns[at].name, count(int(missing[at])), RATE.number(missing[at] / len(table))] for at in places
    ]
    summary = (
        f"Missing: {counted(cells, 'cell')} of {table.X.size:,}, in {counted(int(gaps.any(axis=1).sum()), 'row')} "
        f"and {counted(len(places), 'column')}."
    )
    return [Paragraph(summary), *_of_columns(["Column", "Missing", "Share"], rows, SHOWN)]


def _numeric(found: Exploration) -> list[Block]:
    table, spread = found.data.table, found.summaries
    rows: list[list[Text]] = [
        [
            table.columns[at].name,
            *map(_measure, (*spread.five_numbers[at], spread.mean[at], spread.deviation[at])),
            count(int(spread.outliers[at])),
        ]
        for at in np.flatnonzero(~table.nominal)
        if table.columns[at].name not in found.subject.ids
    ]
    header = ["Column", "Minimum", "Q1", "Median", "Q3", "Maximum", "Mean", "SD", "Outliers"]
    rule = f"An outlier lies more than {FENCE} interquartile ranges below Q1 or above Q3."
    if len(rows) < np.count_nonzero(~table.nominal):
        rule += " Ids are not summarised."
    return [*_of_columns(header, rows, 35), Paragraph(rule, aside=True)] if rows else []


def _nominal(found: Exploration) -> list[Block]:
    table = found.data.table
    rows: list[list[Text]] = []
    for at in np.flatnonzero(table.nominal).tolist():
        counts, values = value_counts_by_class(table, at).sum(axis=1), table.columns[at].values or ()
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        distinct = int(value_counts_by_class(found.subject.unpooled, at).any(axis=1).sum())
        commonest = listed((f"{values[i]} ({counts[i]:,})" for i in order), 3)
        rows.append([table.columns[at].name, count(distinct), commonest])
    rule = (
        f"Ids, names, free text and the values of fewer than {FEWEST_PATIENTS} patients are joined into "
        f'"{OTHER}", here and in the figures, the tree and the rules.'
    )
    return [*_of_columns(["Column", "Values", "Commonest"], rows, 35), Paragraph(rule, aside=True)] if rows else []


def _pairs(found: Exploration) -> list[Block]:
    if not found.pairs:
        return []
    table = found.data.table
    rows: list[list[Text]] = [
        [table.columns[first].name, table.columns[second].name, DECIMAL.number(value)]
        for first, second, value in found.pairs
    ]
    basis = f"The closest pairs among {len(found.correlated):,} numeric columns, by Pearson's r"
    if found.correlated_rows < len(table):
        basis += f" on a random {found.correlated_rows:,} rows"
    return [Paragraph(f"{basis}."), TextTable(["Column", "With", "r"], rows)]


def _gains(found: Exploration) -> list[Block]:
    columns = found.data.table.columns
    rows: list[list[Text]] = [
        [count(rank), columns[at].name, Number(f"{found.gains[at]:z.4f}", found.gains[at])]
        for rank, at in enumerate(found.ranking, start=1)
    ]
    method = "What each column alone tells about the class. A numeric column is cut by MDL, and gets 0 if no cut pays."
    return [Paragraph(method), *_of_columns(["Rank", "Column", "Gain in bits"], rows, SHOWN)] if rows else []


def _tree(table: Table) -> list[Block]:
    text, min_leaf = readable_tree(table)
    how = (
        f"Fitted on {counted(len(table), 'row')} and {counted(len(table.columns), 'column')}, "
        f"with min_leaf = {min_leaf}. A leaf shows its rows, then how many of them are of another class."
    )
    return [Paragraph(how), Listing(text.replace("\t", ""))]


def _of_columns(header: list[str], rows: list[list[Text]], shown: int) -> list[Block]:
    blocks = top_rows(TextTable(header, rows[:MOST_LISTED]), shown, "columns")
    if len(rows) > MOST_LISTED:
        blocks.append(Paragraph(f"Only the first {MOST_LISTED} of {len(rows):,} columns are listed.", aside=True))
    return blocks


def _measure(value: float) -> Number:
    if math.isnan(value):
        return NOT_AVAILABLE
    return Number(f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:z.4g}", value)
