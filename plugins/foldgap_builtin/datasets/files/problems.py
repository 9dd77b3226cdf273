"""Collects the user's mistakes, so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager

from foldgap import PositiveUnknown, Problem

_MOST_REPORTED = 20


class Problems:
    def __init__(self) -> None:
        self._found: list[tuple[str | None, str]] = []
        self._last: Problem | None = None

    def add(self, problem: str, parameter: str | None = None) -> None:
        self._found.append((parameter, problem))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except Problem as error:
            self._last = error
            self._found += [(error.parameter, problem) for problem in error.problems]

    def raise_any(self) -> None:
        if not self._found:
            return
        if len(self._found) == 1 and isinstance(self._last, PositiveUnknown):
            raise self._last  # With its guess, which a merged problem would lose.
        parameters = {parameter for parameter, _ in self._found}
        shared = parameters.pop() if len(parameters) == 1 else None
        lines = [problem if parameter == shared else f"{parameter}: {problem}" for parameter, problem in self._found]
        if len(lines) > _MOST_REPORTED:
            lines[_MOST_REPORTED:] = [f"and {len(lines) - _MOST_REPORTED:,} more problems"]
        raise Problem(*lines, parameter=shared)
