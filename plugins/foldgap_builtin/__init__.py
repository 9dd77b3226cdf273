"""What ships with foldgap. It comes through the same hooks as any other plugin's.

Every command imports each module and package directly under the five kinds, so those keep slow imports inside their
functions. A family whose classes need a slow import is a package, with its factories in `__init__.py`.
"""

from importlib import import_module
from pkgutil import iter_modules

import foldgap
from foldgap_builtin import datasets, learners, metrics, preprocessors, validators


@foldgap.hookimpl
def foldgap_components() -> list[foldgap.Component]:
    kinds = (datasets, preprocessors, learners, validators, metrics)
    modules = [import_module(f"{kind.__name__}.{each.name}") for kind in kinds for each in iter_modules(kind.__path__)]
    return list(dict.fromkeys(component for module in modules for component in foldgap.components_in(module)))
