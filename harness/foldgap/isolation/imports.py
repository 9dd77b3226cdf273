"""Watching what plugins really import.

A finder or an audit hook hears only of a module's first import, so a second plugin that uses it would go unnoticed.
Instead, three things are wrapped while a plugin runs: the import statement, `importlib.import_module`, and the loader
that runs a source file, which catches files that are loaded by their path.
"""

import builtins
import importlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any, Self
from zlib import crc32

from foldgap.isolation.habitat import Folders, current_habitat, forget_modules, habitat_of
from foldgap.isolation.process_settings import leaving_no_trace, restoring_settings
from foldgap.isolation.stamps import Stamp, Stamps, code_files, is_library, is_standard, locations_of


@dataclass(frozen=True)
class Import:
    """A top-level module that was asked for, and the state that its code was in."""

    module: str
    """Or the path of a file that was loaded as one."""
    folders: Folders
    stamp: Stamp | None
    """None if it was absent."""
    locations: tuple[Path, ...] = field(default=(), compare=False)

    @classmethod
    def found(cls, module: str, folders: Folders, stamps: Stamps) -> Self:
        locations = locations_of(module, folders.around(current_habitat().ordinary_path))
        return cls(module, folders, stamps.of(module, locations), tuple(locations))

    def now(self, stamps: Stamps) -> Self:
        return self.found(self.module, self.folders, stamps)


class ImportLedger:
    """What each file of a plugin or a helper has imported. Imports made by no such file go under the plugin's name."""

    def __init__(self) -> None:
        self.harness = {"foldgap"}
        """Packages that are no plugin's helper."""
        self.plugins: set[str] = set()
        """Packages that are watched even where they are installed."""
        self._imports: dict[str, dict[tuple[str, Folders], Import | None]] = {}
        self._reached: dict[tuple[str, ...], list[Import]] = {}
        self._stamps = Stamps()

    def is_watched(self, module: str, file: str) -> bool:
        return module in self.plugins or (module not in self.harness and not is_library(module, file))

    def note(self, importer: str, module: str, *, helpers_only: bool = False) -> None:
        habitat = current_habitat()
        request, known = (module, habitat.folders_now()), self._imports.setdefault(importer, {})
        if request in known or module in ("foldgap", "__main__", *sys.builtin_module_names):
            return
        known[request] = None
        locations = locations_of(module, sys.path)
        is_helper = bool(locations) and self.is_watched(module, str(locations[0]))
        if is_helper:
            habitat.claim(module, locations[0])
        if is_helper or not (helpers_only or (locations and is_standard(locations[0]))):
            known[request] = Import.found(*request, self._stamps)
            self._reached.clear()

    def reached_from(self, *importers: str) -> list[Import]:
        """What these have imported so far, directly or through helpers."""
        if importers not in self._reached:
            found: dict[Import, None] = {}
            waiting, seen = list(importers), set(importers)
            while waiting:
                for each in filter(None, self._imports.get(waiting.pop(), {}).values()):
                    found[each] = None
                    waiting += (files := self._files_of(each) - seen)
                    seen |= files
            self._reached[importers] = list(found)
        return self._reached[importers]

    def forget(self, *importers: str) -> None:
        for importer in importers:
            self._imports.pop(importer, None)
        self._reached.clear()

    def unload_edited(self) -> bool:
        """Unloads the code that has changed since it was imported, and all that imported it. True if there was any."""
        importlib.invalidate_caches()
        self._stamps = Stamps()
        imports = {each for known in self._imports.values() for each in known.values() if each}
        edited = {each for each in imports if each.now(self._stamps) != each}
        outdated = {each for each in imports if edited & {each, *self.reached_from(*self._files_of(each))}}
        gone = {each for each in outdated if self._can_reload(each)}
        forget_modules({each.module for each in gone})
        self.forget(*(file for each in gone for file in self._files_of(each)))
        for known in self._imports.values():
            for request in [request for request, each in known.items() if each in gone]:
                del known[request]
        return bool(gone)

    def _files_of(self, imported: Import) -> set[str]:
        return {file for file in self._imports if any(map(Path(file).is_relative_to, imported.locations))}

    def _can_reload(self, imported: Import) -> bool:
        """Compiled code cannot be loaded twice. Its old stamp stays, so its results never pass for the new code's."""
        return all(
            self.is_watched(imported.module, str(path)) and all(file.suffix == ".py" for file in code_files(path))
            for path in imported.locations
        )


