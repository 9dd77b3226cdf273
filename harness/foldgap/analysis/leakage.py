"""The leakage check of a cell, with its evidence."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from types import MappingProxyType

import numpy as np

from foldgap.analysis.arms import Result
from foldgap.analysis.bench import Bench
from foldgap.analysis.gaps import Side, measure_gap
from foldgap.analysis.model import Contamination, Gap, Leak, LeakyWinner, Part
from foldgap.analysis.rows import Row
from foldgap.analysis.standings import merit
from foldgap.execute.contact import Contact
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, PRE_SPLIT, Arm, Cell
from foldgap.store.record import Predictions, Unavailable


def check_cell(cell: Cell, arms: Mapping[Arm, Result], bench: Bench) -> list[Leak]:
    """One for each shortcut that applies."""
    return [_check(cell, arm, arms, bench) for arm in cell.arms if arm.shortcut and not arm.is_evidence]


def _check(cell: Cell, arm: Arm, arms: Mapping[Arm, Result], bench: Bench) -> Leak:
    gaps = _gaps(cell, arm, POST_SPLIT, arms, bench)
    if control := arms.get(Arm(arm.shortcut, shuffled=True)):
        leaky, honest = control.scores, arms[POST_SPLIT_SHUFFLED].scores
        gaps = {
            at: replace(gap, pre_split_shuffled=leaky[at], post_split_shuffled=honest[at]) for at, gap in gaps.items()
        }
    before = tuple(map(float, bench.class_counts))
    leak = Leak(cell, arm, MappingProxyType(gaps), counts_before=before, chosen=arms[arm].chosen)
    pre, post = arms[arm].outcome, arms[POST_SPLIT].outcome
    if isinstance(pre, Unavailable):
        return leak
    after = tuple(pre.split_counts[pre.fold == 0].mean(axis=0).tolist())
    leak = replace(leak, contamination=_contamination(pre, bench), counts_after=after)
    return leak if isinstance(post, Unavailable) else replace(leak, parts=tuple(_parts(leak, arms, bench)))


def _parts(leak: Leak, arms: Mapping[Arm, Result], bench: Bench) -> Iterator[Part]:
    cell, names = leak.cell, [name for name, _ in leak.procedure.parts]
    path = [POST_SPLIT, *(replace(leak.arm, parts=count) for count in range(1, len(names))), leak.arm]
    for place, (earlier, later) in enumerate(pairwise(path)):
        gaps = leak.gaps if len(names) == 1 else MappingProxyType(_gaps(cell, later, earlier, arms, bench))
        nth, made = names[: place + 1].count(names[place]), arms[later].outcome
        found = leak.contamination if later == leak.arm else _contamination(made, bench)
        yield Part(
            names[place] + f" ({nth})" * (nth > 1), cell.procedures[earlier], cell.procedures[later], gaps, found
        )


def leaky_winner(rows: Sequence[Row], leaks: Sequence[Leak], bench: Bench) -> LeakyWinner | None:
    """`leaks` are those of one shortcut."""
    label, sign = bench.ranking.label, bench.ranking.sign
    leaky = {leak.cell: value for leak in leaks if (value := leak.gaps[label].pre_split.value) is not None}
    if not leaky:
        return None
    values = [(row, value) for row in rows if (value := leaky.get(row.cell, row.scores[label].value)) is not None]
    return LeakyWinner(*max(values, key=lambda each: merit(each[1], sign)))


def _gaps(cell: Cell, later: Arm, earlier: Arm, arms: Mapping[Arm, Result], bench: Bench) -> dict[str, Gap]:
    gaps = {}
    for scorer in bench.scorers:
        pre, post = arms[later].scores[scorer.label], arms[earlier].scores[scorer.label]
        named = (("pre-split" if later == PRE_SPLIT else later.label, pre), ("post-split", post))
        note = next((f"{name}: {each.note}" for name, each in named if each.value is None), "")
        gaps[scorer.label] = Gap(pre, post, bench.negligible(scorer), note=note)
    if any(isinstance(arms[arm].outcome, Unavailable) for arm in (later, earlier)):
        return gaps
    leaky, honest = (Side(cell.procedures[arm], bench.sample(arms[arm].predictions)) for arm in (later, earlier))
    return {scorer.label: measure_gap(gaps[scorer.label], leaky, honest, scorer) for scorer in bench.scorers}


def _contamination(made: Predictions | Unavailable, bench: Bench) -> Contamination | None:
    if isinstance(made, Unavailable):
        return None
    sample = bench.sample(made)
    counts = np.bincount(sample.predictions.contact)
    flags = np.arange(len(counts))

    def share(any_of: Contact, unless: int = 0) -> float:
        return float(counts[(flags & any_of.value > 0) & (flags & int(unless) == 0)].sum() / sample.rows)

    touching = Contact.COPY | Contact.SYNTHETIC | Contact.PARENT | Contact.CHILD | Contact.PATIENT
    origins = np.split(sample.predictions.origin, sample.repeat_starts[1:])
    return Contamination(
        copy=share(Contact.COPY),
        synthetic=share(Contact.SYNTHETIC),
        parent=share(Contact.PARENT),
        child=share(Contact.CHILD),
        patient=share(Contact.PATIENT),
        unknown=share(Contact.UNKNOWN, unless=touching),
        touched=share(touching),
        test_rows=sample.rows / sample.repeats,
        distinct_rows=float(np.mean([np.count_nonzero(np.bincount(each[each >= 0])) for each in origins])),
    )
