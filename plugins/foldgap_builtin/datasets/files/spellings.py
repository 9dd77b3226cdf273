"""Whether spellings with one key, such as `Yes` and `yes`, are one value or several."""

import re
from collections.abc import Mapping

FEW = 0.05
"""A spelling that has at most this share of its key's rows, or at most two rows, is taken for a slip."""
_SHORT_WORDS = frozenset({"no", "ja", "si", "sí", "ok", "na", "ia", "ib", "ic", "ii", "iv", "vi", "tx", "nx", "mx"})
_GENOTYPE = re.compile(r"(?:([a-z])\W?\1\W?)+")
_DIGITS = re.compile(r"[+-]?(\d+)")


def are_different(key: str, rows: Mapping[str, int], *, is_only: bool) -> bool:
    """Words are typed in any case, but in a code such as `Aa`, `Ab` or `042`, case and zeros may be the meaning.

    `rows` counts each spelling. `is_only` says that the column has no other key.
    """
    if key in _SHORT_WORDS:
        return False
    if _GENOTYPE.fullmatch(key) or (len(key) == 1 and key.isalpha() and is_only):
        return len({each.strip("'.") for each in rows}) > 1
    common = {each.strip("'.") for each, count in rows.items() if count > max(2, FEW * sum(rows.values()))}
    if _DIGITS.fullmatch(key):
        return len({len(digits[1]) for each in common if (digits := _DIGITS.match(each))}) > 1
    if not key.isalpha():
        return False
    if len(key) == 2:
        return len(common) > 1
    return sum(not (each.islower() or each.isupper() or each.istitle()) for each in common) > 1
