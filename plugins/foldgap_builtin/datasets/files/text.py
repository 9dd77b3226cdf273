"""Opens a text file in its encoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from foldgap import Problem, text_encoding


@contextmanager
def text_of(path: Path, encoding: str | None) -> Iterator[TextIO]:
    """Every kind of line end arrives as a newline."""
    if encoding is None:
        encoding = _encoding_of(path)
    with path.open("rb") as data:
        try:
            text = io.TextIOWrapper(data, encoding)
        except LookupError:
            message = f'there is no encoding "{encoding}"; write one of Python\'s, such as "cp1251" or "shift_jis"'
            raise Problem(message, parameter="encoding") from None
        try:
            yield text
        except UnicodeError:
            raise Problem(f"{path.name} is not {encoding} text; name its encoding", parameter="encoding") from None


def _encoding_of(path: Path) -> str:
    if (encoding := text_encoding(path.read_bytes())) is None:
        raise Problem(
            f'{path.name} is not text in UTF-8, UTF-16 or cp1252; name its encoding, as in encoding = "cp1251"',
            parameter="encoding",
        )
    return encoding
