"""The arms that a suite's shortcuts give each cell."""

from functools import cache

import numpy as np

from foldgap.component.errors import FoldgapError, NotApplicable
from foldgap.component.shortcut import Procedure
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.plan.datasets import placed
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, Arm
from foldgap.plan.shortcuts import Shortcuts
from foldgap.suite.model import DEFAULT_SHORTCUT, Suite

_APART_FROM_THE_DATA = ("validator", "steps", "learners", "before_split", "on_rows", "on_splits")


class Arms:
    def __init__(self, suite: Suite) -> None:
        self._suite, self._shortcuts = suite, Shortcuts()
        self._problems: list[str] = []
        self._has_each_patient_once = cache(_has_each_patient_once)

    def of(self, honest: Procedure) -> dict[Arm, Procedure]:
        """The honest arm, the shortcuts' arms, the controls, and then the arms that split a gap."""
        leaky = {Arm(spec.label): taken for spec in self._suite.shortcuts if (taken := self._take(spec, honest))}
        controls = {
            Arm(arm.shortcut, shuffled=True): procedure
            for arm, procedure in leaky.items()
            if self._suite.controls and any(spec.has("control") for spec in procedure.taken)
        }
        parts = {
            Arm(arm.shortcut, parts=count): part
            for arm, procedure in leaky.items()
            for count, (_, part) in enumerate(procedure.parts[:-1], 1)
        }
        return {POST_SPLIT: honest, **leaky, **({POST_SPLIT_SHUFFLED: honest} if controls else {}), **controls, **parts}

    def unused(self, *, every_dataset: bool) -> tuple[dict[str, str], list[str]]:
        """Why each of the suite's own shortcuts applied to no cell; and the problems.

        One that blames a parameter, such as a column that no dataset has, is a mistake in the suite.
        """
        reasons = self._shortcuts.never_applied
        mistakes = (placed(self._suite.name, spec, why) for spec, why in reasons.items() if why.parameter)
        problems = [*self._problems, *(text for each in mistakes for text in each if every_dataset)]
        own = (spec for spec in self._suite.shortcuts if spec in reasons and spec.place != DEFAULT_SHORTCUT)
        return {spec.label: "; ".join(reasons[spec].problems) for spec in own}, list(dict.fromkeys(problems))

    def _take(self, spec: Spec, honest: Procedure) -> Procedure | None:
        try:
            return self._shortcuts.take(spec, honest, self._require_other_splits) if self._suite.leakage else None
        except NotApplicable:
            return None
        except FoldgapError as error:
            self._problems += placed(self._suite.name, spec, error)
            return None

    def _require_other_splits(self, honest: Procedure, leaky: Procedure) -> None:
        """Under a split by site, time or file, ids matter only for a patient who has several."""
        needs, tables = honest.validator.traits.needs, (honest.data.table, leaky.data.table)
        if not needs or any(getattr(leaky, name) != getattr(honest, name) for name in _APART_FROM_THE_DATA):
            return
        if tables[0].X is tables[1].X and all(self._has_each_patient_once(each, needs, tables[0]) for each in tables):
            raise NotApplicable(f"{honest.validator.label} parts no patient's rows anyway")


def _has_each_patient_once(table: Table, needs: str, honest: Table) -> bool:
    if needs not in table.side or table.side[needs] is not honest.side.get(needs):
        return False
    return len(np.unique(np.column_stack([table.groups, table.side[needs]]), axis=0)) == len(np.unique(table.groups))
