"""The leakage check of a cell, with its evidence."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from foldgap.analysis.arms import Result
from foldgap.analysis.bench import Bench
from foldgap.analysis.gaps import measure_gap
from foldgap.analysis.model import Contamination, Gap, Leak, LeakyWinner
from foldgap.analysis.rows import Row
from foldgap.analysis.sample import Sample
from foldgap.analysis.standings import merit
from foldgap.execute.contact import Contact
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, PRE_SPLIT, PRE_SPLIT_SHUFFLED, Arm, Cell
from foldgap.store.record import Predictions, Unavailable


def check_cell(cell: Cell, arms: Mapping[Arm, Result], bench: Bench) -> Leak:
    gaps = {scorer.label: _unmeasured_gap(arms, scorer.label, bench.negligible(scorer)) for scorer in bench.scorers}
    before = tuple(map(float, bench.class_counts))
    pre, post = arms[PRE_SPLIT].outcome, arms[POST_SPLIT].outcome
    if isinstance(pre, Unavailable):
        return Leak(cell, MappingProxyType(gaps), counts_before=before)
    leaky = bench.sample(pre)
    if isinstance(post, Unavailable):
        return Leak(cell, MappingProxyType(gaps), _contamination(leaky), before)
    honest = bench.sample(post)
    gaps = {scorer.label: measure_gap(gaps[scorer.label], leaky, honest, scorer) for scorer in bench.scorers}
    # A fit may not use every row exactly once, as under the bootstrap, so the counts are scaled by the honest arm's.
    after = _rows_of_a_fit(pre) * (sum(before) / _rows_of_a_fit(post).sum())
    return Leak(cell, MappingProxyType(gaps), _contamination(leaky), before, tuple(after.round(9).tolist()))


def leaky_winner(rows: Sequence[Row], leaks: Sequence[Leak], bench: Bench) -> LeakyWinner | None:
    label, sign = bench.ranking.label, bench.ranking.sign
    leaky = {leak.cell: value for leak in leaks if (value := leak.gaps[label].pre_split.value) is not None}
    if not leaky:
        return None
    values = [(row, value) for row in rows if (value := leaky.get(row.cell, row.scores[label].value)) is not None]
    return LeakyWinner(*max(values, key=lambda each: merit(each[1], sign)))


def _unmeasured_gap(arms: Mapping[Arm, Result], metric: str, negligible: float) -> Gap:
    scores = {arm: result.scores[metric] for arm, result in arms.items()}
    pre, post = scores[PRE_SPLIT], scores[POST_SPLIT]
    return Gap(
        pre,
        post,
        negligible,
        note=next(
            (f"{name}: {each.note}" for name, each in (("pre-split", pre), ("post-split", post)) if each.value is None),
            "",
        ),
        pre_split_shuffled=scores.get(PRE_SPLIT_SHUFFLED),
        post_split_shuffled=scores.get(POST_SPLIT_SHUFFLED),
    )


def _rows_of_a_fit(predictions: Predictions) -> np.ndarray:
    tested = np.bincount(predictions.actual, minlength=predictions.train_counts.shape[1])
    return (predictions.train_counts.sum(axis=0) + tested) / len(predictions.size)


def _contamination(sample: Sample) -> Contamination:
    counts = np.bincount(sample.predictions.contact)
    flags = np.arange(len(counts))

    def share(any_of: Contact, unless: int = 0) -> float:
        return float(counts[(flags & any_of.value > 0) & (flags & int(unless) == 0)].sum() / sample.rows)

    touching = Contact.COPY | Contact.SYNTHETIC | Contact.PARENT | Contact.CHILD
    origins = np.split(sample.predictions.origin, sample.repeat_starts[1:])
    return Contamination(
        copy=share(Contact.COPY),
        synthetic=share(Contact.SYNTHETIC),
        parent=share(Contact.PARENT),
        child=share(Contact.CHILD),
        unknown=share(Contact.UNKNOWN, unless=touching),
        touched=share(touching),
        test_rows=sample.rows / sample.repeats,
        distinct_rows=float(np.mean([np.count_nonzero(np.bincount(each[each >= 0])) for each in origins])),
    )
