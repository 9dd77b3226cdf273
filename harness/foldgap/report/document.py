"""What a report says, apart from how it looks. Every string is plain text: the renderers escape it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

MOST_ROWS = 500
MOST_SIDE_ROWS = 100
"""For tables that only back up another one."""


@dataclass(frozen=True)
class Strong:
    text: str
    tone: Literal["good", "bad"] | None = None
    """Adds colour where the medium has it. The words must still say everything."""


@dataclass(frozen=True)
class Number:
    """A table cell that is aligned right and sorts by its value. Cells without a value sort last."""

    text: str
    value: float | None = None


Span: TypeAlias = str | Strong | Number
Text: TypeAlias = Span | Sequence["Text"]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    aside: bool = False
    """Small print, such as how to read the table above."""


@dataclass(frozen=True)
class Point:
    """A list item with a list of its own. Empty details are left out."""

    text: Text
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text | Point]

    def points(self) -> Iterator[tuple[Text, list[Span]]]:
        for item in self.items:
            yield (item.text, list(filter(None, spans(item.details)))) if isinstance(item, Point) else (item, [])


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[Text]]

    @classmethod
    def of_columns(cls, columns: Sequence[tuple[str, Sequence[Text]]]) -> TextTable:
        return cls([name for name, _ in columns], list(zip(*(cells for _, cells in columns), strict=True)))

    def pick(self, places: Sequence[int]) -> TextTable:
        """Only these columns."""
        return TextTable([self.header[at] for at in places], [[row[at] for at in places] for row in self.rows])

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[at], Number) for row in self.rows) for at in range(len(self.header))]


@dataclass(frozen=True)
class Figure:
    """Made by `foldgap.figures.draw`."""

    file: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Listing:
    """Lines in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


Block: TypeAlias = Paragraph | Bullets | TextTable | Figure | Listing | Folded | Section


class Document:
    def __init__(self, title: str, blocks: Sequence[Block]) -> None:
        self.title = title
        self.figure_files: dict[str, str] = {}
        """Each figure's SVG, by its file's name."""
        self.blocks = list(map(self._adopted, blocks))

    def _adopted(self, block: Block) -> Block:
        """Gives each figure a file of its own, whatever plugins have named them, and refuses what is no block."""
        if not isinstance(block, Block):
            raise TypeError(f"{type(block)} is neither a block of foldgap.sections nor what draw returns")
        if any(isinstance(each, Iterator) for each in vars(block).values()):
            raise TypeError("give a block lists, and not generators or zip, as a report reads them more than once")
        if isinstance(block, Folded | Section):
            return replace(block, blocks=list(map(self._adopted, block.blocks)))
        if isinstance(block, Figure):
            while block.file in self.figure_files:
                block = replace(block, file=block.file.removesuffix(".svg") + "b.svg")
            self.figure_files[block.file] = block.svg
        return block


def spans(text: Text) -> Iterator[Span]:
    if isinstance(text, Span):
        yield text
    elif isinstance(text, Sequence):
        for part in text:
            yield from spans(part)
    else:
        raise TypeError(f"text should be a str, Strong or Number, or a list of them, not a {type(text).__name__}")


def plain(text: Text) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in spans(text))


def top_rows(table: TextTable, shown: int, noun: str = "rows", most: int | None = None) -> list[Block]:
    """A long table as its first rows, with the rest folded away. A rest of a few rows is not worth a fold."""
    if len(table.rows) <= shown + 3:
        return [table]
    rest = table.rows[shown:]
    folded = Folded(f"The other {len(rest):,} {noun}", bounded(replace(table, rows=rest), most))
    return [replace(table, rows=table.rows[:shown]), folded]


def bounded(table: TextTable, most: int | None = MOST_ROWS) -> list[Block]:
    """Cuts a table short, and says so, to keep the report of a huge grid small enough to open."""
    if most is None or len(table.rows) <= most:
        return [table]
    left_out = Paragraph(f"{len(table.rows) - most:,} more rows are not shown.", aside=True)
    return [replace(table, rows=table.rows[:most]), left_out]


def folded_table(summary: str, table: TextTable, legend: str, most: int = MOST_SIDE_ROWS) -> Folded:
    return Folded(summary, [*bounded(table, most), Paragraph(legend, aside=True)])


def printable(text: str) -> str:
    """Spells out line ends, control characters and direction overrides as Python would: `\\n`, `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or _is_spacing(each) else ascii(each)[1:-1] for each in text)


def _is_spacing(character: str) -> bool:
    # Persian and Indic words need the two joiners.
    return character in "\u200c\u200d" or unicodedata.category(character) == "Zs"
