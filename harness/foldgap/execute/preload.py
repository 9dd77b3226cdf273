"""In the fork server: loads the libraries once, so that every worker starts with them."""

import gc
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from foldgap.isolation.imports import LEDGER, watched_import
from foldgap.isolation.process_settings import leaving_no_trace
from foldgap.isolation.stamps import locations_of
from foldgap.registry import installed

_UNNEEDED = ("pandas", "pytest")
"""scikit-learn and imbalanced-learn import these if they are installed, which takes a quarter of their own time."""


def preload(modules: Sequence[str]) -> None:
    """Errors pass in silence: the cell that needs a broken module will import it again, and report why."""
    gc.disable()
    with warnings.catch_warnings(action="ignore"):
        for library in {"sklearn", "imblearn"} & {module.partition(".")[0] for module in modules}:
            with suppress(Exception):
                _import_lean(library)
        installed()
        for module in ("foldgap.execute.task_loop", *modules):
            with suppress(Exception, SystemExit):
                _import(module)
    installed.cache_clear()  # The plugins stay imported, but a worker looks for them on the caller's present path.
    gc.freeze()
    gc.enable()


def _import_lean(library: str) -> None:
    hidden = [name for name in _UNNEEDED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module(library)
    finally:
        for name in hidden:
            del sys.modules[name]


def _import(module: str) -> None:
    package = module.partition(".")[0]
    if any(LEDGER.is_watched(package, str(path)) for path in locations_of(package, sys.path)):
        # A worker must know what a plugin's helper imported here, and notice if it has been edited since.
        LEDGER.note("", package)
        watched_import(module)
    else:
        with leaving_no_trace(seed=0):
            import_module(module)
