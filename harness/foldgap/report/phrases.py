"""How numbers, names and messages are written, so that every output writes them alike."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foldgap.analysis.model import Analysis, Board, Part
from foldgap.analysis.rows import Row, Score
from foldgap.component.spec import Spec
from foldgap.plan.model import PRE_SPLIT, Arm, Cell
from foldgap.report.document import Number

NOT_AVAILABLE = Number("n/a")
CELL_HEADER = ("Preprocessor", "Learner")

_LONGEST_MESSAGE = 600
_FOLDERS = re.compile(
    r"""
    (?<=["']) (?: / | [A-Za-z]:\\ ) [^"'\n]* [/\\]  # In quotes, a folder's name may hold spaces.
    | (?<![^\s(\[=]) (?: / | [A-Za-z]:\\ ) [^\s"']* [/\\]
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True)
class Scale:
    """Writes one metric's values: rates as percentages, and the rest as they are."""

    label: str
    percent: bool = False

    @classmethod
    def of(cls, metric: Spec) -> "Scale":
        return cls(metric.label, metric.traits.percent)

    def bare(self, value: float, sign: str = "") -> str:
        return f"{100 * value:{sign}z.2f}" if self.percent else f"{value:{sign}z.3f}"

    def text(self, value: float | None) -> str:
        if value is None or math.isnan(value):
            return NOT_AVAILABLE.text
        return self.bare(value) + "%" * self.percent

    def span(self, low: float, high: float) -> str:
        return f"{self.bare(low)} to {self.bare(high)}"

    def amount(self, difference: float) -> str:
        return self.bare(difference) + " points" * self.percent

    def limit(self, difference: float) -> str:
        """A threshold, with every digit that it has and no more."""
        if not self.percent:
            return f"{difference:g}"
        return f"{100 * difference:g} point" + "s" * (round(difference, 12) != 0.01)

    def number(self, value: float | None) -> Number:
        return Number(self.text(value), value)

    def change(self, difference: float | None) -> Number:
        return NOT_AVAILABLE if difference is None else Number(self.bare(difference, "+"), difference)

    def interval(self, low: float | None, high: float | None) -> Number:
        return NOT_AVAILABLE if low is None or high is None else Number(self.span(low, high), low)

    def range(self, score: Score) -> Number:
        """From the lowest repeat to the highest."""
        return self.interval(min(score.defined), max(score.defined)) if len(score.defined) > 1 else NOT_AVAILABLE

    def beside(self, value: float | None, extent: Number) -> Number:
        """A value with its interval or range in brackets."""
        return self.number(value) if extent.value is None else Number(f"{self.text(value)} ({extent.text})", value)


RATE, DECIMAL = Scale("", percent=True), Scale("")


def ranking_scale(board: Board) -> Scale:
    return Scale.of(board.ranking)


def ranking_labels(boards: Iterable[Board]) -> str:
    """Boards differ in their ranking metric where a default gave way to the next."""
    return " or ".join(dict.fromkeys(board.ranking.label for board in boards))


def share(value: float) -> str:
    """Whole percent, but never 0% for a few or 100% for nearly all."""
    if 0 < value < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= value < 1 else f"{value:.0%}"


def p_value(p: float) -> Number:
    return Number("< 0.001" if p < 0.001 else f"{p:.3f}", p)


def p_is(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def count(value: float) -> Number:
    """A count, or a mean of counts."""
    return Number(f"{value:,.1f}".removesuffix(".0"), value)


def number_range(values: Iterable[float], form: str = ",") -> str:
    """`3`, or `3 to 5`."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(end, form) for end in (ordered[0], ordered[-1])))


def class_counts(counts: Sequence[float]) -> str:
    return " / ".join(f"{each:,.0f}" for each in counts)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Iterable[str], most: int = 6) -> str:
    """`a, b and c`, or the first few and how many more."""
    items = list(names)
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sentence(text: str) -> str:
    """Ends a phrase. It is not capitalised, as it may start with a label."""
    return text if text.endswith((".", "!", "?")) else f"{text}."


def cell_names(cell: Cell) -> list[str]:
    return [cell.chain.label, cell.learner.label + " (baseline)" * cell.is_baseline]


def cell_columns(cells: Sequence[Cell]) -> list[tuple[str, list[str]]]:
    return [(name, [cell_names(cell)[at] for cell in cells]) for at, name in enumerate(CELL_HEADER)]


def model_name(cell: Cell) -> str:
    return "the majority class" if cell.is_baseline else paired_name(cell.chain.label, cell.learner.label)


def baseline_name(rows: Iterable[Row]) -> str:
    """What these rows had to beat. Always saying the majority class is one way of guessing."""
    return "guessing" if any(row.guess is not None for row in rows) else "the majority class"


def paired_name(preprocessor: str, learner: str) -> str:
    return learner if preprocessor == "none" else f"{learner} with {preprocessor}"


def place_name(analysis: Analysis, dataset: str, validator: str) -> str:
    return f"{dataset} under {validator}" if len(analysis.plan.suite.validators) > 1 else dataset


def board_name(analysis: Analysis, board: Board) -> str:
    return place_name(analysis, board.dataset.label, board.validator.label)


def has_shortcuts(boards: Iterable[Board]) -> bool:
    """Whether any leaky arm is another than the pre-split one, so that each must be named."""
    return any(leak.arm != PRE_SPLIT for board in boards for leak in board.leaks)


def shortcut_of(analysis: Analysis, arm: Arm) -> Spec:
    return next(spec for spec in analysis.plan.suite.shortcuts if spec.label == arm.shortcut)


def doing(shortcut: Spec) -> str:
    """As the subject of a sentence."""
    if not (words := shortcut.has("doing")):
        return f'The shortcut "{shortcut.label}"'
    return f"{words}" + f" ({shortcut.label})" * (shortcut.label != PRE_SPLIT.label)


def part_name(part: Part) -> str:
    return part.name + " before the split" * bool(part.steps)


def shows_first_repeat(cell: Cell) -> bool:
    """A written seed governs the first repeat alone, which is then the one to compare with a published figure."""
    return cell.validator.repeats > 1 and cell.has_written_seed


def shortened(message: str) -> str:
    line = " ".join(message.split())
    return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}..."


def portable(message: str) -> str:
    """A message without the folders and memory addresses of the machine that it came from."""
    return _ADDRESS.sub("", _FOLDERS.sub(".../", message))
