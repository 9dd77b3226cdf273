"""Describing the data of a suite, a built-in dataset or a file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from foldgap.api.arguments import check_arguments
from foldgap.api.data_file import open_file
from foldgap.api.listener import Listener
from foldgap.api.plugins import PluginPaths, open_registry
from foldgap.component.dataset import Dataset, Frame
from foldgap.component.errors import FoldgapError
from foldgap.plan.datasets import load_all, load_dataset, none_present
from foldgap.registry import Registry
from foldgap.report.description import description
from foldgap.report.folder import ensure_writable, write_folder
from foldgap.report.render.html import to_html
from foldgap.report.render.markdown import to_markdown
from foldgap.suite.parser import SuiteSource, load_suite, parse_component
from foldgap.suite.values import plain_document

MARKDOWN, PAGE = "description.md", "description.html"
_OWNER = "describe"


@dataclass(frozen=True)
class Description:
    markdown: str = field(repr=False)
    folder: Path
    """Holds description.md, its figures, and description.html."""


class _Subject(NamedTuple):
    name: str
    datasets: Mapping[str, Dataset]
    absent: Mapping[str, str]


def describe(
    source: SuiteSource | Frame,
    *,
    target: str | None = None,
    positive: str | None = None,
    out: str | os.PathLike[str] | None = None,
    figures: bool = True,
    plugins: PluginPaths = (),
) -> Description:
    """Writes a description of the data. Findings of the audit are shown, and do not stop it.

    Args:
        source: A suite (path or dict), the name of a built-in dataset, or a data file or DataFrame with `target`.
        target: The column to predict, in a data file or DataFrame.
        positive: Its class of interest. If needed and not given, one is chosen and the description says so.
        out: The folder; by default `reports/<name>-description`.
        figures: Whether to draw figures.
        plugins: Local plugin files that the suite needs.
    """
    check_arguments(source=source, out=out, figures=figures)
    if out is False:
        raise FoldgapError("describe always writes its description; give out a folder, or leave it out")
    registry = open_registry(plugins, Listener())
    subject = _read(source, target, positive, registry)
    folder = Path("reports", f"{subject.name}-description") if out is None else Path(out)
    ensure_writable(folder, (MARKDOWN, PAGE), owner=_OWNER)
    document = description(subject.name, subject.datasets, subject.absent, registry, figures=figures)
    markdown = to_markdown(document)
    write_folder(folder, {MARKDOWN: markdown, PAGE: to_html(document), **document.figure_files}, owner=_OWNER)
    return Description(markdown, folder)


def _read(source: Any, target: str | None, positive: str | None, registry: Registry) -> _Subject:
    is_path = isinstance(source, str | os.PathLike)
    if isinstance(source, Mapping) or (is_path and Path(source).suffix.lower() == ".toml"):
        if target is not None or positive is not None:
            raise FoldgapError("a suite names its own target and positive class; leave out --target and --positive")
        return _of_suite(source, registry)
    if target is not None:
        name = Path(source).stem if is_path else "table"
        given = {"target": target} if positive is None else {"target": target, "positive": positive}
        data, unknown = open_file({"path": Path(source) if is_path else source, **given}, registry)
        if unknown:
            note = f'The positive class is "{unknown.guess}". {unknown.why}'
            data = replace(data, notes=(*data.notes, note))
        return _Subject(name, {name: data}, {})
    if not is_path or Path(source).suffix or Path(source).is_file():
        raise FoldgapError(
            f"{source if is_path else 'a table'} is no suite, so name the column to predict with --target"
        )
    if positive is not None:
        raise FoldgapError(f"{source} has its own positive class; leave out --positive")
    spec = parse_component("dataset", os.fspath(source), registry=registry)
    return _Subject(spec.name, {spec.label: load_dataset(spec)}, {})


def _of_suite(source: SuiteSource, registry: Registry) -> _Subject:
    suite = load_suite(plain_document(source), registry)
    datasets, absent, problems = load_all(suite.name, suite.datasets, lambda spec: (spec.label, load_dataset(spec)))
    if problems or not datasets:
        raise FoldgapError(*problems or none_present(suite, absent))
    return _Subject(Path(suite.name).stem, dict(datasets), absent)
