"""Keeping what one plugin adds to `sys.path` from the others, so that two can each have a helper called `utils`."""

import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, ModuleType
from typing import NamedTuple

LOCK = threading.RLock()
"""`sys.path` belongs to the process, and a Dask worker loads plugins from several threads."""


class Folders(NamedTuple):
    """What a plugin has put before and after the ordinary search path."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()

    def around(self, path: Iterable[str]) -> list[str]:
        return [*self.before, *path, *self.after]


class Habitat:
    """A plugin's own folders, and the modules that it found in them. Python sees both only while the plugin runs."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.folders = Folders()
        self.private: set[str] = set()
        """The top-level names of the modules from its folders."""
        self.modules: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._ordinary: list[str] = []

    @property
    def ordinary_path(self) -> list[str]:
        """The search path without any plugin's folders."""
        return self._ordinary if self.source else list(sys.path)

    @contextmanager
    def entered(self) -> Iterator[None]:
        outer = _entered[-1]
        outer._leave()
        self._enter()
        _entered.append(self)
        try:
            yield
        finally:
            _entered.pop()
            self._leave()
            outer._enter()

    def _enter(self) -> None:
        self._ordinary = list(sys.path)
        sys.path[:] = self.folders.around(sys.path)
        self._hidden = _take_modules(self.private)
        sys.modules.update(self.modules)

    def _leave(self) -> None:
        self.folders = self.folders_now()
        sys.path[:] = self.ordinary_path
        self.modules = _take_modules(self.private)
        sys.modules.update(self._hidden)

    def folders_now(self) -> Folders:
        ordinary = self.ordinary_path
        if sys.path == ordinary:
            return Folders()
        spare = Counter(sys.path) - Counter(ordinary)
        end = max((place for place, each in enumerate(sys.path) if each in ordinary), default=0)
        before = dict.fromkeys(str(each) for each in sys.path[:end] if each in spare)
        after = dict.fromkeys(str(each) for each in sys.path[end:] if each in spare and each not in ordinary)
        return Folders(tuple(before), tuple(each for each in after if each not in before))

    def claim(self, module: str, location: Path) -> None:
        """Makes a module private if it is not loaded yet, and lies outside the ordinary path."""
        ordinary = {Path(each).resolve() for each in self.ordinary_path}
        own = {Path(each).resolve() for each in self.folders_now().around(())} - ordinary
        if module not in sys.modules and location.parent.resolve() in own:
            self.private.add(module)


_entered = [Habitat("")]
"""The one without a source holds while no plugin runs. `sys.path` is then the caller's, and may change at any time."""
_habitats: dict[str, Habitat] = {}


def habitat_of(source: str) -> Habitat:
    return _habitats.get(source) or _habitats.setdefault(source, Habitat(source))


def forget_habitat(source: str) -> None:
    _habitats.pop(source, None)


def current_habitat() -> Habitat:
    return _entered[-1]


def owner_of(definition: type | FunctionType) -> str | None:
    """The plugin whose private helper defines this class or function, if any."""
    helpers = {each.source: each.modules.get(definition.__module__) for each in _habitats.values()}
    return next((each for each in helpers if getattr(helpers[each], definition.__name__, None) is definition), None)


def forget_modules(names: set[str]) -> None:
    """Has these top-level modules loaded afresh by their next import."""
    _take_modules(names)
    for each in _habitats.values():
        each.modules = {name: module for name, module in each.modules.items() if name.partition(".")[0] not in names}


def _take_modules(names: set[str]) -> dict[str, ModuleType]:
    """Removes these top-level modules, and their submodules, from `sys.modules`."""
    packages = tuple(f"{name}." for name in names if hasattr(sys.modules.get(name), "__path__"))
    inner = [name for name in list(sys.modules) if name.startswith(packages)] if packages else []
    return {name: sys.modules.pop(name) for name in (*names, *inner) if name in sys.modules}
