"""What a dataset component returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from foldgap.component.errors import Problem
from foldgap.component.table import Column, Floats, Ints, Table


@runtime_checkable
class Frame(Protocol):
    """Annotates a parameter that takes a pandas DataFrame, without importing pandas."""

    columns: Any
    iloc: Any


class PositiveUnknown(Problem):
    """A dataset needs `positive`. A suite must set it, while `init` and `describe` take the guess and say why."""

    def __init__(self, *problems: str, guess: str = "", why: str = "") -> None:
        super().__init__(*problems, parameter="positive")
        self.guess, self.why = guess, why


class Identifier(NamedTuple):
    """A feature whose values no report may name."""

    column: str
    kind: Literal["id", "patient", "name"] = "id"
    """Ids are not summarised either, and "patient" is an id that tells which rows are one person's."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table, with the account of how it was made from its source."""

    table: Table
    target: str = "class"
    credit: str = ""
    """Who made the data, and their licence: printed in every report."""
    file_rows: Ints | None = None
    """Each row's place among the source's data rows, from 0. None if no row was dropped."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many rows were read but not used, by reason."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The columns that are not features, each with its reason."""
    spare: Mapping[str, Callable[[], tuple[Column, Floats]]] = field(default_factory=dict)
    """Those of them that a shortcut can let in, each as a function that gives it as a feature."""
    set_aside: Mapping[str, Floats] = field(default_factory=dict)
    """The cells of columns that are no features, as numbers or codes, so that the audit can see whose rows they are."""
    set_aside_texts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For those that hold text, what each code stands for."""
    id_column: str | None = None
    kept: tuple[str, ...] = ()
    """Columns that are features whatever the audit thinks."""
    accepted: tuple[str, ...] = ()
    """The kinds of findings that the suite runs in spite of."""
    audit: bool = True
    """False for curated data, whose columns' roles are known."""
    notes: tuple[str, ...] = ()
    """Sentences for the report's section on the data."""
    remarks: tuple[str, ...] = ()
    """Sentences that a reader must see, such as a choice between two readings. They go into the findings."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Other spellings that the remarks quote, each with its value in the table. Reports withhold both or neither."""
    blanked: Mapping[str, int] = field(default_factory=dict)
    """The texts that the suite blanks or recodes, each with how many patients have it. Reports withhold rare ones."""
    time_is_date: bool = False
    """The table's "time" counts days since 1970."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Set by foldgap: every key that the dataset's entry in the suite can have, with its value."""
    identifiers: tuple[Identifier, ...] | None = ()
    """Set by foldgap, from the plugins' answers. None if they could not tell, so that any column may be one."""
    ids: Ints | None = None
    """Set by foldgap, if the audit made copies one patient: the table's groups as they were before."""
    audit_gaps: tuple[str, ...] = ()
    """Set by foldgap: why the audit is incomplete, such as a check that failed."""

    @property
    def is_audited(self) -> bool:
        return self.audit if self.settings.get("audit") is None else self.settings["audit"]

    @property
    def repeats_ids(self) -> bool:
        """Whether any id has several rows, not counting the rows that the audit joined."""
        return (self.table if self.ids is None else replace(self.table, groups=self.ids)).repeats_patients

    @property
    def rows_read(self) -> int:
        return len(self.table) + sum(self.dropped.values())

    @property
    def source_rows(self) -> Ints:
        return np.arange(len(self.table)) if self.file_rows is None else self.file_rows

    @property
    def internal(self) -> Self:
        """Without an external test set, which nothing but its validator should look at."""
        return self.without(self.table.external, "in the external test set")

    def read_only(self) -> Self:
        """So that a hook which writes to the table fails, and changes no score."""
        return replace(self, table=replace(self.table, X=self.table.X.view(), y=self.table.y.view()).frozen())

    def without(self, unwanted: NDArray[np.bool_], reason: str) -> Self:
        """Drops rows and counts them. The rest become the original rows, numbered from 0."""
        if not unwanted.any():
            return self
        wanted = np.flatnonzero(~unwanted)
        rest = self.table.take(wanted)
        table = Table.of(
            rest.X,
            rest.y,
            columns=rest.columns,
            classes=rest.classes,
            positive=rest.positive,
            groups=rest.groups,
            side=rest.side,
        )
        dropped = {**self.dropped, reason: self.dropped.get(reason, 0) + int(unwanted.sum())}
        return replace(
            self,
            table=table,
            file_rows=self.source_rows[wanted],
            dropped=dropped,
            set_aside={name: cells[wanted] for name, cells in self.set_aside.items()},
            spare={name: partial(_rows_of, read, wanted) for name, read in self.spare.items()},
            ids=None if self.ids is None else self.ids[wanted],
        )


def _rows_of(read: Callable[[], tuple[Column, Floats]], rows: Ints) -> tuple[Column, Floats]:
    column, values = read()
    return column, values[rows]
