"""The leakage check: its finding, its explanation and its tables."""

from collections.abc import Sequence

from foldgap.analysis.gaps import BY_REPEAT
from foldgap.analysis.model import Analysis, Board, Gap, Leak
from foldgap.report.document import (
    MOST_ROWS,
    Block,
    Number,
    Paragraph,
    Point,
    Strong,
    Text,
    TextTable,
    folded_table,
    top_rows,
)
from foldgap.report.phrases import (
    CELL_HEADER,
    NOT_AVAILABLE,
    Scale,
    board_name,
    cell_columns,
    cell_names,
    class_counts,
    count,
    counted,
    listed,
    model_name,
    portable,
    ranking_labels,
    ranking_scale,
    sentence,
    share,
    shows_first_repeat,
)

_SHOWN = 10
_SHARES = {"copy": "Copy", "synthetic": "Synthetic", "parent": "Parent", "child": "Child", "unknown": "Unknown"}


def leakage_finding(analysis: Analysis, *, explain: bool) -> Text | Point:
    """`explain` is False where a claim's finding has already shown how the leak works."""
    leaks = [(board, leak, leak.gaps[board.ranking.label]) for board in analysis.boards for leak in board.leaks]
    if not leaks:
        if not analysis.plan.suite.leakage:
            return "The leakage check was switched off. For every score here, the split came first."
        return "No chain resamples, removes rows or looks at the labels, so there was no leaky protocol to check."
    measured = [each for each in leaks if each[2].value is not None]
    if not measured:
        reason = portable(leaks[0][2].note)
        return [Strong("Leakage could not be measured"), sentence(f": {reason}" if reason else "")]
    verdicts = [gap.verdict for _, _, gap in measured]
    inflated = [each for each in measured if each[2].verdict == "inflated"]
    board, worst, gap = max(inflated or measured, key=lambda each: each[2].value or 0)
    scale, checked = ranking_scale(board), f"{counted(len(measured), 'model')} checked"
    metrics = ranking_labels(board for board, _, _ in measured)
    if inflated:
        lead = Strong(f"Preprocessing before the split would inflate {len(inflated):,} of {checked}.", "bad")
    elif unsure := verdicts.count("inconclusive"):
        lead = Strong(
            f"The leakage check is inconclusive for {unsure:,} of {checked}, and finds {metrics} inflated in none."
        )
    else:
        lead = Strong(f"Preprocessing before the split would not inflate {metrics} ({checked}).", "good")
    where = f" on {board_name(analysis, board)}" * (len(analysis.boards) > 1)
    opening = "Their largest gap" if inflated else "The largest gap"
    largest = (
        f"{opening if (gap.value or 0) > 0 else 'No gap is positive. The highest'} is {scale.amount(gap.value or 0)}, "
        f"for {model_name(worst.cell)}{where}: {scale.label} {scale.text(gap.pre_split.value)} "
        f"against an honest {scale.text(gap.post_split.value)}."
    )
    why = causes(worst, gap, scale) if inflated and explain else []
    return Point([lead, " ", largest], [*why, _changed_winners(analysis), _other_metrics(analysis)])


def causes(leak: Leak, gap: Gap, scale: Scale) -> list[str]:
    """Why the pre-split score is too high, from the evidence."""
    sentences = [_contact(leak)]
    if gap.class_ratio is not None and gap.value and gap.class_ratio > max(gap.negligible, gap.value / 10):
        sentences.append(f"The changed class ratio alone is worth {scale.amount(gap.class_ratio)}.")
    leaky, honest = _controls(gap)
    if leaky is not None and honest is not None and abs(leaky - honest) > gap.negligible:
        sentences.append(
            f"On shuffled labels, where there is nothing to learn, the leaky protocol scores {scale.text(leaky)} "
            f"and the honest one {scale.text(honest)}."
        )
    return sentences


def _controls(gap: Gap) -> list[float | None]:
    return [each.value if each else None for each in (gap.pre_split_shuffled, gap.post_split_shuffled)]


def _contact(leak: Leak) -> str:
    if (found := leak.contamination) is None:
        return ""
    ways = [
        f"{share(value)} {what}"
        for value, what in [
            (found.copy, "have a copy in training"),
            (found.synthetic, "are synthetic"),
            (found.child, "have a synthetic row made from them in training"),
            (found.unknown, "cannot be traced"),
        ]
        if value
    ]
    if found.copy and not found.synthetic:
        rows = f"those {found.test_rows:,.0f} rows are copies of about {found.distinct_rows:,.0f}"
        return f"Why: the leaky protocol tests on rows that it trained on. Of its test rows, {listed(ways)}; {rows}."
    if ways:
        return f"Why: of the leaky protocol's test rows, {listed(ways)}."
    if sum(leak.counts_after) < sum(leak.counts_before):
        kept = f"{sum(leak.counts_after):,.0f} of {sum(leak.counts_before):,.0f}"
        return f"Why: no test row is in training, but only the {kept} rows that the chain kept are tested."
    return "Why: no test row is in training, but the chain has seen the test rows' labels."


def _other_metrics(analysis: Analysis) -> str:
    boards = [board for board in analysis.boards if board.leaks]
    leaks = (leak for board in boards for leak in board.leaks if leak.gaps[board.ranking.label].verdict != "inflated")
    inflated = [[name for name, gap in leak.gaps.items() if gap.verdict == "inflated"] for leak in leaks]
    if not (models := sum(map(bool, inflated))):
        return ""
    metrics = listed(dict.fromkeys(name for names in inflated for name in names), 3)
    others = f"{counted(models, 'model')} whose {ranking_labels(boards)} is not called inflated"
    return f"For {others}, another metric is: {metrics}."


