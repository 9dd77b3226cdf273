"""The command line. It takes charge of Ctrl-C and of its output before it imports anything slow."""

import gc
import sys

from foldgap.cli.interruption import interruption
from foldgap.cli.status import Status


def main() -> None:
    # A command makes little cyclic garbage, and scanning the libraries' objects costs a tenth of a short run.
    gc.set_threshold(100_000)
    try:
        interruption.watch()
        status = _run()
    except BaseException as error:
        # A library that is interrupted while it loads may raise anything.
        if not (interruption.happened or isinstance(error, KeyboardInterrupt)):
            raise
        status = Status.INTERRUPTED
    finally:
        interruption.stop_watching()
        gc.freeze()
    if interruption.happened or status == Status.INTERRUPTED:
        print(f"Interrupted. {interruption.advice}".strip(), file=sys.stderr)
        status = Status.INTERRUPTED
    sys.exit(status)


def _run() -> int | str | None:
    from foldgap.streams import guard_streams

    output_failure = guard_streams()
    from foldgap.cli.application import app

    status = None
    try:
        app(prog_name="foldgap")
    except SystemExit as ending:
        status = ending.code
    if (reason := output_failure()) and status != Status.INTERRUPTED:
        print(f"cannot write to standard output ({reason}); no other file is affected", file=sys.stderr)
        return status or Status.BAD_INPUT
    return status
