"""A document as one HTML page that requests nothing."""

import html
import math
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from foldgap.report.document import (
    Block,
    Bullets,
    Document,
    Figure,
    Folded,
    Listing,
    Number,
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

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
<nav aria-label="Sections">{contents}</nav>
<main>
{body}
</main>
<script>{script}</script>
</body>
</html>
"""


def to_html(document: Document) -> str:
    script = _asset("sorting.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    parts = list(enumerate(document.blocks))
    return _PAGE.format(
        title=_escaped(document.title),
        policy=f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        style=_asset("page.css"),
        contents=" ".join(
            f'<a href="#part-{at}">{_escaped(block.title)}</a>' for at, block in parts if isinstance(block, Section)
        ),
        body="\n".join(f'<div id="part-{at}">{_block(block, 2)}</div>' for at, block in parts),
        script=script,
    )


def blocks_to_html(blocks: Sequence[Block], level: int = 2) -> str:
    return "\n".join(_block(block, level) for block in blocks)


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _block(block: Block, level: int) -> str:
    match block:
        case Section(title, blocks):
            return f"<h{level}>{_escaped(title)}</h{level}>\n{blocks_to_html(blocks, level + 1)}"
        case Paragraph(text, aside):
            return f'<p class="aside">{_text(text)}</p>' if aside else f"<p>{_text(text)}</p>"
        case Bullets():
            items = (
                f"<li>{_text(text)}{_block(Bullets(details), level) if details else ''}</li>"
                for text, details in block.points()
            )
            return "\n".join(["<ul>", *items, "</ul>"])
        case TextTable():
            return _table(block)
        case Figure(_, caption, svg):
            source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            image = f'<div class="wide"><img alt="{_escaped(caption)}" src="{source}"></div>'
            return f"<figure>{image}<figcaption>{_escaped(caption)}</figcaption></figure>"
        case Listing(text):
            return "<pre>" + "\n".join(map(_escaped, text.split("\n"))) + "</pre>"
        case Folded(summary, blocks):
            return f"<details><summary>{_escaped(summary)}</summary>\n{blocks_to_html(blocks, level)}\n</details>"


def _table(table: TextTable) -> str:
    kinds = [' class="number"' if numeric else "" for numeric in table.numeric]
    header = "".join(f"<th{kind}>{_escaped(name)}</th>" for name, kind in zip(table.header, kinds, strict=True))
    rows = "\n".join(
        f"<tr>{''.join(_cell(cell, kind) for cell, kind in zip(row, kinds, strict=True))}</tr>" for row in table.rows
    )
    return f'<div class="wide"><table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}\n</tbody>\n</table></div>'


def _cell(cell: Text, kind: str) -> str:
    if not isinstance(cell, Number):
        return f'<td class="prose">{_text(cell)}</td>' if len(plain(cell)) > 30 else f"<td{kind}>{_text(cell)}</td>"
    value = f' data-value="{cell.value:.9g}"' if cell.value is not None and math.isfinite(cell.value) else ""
    # A number's line may break before its bracket, and nowhere else.
    number, bracket, extent = _escaped(cell.text).partition(" (")
    return f"<td{kind}{value}>{number}{f' <wbr><small>({extent}</small>' if bracket else ''}</td>"


def _text(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    if not isinstance(span, Strong):
        return _escaped(plain(span))
    kind = f' class="{span.tone}"' if span.tone else ""
    return f"<strong{kind}>{_escaped(span.text)}</strong>"


def _escaped(text: str) -> str:
    return html.escape(printable(text))
