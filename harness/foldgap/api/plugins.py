"""The registry of one call: the installed plugins, and the caller's files."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from foldgap.api.arguments import is_path
from foldgap.api.listener import Listener
from foldgap.component.errors import FoldgapError
from foldgap.registry import PluginFile, Registry, with_files
from foldgap.suite.parameters import shown

PluginPaths = Iterable[str | os.PathLike[str]]


def open_registry(plugins: PluginPaths, listener: Listener) -> Registry:
    is_several = isinstance(plugins, Iterable) and not isinstance(plugins, str | bytes | os.PathLike)
    paths: list[Any] = list(plugins) if is_several else [] if plugins is None else [plugins]
    for each in paths:
        if not is_path(each):
            raise FoldgapError(
                f"plugins should be paths of Python files, not {shown(each)}; worker processes load each component "
                'from its file, so save it in one and write plugins=["mine.py"]'
            )
    registry = with_files(PluginFile.read(os.fspath(path)) for path in paths)
    for failure in registry.failures:
        listener.warn(failure)
    return replace(registry, warn=listener.warn)
