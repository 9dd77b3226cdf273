"""The values of a suite that is written in Python, as a suite file would give them."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def is_series(value: Any) -> bool:
    """Whether it stands for a list: also a tuple, a range, or a row of numpy's or pandas'."""
    return isinstance(value, list | tuple | range) or (hasattr(value, "tolist") and getattr(value, "ndim", 0) == 1)


def plain_value(value: Any, *, keep_tuples: bool = False) -> Any:
    """With Python's own numbers, texts and lists, at any depth. Other objects stay as they are."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if isinstance(value, np.floating):
        return float(str(value))  # A single-precision 0.1 is 0.1, and not 0.10000000149.
    if isinstance(value, np.generic):
        return value.item()
    if type(value) is dict:
        return {_plain_key(key): plain_value(each, keep_tuples=keep_tuples) for key, each in value.items()}
    if is_series(value):
        members = [plain_value(each, keep_tuples=keep_tuples) for each in value]
        if keep_tuples and isinstance(value, tuple):
            return tuple(members) if type(value) is tuple else value
        return members
    return value


def plain_document(document: Any) -> Any:
    """Makes a suite's own lists plain. A component's parameters wait for their check, as one may ask for an array."""
    if isinstance(document, Mapping):
        if isinstance(document.get("use"), str):
            return document
        return {key: plain_document(each) for key, each in document.items()}
    return [plain_document(each) for each in document] if is_series(document) else plain_value(document)


def _plain_key(key: Any) -> Any:
    return plain_value(key, keep_tuples=True)
