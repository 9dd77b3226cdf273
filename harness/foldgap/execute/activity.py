"""What a worker is doing, in memory that it shares with its parent, which reads it when the worker dies or hangs."""

import time
from collections.abc import Sequence
from math import inf
from mmap import mmap

_SETUP_SECONDS = 120.0
"""How far a factory's imports and compilation may go past the timeout."""
_ITEMS_BEGUN, _DEADLINE, _OUTERMOST, _INNERMOST, _SINCE = range(5)


class Activity:
    """All zeros mean idle."""

    SIZE = 5 * 8

    def __init__(self, memory: mmap) -> None:
        self._values = memoryview(memory).cast("d")

    @property
    def position(self) -> int:
        """The place in its task of the item that was begun last; -1 between tasks."""
        return int(self._values[_ITEMS_BEGUN]) - 1

    @position.setter
    def position(self, place: int) -> None:
        self._values[_ITEMS_BEGUN] = place + 1

    def start_clock(self, timeout: float | None, is_fitting: bool) -> None:
        self._values[_DEADLINE] = time.monotonic() + (timeout or inf) + (0 if is_fitting else _SETUP_SECONDS)

    def stop_clock(self) -> None:
        self._values[_DEADLINE] = 0

    def is_overdue(self) -> bool:
        return 0 < self._values[_DEADLINE] < time.monotonic()

    def note_running(self, marks: Sequence[int]) -> None:
        """`marks` are those of the running components, from the outermost."""
        self._values[_OUTERMOST], self._values[_INNERMOST] = (marks[0], marks[-1]) if marks else (0, 0)
        self._values[_SINCE] = time.monotonic()

    def culprit(self, timeout: float = 0) -> int:
        """The mark of the component to blame for a crash, or for passing this timeout."""
        # An ensemble whose many members add up to the timeout is to blame itself, and not the one that ran last.
        is_shared = time.monotonic() - self._values[_SINCE] < timeout / 2
        return int(self._values[_OUTERMOST if is_shared else _INNERMOST])
