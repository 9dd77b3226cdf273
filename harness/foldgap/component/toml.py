"""Spells a value as a suite file would."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def toml_value(value: Any) -> str:
    """The value as TOML on one line, safe in a comment and in a terminal. What TOML cannot hold is given by `str`."""
    match value:
        case bool():
            return str(value).lower()
        case str() | os.PathLike():
            # Every escape that JSON writes is TOML too, but JSON leaves many invisible characters as they are.
            return "".join(map(_visible, json.dumps(os.fspath(value), ensure_ascii=False)))
        case Mapping():
            pairs = ", ".join(f"{_key(str(key))} = {toml_value(each)}" for key, each in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
        case list() | tuple():
            return f"[{', '.join(map(toml_value, value))}]"
    return str(value)


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else toml_value(name)


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    number = ord(character)
    return f"\\u{number:04X}" if number <= 0xFFFF else f"\\U{number:08X}"
