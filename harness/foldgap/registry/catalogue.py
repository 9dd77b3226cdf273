"""What the loaded plugins supply: components by name, and the answers to the other hooks."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from foldgap.component.definition import Component, Kind
from foldgap.component.errors import Problem, one_line, suggest
from foldgap.isolation.imports import as_plugin
from foldgap.registry.hooks import PluginManager

if TYPE_CHECKING:
    from foldgap.registry.discovery import PluginFile

_DEFAULTS = ("baseline", "validators", "metrics", "shortcuts", "reader")


@dataclass(frozen=True)
class Entry:
    component: Component
    source: str
    """The distribution's name, or the local file's."""

    @property
    def qualified_name(self) -> str:
        return f"{self.source}:{self.component.name}"

    def answers_to(self, name: str) -> bool:
        source, colon, bare = name.rpartition(":")
        return bare == self.component.name and (not colon or _normalised(source) == _normalised(self.source))


@dataclass(frozen=True)
class Registry:
    manager: PluginManager
    sources: Mapping[object, str]
    """Each plugin's module, with its distribution or file. The built-ins come first."""
    entries: tuple[Entry, ...]
    failures: tuple[str, ...] = ()
    """One line for each plugin that could not be loaded."""
    files: tuple[PluginFile, ...] = ()
    loaded_with: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each file, the versions or source hashes of the modules that loading it imported."""
    warn: Callable[[str], None] = warnings.warn
    _warned: set[tuple[str, str]] = field(default_factory=set, init=False)

    def answers(self, hook: str, **arguments: Any) -> list[tuple[str, Any]]:
        """All that the plugins return or yield from a hook, each with its source."""
        return [(source, each) for source, reply in self.replies(hook, **arguments) for each in reply or ()]

    def replies(self, hook: str, **arguments: Any) -> list[tuple[str, list[Any] | None]]:
        """For each plugin that has the hook: its source, and what it gives, or None if it fails."""
        having = [each.plugin for each in getattr(self.manager.hook, hook).get_hookimpls()]
        found: list[tuple[str, list[Any] | None]] = []
        for plugin in filter(having.__contains__, self.sources):
            reply = None
            with self.guard(self.sources[plugin], f"the hook {hook}"):
                reply = self.manager.ask(plugin, hook, **arguments)
            found.append((self.sources[plugin], reply))
        return found

    @cached_property
    def defaults(self) -> Mapping[str, Any]:
        """As a suite would write them. The built-ins answer first, so no other plugin can change theirs."""
        found: dict[str, Any] = {}
        for source, answer in self.answers("foldgap_defaults"):
            with self.guard(source, "the hook foldgap_defaults"):
                key, written = answer
                if key not in _DEFAULTS:
                    raise Problem(f'there is no default "{key}"; {suggest(key, _DEFAULTS)}')
                found.setdefault(key, self._tied_to(source, written))
        return found

    def _tied_to(self, source: str, written: Any) -> Any:
        """A plugin's name for its own component keeps that meaning when another plugin takes the name too."""
        if isinstance(written, list | tuple):
            return [self._tied_to(source, each) for each in written]
        table = {"use": written} if isinstance(written, str) else written
        sources = {entry.source for entry in self.entries if entry.answers_to(table["use"])}
        is_contested = source in sources and len(sources) > 1
        return {"label": table["use"], **table, "use": f"{source}:{table['use']}"} if is_contested else table

    @contextmanager
    def guard(self, source: str, what: str) -> Iterator[None]:
        """Around a plugin's code that the run can do without. However often it fails, that costs one warning."""
        try:
            with as_plugin(source):
                yield
        except (Exception, SystemExit) as error:
            if (source, what) not in self._warned:
                self._warned.add((source, what))
                self.warn(f"{what} of the plugin {source} failed, and is left out: {one_line(error)}")

    def of_kind(self, kind: Kind) -> list[Entry]:
        found = [entry for entry in self.entries if entry.component.kind == kind]
        return sorted(found, key=lambda entry: (entry.component.name, entry.source))

    def name_of(self, entry: Entry) -> str:
        """The shortest name that a suite can use for this entry."""
        rivals = [each for each in self.of_kind(entry.component.kind) if each.answers_to(entry.component.name)]
        return entry.component.name if len(rivals) == 1 else entry.qualified_name

    def find(self, kind: Kind, name: str) -> Entry:
        named = [entry for entry in self.entries if entry.answers_to(name)]
        found = [entry for entry in named if entry.component.kind == kind]
        if len(found) > 1:
            choices = " or ".join(f'"{entry.qualified_name}"' for entry in found)
            raise Problem(f'{len(found)} plugins supply the {kind} "{name}"; write {choices}')
        if found:
            return found[0]
        names = [entry.qualified_name if ":" in name else entry.component.name for entry in self.of_kind(kind)]
        if named:
            raise Problem(f'"{name}" is a {named[0].component.kind}, not a {kind}; see `foldgap list {kind}s`')
        raise Problem(f'there is no {kind} "{name}"; {suggest(name, names)}')


def _normalised(distribution: str) -> str:
    return distribution.lower().replace("_", "-").replace(".", "-")
