"""The tables of a board's leakage check: the gaps, their parts and the evidence."""

from collections.abc import Sequence

from foldgap.analysis.gaps import BY_REPEAT
from foldgap.analysis.model import Analysis, Board, Gap, Leak
from foldgap.plan.model import PRE_SPLIT
from foldgap.report.document import (
    MOST_ROWS,
    Block,
    Bullets,
    Number,
    Paragraph,
    Strong,
    Text,
    TextTable,
    folded_table,
    top_rows,
)
from foldgap.report.phrases import (
    NOT_AVAILABLE,
    cell_columns,
    class_counts,
    count,
    has_shortcuts,
    part_name,
    portable,
    ranking_scale,
    sentence,
    share,
    shortcut_of,
    shows_first_repeat,
)
from foldgap.report.sections.causes import controls
from foldgap.report.sections.leakage import winner_of
from foldgap.report.settings import described

_SHOWN = 10
_SHARES = ("copy", "synthetic", "parent", "child", "patient", "unknown")

_Columns = list[tuple[str, Sequence[Text]]]


def leakage_tables(analysis: Analysis, board: Board) -> list[Block]:
    tables = _Tables(board)
    return [
        *_opening(analysis, board),
        *tables.gaps(),
        *_added_rows(board),
        *tables.parts(),
        *tables.contact(),
        *tables.controls(),
    ]


def _added_rows(board: Board) -> list[Block]:
    adds_rows = (
        leak.procedure.before_split and sum(leak.counts_after) > sum(leak.counts_before) for leak in board.leaks
    )
    if not (board.dataset.data.table.repeats_patients and any(adds_rows)):
        return []
    text = (
        "A row that a sampler adds before the split has no id, so it may fall on either side. The real rows of a "
        "patient stay together, unless a shortcut parts them."
    )
    return [Paragraph(text, aside=True)]


def _opening(analysis: Analysis, board: Board) -> list[Block]:
    scored = f"The same models, scored by {board.ranking.label}"
    if not has_shortcuts([board]):
        text = (
            f'{scored} in two ways. "Pre-split" applies the chain to all rows and then splits them; it is never '
            f'ranked. "Post-split" is the honest score. {winner_of(board, PRE_SPLIT)}'
        )
        if any(leak.procedure.steps_in_folds for leak in board.leaks):
            text = f"{text.strip()} Steps after the one that is marked before_split stay inside the folds."
        return [Paragraph(text.strip())]
    changed = {arm for arm, winner in board.leaky_winners.items() if winner.row.rank != 1}
    changed &= {leak.arm.shortcut for leak in board.inflated}
    shortcuts = {arm: shortcut_of(analysis, arm) for arm in dict.fromkeys(leak.arm for leak in board.leaks)}
    meanings: list[Text] = [
        [
            Strong(spec.label),
            f", which is {described(spec)}" * bool(spec.written),
            f": {sentence(spec.component.summary or spec.name)}",
            f" {winner_of(board, arm, 'It')}" * (arm.shortcut in changed),
        ]
        for arm, spec in shortcuts.items()
    ]
    return [Paragraph(f"{scored} with each shortcut and without. A leaky score is never ranked."), Bullets(meanings)]


