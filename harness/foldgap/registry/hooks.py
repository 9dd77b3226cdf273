"""The hooks that plugins can implement, and the one manager that calls them. The built-ins use the same ones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from foldgap.analysis.model import Analysis
    from foldgap.component.definition import Component
    from foldgap.report.parts import ReportPart

_hookspec = pluggy.HookspecMarker("foldgap")


class Hookspecs:
    @_hookspec
    def foldgap_components(self) -> Iterable[Component] | None:
        """The plugin's components. A plugin without this hook supplies whatever its module decorates."""

    @_hookspec
    def foldgap_report_parts(self, analysis: Analysis) -> Iterable[ReportPart] | None:
        """Findings, sections, figures and sentences on methods, to add to a run's report."""


class PluginManager(pluggy.PluginManager):
    def __init__(self) -> None:
        super().__init__("foldgap")
        self.add_hookspecs(Hookspecs)

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """A hook works with or without `@foldgap.hookimpl`."""
        is_hook = name.startswith("foldgap_") and hasattr(Hookspecs, name)
        return super().parse_hookimpl_opts(plugin, name) or ({} if is_hook else None)

    def ask(self, plugin: object, hook: str, **arguments: Any) -> list[Any]:
        """What one plugin's hook returns or yields. Plugins are asked singly, so that a failure is one plugin's."""
        caller = self.subset_hook_caller(hook, self.get_plugins() - {plugin})
        return [item for answer in caller(**arguments) for item in answer]
