"""Going through the actual folds before any fit, to find what would fail or mislead."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from foldgap.component.errors import FoldgapError, Problem, one_line
from foldgap.component.protocols import Upcoming
from foldgap.component.spec import Spec
from foldgap.component.table import Ints, Table
from foldgap.isolation.imports import as_plugin
from foldgap.plan.model import POST_SPLIT, Cell, Loaded, Plan, Series
from foldgap.plan.shortcuts import Shortcuts
from foldgap.plan.splits import Patients, Splits, rows_for
from foldgap.suite.model import Chain

MOST_FITS = 10_000_000


@dataclass
class Preflight:
    problems: list[str] = field(default_factory=list)
    folds: dict[tuple[Loaded, Spec], list[int]] = field(default_factory=dict)
    """For a dataset and validator, the number of honest folds in each repeat."""
    changed: dict[tuple[Loaded, Spec, tuple[Spec, ...]], int] = field(default_factory=dict)
    """Their number in a repeat after these shortcuts."""

    def fits(self, cells: Iterable[Cell]) -> dict[str, int]:
        """By arm, counting once the fits that arms share."""
        counts: dict[str, int] = {}
        counted: dict[str, int] = {}
        wanted = [(cell, arm, repeats) for cell in cells for arm, repeats in cell.arms.items()]
        for cell, arm, repeats in sorted(wanted, key=lambda each: (each[1] != POST_SPLIT, each[1].is_evidence)):
            for series in cell.series(arm):
                done = counted.get(key := series.key, 0)
                counts[arm.label] = counts.get(arm.label, 0) + sum(self.folds_of(cell, series)[done:repeats])
                counted[key] = max(done, repeats)
        return counts

    def folds_of(self, cell: Cell, series: Series) -> list[int]:
        """In each repeat. A leaky arm is taken to split as many patients, which is not exact for leave-one-out."""
        honest = self.folds.get((cell.dataset, cell.validator), [])
        changed = self.changed.get((cell.dataset, cell.validator, series.procedure.on_splits))
        each = honest if changed is None else [changed] * len(honest)
        return each + each[-1:] * (series.procedure.repeats - len(each))


def preflight(plan: Plan) -> Preflight:
    found = Preflight()
    for members in plan.boards:
        dataset, validator = members[0].dataset, members[0].validator
        folds = found.folds[dataset, validator] = []
        on = f" (on {dataset.label})" if len(plan.suite.datasets) > 1 else ""
        for spec, problem in _board_problems(plan, members, folds):
            found.problems.append(f"{plan.suite.name}: {spec.place}: {problem}{on}")
        for shortcuts in {each.on_splits for cell in members for each in cell.procedures.values() if each.on_splits}:
            with suppress(Exception):  # Its arm will say what is wrong.
                found.changed[dataset, validator, shortcuts] = _folds_after(shortcuts, members[0], plan.suite.seed)
    found.problems = list(dict.fromkeys(found.problems))
    return found


def _folds_after(shortcuts: tuple[Spec, ...], cell: Cell, seed: int) -> int:
    table = rows_for(cell.validator, cell.dataset.data.table)
    splits = Splits(cell.validator, table, 0, seed)
    for spec in shortcuts:
        with as_plugin(spec.source):
            splits.change(Shortcuts().build(spec, table).splits, spec)
    return len(splits)


def _board_problems(plan: Plan, cells: list[Cell], folds: list[int]) -> Iterator[tuple[Spec, str]]:
    validator = cells[0].validator
    try:
        table = rows_for(validator, cells[0].dataset.data.table)
        if refusals := list(_checked(validator, _upcoming(table, Patients(table).table.class_counts))):
            yield from refusals
            return
        least_in_training, least_in_test = _rarest_in_folds(plan, validator, table, folds, len(cells))
    except FoldgapError as error:
        yield from ((validator, problem) for problem in error.problems)
        return
    except Exception as error:
        yield validator, f"{validator.label} could not split the data: {one_line(error)}"
        return
    yield from _fold_problems(plan.suite.rankers[-1], validator, table, least_in_training, least_in_test)
    start = _upcoming(table, least_in_training)
    for metric in plan.suite.metrics:
        yield from _checked(metric, start)
    chains: dict[Chain, tuple[list[tuple[Spec, str]], Upcoming]] = {}
    for cell in cells:
        if cell.learner.refits_chain:
            yield from _inner_problems(plan, cell.learner, cell.chain, start)
            continue
        if cell.chain not in chains:
            chains[cell.chain] = _through(plan, cell.chain, start)
            yield from chains[cell.chain][0]
        yield from _checked(cell.learner, chains[cell.chain][1])


def _through(plan: Plan, chain: Chain, upcoming: Upcoming) -> tuple[list[tuple[Spec, str]], Upcoming]:
    """The steps' objections, and what can still be known after them."""
    problems: list[tuple[Spec, str]] = []
    for step in chain.steps:
        problems += _checked(step, upcoming)
        upcoming = _after(step, upcoming, plan)
    return problems, upcoming


