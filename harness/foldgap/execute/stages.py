"""Fitted chain prefixes: a tree in which chains that start alike share their first nodes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from foldgap.component.errors import Problem
from foldgap.component.preparation import Imputer
from foldgap.component.protocols import TableStep
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.execute.adapters import OneHot
from foldgap.execute.turn import Turn, Warned


class Stage:
    """Training rows after some steps, and the means to take test rows through the same steps."""

    def __init__(self, table: Table, parent: Stage | None = None, step: TableStep | None = None) -> None:
        self.table = table.frozen()
        self._parent, self._step = parent, step
        self._children: dict[str, Stage] = {}
        self._last: tuple[Table, Table] | None = None
        self._changed = parent is not None and table is not parent.table
        self._name = ""
        self._turn: Turn | None = None
        self._added: set[str] = set()

    def after(self, key: str, make: Callable[[set[str]], TableStep], turn: Turn) -> Stage:
        """The stage after one more step, fitted only on first request.

        What the step notices stays with the stage, for every cell that shares it. `make` gets the set for `added`.
        """
        if key not in self._children:
            added: set[str] = set()
            with turn.taken():
                step = make(added)
                processed = sound(step.fit_table(self.table))
                if np.count_nonzero(processed.class_counts) < 2 <= np.count_nonzero(self.table.class_counts):
                    raise Problem("it left fewer than two classes in the training rows")
            child = self._children[key] = Stage(processed, self, step)
            child._turn, child._added = turn, added
        return self._children[key]

    def _after_own(self, name: str, make: Callable[[], TableStep]) -> Stage:
        if name not in self._children:
            step = make()
            child = self._children[name] = Stage(step.fit_table(self.table), self, step)
            child._name = name
        return self._children[name]

    def ready_for(self, spec: Spec) -> Stage:
        """Adds imputation and one-hot encoding where the component declares that it cannot do without."""
        stage = self if spec.has("missing") else self._after_own("imputation", Imputer)
        takes_nominal = spec.has("nominal") or (spec.component.kind == "preprocessor" and spec.has("numeric_only"))
        return stage if takes_nominal else stage._after_own("one-hot encoding", OneHot)

    def apply(self, test: Table) -> Table:
        """Test rows as this stage's learners see them: processed, and without their labels."""
        if self._last is None or self._last[0] is not test:
            if self._parent is None or self._step is None:
                processed = replace(test, y=np.zeros_like(test.y))
            else:
                given = self._parent.apply(test)
                with self._turn.taken() if self._turn else nullcontext():
                    processed = self._step.transform_table(given)
                    if self._turn and len(sound(processed)) != len(given):
                        raise Problem("it changed the number of test rows")
                self._changed |= processed is not given
            self._last = test, processed.frozen()
        return self._last[1]

    @property
    def added(self) -> set[str]:
        """The runner's own steps that had something to do."""
        own = {self._name} if self._name and self._changed else self._added
        return own | (self._parent.added if self._parent else set())

    @property
    def warnings(self) -> Warned:
        return (self._turn.warned if self._turn else set()) | (self._parent.warnings if self._parent else set())


def sound(table: Table) -> Table:
    if table.X.shape != (len(table), len(table.columns)):
        raise Problem(f"it gave a {table.X.shape} matrix for {len(table)} rows and {len(table.columns)} columns")
    if not table.columns:
        raise Problem("it left no columns")
    if np.isinf(table.X).any():
        raise Problem("it gave infinite values")
    return table
