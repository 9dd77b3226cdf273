"""Opens a text file in its encoding."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import IO, TextIO

from foldgap import Problem, text_encoding
from foldgap_builtin.datasets.files.contents import Contents


@contextmanager
def text_of(contents: Contents, encoding: str | None) -> Iterator[TextIO]:
    """Every kind of line end arrives as a newline, and a byte order mark is skipped."""
    try:
        with contents.open() as stream, _decoded(stream, encoding or text_encoding(contents.read())) as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeError:
        expected = f"{encoding} text" if encoding else "text in an encoding that can be recognised"
        remedy = 'save it as UTF-8, or name its encoding, as in encoding = "cp1252" or "shift_jis"'
        raise Problem(f"{contents.name} is not {expected}; {remedy}", parameter="encoding") from None


def _decoded(stream: IO[bytes], encoding: str) -> TextIO:
    try:
        return TextIOWrapper(stream, encoding)
    except LookupError:
        message = f'there is no encoding "{encoding}"; write one of Python\'s, such as "cp1251" or "shift_jis"'
        raise Problem(message, parameter="encoding") from None
