"""From a suite file to a plain document, with a hint for each way that TOML surprises people."""

import re
import tomllib
from pathlib import Path
from typing import Any

from foldgap.component.errors import FoldgapError, suggest
from foldgap.component.text import text_encoding

MOST_BYTES = 5_000_000

_HINTS = (
    (r"^\s*```", "remove the ``` lines, which come from a markdown page"),
    (r"[“”‘’„«»]", "it has typographic quotes; write straight ones, \" or '"),  # noqa: RUF001
    (r"[\u00a0\u200b\u202f\ufeff]", "it has a non-breaking or invisible space; retype the spaces"),
    (r'"[^"]*\\', "a backslash starts an escape inside double quotes; write paths with / or in 'single quotes'"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+,\d", "write decimals with a point, as in 0.5"),
    (r"=\s*\.\d", "write a digit before the point, as in 0.5"),
    (r"\{[^}]*$", "a { ... } table must end on the line where it starts"),
    (r"[=\[,]\s*(?!true|false)[A-Za-z_][\w.]*\s*([,\]}]|$)", 'put text in quotes, as in "svm"'),
)


def read_document(path: Path) -> dict[str, Any]:
    data = _read_bytes(path)
    try:
        text = data.decode(text_encoding(data))
    except UnicodeError:
        raise FoldgapError(
            f"{path}: this is not a text file in a known encoding; a suite is TOML, best saved as UTF-8 "
            "(`foldgap init` writes one for a data file)"
        ) from None
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        raise FoldgapError(f"{path}: not valid TOML: {error}{_hint(path, lines, str(error))}") from None
    except RecursionError:
        raise FoldgapError(f"{path}: its lists or tables are nested too deeply to read") from None


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        nearby = [str(each) for each in sorted(path.parent.glob("*.toml"))]
        remedy = suggest(str(path), nearby) if nearby else "`foldgap init` writes one"
        raise FoldgapError(f"{path}: there is no such suite file; {remedy}") from None
    except OSError as error:
        raise FoldgapError(f"{path}: cannot read this suite: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise FoldgapError(f"{path}: a suite file may have at most {MOST_BYTES:,} bytes; is this a data file?")
    return data


def _hint(path: Path, lines: list[str], message: str) -> str:
    if path.suffix.lower() in {".csv", ".tsv", ".arff", ".xlsx", ".ods", ".parquet", ".data"}:
        return f"; this looks like data: `foldgap init {path} --target COLUMN` writes a suite for it"
    number = re.search(r"at line (\d+)", message)
    line = lines[int(number[1]) - 1] if number else lines[-1]
    return next((f"; {hint}" for pattern, hint in _HINTS if re.search(pattern, line[:2000])), "")
