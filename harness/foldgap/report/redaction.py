"""Takes private values out of the messages in a result, whoever wrote them, before any report is made from it."""

import copy
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from foldgap.analysis.model import Analysis, Board
from foldgap.component.dataset import Dataset
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.component.toml import toml_value
from foldgap.plan.privacy import OTHER, Privacy
from foldgap.suite.model import Suite

T = TypeVar("T")

WITHHELD = f"[{OTHER}]"
_MESSAGES = {"note", "notes", "reason", "failure", "remarks", "evidence", "left_out", "details"}
_TALLIES = {"warnings", "dropped"}
"""The fields, of any class, that hold free text; and those that count it."""
_ORDINARY = re.compile(
    r"[\W_]*|[a-z]|[-+.\d]{1,4}|no|not|none|yes|true|false|other|unknown|missing|na|n/a|nan", re.IGNORECASE | re.ASCII
)
"""Values that a message may hold by chance. They are withheld only in quotes, or after their column's name."""


class _Secret(NamedTuple):
    folded: str
    value: str
    column: str
    stand_in: str


class Redactor:
    def __init__(self, datasets: Iterable[Dataset], labels: Iterable[str] = ()) -> None:
        """`labels` are the suite's own words. Like the names of columns, they stay whatever they contain."""
        self._public = set(labels)
        self._private: list[_Secret] = []
        for data in datasets:
            privacy, table = Privacy(data), data.table
            self._public |= {data.target, *data.left_out, *(column.name for column in table.columns), *privacy.classes}
            found = [(column, value, WITHHELD) for column, value in privacy.private_values()]
            renamed = zip(table.classes, privacy.classes, strict=True)
            found += [(data.target, name, shown) for name, shown in renamed if name != shown]
            self._private += [
                _Secret(form.casefold(), form, column, stand_in)
                for column, value, stand_in in found
                for form in _forms(value)
            ]
        self._texts: dict[str, str] = {}
        self._copies: dict[int, tuple[Any, Any]] = {}

    def message(self, value: Any) -> Any:
        """Text, or lists and tables of it."""
        if isinstance(value, str):
            if value not in self._texts:
                self._texts[value] = self._text(value)
            return self._texts[value]
        if isinstance(value, Mapping):
            return {self.message(key): self.message(each) for key, each in value.items()}
        return type(value)(map(self.message, value)) if type(value) in (list, tuple) else self._walked(value)

    def throughout(self, value: T) -> T:
        """A copy in which every message is redacted. What was one object stays one, as results use cells as keys."""
        return self._walked(value) if self._private else value

    def _text(self, text: str) -> str:
        folded = text.casefold()
        swaps: dict[str, str] = {}
        for key, value, column, stand_in in self._private:
            if key in folded:
                for spelt in (value, value.upper(), value.lower()):
                    swaps |= {f"{quote}{spelt}{quote}": f"{quote}{stand_in}{quote}" for quote in "\"'"}
                swaps |= {column + sign + value: column + sign + stand_in for sign in ("=", " = ", "_") if column}
                if not _ORDINARY.fullmatch(value):
                    swaps |= dict.fromkeys((value, value.upper()), stand_in)
        if not swaps:
            return text
        swaps |= {kept: kept for name in self._public if name and name in text for kept in (name, f'"{name}"')}
        pattern = "|".join(_as_word(each) for each in sorted(swaps, key=len, reverse=True) if each in text)
        return re.sub(pattern, lambda found: swaps[found[0]], text) if pattern else text

    def _walked(self, value: Any) -> Any:
        if isinstance(value, str | float | int | None | Spec | Suite | Table):
            return value
        if isinstance(value, Mapping):
            return MappingProxyType({self._walked(key): self._walked(each) for key, each in value.items()})
        if isinstance(value, list | tuple | frozenset):
            members = map(self._walked, value)
            return type(value)(*members) if hasattr(value, "_fields") else type(value)(members)
        if not is_dataclass(value):
            return value
        if id(value) not in self._copies:
            copied = copy.copy(value)
            self._copies[id(value)] = value, copied
            vars(copied).update({name: self._field(name, each) for name, each in vars(value).items()})
        return self._copies[id(value)][1]

    def _field(self, name: str, value: Any) -> Any:
        if name in _TALLIES and isinstance(value, Mapping):
            tally: Counter[str] = Counter()
            for text, times in value.items():
                tally[self.message(text)] += times
            return dict(tally)
        return self.message(value) if name in _MESSAGES or name in _TALLIES else self._walked(value)


def redacted(analysis: Analysis) -> Analysis:
    """The analysis as reports may show it. Rare classes are renamed on the boards, and not in the predictions."""
    plan = analysis.plan
    labels = [spec.label for spec in plan.suite.specs()]
    analysis = Redactor((each.data for each in plan.datasets), labels).throughout(analysis)
    classes = {each: Privacy(each.data).classes for each in analysis.plan.datasets}
    return replace(analysis, boards=tuple(_with_classes(board, classes[board.dataset]) for board in analysis.boards))


def _with_classes(board: Board, classes: tuple[str, ...]) -> Board:
    data = board.dataset.data
    data = replace(data, table=replace(data.table, classes=classes))
    return replace(board, dataset=replace(board.dataset, data=data))


def _forms(value: str) -> set[str]:
    """As it is, and as Python, JSON and TOML escape it."""
    if value.isascii() and value.isalnum():
        return {value}
    in_quotes = (repr(value), json.dumps(value), json.dumps(value, ensure_ascii=False), toml_value(value))
    return {value, *(each[1:-1] for each in in_quotes)}


def _as_word(text: str) -> str:
    """A pattern that does not match inside a longer word. Scripts without spaces have no such bounds."""
    before, after = (bool(re.match(r"[A-Za-z0-9]", end)) for end in (text[:1], text[-1:]))
    return "(?<![A-Za-z0-9])" * before + re.escape(text) + "(?![A-Za-z0-9])" * after
