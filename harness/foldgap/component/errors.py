"""Errors that are meant for the user, and are shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_LISTED = 12
_LONGEST_LINE = 300


class FoldgapError(Exception):
    """Everything that is wrong with a suite, its data or its output folder: one line for each problem."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problem(FoldgapError):
    """Raised by a component that cannot work with what it was given. foldgap adds the place in the suite."""

    def __init__(self, *problems: str, parameter: str | None = None) -> None:
        super().__init__(*problems)
        self.parameter = parameter


class NotApplicable(Problem):
    """Raised where a leaky arm has no meaning. From a shortcut, it gives no arm; from a validator, one that is n/a."""


def one_line(error: BaseException) -> str:
    """An error or a warning, by its type and the first line of its message."""
    first_line = str(error).strip().partition("\n")[0][:_LONGEST_LINE]
    return f"{type(error).__name__}: {first_line}".removesuffix(": ")


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about a mistyped name: the nearest choice, or else the choices."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(wrong.casefold(), by_folded, n=1):
        return f'did you mean "{by_folded[close[0]]}"?'
    if not by_folded:
        return "there is none to choose from"
    listed = ", ".join(f'"{choice}"' for choice in list(by_folded.values())[:_MOST_CHOICES_LISTED])
    more = len(by_folded) - _MOST_CHOICES_LISTED
    return f"choose from {listed}" + (f" and {more} more" if more > 0 else "")
