"""A document as GitHub's markdown."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote

from tabulate import tabulate

from foldgap.report.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Folded,
    Listing,
    Paragraph,
    Section,
    Span,
    Strong,
    Text,
    TextTable,
    plain,
    printable,
    spans,
)

# An underscore inside a word marks nothing up, and is left alone so that `naive_bayes` reads well in the source.
_MARKUP = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_MOST_PADDED_ROWS = 25
_WIDEST_PADDED_CELL = 60
_LIST_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")


def to_markdown(document: Document) -> str:
    return f"# {_escaped(document.title)}\n\n{blocks_to_markdown(document.blocks)}"


def blocks_to_markdown(blocks: Sequence[Block], level: int = 2) -> str:
    return "\n".join(f"{_block(block, level)}\n" for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Section(title, blocks):
            return f"{'#' * level} {_escaped(title)}\n\n{blocks_to_markdown(blocks, level + 1)}".rstrip()
        case Paragraph(text):
            return _line(text)
        case Bullets():
            return "\n".join("- " + "\n  - ".join(map(_line, [text, *details])) for text, details in block.points())
        case TextTable():
            return _table(block)
        case Figure(file, caption):
            return f"![{_escaped(caption)}]({quote(file)})\n\n*{_escaped(caption)}*"
        case Listing(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return "\n".join([f"{fence}text", *map(printable, text.split("\n")), fence])
        case Folded(summary, blocks):
            inside = blocks_to_markdown(blocks, level)
            return f"<details>\n<summary>{html.escape(printable(summary))}</summary>\n\n{inside}\n</details>"


def _table(table: TextTable) -> str:
    header = [_escaped(name) for name in table.header]
    rows = [[_text(cell) for cell in row] for row in table.rows]
    alignment = ["right" if numeric else "left" for numeric in table.numeric]
    if 0 < len(rows) <= _MOST_PADDED_ROWS and max(len(cell) for row in rows for cell in row) <= _WIDEST_PADDED_CELL:
        return tabulate(rows, header, tablefmt="pipe", disable_numparse=True, colalign=alignment)
    # Padding makes a small table readable in the source, and a large one too big for GitHub to show.
    rule = ["--:" if side == "right" else ":--" for side in alignment]
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))


def _line(text: Text) -> str:
    return _LIST_MARKER.sub(r"\1\\", _text(text).strip())


def _text(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    if not isinstance(span, Strong):
        return _escaped(plain(span))
    return f"**{_escaped(span.text).strip()}**" if span.text.strip() else ""


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text)).replace("<", "&lt;").replace(">", "&gt;")
