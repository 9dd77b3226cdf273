"""Looks for the leaks that are already in a file, which no way of splitting it can undo."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.table import Table
from foldgap.plan.audit.appended import appended_rows
from foldgap.plan.audit.association import sample_of
from foldgap.plan.audit.copies import copied_rows
from foldgap.plan.audit.finding import Finding, toml_value
from foldgap.plan.audit.follow_up import follow_up_columns
from foldgap.plan.audit.giveaways import giveaway_columns
from foldgap.plan.audit.ids import dropped_ids, id_columns
from foldgap.plan.audit.neighbours import made_rows
from foldgap.plan.audit.precision import overprecise_rows

__all__ = ["Finding", "audit", "toml_value"]

FEWEST_ROWS = 4
SAMPLE_ROWS = 20_000


def audit(dataset: Dataset) -> list[Finding]:
    """What is wrong with a dataset's columns and rows, and has not been settled by its suite."""
    if not dataset.audit:
        return []
    dataset = dataset.internal
    if len(dataset.table) < FEWEST_ROWS or np.count_nonzero(dataset.table.class_counts) < 2:
        return []

    findings = id_columns(dataset)
    sample = replace(dataset, table=sample_of(dataset.table, SAMPLE_ROWS))
    findings += follow_up_columns(_without_flagged(sample, findings))
    findings += giveaway_columns(_without_flagged(sample, findings))

    # Ids and leaking columns are often added last, and would hide what was done to the rows before.
    table = _without_flagged(dataset, findings).table
    if not any(finding.setting == "id" and finding.kind == "repeated_ids" for finding in findings):
        about_rows = dropped_ids(dataset) + _about_rows(table)
        findings += [_accepted(each) if each.kind in dataset.accepted else each for each in about_rows]

    # A table takes one `drop`, so every message gives the same complete line.
    to_drop = [name for each in findings if each.stops and each.setting == "drop" for name in each.columns]
    return [replace(each, remedy=each.remedy or _remedy(each, dataset, to_drop)) for each in findings]


def _about_rows(table: Table) -> list[Finding]:
    """One finding at most, as several rules often see the same rows."""
    remarks: list[Finding] = []
    for rule in (copied_rows, made_rows, overprecise_rows, appended_rows):
        for finding in rule(table):
            if finding.stops:
                return [finding]
            remarks.append(finding)
    return remarks[:1]


def _without_flagged(dataset: Dataset, findings: list[Finding]) -> Dataset:
    flagged = {name for finding in findings if finding.stops for name in finding.columns}
    rest = [place for place, column in enumerate(dataset.table.columns) if column.name not in flagged]
    return dataset if len(rest) == len(dataset.table.columns) else replace(dataset, table=dataset.table.select(rest))


def _accepted(finding: Finding) -> Finding:
    return replace(finding, stops=False, setting=None, remedy="The suite accepts this.")


def _remedy(finding: Finding, dataset: Dataset, to_drop: list[str]) -> str:
    if finding.setting == "accept":
        cure = "Use the file as it was before, and resample in a preprocessor chain"
        if finding.kind == "repeated_ids":
            cure = "Name the patients' column with `id`"
        return f"{cure}; or, to run on it as it is, add accept = {toml_value([*dataset.accepted, finding.kind])}"
    keep = f"keep = {toml_value([*dataset.kept, *finding.columns])}"
    if finding.setting == "id":
        verb = "Change the dataset's id to" if dataset.id_column else "Add to the dataset"
        return f"{verb}: id = {toml_value(finding.columns[0])} (or, if it is a real feature, {keep})"
    drop = f"drop = {toml_value([*dataset.set_aside, *(to_drop if finding.stops else finding.columns)])}"
    if finding.stops:
        condition = "it is a real feature" if finding.kind == "id" else "known when the prediction is made"
        return f"Add to the dataset: {drop} (or, if {condition}, {keep})"
    return f"If so, add to the dataset: {drop}; if not, {keep}"
