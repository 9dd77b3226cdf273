"""Keeping a leaderboard up to date inside a page that the user writes."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from foldgap.analysis.model import Analysis
from foldgap.component.errors import FoldgapError
from foldgap.report.outline import compose_excerpt
from foldgap.report.render.markdown import blocks_to_markdown

START, END = "<!-- foldgap:start -->", "<!-- foldgap:end -->"
_MARKER = re.compile(f"{START}|{END}".encode())


def check_markers(path: Path) -> None:
    """Raises now what `update_readme` would raise after a long run."""
    _around_markers(path)
    target = path.resolve()
    if not (os.access(target, os.W_OK) and os.access(target.parent, os.W_OK)):
        raise FoldgapError(f"{path}: cannot be updated, as it or its folder is read-only")


def update_readme(path: Path, analysis: Analysis) -> None:
    """Replaces what stands between the two markers, and leaves every other byte alone."""
    before, after = _around_markers(path)
    text = f"\n\n{blocks_to_markdown(compose_excerpt(analysis), level=3)}\n"
    if b"\r\n" in before + after:
        text = text.replace("\n", "\r\n")
    try:
        _replace(path.resolve(), before + text.encode() + after)
    except OSError as error:
        raise FoldgapError(f"{path}: cannot be updated ({error.strerror}); it is as it was") from error


def _around_markers(path: Path) -> tuple[bytes, bytes]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise FoldgapError(f"{path}: cannot be read ({error.strerror}); name a file with {START} and {END}") from error
    found = list(_MARKER.finditer(content))
    quoted = _quoted(content)
    live = [each for each in found if each.start() not in quoted]
    problems = []
    for marker in (START, END):
        if (times := sum(each[0] == marker.encode() for each in live)) > 1:
            problems.append(f"{path}: {marker} stands there {times} times; keep one")
        elif not times:
            fault = "is only quoted as code" if marker.encode() in content else "is missing"
            problems.append(
                f"{path}: {marker} {fault}; put {START} and then {END} where the leaderboard belongs, "
                "unindented and outside backticks"
            )
    if problems:
        raise FoldgapError(*problems)
    start, end = live
    if start[0] != START.encode():
        raise FoldgapError(f"{path}: {END} comes before {START}; swap them")
    return content[: start.end()], content[end.start() :]


def _quoted(content: bytes) -> set[int]:
    """Where the markers start that stand in code. The parser gives no offsets, so each is made to carry its own."""
    numbered = _MARKER.sub(lambda marker: b"<!-- foldgap:@%d -->" % marker.start(), content)
    parser = MarkdownIt("commonmark").enable("table")
    code = _code(parser, parser.parse(numbered.decode("utf-8-sig", errors="replace")))
    return {int(offset) for text in code for offset in re.findall(r"<!-- foldgap:@(\d+) -->", text)}


def _code(parser: MarkdownIt, tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("code_inline", "code_block", "fence"):
            yield token.info + token.content
        elif token.type == "html_block":
            # Backticks mean nothing to markdown here, as just below <details>, but their writer meant to quote.
            yield from _code(parser, parser.parseInline(token.content))
        else:
            yield from _code(parser, token.children or ())


def _replace(path: Path, content: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".foldgap-") as staging:
        staged = Path(staging, path.name)
        with staged.open("wb") as file:
            file.write(content)
            file.flush()
            # Unlike a report, the user's page cannot be made again after a power cut.
            os.fsync(file.fileno())
        shutil.copymode(path, staged)
        staged.replace(path)