def _inner_problems(plan: Plan, learner: Spec, chain: Chain, upcoming: Upcoming) -> Iterator[tuple[Spec, str]]:
    """Under inner splits, the chain and the nested learners get smaller folds than the outer validator's."""
    if not learner.refits_chain:
        problems, after = _through(plan, chain, upcoming)
        yield from (*problems, *_checked(learner, after))
        return
    yield from _own_problems(learner, upcoming)
    inner = upcoming
    for child in sorted(learner.nested(), key=lambda each: each.component.kind == "learner"):
        if child.component.kind == "learner":
            yield from _inner_problems(plan, child, chain, inner)
        elif problems := list(_checked(child, upcoming, nested=True)):
            yield from problems
            return
        elif child.component.kind == "validator":
            inner = _inner_fold(child, upcoming)


def _inner_fold(validator: Spec, upcoming: Upcoming) -> Upcoming:
    if upcoming.class_counts is None or validator.traits.needs:
        return replace(upcoming, class_counts=None)
    names, counts = zip(*upcoming.class_counts.items(), strict=True)
    y = np.repeat(np.arange(len(counts)), counts)
    try:
        splits = Splits(validator, Table.of(np.zeros((len(y), 1)), y, classes=names), repeat=0)
    except Exception:  # It may need the real features; if it is at fault, its cell will say so.
        return replace(upcoming, class_counts=None)
    least = np.min([np.bincount(y[train], minlength=len(names)) for train, _ in splits], axis=0)
    return replace(upcoming, class_counts=dict(zip(names, least.tolist(), strict=True)))


def _rarest_in_folds(plan: Plan, validator: Spec, table: Table, folds: list[int], cells: int) -> tuple[Ints, Ints]:
    in_training = in_test = table.class_counts
    for repeat in range(validator.repeats):
        splits = Splits(validator, table, repeat, plan.suite.seed)
        if (fits := len(splits) * validator.repeats * cells) > MOST_FITS:
            raise Problem(f"this makes about {fits:,} fits; the limit is {MOST_FITS:,}")
        folds.append(len(splits))
        for train, test in splits:
            in_training = np.minimum(in_training, np.bincount(table.y[train], minlength=len(table.classes)))
            in_test = np.minimum(in_test, np.bincount(table.y[test], minlength=len(table.classes)))
    return in_training, in_test


def _fold_problems(
    ranking: Spec, validator: Spec, table: Table, in_training: Ints, in_test: Ints
) -> Iterator[tuple[Spec, str]]:
    counts = table.class_counts

    def rarest_absent(least: Ints) -> str:
        place = min(np.flatnonzero((least == 0) & (counts > 0)), key=counts.__getitem__)
        return f'no rows of the class "{table.classes[place]}", which has {counts[place]} in all'

    if np.count_nonzero(in_training) < 2:
        remedy = "use a stratified validator such as kfold, or get more rows of that class"
        yield validator, f"{validator.label} leaves a training fold with {rarest_absent(in_training)}; {remedy}"
    elif ranking.traits.per_fold and ((in_test == 0) & (counts > 0)).any():
        remedy = (
            "leave out or join the smallest sites" if validator.traits.needs == "site" else "use fewer, larger folds"
        )
        yield (
            ranking,
            f"{ranking.label} ranks, and is a mean over folds, but {validator.label} leaves a test fold with "
            f"{rarest_absent(in_test)}; {remedy}, or rank by a pooled metric such as balanced_accuracy",
        )


def _upcoming(table: Table, counts: Ints) -> Upcoming:
    present = np.flatnonzero(table.class_counts)
    return Upcoming(table.classes, {table.classes[place]: int(counts[place]) for place in present}, table.columns)


def _after(step: Spec, upcoming: Upcoming, plan: Plan) -> Upcoming:
    takes_nominal = step.has("nominal") or step.has("numeric_only")
    gets_encoded = not takes_nominal and any(column.nominal for column in upcoming.columns or ())
    return replace(
        upcoming,
        class_counts=None if step.key in plan.row_changers else upcoming.class_counts,
        columns=upcoming.columns if step.has("same_columns") and not gets_encoded else None,
    )


def _checked(spec: Spec, upcoming: Upcoming, *, nested: bool = False) -> Iterator[tuple[Spec, str]]:
    """The component's own objections, and those of the components inside it."""
    own = upcoming
    if nested and spec.component.kind == "validator" and upcoming.class_counts:
        # Inner folds can do without a rare class, as long as two classes fill them.
        own = replace(upcoming, class_counts=dict(Counter(upcoming.class_counts).most_common(2)))
    yield from _own_problems(spec, own)
    for child in spec.nested():
        yield from _checked(child, upcoming, nested=True)


def _own_problems(spec: Spec, upcoming: Upcoming) -> Iterator[tuple[Spec, str]]:
    if spec.traits.check:
        try:
            with as_plugin(spec.source):
                problems = list(spec.traits.check(spec.parameters, upcoming))
            yield from ((spec, problem) for problem in problems)
        except FoldgapError as error:
            yield from ((spec, problem) for problem in error.problems)
        except Exception as error:
            yield spec, f"the check of {spec.label} failed: {one_line(error)}"
