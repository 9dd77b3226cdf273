"""The commands. Each imports its work when it is called, so that `--help` and `list` start quickly."""

from typing import Annotated

import typer

import foldgap
from foldgap.cli import catalogue_commands, starter_commands, suite_commands

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    suite_commands.run,
    suite_commands.check,
    starter_commands.init,
    starter_commands.describe,
    catalogue_commands.list_,
    catalogue_commands.show,
    catalogue_commands.schema,
    starter_commands.new_plugin,
    suite_commands.store,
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
