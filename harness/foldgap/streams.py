"""Standard output and error that never raise, so that a full disk or a closed pipe cannot cut a command short."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any


class _Outlet(io.FileIO):
    """After a write has failed, it keeps the reason and discards the rest."""

    failure = ""

    def write(self, data: Any, /) -> int:
        if not self.failure:
            try:
                return super().write(data)
            except OSError as error:
                self.failure = error.strerror or str(error)
        return len(data)


def guard_streams() -> Callable[[], str]:
    """Returns a function that flushes standard output, and tells why it could not be written, if so."""
    output = _guard("stdout")
    _guard("stderr")

    def output_failure() -> str:
        sys.stdout.flush()
        return output.failure if output else ""

    return output_failure


def _guard(name: str) -> _Outlet | None:
    stream = getattr(sys, name)
    if stream is None:  # The caller closed it.
        outlet, encoding = _Outlet(os.devnull, "w"), "utf-8"
    elif stream is not getattr(sys, f"__{name}__"):  # A program that calls `main` has its own.
        return None
    elif stream.isatty():
        stream.reconfigure(errors="replace")
        return None
    else:
        outlet, encoding = _Outlet(stream.fileno(), "w", closefd=False), stream.encoding
    # A label that the stream cannot encode is no reason to fail either.
    setattr(sys, name, io.TextIOWrapper(io.BufferedWriter(outlet), encoding, errors="replace", line_buffering=True))
    return outlet
