"""A shortcut is a way to get a flattering score. It turns the honest procedure of a cell into a leaky one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from foldgap.component.protocols import Split
from foldgap.component.spec import Spec
from foldgap.component.table import Table

if TYPE_CHECKING:
    from numpy.random import Generator

    from foldgap.component.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Procedure:
    """How one arm of a cell gets its predictions. Change it with `dataclasses.replace`."""

    data: Dataset
    validator: Spec
    steps: tuple[Spec, ...]
    learners: tuple[Spec, ...]
    """Of several, the one whose test rows score best by `metric` counts."""
    metric: Spec | None = None
    """None is the metric that ranks."""
    before_split: int = 0
    """So many of the steps are fitted to all rows, and their output is split."""
    repeats: int = 1
    """It runs at least so often, even if the validator has fewer repeats."""
    row_changers: frozenset[str] = frozenset()
    label_users: frozenset[str] = frozenset()
    """Set by foldgap: the keys of the steps that add or remove rows, and of those that look at the labels."""
    on_rows: tuple[Spec, ...] = ()
    on_splits: tuple[Spec, ...] = ()
    """Set by foldgap: the shortcuts whose `rows` and `splits` each repeat goes through."""
    taken: tuple[Spec, ...] = ()
    """Set by foldgap: the shortcuts that made it, without those that only hold others."""
    parts: tuple[tuple[str, Procedure], ...] = ()
    """The named stages on the way from the honest procedure to this one. Each gets its part of the gap."""

    def as_part(self, name: str) -> Procedure:
        """Marks what has changed since the last part as one more."""
        return replace(self, parts=(*self.parts, (name, self)))

    def can_leak(self, step: Spec) -> bool:
        return step.key in self.row_changers or step.key in self.label_users

    @property
    def steps_before_split(self) -> tuple[Spec, ...]:
        return self.steps[: self.before_split]

    @cached_property
    def steps_in_folds(self) -> tuple[Spec, ...]:
        return tuple(step.in_folds for step in self.steps[self.before_split :])


@dataclass(frozen=True, kw_only=True)
class Shortcut:
    """What a shortcut's factory returns: any of four functions. It also annotates a parameter that is a shortcut.

    The first two run while the grid is laid out. Where the shortcut does not apply, they raise `NotApplicable`.
    """

    table: Callable[[Dataset], Table] | None = None
    """The dataset's own rows and labels, with other columns or patients."""
    procedure: Callable[[Procedure], Procedure] | None = None
    rows: Callable[[Table, Generator], Table] | None = None
    """In each repeat, the rows that are split, before any step. It changes rows only through `Table.take`."""
    splits: Callable[[Iterable[Split]], Iterable[Split]] | None = None
    """In each repeat, the splits that are used in place of the validator's."""