def _changed_winners(analysis: Analysis) -> str:
    if len(analysis.boards) == 1:
        return _winner(analysis.boards[0])
    winners = [board.leaky_winner for board in analysis.boards if board.leaky_winner]
    changed = sum(winner.row.rank != 1 for winner in winners)
    if not changed:
        return "The leaky protocol would pick the same winners." * bool(winners)
    return f"The leaky protocol would pick another winner in {changed} of {counted(len(winners), 'leaderboard')}."


def _winner(board: Board) -> str:
    if (winner := board.leaky_winner) is None:
        return ""
    if winner.row.rank == 1:
        return "The leaky protocol would pick the same winner."
    honest = f"whose honest rank is {winner.row.rank}" if winner.row.rank else "which has no honest score"
    score = ranking_scale(board).text(winner.value)
    return f"The leaky protocol would pick {model_name(winner.row.cell)}, at {score}, {honest}."


def leakage_tables(board: Board) -> list[Block]:
    scale = ranking_scale(board)
    gaps = [leak.gaps[scale.label] for leak in board.leaks]
    opening = (
        f'The same models, scored by {scale.label} in two ways. "Pre-split" applies the chain to all rows and then '
        f'splits them; it is never ranked. "Post-split" is the honest score. {_winner(board)}'
    )
    scope = "says how it varies over splits and draws on this dataset, not over new patients"
    if any(gap.method not in ("", BY_REPEAT) for gap in gaps):
        scope = "is made as Methods describes"
    legend = (
        f'A positive gap{", in points," * scale.percent} flatters the model. Its interval {scope}. "Touched" is the '
        "share of pre-split test rows that are synthetic, or have a copy or a synthetic descendant in training."
    )
    return [
        Paragraph(opening.strip()),
        *top_rows(_gap_table(board.leaks, gaps, scale), _SHOWN, most=MOST_ROWS),
        Paragraph(legend, aside=True),
        *_evidence(board, gaps, scale),
    ]


def _gap_table(leaks: Sequence[Leak], gaps: Sequence[Gap], scale: Scale) -> TextTable:
    columns: list[tuple[str, Sequence[Text]]] = [
        *cell_columns([leak.cell for leak in leaks]),
        ("Pre-split", [scale.beside(gap.pre_split.value, scale.range(gap.pre_split)) for gap in gaps]),
        ("Post-split", [scale.beside(gap.post_split.value, scale.range(gap.post_split)) for gap in gaps]),
    ]
    if any(shows_first_repeat(leak.cell) for leak in leaks):
        columns.append(("Pre-split, first repeat", [scale.number(gap.pre_split.first) for gap in gaps]))
        columns.append(("Post-split, first repeat", [scale.number(gap.post_split.first) for gap in gaps]))
    columns += [
        ("Gap", [scale.change(gap.value) for gap in gaps]),
        ("95% interval", [scale.interval(gap.low, gap.high) for gap in gaps]),
        ("Verdict", [_verdict(gap) for gap in gaps]),
        ("Touched", [_share(leak, "touched") for leak in leaks]),
    ]
    if any(len(gap.post_split.repeats) > 1 for gap in gaps):
        columns[2:4] = [(f"{name} (range)", cells) for name, cells in columns[2:4]]
    if any(gap.note for gap in gaps):
        columns.append(("Note", [portable(gap.note) for gap in gaps]))
    return TextTable.of_columns(columns)


def _evidence(board: Board, gaps: Sequence[Gap], scale: Scale) -> list[Block]:
    measured = [(leak, gap) for leak, gap in zip(board.leaks, gaps, strict=True) if leak.contamination]
    if not measured:
        return []
    contact = TextTable(
        [*CELL_HEADER, *_SHARES.values(), "Test rows", "Distinct", "Classes before", "Classes after"],
        [
            [
                *cell_names(leak.cell),
                *(_share(leak, name) for name in _SHARES),
                *(count(getattr(leak.contamination, name)) for name in ("test_rows", "distinct_rows")),
                *map(class_counts, (leak.counts_before, leak.counts_after)),
            ]
            for leak, _ in measured
        ],
    )
    parts = TextTable(
        [*CELL_HEADER, "Gap", "From the class ratio", "The rest", "Shuffled, pre-split", "Shuffled, post-split"],
        [
            [
                *cell_names(leak.cell),
                *map(scale.change, (gap.value, gap.class_ratio, gap.rest)),
                *map(scale.number, _controls(gap)),
            ]
            for leak, gap in measured
        ],
    )
    contact_legend = (
        "Shares of the pre-split test rows, judged by origin and not by equal values. Copy: the same row is in "
        "training. Synthetic: a sampler made it up. Parent: it is synthetic, and a row that it was made from is in "
        "training. Child: a row made from it is in training. Unknown: a sampler's rows could not be traced. "
        f"Class counts are {' / '.join(board.dataset.data.table.classes)}, before and after the chain."
    )
    parts_legend = (
        "The part from the class ratio is what the honest predictions gain by being reweighted to the pre-split "
        "ratio. With shuffled labels there is nothing to learn, so a sound protocol scores at chance."
    )
    return [
        folded_table("Evidence: how test rows touch training rows", contact, contact_legend),
        folded_table("Evidence: class ratio and shuffled labels", parts, parts_legend),
    ]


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
