"""The commands. Each imports its work when it is called, so that `--help` and `list` start quickly."""

from typing import Annotated

import typer

import foldgap
from foldgap.cli import catalogue, running, starting

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    running.run,
    running.check,
    starting.init,
    starting.describe,
    catalogue.list_,
    catalogue.show,
    catalogue.schema,
    starting.new_plugin,
    running.store,
):
    app.command(_command.__name__.rstrip("_").replace("_", "-"))(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"foldgap {foldgap.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Compare classifiers from one TOML file, and measure how much leakage inflates each score."""
