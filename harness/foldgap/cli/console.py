"""What all commands share: plain output, and errors without tracebacks."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from foldgap.api.listener import Listener
from foldgap.cli.interruption import interruption
from foldgap.cli.status import Status
from foldgap.component.errors import FoldgapError
from foldgap.report.document import printable

_MOST_PROBLEMS_SHOWN = 100

Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file that supplies components or hooks. Can be repeated."),
]


def say(*lines: str, error: bool = False) -> None:
    for line in lines:
        typer.echo(printable(line), err=error)


class Terminal(Listener):
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._bar: Any = None

    def warn(self, message: str) -> None:
        say(f"warning: {message}", error=True)

    def fitting_begins(self) -> None:
        interruption.advice = "Finished fits are stored; run again to go on."
        if sys.stderr.isatty() and self._bar is None:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = *Progress.get_default_columns(), MofNCompleteColumn()
            progress = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
            self._bar = self._stack.enter_context(progress)
            self._task = self._bar.add_task("Fitting", total=None)

    def advance(self, done: int, total: int) -> None:
        if self._bar:
            self._bar.update(self._task, completed=done, total=total)


@contextmanager
def command() -> Iterator[Terminal]:
    try:
        with ExitStack() as stack:
            terminal = Terminal(stack)
            warnings.showwarning = lambda message, *_, **__: terminal.warn(str(message))
            yield terminal
    except FoldgapError as error:
        if not interruption.happened:  # If so, the error is only what became of the interrupt.
            say(*error.problems[:_MOST_PROBLEMS_SHOWN], error=True)
            if (more := len(error.problems) - _MOST_PROBLEMS_SHOWN) > 0:
                say(f"... and {more:,} more problems", error=True)
        raise typer.Exit(Status.BAD_INPUT) from None
