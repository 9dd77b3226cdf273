"""What one cell's text means: when two spellings are one value, and when a text is a number."""

import math
import re
import unicodedata
from collections.abc import Sequence

from foldgap import toml_value
from foldgap_builtin.datasets.files.options import Value

_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_TRANSLATED_ERRORS = ("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D", "#¡DIV/0!", "#¡VALOR!")
BLANKS = frozenset({"", "?", *_SPREADSHEET_ERRORS, *_TRANSLATED_ERRORS})
"""Missing in every column."""
NO_LABEL = frozenset({"na", "n/a", "n.a", "nan", "null", "<na>", "nat"})
"""Keys that are missing in the target, and in ids, sites and dates."""
NO_NUMBER = NO_LABEL | {"none", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}"}
"""Keys that are missing among numbers, but categories elsewhere."""

_LONGEST_QUOTED = 60
_INVISIBLE = re.compile("[\0\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_WHOLE = re.compile(r"(?:\+|(-))?(\d+)(?:[.,]00?)?")
_TYPOGRAPHIC = {0x2212: "-", 0x2013: "-", 0x2019: "'"} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, grouping in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, composed accents, nothing invisible."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def are_tidy(texts: Sequence[str]) -> bool:
    """A quick test of many texts at once. True is certain; False means that they need a closer look."""
    joined = f" {' '.join(texts)} "
    return joined.isascii() and joined.isprintable() and "  " not in joined


def key(text: str) -> str:
    """Equal for tidy texts that differ only in case, single quotes, a full stop, or as 1, 01 and 1.0 do."""
    folded = text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHIC).casefold()
    if folded[-1:] in ".'":
        if len(folded) > 2 and folded[0] == folded[-1] == "'":
            folded = folded[1:-1]
        folded = folded.removesuffix(".") or folded
    if folded[:1] in "+-0123456789" and (whole := _WHOLE.fullmatch(folded)):
        return (whole[1] or "") + (whole[2].lstrip("0") or "0")
    return folded


def keys_of(texts: Sequence[str]) -> list[str]:
    """`key` for each, with a short cut for the plain words of a long column of ids."""
    joined = "\n".join(texts) + "\n"
    if min(texts, default="") >= "A" and joined.isascii() and ".\n" not in joined and joined.count("\n") == len(texts):
        return joined.lower().split("\n")[:-1]
    return list(map(key, texts))


def spell(value: Value) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return tidy(str(value))


def key_of(value: Value) -> str:
    """The key of a name or value that has not been tidied, such as one from a suite."""
    return key(spell(value))


def number(text: str, mark: str) -> float:
    """The value of a tidy text under this decimal mark, with any thousands separators. NaN if it is no number."""
    if not text.isascii():
        text = text.translate(_TYPOGRAPHIC)
    return float(text.translate(_TO_PYTHON[mark])) if _NUMBER[mark].fullmatch(text) else math.nan


def is_number(text: str) -> bool:
    return any(not math.isnan(number(text, mark)) for mark in ".,")


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTED else text[:_LONGEST_QUOTED] + "..."


def quoted(text: str) -> str:
    """For messages, which users copy into a suite."""
    return toml_value(shortened(text))
