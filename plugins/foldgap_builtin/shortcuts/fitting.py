"""Shortcuts that let the test rows into what is fitted or chosen."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

import foldgap
from foldgap import NotApplicable, Problem, Procedure, Shortcut, Split
from foldgap_builtin.learners.tuned import tuned


@foldgap.shortcut(doing="Preprocessing before the split")
def pre_split() -> Shortcut:
    """Applies the chain to all rows, or its steps up to one that is marked before_split, and then splits them.

    It is on by default, for each chain with such a step, or one that changes rows or looks at the labels.
    """

    def move_steps(procedure: Procedure) -> Procedure:
        steps = procedure.steps
        marked = [count for count, step in enumerate(steps, 1) if step.options["before_split"]]
        last = max(marked, default=len(steps))
        if late := [step.label for step in steps[last:] if step.in_folds is not step]:
            raise Problem(
                f"{late[0]} has a setting that counts only before the split, but follows the step that is marked "
                "before_split; mark it too"
            )
        leaking = [count for count, step in enumerate(steps[:last], 1) if procedure.can_leak(step) or count in marked]
        if not leaking or procedure.before_split >= last:
            raise NotApplicable("no chain changes rows or looks at the labels, and no step is marked before_split")
        for count in leaking:
            moved = last if count == leaking[-1] else count
            procedure = replace(procedure, before_split=moved).as_part(steps[count - 1].label)
        return procedure

    return Shortcut(procedure=move_steps)


@foldgap.shortcut(doing="Tuning on the test rows")
def tune_on_test() -> Shortcut:
    """Takes the candidate of a tuned learner that has the best outer score, and reports that score."""

    def without_nesting(procedure: Procedure) -> Procedure:
        learner, *others = procedure.learners
        if others or learner.component is not tuned:
            raise NotApplicable("no learner is tuned")
        return replace(procedure, learners=tuple(learner.parameters["learner"]), metric=learner.parameters["metric"])

    return Shortcut(procedure=without_nesting)


@foldgap.shortcut(doing="Testing on the training rows")
def test_on_training() -> Shortcut:
    """Fits once to all the rows that the validator trains on, and scores those same rows."""

    def one_fit(splits: Iterable[Split]) -> list[Split]:
        rows = np.empty(0, np.intp)
        for split in splits:
            rows = np.union1d(rows, split.train)
        return [Split(rows, rows)]

    return Shortcut(splits=one_fit)
