"""Taking a shortcut: from one procedure to the next."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.errors import FoldgapError, NotApplicable, Problem, one_line
from foldgap.component.shortcut import Procedure, Shortcut
from foldgap.component.spec import Spec
from foldgap.component.table import PATIENT, Table, numbered_by_appearance
from foldgap.isolation.imports import as_plugin
from foldgap.plan.factories import build


class Shortcuts:
    """Builds each shortcut, and the table that it asks for, once for each dataset."""

    def __init__(self) -> None:
        self._prepared = cache(self._prepare)
        self._used: set[Spec] = set()
        self._reasons: dict[Spec, NotApplicable] = {}

    @property
    def never_applied(self) -> dict[Spec, NotApplicable]:
        """Nested ones too, each with its first reason."""
        return {spec: reason for spec, reason in self._reasons.items() if spec not in self._used}

    def build(self, spec: Spec, table: Table, seed: int = 0) -> Shortcut:
        """Other kinds of nested components stay Specs, which a procedure can hold."""

        def handle(nested: Spec) -> Spec | Shortcut:
            return Shortcut(procedure=partial(self.take, nested)) if nested.component.kind == "shortcut" else nested

        shortcut = build(spec, table, seed, handle)
        if not isinstance(shortcut, Shortcut):
            raise Problem(f"{spec.label} returned a {type(shortcut).__name__}; a shortcut returns foldgap.Shortcut")
        return shortcut

    def take(
        self, spec: Spec, given: Procedure, check: Callable[[Procedure, Procedure], None] | None = None
    ) -> Procedure:
        """Raises NotApplicable, with the reason, where it would change nothing. So may `check`, given both."""
        try:
            taken = self._take(spec, given)
            if check:
                check(given, taken)
        except NotApplicable as reason:
            self._reasons.setdefault(spec, reason)
            raise
        self._used.add(spec)
        return taken

    def _take(self, spec: Spec, given: Procedure) -> Procedure:
        try:
            with as_plugin(spec.source):
                shortcut, data = self._prepared(spec, given.data)
                if isinstance(data, NotApplicable):
                    raise data.with_traceback(None)
                changed = given if data is given.data else replace(given, data=data)
                if shortcut.rows:
                    changed = replace(changed, on_rows=(*changed.on_rows, spec))
                if shortcut.splits:
                    changed = replace(changed, on_splits=(*changed.on_splits, spec))
                if shortcut.procedure:
                    changed = shortcut.procedure(changed)
        except FoldgapError:
            raise
        except Exception as error:
            raise Problem(f"{spec.label} could not be set up: {one_line(error)}") from error
        if not isinstance(changed, Procedure) or not changed.learners or changed.before_split > len(changed.steps):
            raise Problem(f"the procedure of {spec.label} should give a foldgap.Procedure that can be run")
        if changed is given:
            raise NotApplicable("it changes nothing")
        if changed.taken == given.taken:
            changed = replace(changed, taken=(*changed.taken, spec))
        return changed.as_part(spec.label) if changed.parts == given.parts else changed

    def _prepare(self, spec: Spec, data: Dataset) -> tuple[Shortcut, Dataset | NotApplicable]:
        """A refusal is returned, as one that was raised would not be cached."""
        shortcut, honest = self.build(spec, data.table), data.table
        try:
            table = shortcut.table(data) if shortcut.table else honest
        except NotApplicable as reason:
            return shortcut, reason
        if table is honest:
            return shortcut, data
        if not (isinstance(table, Table) and table.X.shape == (len(honest), len(table.columns))) or not (
            np.array_equal(table.origin, honest.origin) and np.array_equal(table.y, honest.y)
        ):
            raise Problem(f"the table of {spec.label} should have the dataset's rows and labels; change those in rows")
        if not np.array_equal(table.groups, honest.groups):
            side = {PATIENT: honest.groups.astype(float), **table.side}
            table = replace(table, groups=numbered_by_appearance(table.groups), side=side)
        return shortcut, replace(data, table=table.frozen())
