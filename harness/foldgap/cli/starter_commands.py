"""The commands that help someone start: on a data file, from an example, or on a plugin."""

from pathlib import Path
from typing import Annotated

import typer

from foldgap.cli.console import Plugins, command, say
from foldgap.cli.suite_commands import NoFigures
from foldgap.component.errors import FoldgapError

Target = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column to predict.")]
Positive = Annotated[str | None, typer.Option(metavar="LABEL", help="The class to detect, such as the bad outcome.")]


def init(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A data file.")] = None,
    target: Target = None,
    positive: Positive = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet.")] = None,
    columns: Annotated[str | None, typer.Option(metavar="A,B,...", help="Names for a headerless file.")] = None,
    missing: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Means missing. Can be repeated.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar="MARK", help="The decimal mark, if it is ambiguous.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Unless UTF-8, UTF-16 or cp1252.")] = None,
    example: Annotated[str | None, typer.Option(metavar="NAME", help="Copy this shipped suite instead.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file to create; suite.toml, or NAME.toml for an example.")
    ] = None,
) -> None:
    """Write a suite for a data file, or copy an example."""
    with command():
        if example is not None and file is None:
            from foldgap.api.examples import copy_example

            written = copy_example(example, out)
            say(f"Wrote {written}. Next: foldgap run {written}")
            return
        if file is None or target is None or example is not None:
            raise FoldgapError("write `foldgap init FILE --target COLUMN`, or `foldgap init --example NAME`")
        from foldgap.api.first_suite import init_suite

        names = None if columns is None else [name.strip() for name in columns.split(",")]
        reading = {"sheet": sheet, "encoding": encoding, "decimal": decimal, "columns": names, "missing": missing}
        say(*init_suite(file, out or Path("suite.toml"), target=target, positive=positive, **reading))


def describe(
    source: Annotated[
        str, typer.Argument(metavar="SUITE_OR_DATASET", help="A suite, a dataset's name, or a data file.")
    ],
    target: Target = None,
    positive: Positive = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder; reports/<name>-description/.")] = None,
    no_figures: NoFigures = False,
    plugin: Plugins = None,
) -> None:
    """Explore data: balance, missing cells, summaries, figures, a tree and rules."""
    with command():
        from foldgap.api.description import describe

        description = describe(
            source, target=target, positive=positive, out=out, figures=not no_figures, plugins=plugin or ()
        )
    say(f"Description: {description.folder}")


def new_plugin(name: Annotated[str, typer.Argument(help="The package's name, such as foldgap-mine.")]) -> None:
    """Write a plugin package, ready to install and test."""
    with command():
        from foldgap.api.plugin_template import write_plugin

        folder = write_plugin(name)
    say(f"Wrote {folder}. Next:", f'  pip install -e "./{folder}[test]"', f"  pytest {folder}")