class _Tables:
    def __init__(self, board: Board) -> None:
        self._board, self._scale, self._is_named = board, ranking_scale(board), has_shortcuts([board])
        self._leaky, self._honest = ("Leaky", "Honest") if self._is_named else ("Pre-split", "Post-split")

    def gaps(self) -> list[Block]:
        leaks, scale = self._board.leaks, self._scale
        gaps = [leak.gaps[scale.label] for leak in leaks]
        sides = {self._leaky: [gap.pre_split for gap in gaps], self._honest: [gap.post_split for gap in gaps]}
        columns = self._names(leaks)
        for name, scores in sides.items():
            ranged = " (range)" * any(len(each.repeats) > 1 for each in scores)
            columns.append((name + ranged, [scale.beside(each.value, scale.range(each)) for each in scores]))
        for name, scores in sides.items() if any(shows_first_repeat(leak.cell) for leak in leaks) else ():
            columns.append((f"{name}, first repeat", [scale.number(each.first) for each in scores]))
        columns += [
            *self._sizes("Gap", gaps),
            ("Verdict", [_verdict(gap) for gap in gaps]),
            ("Touched", [_share(leak, "touched") for leak in leaks]),
        ]
        if any(gap.note for gap in gaps):
            columns.append(("Note", [portable(gap.note) for gap in gaps]))
        scope = "says how it varies over splits and draws on this dataset, not over new patients"
        if any(gap.method not in ("", BY_REPEAT) for gap in gaps):
            scope = "is made as Methods describes"
        legend = (
            f'A positive gap{", in points," * scale.percent} flatters the model. Its interval {scope}. "Touched" is '
            f"the share of {self._leaky.lower()} test rows that are synthetic, or have a copy, a synthetic descendant "
            "or another row of their patient in training."
        )
        return [*top_rows(TextTable.of_columns(columns), _SHOWN, most=MOST_ROWS), Paragraph(legend, aside=True)]

    def parts(self) -> list[Block]:
        leaks = [leak for leak in self._board.leaks if len(leak.parts) > 1]
        found = [(leak, part) for leak in leaks[:_SHOWN] for part in leak.parts]
        gaps = [part.gaps[self._scale.label] for _, part in found]
        columns: _Columns = [
            *self._names([leak for leak, _ in found]),
            ("Step", [part_name(part) for _, part in found]),
            ("Score so far", [self._scale.number(gap.pre_split.value) for gap in gaps]),
            *self._sizes("Its part", gaps),
        ]
        legend = (
            "Each row adds one step to those above it. A step that cannot leak moves with the next that can, or else "
            "with the last. The parts sum to the gap, and depend on this order."
        )
        if len(leaks) > _SHOWN:
            legend += f" These are the {_SHOWN} largest of {len(leaks):,} gaps; the CSV files have all."
        return [folded_table("The gap, step by step", TextTable.of_columns(columns), legend)] if found else []

    def contact(self) -> list[Block]:
        measured = (leak for leak in self._board.leaks if leak.contamination)
        leaks = [leak for leak in measured if _changes_rows(leak) or _share(leak, "touched").value]
        has_patients = any(leak.contamination and leak.contamination.patient for leak in leaks)
        shares = [name for name in _SHARES if name != "patient" or has_patients]
        columns: _Columns = [
            *self._names(leaks),
            *((name.capitalize(), [_share(leak, name) for leak in leaks]) for name in shares),
            ("Test rows", [count(getattr(leak.contamination, "test_rows", 0)) for leak in leaks]),
            ("Distinct", [count(getattr(leak.contamination, "distinct_rows", 0)) for leak in leaks]),
            ("Classes before", [class_counts(leak.counts_before) for leak in leaks]),
            ("Classes after", [class_counts(leak.counts_after) for leak in leaks]),
        ]
        legend = (
            f"Shares of the {self._leaky.lower()} test rows, judged by origin and not by equal values. Copy: the same "
            "row is in training. Synthetic: a sampler made it up. Parent: it is synthetic, and a row that it was made "
            "from is in training. Child: a row made from it is in training. "
            f"{'Patient: another row of its patient is in training. ' * has_patients}"
            "Unknown: a sampler's rows could not be traced. "
            f"Class counts are {' / '.join(self._board.dataset.data.table.classes)}, before and after the chain."
        )
        title = "Evidence: how test rows touch training rows"
        return [folded_table(title, TextTable.of_columns(columns), legend)] if leaks else []

    def controls(self) -> list[Block]:
        scale = self._scale
        measured = {leak: leak.gaps[scale.label] for leak in self._board.leaks if leak.contamination}
        gaps = {
            leak: gap
            for leak, gap in measured.items()
            if gap.pre_split_shuffled or gap.class_ratio or _changes_rows(leak)
        }
        columns: _Columns = [
            *self._names(list(gaps)),
            ("Gap", [scale.change(gap.value) for gap in gaps.values()]),
            ("From the class ratio", [scale.change(gap.class_ratio) for gap in gaps.values()]),
            ("The rest", [scale.change(gap.rest) for gap in gaps.values()]),
            (f"Shuffled, {self._leaky.lower()}", [scale.number(controls(gap)[0]) for gap in gaps.values()]),
            (f"Shuffled, {self._honest.lower()}", [scale.number(controls(gap)[1]) for gap in gaps.values()]),
        ]
        legend = (
            "The part from the class ratio is what the honest predictions gain by being reweighted to the "
            f"{self._leaky.lower()} ratio. With shuffled labels there is nothing to learn, so a sound protocol scores "
            "at chance."
        )
        title = "Evidence: class ratio and shuffled labels"
        return [folded_table(title, TextTable.of_columns(columns), legend)] if gaps else []

    def _names(self, leaks: Sequence[Leak]) -> _Columns:
        shortcuts: _Columns = [("Shortcut", [leak.arm.label for leak in leaks])]
        return [*shortcuts * self._is_named, *cell_columns([leak.cell for leak in leaks])]

    def _sizes(self, name: str, gaps: Sequence[Gap]) -> _Columns:
        return [
            (name, [self._scale.change(gap.value) for gap in gaps]),
            ("95% interval", [self._scale.interval(gap.low, gap.high) for gap in gaps]),
        ]


def _changes_rows(leak: Leak) -> bool:
    return bool(leak.procedure.before_split) or leak.counts_after != leak.counts_before


def _verdict(gap: Gap) -> Text:
    if gap.value is None:
        return NOT_AVAILABLE.text
    return Strong("inflated", "bad") if gap.verdict == "inflated" else gap.verdict.replace("_", " ")


def _share(leak: Leak, name: str) -> Number:
    if (found := leak.contamination) is None:
        return NOT_AVAILABLE
    if name == "touched" and found.unknown:
        return Number(f"{share(found.touched)} or more", found.touched)
    return Number(share(getattr(found, name)), getattr(found, name))
