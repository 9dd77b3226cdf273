"""The lines of a suite that settle a finding. Each is complete, and is offered only to a dataset that takes it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from foldgap.component.dataset import Dataset
from foldgap.component.finding import Finding
from foldgap.component.toml import toml_value


def as_accepted(finding: Finding) -> list[Finding]:
    """A reader must still learn of what would have stopped the run, or changed its splits."""
    if not finding.stops and finding.together is None:
        return []
    return [Finding(finding.evidence, finding.consequence, "The suite accepts this.", kind=finding.kind)]


def with_remedies(findings: list[Finding], dataset: Dataset) -> list[Finding]:
    """A dataset takes each key once, so the stops give the same line for it, with what the suite already has."""
    for_all_stops = reduce(_merged, (_changes(each, dataset) for each in findings if each.stops), dataset.settings)
    settled = []
    for finding in findings:
        changes = _changes(finding, dataset)
        complete = for_all_stops if finding.stops else _merged(dataset.settings, changes)
        finding = replace(finding, settings={key: complete[key] for key in changes})
        if finding.kind not in dataset.accepted:
            finding = replace(finding, remedy=f"{finding.remedy} {_advice(finding, dataset)}".lstrip())
        settled.append(finding)
    return settled


def overruling(finding: Finding, dataset: Dataset) -> str:
    """The line that makes a run go on in spite of it."""
    if finding.columns and "keep" in dataset.settings:
        return f"keep = {toml_value([*dataset.kept, *finding.columns])}"
    return f"accept = {toml_value([*dataset.accepted, finding.kind])}"


def _changes(finding: Finding, dataset: Dataset) -> Mapping[str, Any]:
    choices = (finding.settings, {"drop": list(finding.columns)} if finding.columns else {})
    return next((each for each in choices if each and set(each) <= set(dataset.settings)), {})


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return {**old, **{key: _merged(old.get(key), each) for key, each in new.items()}}
    if isinstance(new, list) and old is not None and not isinstance(old, Mapping):
        return list(dict.fromkeys([*(old if isinstance(old, list) else [old]), *new]))
    return new


def _advice(finding: Finding, dataset: Dataset) -> str:
    otherwise = overruling(finding, dataset)
    harmless_if = finding.harmless_if or (
        "known when the prediction is made" if finding.columns else "that is harmless"
    )
    if not finding.settings:
        kept_together = "They stay on one side of every split. " * (finding.together is not None)
        return f"{kept_together}If {harmless_if}, add to the dataset: {otherwise}"
    lines = " and ".join(f"{key} = {toml_value(value)}" for key, value in finding.settings.items())
    verb = "change the dataset to have" if any(map(dataset.settings.get, finding.settings)) else "add to the dataset"
    if finding.stops:
        return f"{verb.capitalize()}: {lines} (or, if {harmless_if}, {otherwise})"
    return f"If so, {verb}: {lines}; if not, {otherwise}"
