"""Loading plugins: from entry points, and from single local files."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from foldgap.component.definition import Component, components_in
from foldgap.component.errors import FoldgapError, one_line
from foldgap.isolation.habitat import LOCK, forget_habitat
from foldgap.isolation.imports import BUILT_IN, LEDGER, as_plugin, stamps_of, watched_import
from foldgap.isolation.process_settings import leaving_no_trace
from foldgap.registry.catalogue import Entry, Registry
from foldgap.registry.hooks import PluginManager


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
        sys.modules[module.__name__] = module
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return module


@cache
def installed() -> Registry:
    """Every component of every installed plugin. Each entry point loads by itself, so a broken one stops no other."""
    loader, failures = _Loader(), {}
    points = [(point.dist.name if point.dist else point.name, point) for point in entry_points(group="foldgap")]
    for source, point in sorted(points, key=lambda each: (each[0] != BUILT_IN, each[0])):
        try:
            _load_entry_point(loader, point, source)
        except (Exception, SystemExit) as error:
            failures[source] = f"the plugin {source} could not be loaded, and is left out: {one_line(error)}"
    return Registry(loader.manager, loader.sources, tuple(dict.fromkeys(loader.entries)), tuple(failures.values()))


def with_files(files: Iterable[PluginFile]) -> Registry:
    """The installed components and those of these files, all as they are on disk now."""
    with LOCK:
        if LEDGER.unload_edited():
            installed.cache_clear()
        return _with_files(installed(), tuple(dict.fromkeys(files)))


def _with_files(base: Registry, files: tuple[PluginFile, ...]) -> Registry:
    """A file was asked for by name, so a broken one is an error."""
    loader, loaded_with = _Loader(base), {}
    for file in files:
        if file.name in loader.sources.values():
            raise FoldgapError(f'{file.path}: another plugin is already called "{file.name}"; rename this file')
        LEDGER.forget(file.name, file.path)
        forget_habitat(file.name)
        try:
            with as_plugin(file.name), leaving_no_trace(seed=0):
                supplies_something = loader.add(file.load(), file.name)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file.path]
            where = f"{file.path}, line {lines[-1]}" if lines else file.path
            raise FoldgapError(f"{where}: this plugin could not be loaded: {one_line(error)}") from None
        if not supplies_something:
            raise FoldgapError(f"{file.path}: no components or hooks; decorate a function, as with @foldgap.learner")
        loaded_with[file.name] = stamps_of(LEDGER.reached_from(file.name, file.path))
    return Registry(loader.manager, loader.sources, tuple(loader.entries), base.failures, files, loaded_with)


def _load_entry_point(loader: _Loader, point: EntryPoint, source: str) -> None:
    package = point.module.partition(".")[0]
    if source == BUILT_IN:
        LEDGER.harness.add(package)
        loader.add(point.load(), source)
        return
    LEDGER.plugins.add(package)
    with as_plugin(source), leaving_no_trace(seed=0):
        LEDGER.note(source, package)
        watched_import(point.module)
        loader.add(point.load(), source)


class _Loader:
    """Registers plugins with one manager. A plugin that fails on the way leaves nothing behind."""

    def __init__(self, base: Registry | None = None) -> None:
        self.manager = PluginManager()
        self.sources = dict(base.sources) if base else {}
        self.entries = list(base.entries) if base else []
        for plugin in self.sources:
            self.manager.register(plugin)

    def add(self, plugin: ModuleType, source: str) -> bool:
        """False if the plugin has neither components nor hooks."""
        if self.manager.is_registered(plugin):
            return True
        try:
            self.manager.register(plugin)
            self.manager.check_pending()
            components = self._components_of(plugin)
        except BaseException:
            if self.manager.is_registered(plugin):
                self.manager.unregister(plugin)
            raise
        self.sources[plugin] = source
        self.entries += [Entry(component, source) for component in dict.fromkeys(components)]
        return bool(components or self.manager.get_hookcallers(plugin))

    def _components_of(self, plugin: ModuleType) -> list[Component]:
        hook = "foldgap_components"
        components = self.manager.ask(plugin, hook) if hasattr(plugin, hook) else components_in(plugin)
        for component in components:
            if not isinstance(component, Component):
                raise TypeError(f"{hook}() returned {component!r}, which lacks a decorator such as @foldgap.learner")
            component.parameters  # noqa: B018 - an annotation that does not resolve should fail here, by plugin
        return components
