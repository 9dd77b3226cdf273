"""Calls the plugins' checks on a dataset."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.finding import Finding
from foldgap.component.table import Ints, numbered_by_appearance
from foldgap.component.toml import toml_value
from foldgap.plan.remedies import as_accepted, with_remedies
from foldgap.registry import Registry

FEWEST_ROWS = 4


def audit(dataset: Dataset, registry: Registry) -> tuple[Dataset, list[Finding]]:
    """The dataset with the rows that belong together made one patient, and the findings that its suite leaves open."""
    if not dataset.is_audited:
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
            name = getattr(check, "__name__", type(check).__name__)
            with registry.guard(source, f"the check {name}"):
                found = list(_findings_of(check, name, shown, dataset, findings))
                for numbers in (each.together for each in found if each.together is not None):
                    dataset = _with_patients_joined(dataset, numbers)
                    shown = dataset.internal.read_only()
                findings += found
                continue
            gaps.append(f"the check {name} of the plugin {source} failed")
    return replace(dataset, audit_gaps=tuple(gaps)), with_remedies(findings, dataset)


def _findings_of(
    check: Callable[..., Any], name: str, shown: Dataset, whole: Dataset, earlier: list[Finding]
) -> Iterator[Finding]:
    offered = {"earlier": tuple(earlier), "whole": whole.read_only()}
    more = {key: value for key, value in offered.items() if key in signature(check).parameters}
    for finding in check(shown, **more) or ():
        if not (isinstance(finding, Finding) and finding.message):
            raise TypeError(f"it gave a {type(finding).__name__}, not a foldgap.Finding")
        if isinstance(finding.columns, str) or set(finding.columns) - {each.name for each in shown.table.columns}:
            raise ValueError(f"a finding's columns should be a tuple of features, not {toml_value(finding.columns)}")
        if finding.together is not None and np.shape(finding.together) not in (
            (len(shown.table),),
            (len(whole.table),),
        ):
            raise ValueError("a finding's together should have one number for each row")
        columns = tuple(each for each in finding.columns if each not in shown.kept)
        if columns or not finding.columns:
            finding = replace(finding, columns=columns, kind=finding.kind or name)
            yield from as_accepted(finding) if finding.kind in shown.accepted else [finding]


def _with_patients_joined(dataset: Dataset, numbers: Ints) -> Dataset:
    table = dataset.table
    rows = len(table)
    links = numbered_by_appearance(numbers)
    if len(links) < rows:
        links, internal = np.arange(rows) + rows, links
        links[~table.external] = internal
    if table.repeats_patients:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        # Patients and numbers are the nodes of one graph, and each row links two of them.
        first_link = int(table.groups.max()) + 1
        graph = coo_array((np.ones(rows), (table.groups, first_link + links)), shape=(first_link + 2 * rows,) * 2)
        links = connected_components(graph, directed=False)[1][table.groups]
    ids = table.groups if dataset.ids is None else dataset.ids
    return replace(dataset, table=replace(table, groups=numbered_by_appearance(links)), ids=ids).read_only()
