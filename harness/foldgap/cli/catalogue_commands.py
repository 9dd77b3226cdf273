"""The commands that show what is installed."""

import json
from typing import Annotated

import typer

from foldgap.cli.console import Plugins, command, say


def list_(
    kind: Annotated[
        str | None, typer.Argument(metavar="[KIND]", help="datasets, preprocessors, learners, validators or metrics.")
    ] = None,
    plugin: Plugins = None,
) -> None:
    """List the installed components, and where each comes from."""
    with command() as terminal:
        from foldgap.api.plugins import open_registry
        from foldgap.api.reference import listing

        say(*listing(open_registry(plugin or (), terminal), kind))


def show(name: Annotated[str, typer.Argument(help="A component's name.")], plugin: Plugins = None) -> None:
    """Explain a component and its parameters."""
    with command() as terminal:
        from foldgap.api.plugins import open_registry
        from foldgap.api.reference import explanation

        say(*explanation(open_registry(plugin or (), terminal), name))


def schema(plugin: Plugins = None) -> None:
    """Print the JSON Schema of suites, for completion in editors."""
    with command() as terminal:
        from foldgap.api.plugins import open_registry
        from foldgap.suite.schema import suite_schema

        typer.echo(json.dumps(suite_schema(open_registry(plugin or (), terminal)), indent=1))
