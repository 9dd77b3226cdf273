"""The exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    CELLS_FAILED = 1
    BAD_INPUT = 2
    INFLATED = 3
    INTERRUPTED = 130
