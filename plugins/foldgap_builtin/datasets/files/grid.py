"""A file's named columns, with the account of its rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from foldgap import Ints, suggest
from foldgap_builtin.datasets.files.cell_text import key_of, quoted, tidy
from foldgap_builtin.datasets.files.cells import Cells, Mask


@dataclass(frozen=True, eq=False)
class Grid:
    sources: tuple[str, ...]
    """The file's name, then the external test file's."""
    columns: Mapping[str, Cells]
    row_numbers: Ints
    """As the user's editor or spreadsheet shows them."""
    places: Ints
    """Among the data rows, from 0."""
    external: Mask
    short: Mask
    """The rows that have fewer cells than the header."""
    unnamed: frozenset[str] = frozenset()
    not_features: Mapping[str, str] = field(default_factory=dict)
    """The columns that the format itself marks as no features, each with its reason. The suite can keep them."""
    outputs: tuple[str, ...] = ()
    """The targets that the file declares."""
    semicolons: bool = False
    """The first file is separated by semicolons, as is usual where a point separates thousands."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    encodings: Mapping[str, str] = field(default_factory=dict)
    """Of the sources that are text files."""

    @classmethod
    def of(
        cls, source: str, header: Sequence[str], columns: Sequence[Cells], row_numbers: Ints, encoding: str = ""
    ) -> Grid:
        names = _distinct_names(header)
        unnamed = frozenset(name for name, written in zip(names, header, strict=True) if not tidy(written))
        none = np.zeros(len(row_numbers), dtype=bool)
        named = dict(zip(names, columns, strict=True))
        encodings = {source: encoding} if encoding else {}
        return cls((source,), named, row_numbers, np.arange(len(row_numbers)), none, none, unnamed, encodings=encodings)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def first_file_rows(self) -> int:
        return len(self) - int(self.external.sum())

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key_of(name): name for name in reversed(list(self.columns))}

    def find(self, name: str) -> str | None:
        """The column's own name, for a name in any letter case."""
        return tidy(name) if tidy(name) in self.columns else self._by_key.get(key_of(name))

    def lacks(self, name: str) -> str:
        return f"{self.sources[0]} has no column {quoted(name)}; {suggest(name, self.columns)}"

    def where(self, row: int) -> str:
        return f"{self.sources[int(self.external[row])]}, row {self.row_numbers[row]}"

    def point_at(self, name: str, rows: Mask) -> str:
        """The start of a message about the first of these rows' cells."""
        row = int(rows.argmax())
        return f"{self.where(row)}, column {quoted(name)}: {quoted(self.columns[name].at(row))}"

    def with_columns(self, changed: Mapping[str, Cells]) -> Grid:
        return replace(self, columns={**self.columns, **changed})

    def without(self, reasons: Mapping[str, Mask]) -> Grid:
        """Drops rows, counting each under the first reason that it has."""
        unwanted = np.zeros(len(self), dtype=bool)
        dropped = dict(self.dropped)
        for reason, rows in reasons.items():
            if count := int((rows & ~unwanted).sum()):
                dropped[reason] = dropped.get(reason, 0) + count
                unwanted |= rows
        if not unwanted.any():
            return self
        wanted = np.flatnonzero(~unwanted)
        return replace(
            self,
            columns={name: cells.take(wanted) for name, cells in self.columns.items()},
            row_numbers=self.row_numbers[wanted],
            places=self.places[wanted],
            external=self.external[wanted],
            short=self.short[wanted],
            dropped=dropped,
        )

    def with_external(self, test: Grid) -> Grid:
        """These rows, then the test file's. A column that the test file lacks is empty there."""
        absent = Cells.of_numbers(np.full(len(test), np.nan))
        return replace(
            self,
            sources=self.sources + test.sources,
            columns={
                name: cells.followed_by(test.columns.get(test.find(name) or "", absent))
                for name, cells in self.columns.items()
            },
            row_numbers=np.concatenate([self.row_numbers, test.row_numbers]),
            places=np.concatenate([self.places, test.places + len(self) + sum(self.dropped.values())]),
            external=np.arange(len(self) + len(test)) >= len(self),
            short=np.concatenate([self.short, test.short]),
            encodings={**self.encodings, **test.encodings},
            dropped=dict(Counter(self.dropped) + Counter(test.dropped)),
        )


def _distinct_names(header: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for place, written in enumerate(header, 1):
        name = stem = tidy(written) or f"column {place}"
        while name in names:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        names[name] = None
    return list(names)
