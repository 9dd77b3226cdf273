"""What ships with foldgap. It comes through the same hooks as any other plugin's.

Every command imports each module and package directly under the six kinds, so those keep slow imports inside their
functions. A family whose classes need a slow import is a package, with its factories in `__init__.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

import foldgap
from foldgap_builtin import datasets, learners, metrics, preprocessors, shortcuts, validators

if TYPE_CHECKING:
    from foldgap.sections import Analysis, Block, Described, ReportPart


def foldgap_components() -> list[foldgap.Component]:
    kinds = (datasets, preprocessors, learners, validators, metrics, shortcuts)
    modules = [import_module(f"{kind.__name__}.{each.name}") for kind in kinds for each in iter_modules(kind.__path__)]
    return list(dict.fromkeys(component for module in modules for component in foldgap.components_in(module)))


def foldgap_defaults() -> dict[str, Any]:
    metrics = ["roc_auc", "balanced_accuracy", "accuracy"]
    return {
        "baseline": "majority",
        "validators": ["kfold"],
        "metrics": metrics,
        "shortcuts": ["pre_split"],
        "reader": "file",
    }


def foldgap_audit_checks() -> Iterable[Callable[..., Any]]:
    from foldgap_builtin.audit.checks import CHECKS

    return CHECKS


def foldgap_identifiers(dataset: foldgap.Dataset) -> Iterator[foldgap.Identifier]:
    if dataset.audit or dataset.table.nominal.any():
        from foldgap_builtin.audit.identifiers import identifiers

        yield from identifiers(dataset)


def foldgap_starter_grid(
    dataset: foldgap.Dataset, patients: foldgap.Ints, followed: Sequence[foldgap.Finding]
) -> Iterator[str]:
    from foldgap_builtin.starter import starter_grid

    return starter_grid(dataset, patients, followed)


def foldgap_description_sections(subject: Described) -> list[Block]:
    from foldgap_builtin.description.sections import description_sections

    return description_sections(subject)


def foldgap_report_parts(analysis: Analysis) -> Iterator[ReportPart]:
    from foldgap_builtin.sections import report_parts

    return report_parts(analysis)
