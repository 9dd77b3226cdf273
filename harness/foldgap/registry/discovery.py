"""Loading plugins: from entry points, and from single local files."""

from __future__ import annotations

import builtins
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from foldgap.component.definition import Component, components_in
from foldgap.component.errors import FoldgapError, one_line
from foldgap.component.settings import leaving_no_trace
from foldgap.component.spec import BUILT_IN
from foldgap.registry.catalogue import Entry, Registry
from foldgap.registry.habitat import LOCK, habitat_of, share_habitats
from foldgap.registry.imports import LEDGER, stamps_of, watched_import, watching_imports

_HOOK = "foldgap_components"


class _Hooks:
    @pluggy.HookspecMarker("foldgap")
    def foldgap_components(self) -> None:
        """Returns the plugin's components."""


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """The hook works with or without `@foldgap.hookimpl`."""
        return super().parse_hookimpl_opts(plugin, name) or ({} if name == _HOOK else None)


@dataclass(frozen=True, eq=False)
class _Hookless:
    """A plugin without a hook of its own supplies whatever it decorates."""

    module: ModuleType

    def foldgap_components(self) -> list[Component]:
        return components_in(self.module)


@dataclass(frozen=True)
class PluginFile:
    """A local plugin with its text, so that workers run what was hashed, and need no shared disk."""

    path: str
    text: bytes
    home: str
    """The working directory and the path, which tell two copies of a file apart."""

    @classmethod
    def read(cls, path: str | Path) -> PluginFile:
        try:
            return cls(str(path), Path(path).read_bytes(), f"{Path.cwd()} {Path(path).resolve()}")
        except OSError as error:
            raise FoldgapError(f"{path}: cannot read this plugin file: {error.strerror}") from None

    @property
    def name(self) -> str:
        return Path(self.path).stem

    def load(self) -> ModuleType:
        module = ModuleType(f"foldgap_local_{sha256(self.name.encode() + self.text).hexdigest()[:16]}")
        module.__file__ = self.path
        # Its functions' imports are watched wherever they are called, also as metrics in the caller's process.
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": watched_import}
        sys.modules[module.__name__] = module
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return module


@cache
def installed() -> Registry:
    """Every component of every installed plugin. Each entry point loads by itself, so a broken one stops no other."""
    entries: list[Entry] = []
    warnings: dict[str, str] = {}
    for point in entry_points(group="foldgap"):
        source = point.dist.name if point.dist else point.name
        try:
            entries += _entries_at(point, source)
        except (Exception, SystemExit) as error:
            warnings[source] = f"the plugin {source} could not be loaded, and is left out: {one_line(error)}"
    return Registry(tuple(dict.fromkeys(entries)), tuple(warnings.values()))


def with_files(files: Iterable[PluginFile], *, shared: bool = True) -> Registry:
    """The installed components and those of these files, all as they are on disk now.

    `shared` leaves the folders that they add on `sys.path`, for a process that calls them outside their habitats.
    """
    with LOCK:
        share_habitats(())
        if LEDGER.unload_edited():
            installed.cache_clear()
        registry = _with_files(installed(), tuple(dict.fromkeys(files)))
        if shared:
            share_habitats(dict.fromkeys(entry.source for entry in registry.entries))
        return registry


def _with_files(base: Registry, files: tuple[PluginFile, ...]) -> Registry:
    """A file was asked for by name, so a broken one is an error."""
    entries = list(base.entries)
    loaded_with = {}
    for file in files:
        if any(entry.source == file.name for entry in entries):
            raise FoldgapError(f'{file.path}: another plugin is already called "{file.name}"; rename this file')
        LEDGER.forget(file.name, file.path)
        try:
            with _loading(file.name, anew=True):
                found = _entries_of(file.load(), file.name)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file.path]
            where = f"{file.path}, line {lines[-1]}" if lines else file.path
            raise FoldgapError(f"{where}: this plugin could not be loaded: {one_line(error)}") from None
        if not found:
            raise FoldgapError(f"{file.path}: no components; decorate a function, as with @foldgap.learner")
        entries += found
        loaded_with[file.name] = stamps_of(LEDGER.reached_from(file.name, file.path))
    return Registry(tuple(entries), base.warnings, files, loaded_with)


def _entries_at(point: EntryPoint, source: str) -> list[Entry]:
    package = point.module.partition(".")[0]
    if source == BUILT_IN:
        LEDGER.harness.add(package)
        return _entries_of(point.load(), source)
    LEDGER.plugins.add(package)
    with _loading(source):
        LEDGER.note(source, package)
        watched_import(point.module)
        return _entries_of(point.load(), source)


@contextmanager
def _loading(source: str, *, anew: bool = False) -> Iterator[None]:
    with habitat_of(source, anew=anew).entered(), watching_imports(), leaving_no_trace(seed=0):
        yield


def _entries_of(plugin: ModuleType, source: str) -> list[Entry]:
    manager = _Manager("foldgap")
    manager.add_hookspecs(_Hooks)
    manager.register(plugin if hasattr(plugin, _HOOK) else _Hookless(plugin), source)
    components = [component for supplied in manager.hook.foldgap_components() for component in supplied]
    for component in components:
        if not isinstance(component, Component):
            raise TypeError(f"{_HOOK}() returned {component!r}, which lacks a decorator such as @foldgap.learner")
        component.parameters  # noqa: B018 - an annotation that does not resolve should fail here, by plugin
    return [Entry(component, source) for component in dict.fromkeys(components)]
