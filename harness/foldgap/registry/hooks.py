"""The hooks that plugins can implement, and the one manager that calls them. The built-ins use the same ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from inspect import getfullargspec, isroutine
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from foldgap.analysis.model import Analysis
    from foldgap.component.dataset import Dataset, Identifier
    from foldgap.component.definition import Component
    from foldgap.component.finding import Finding
    from foldgap.component.table import Ints, Table
    from foldgap.report.description import Described
    from foldgap.report.document import Block
    from foldgap.report.parts import ReportPart

_PREFIX = "foldgap_"
_hookspec = pluggy.HookspecMarker("foldgap")


class Hookspecs:
    @_hookspec
    def foldgap_components(self) -> Iterable[Component] | None:
        """The plugin's components. A plugin without this hook supplies whatever its module decorates."""

    @_hookspec
    def foldgap_defaults(self) -> Mapping[str, Any] | None:
        """Any of "baseline", "validators", "metrics", "shortcuts" and "reader". The first to give a key decides it."""

    @_hookspec
    def foldgap_audit_checks(self) -> Iterable[Callable[..., Iterable[Finding] | None]] | None:
        """Functions of a dataset. One that has the parameter `earlier` also gets the findings so far."""

    @_hookspec
    def foldgap_identifiers(self, dataset: Dataset) -> Iterable[Identifier] | None:
        """The features that identify people. If this fails, or no plugin has it, reports name no value at all."""

    @_hookspec
    def foldgap_starter_grid(
        self, table: Table, patients: Ints, dataset: Dataset, followed: Sequence[Finding]
    ) -> Iterable[str] | None:
        """The lines of TOML that `init` writes beside the dataset. The first plugin that gives any decides."""

    @_hookspec
    def foldgap_report_parts(self, analysis: Analysis) -> Iterable[ReportPart] | None:
        """Findings, sections, figures and sentences on methods, to add to a run's report."""

    @_hookspec
    def foldgap_description_sections(self, subject: Described) -> Iterable[Block] | None:
        """What `describe` says about one dataset."""


_HOOKS = [each.removeprefix(_PREFIX) for each in vars(Hookspecs) if each.startswith(_PREFIX)]


class PluginManager(pluggy.PluginManager):
    def __init__(self) -> None:
        super().__init__("foldgap")
        self.add_hookspecs(Hookspecs)

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """A hook works with or without `@foldgap.hookimpl`. A mistyped one is refused, as it would never be called."""
        if not (name.startswith(_PREFIX) and (close := get_close_matches(name.removeprefix(_PREFIX), _HOOKS, 1, 0.8))):
            return super().parse_hookimpl_opts(plugin, name)
        meant, hook = _PREFIX + close[0], getattr(plugin, name)
        _, *offered = getfullargspec(getattr(Hookspecs, meant)).args
        if name != meant or not isroutine(hook) or not set(getfullargspec(hook).args) <= {*offered, "self"}:
            raise TypeError(f"{name} is not a hook; write: def {meant}({', '.join(offered)})")
        return super().parse_hookimpl_opts(plugin, name) or {}

    def ask(self, plugin: object, hook: str, **arguments: Any) -> list[Any]:
        """What one plugin's hook returns or yields. Plugins are asked singly, so that a failure is one plugin's."""
        caller = self.subset_hook_caller(hook, self.get_plugins() - {plugin})
        answers = (each.items() if isinstance(each, Mapping) else each for each in caller(**arguments))
        return [item for answer in answers for item in answer]
