"""Paragraphs, lists and tables on a terminal. Nothing is read as rich's markup."""

from collections.abc import Iterable

import rich.box
import rich.table
import rich.text
from rich.console import Console

from foldgap.report.document import Block, Bullets, Paragraph, Section, Strong, Text, TextTable, plain, printable, spans

_STYLES = {None: "bold", "good": "bold cyan", "bad": "bold red"}


def print_blocks(blocks: Iterable[Block], console: Console) -> None:
    for block in blocks:
        match block:
            case Section(title, inside):
                console.print()
                console.print(_text(Strong(title), console))
                print_blocks(inside, console)
            case Paragraph(text, aside):
                console.print(_text(text, console), style="dim" if aside else None)
            case Bullets():
                for text, details in block.points():
                    console.print(_hanging("-", text, console))
                    for detail in details:
                        console.print(_hanging("  -", detail, console))
            case TextTable():
                console.print(_table(block, console))


def _hanging(mark: str, text: Text, console: Console) -> rich.text.Text:
    lines = _text(text, console).wrap(console, max(20, console.width - len(mark) - 1), overflow="fold")
    for line in lines:
        line.rstrip()
    return rich.text.Text(f"{mark} ") + rich.text.Text("\n" + " " * (len(mark) + 1)).join(lines)


def _table(table: TextTable, console: Console) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=0)
    for name, numeric in zip(table.header, table.numeric, strict=True):
        drawn.add_column(_text(name, console), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold")
    for row in table.rows:
        drawn.add_row(*(_text(cell, console) for cell in row))
    return drawn


def _text(text: Text, console: Console) -> rich.text.Text:
    line = rich.text.Text()
    for span in spans(text):
        shown = printable(plain(span)).encode(console.encoding, "backslashreplace").decode(console.encoding)
        line.append(shown, _STYLES[span.tone] if isinstance(span, Strong) else None)
    return line