LEDGER = ImportLedger()

_plain_import, _plain_import_module = builtins.__import__, importlib.import_module
_plain_exec_module = SourceFileLoader.exec_module
_requested: list[str] = []
"""The top-level modules whose imports are under way."""
_loading: list[str] = []
"""The source files that are being run, from the outermost."""
BUILT_IN = "foldgap"
"""The source of what ships with foldgap."""


@contextmanager
def as_plugin(source: str) -> Iterator[None]:
    """Around every call into a plugin. It sees only its own helpers, its imports are noted, and its settings undone."""
    if source == BUILT_IN:  # Built-ins have no helpers, and declare their libraries.
        yield
        return
    with habitat_of(source).entered(), _watching_imports(), restoring_settings():
        yield


@contextmanager
def _watching_imports() -> Iterator[None]:
    before = builtins.__import__, importlib.import_module, SourceFileLoader.exec_module
    _install(watched_import, _watched_import_module, _watched_exec_module)
    try:
        yield
    finally:
        _install(*before)


def _install(statement: Any, function: Any, loader: Any) -> None:
    builtins.__import__, importlib.import_module = statement, function
    SourceFileLoader.exec_module = loader  # type: ignore[method-assign]


def watched_import(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    importer = globals or sys._getframe(1).f_globals
    with _request(importer, (importer.get("__package__") or "") if level else name):
        return _plain_import(name, globals, locals, fromlist or (), level)


def _watched_import_module(name: str, package: str | None = None) -> ModuleType:
    with _request(sys._getframe(1).f_globals, (package or "") if name.startswith(".") else name):
        return _plain_import_module(name, package)


@contextmanager
def _request(importer: Mapping[str, Any], name: str) -> Iterator[None]:
    module, file = name.partition(".")[0], importer.get("__file__")
    if module and file and LEDGER.is_watched(str(importer.get("__name__")).partition(".")[0], file):
        LEDGER.note(file, module)
    elif module and not _loading and (plugin := current_habitat().source):
        LEDGER.note(plugin, module, helpers_only=True)  # A library imports for the plugin, as pickle does.
    _requested.append(module)
    try:
        with _watching_imports():  # The fork server calls this function outside `as_plugin`.
            yield
    finally:
        _requested.pop()


def _watched_exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
    package = module.__name__.partition(".")[0]
    if LEDGER.is_watched(package, loader.path):
        _drop_outdated_bytecode(Path(loader.path))
        if _requested[-1:] != [package]:
            LEDGER.note(_loading[-1] if _loading else current_habitat().source, loader.path)
    elif _loading and not LEDGER.is_watched("", _loading[-1]):
        return _plain_exec_module(loader, module)  # Part of a library's import, which is guarded as a whole.
    _loading.append(loader.path)
    try:
        with leaving_no_trace(crc32(module.__name__.encode())):
            return _plain_exec_module(loader, module)
    finally:
        _loading.pop()


def _drop_outdated_bytecode(source: Path) -> None:
    """Python compares whole seconds and sizes, and so misses a quick edit of one character."""
    with suppress(OSError):
        cached = Path(cache_from_source(str(source)))
        if source.stat().st_ctime_ns >= cached.stat().st_mtime_ns:
            cached.unlink()


def stamps_of(imports: Iterable[Import]) -> dict[str, str]:
    return dict(sorted(each.stamp for each in imports if each.stamp))
