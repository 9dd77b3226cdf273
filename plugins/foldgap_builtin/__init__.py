"""What ships with foldgap. It comes through the same hooks as any other plugin's.

Every command imports each module and package directly under the five kinds, so those keep slow imports inside their
functions. A family whose classes need a slow import is a package, with its factories in `__init__.py`.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

import foldgap
from foldgap_builtin import datasets, learners, metrics, preprocessors, validators

if TYPE_CHECKING:
    from foldgap.sections import Analysis, ReportPart


@foldgap.hookimpl
def foldgap_components() -> list[foldgap.Component]:
    kinds = (datasets, preprocessors, learners, validators, metrics)
    modules = [import_module(f"{kind.__name__}.{each.name}") for kind in kinds for each in iter_modules(kind.__path__)]
    return list(dict.fromkeys(component for module in modules for component in foldgap.components_in(module)))


@foldgap.hookimpl
def foldgap_report_parts(analysis: Analysis) -> Iterator[ReportPart]:
    from foldgap_builtin.sections import report_parts

    return report_parts(analysis)
