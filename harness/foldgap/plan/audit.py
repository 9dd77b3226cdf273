"""Calls the plugins' checks on a dataset."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.finding import Finding
from foldgap.component.toml import toml_value
from foldgap.registry import Registry

FEWEST_ROWS = 4


def audit(dataset: Dataset, registry: Registry) -> tuple[Dataset, list[Finding]]:
    """The dataset with its `audit_gaps`, and what is wrong with it that its suite has not settled."""
    if not dataset.audit:
        return dataset, []
    shown = dataset.internal.read_only()
    if len(shown.table) < FEWEST_ROWS or np.count_nonzero(shown.table.class_counts) < 2:
        return dataset, []
    replies = registry.replies("foldgap_audit_checks")
    gaps = [] if replies else ["no plugin supplies audit checks"]
    findings: list[Finding] = []
    for source, checks in replies:
        gaps += [f"the checks of the plugin {source} failed"] * (checks is None)
        for check in checks or ():
            what = f"the check {getattr(check, '__name__', type(check).__name__)}"
            with registry.guard(source, what):
                findings += list(_findings_of(check, shown, findings))
                continue
            gaps.append(f"{what} of the plugin {source} failed")
    # A dataset takes one `drop`, so every message gives the same complete line.
    to_drop = [name for each in findings if each.stops and each.setting != "id" for name in each.columns]
    findings = [replace(each, remedy=each.remedy or _remedy(each, dataset, to_drop)) for each in findings]
    return replace(dataset, audit_gaps=tuple(gaps)), findings


def _findings_of(check: Callable[..., Any], dataset: Dataset, earlier: list[Finding]) -> Iterator[Finding]:
    more = {"earlier": tuple(earlier)} if "earlier" in signature(check).parameters else {}
    for finding in check(dataset, **more) or ():
        if not (isinstance(finding, Finding) and finding.message):
            raise TypeError(f"it gave a {type(finding).__name__}, not a foldgap.Finding")
        if isinstance(finding.columns, str) or set(finding.columns) - {each.name for each in dataset.table.columns}:
            raise ValueError(f"a finding's columns should be a tuple of features, not {toml_value(finding.columns)}")
        columns = tuple(name for name in finding.columns if name not in dataset.kept)
        if columns or not finding.columns:
            yield replace(finding, columns=columns)


def _remedy(finding: Finding, dataset: Dataset, to_drop: list[str]) -> str:
    if not finding.columns:
        return ""
    keep = f"keep = {toml_value([*dataset.kept, *finding.columns])}"
    if finding.setting == "id":
        verb = "Change the dataset's id to" if dataset.id_column else "Add to the dataset"
        return f"{verb}: id = {toml_value(finding.columns[0])} (or, if {finding.keep_if}, {keep})"
    drop = toml_value([*dataset.set_aside, *dict.fromkeys(to_drop if finding.stops else finding.columns)])
    if finding.stops:
        return f"Add to the dataset: drop = {drop} (or, if {finding.keep_if}, {keep})"
    return f"If so, add to the dataset: drop = {drop}; if not, {keep}"
