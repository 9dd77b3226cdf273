"""The finding and the tables on whether resampling helped."""

from collections.abc import Iterator, Sequence
from itertools import chain

from foldgap.sections import (
    CELL_HEADER,
    DECIMAL,
    MOST_SIDE_ROWS,
    NOT_AVAILABLE,
    Analysis,
    Block,
    Board,
    Comparison,
    Paragraph,
    Point,
    ReportPart,
    Scale,
    Section,
    Strong,
    Text,
    TextTable,
    board_name,
    cell_names,
    counted,
    folded_table,
    model_name,
    ranking_labels,
    ranking_scale,
    sentence,
    top_rows,
)
from foldgap_builtin.sections.calibration import calibration_of
from foldgap_builtin.sections.sampler_effects import Resampling, judge_resampling

_SHOWN = 8
_METHOD = (
    "Each resampling chain was tested in the same way against its chain without samplers, with the resampling chains "
    "of a leaderboard as the family. Under a metric of labels, it was said to have helped only if it also gained AUC, "
    "or beat the plain model with its threshold moved to the class shares of its training rows."
)


def resampling_parts(analysis: Analysis) -> Iterator[ReportPart]:
    by_board = {board: judge_resampling(board, analysis.plan.row_changers) for board in analysis.boards}
    for board, judged in by_board.items():
        if judged:
            yield ReportPart(board=board, blocks=[Section("Did resampling help?", _tables(board, judged))])
    if tested := [(each, board) for board, judged in by_board.items() for each in judged if each.ranking.comparison]:
        yield ReportPart(finding=_finding(analysis, tested), method=_METHOD)


def _finding(analysis: Analysis, judged: Sequence[tuple[Resampling, Board]]) -> Point:
    tests = [each.ranking.comparison for each, _ in judged if each.ranking.comparison]
    higher, lower = (sum(sign * round(test.difference, 12) > 0 for test in tests) for sign in (1, -1))
    gains, losses = (sum(test.effect == effect for test in tests) for effect in ("better", "worse"))
    helped, total = [pair for pair in judged if pair[0].helped], counted(len(tests), "comparison")
    if helped:
        lead = f"Resampling helped in {len(helped):,} of {total}."
    elif gains:
        lead = "Resampling improved some scores, but was not shown to do more than a shifted threshold."
    else:
        lead = "Resampling did not clearly help." if higher else "Resampling did not help."
    tally = (
        f" Against the same chain without it, honest {ranking_labels(board for _, board in judged)} was better in "
        f"{_confirmed(higher, gains)} and worse in {_confirmed(lower, losses)}{f' of {total}' * (not helped)}."
    )
    details = []
    if moved := gains - len(helped):
        details.append(
            f"{moved:,} of the clear gains may be no more than a moved decision threshold: AUC is not clearly higher, "
            "and the model is not shown to beat the plain one with its threshold shifted."
        )
    if harmed := sum(each.scored_better and each.did_harm for each, _ in judged):
        details.append(f"In {harmed:,} of the clear gains, AUC clearly fell, or a shifted threshold is clearly better.")
    if clear := helped or [pair for pair in judged if pair[0].scored_better]:
        most, board = max(clear, key=lambda pair: abs((pair[0].ranking.resampled or 0) - (pair[0].ranking.plain or 0)))
        details.append(_largest_gain(analysis, board, most))
    return Point([Strong(lead), tally], details)


def _confirmed(number: int, clear: int) -> str:
    return f"{number:,} ({clear or 'none'} clearly)" if number else "none"


def _largest_gain(analysis: Analysis, board: Board, most: Resampling) -> str:
    scale, where = ranking_scale(board), f" on {board_name(analysis, board)}" * (len(analysis.boards) > 1)
    value = most.shifted.value
    shifted = "" if value is None else f", and {scale.text(value)} with a shifted threshold instead"
    return (
        f"The largest {'gain where it helped' if most.helped else 'clear gain'} is for {model_name(most.row.cell)}"
        f"{where}: {scale.text(most.ranking.resampled)}, against {scale.text(most.ranking.plain)} without it{shifted}."
    )


def _tables(board: Board, judged: Sequence[Resampling]) -> list[Block]:
    scale = ranking_scale(board)
    header = [*CELL_HEADER, "With", "Without", "Gain", "Effect", "Threshold shift", "Against shift"]
    header += ["AUC with", "AUC without", "Effect on AUC", "Helped"]
    effects = TextTable(header, [_effect_row(each, scale) for each in judged])
    opening = f"Honest {scale.label} with each chain's samplers and without them."
    if judged[0].depends_on_threshold:
        opening += (
            " The threshold shift is the plain model, with its decision threshold moved to the class shares of its "
            "training rows. Resampling helped where it is clearly better than the plain model, and also clearly beats "
            "that shift or gains AUC."
        )
        notes = dict.fromkeys(each.shifted.note for each in judged if each.shifted.value is None)
    else:
        notes = {}
        effects = effects.pick([at for at, name in enumerate(header) if "shift" not in name])
    if all(each.auc.resampled == each.ranking.resampled for each in judged):  # AUC is what ranks.
        effects = effects.pick([at for at, name in enumerate(effects.header) if "AUC" not in name])
    blocks = [Paragraph(opening), *top_rows(effects, _SHOWN, most=MOST_SIDE_ROWS)]
    if notes:
        blocks.append(Paragraph(sentence(f"Where the threshold shift is n/a: {'; '.join(notes)}"), aside=True))
    return [*blocks, *_calibration(board, judged)]


def _effect_row(each: Resampling, scale: Scale) -> list[Text]:
    test = each.ranking.comparison
    return [
        *cell_names(each.row.cell),
        *map(scale.number, (each.ranking.resampled, each.ranking.plain)),
        *(scale.change(test.difference if test else None), _effect(test)),
        *(scale.number(each.shifted.value), _effect(each.against_shifted)),
        *map(DECIMAL.number, (each.auc.resampled, each.auc.plain)),
        _effect(each.auc.comparison),
        "yes" if each.helped else "not shown",
    ]


def _effect(test: Comparison | None) -> str:
    return test.effect if test else NOT_AVAILABLE.text


def _calibration(board: Board, judged: Sequence[Resampling]) -> list[Block]:
    made = {row: row.predictions for each in judged for row in (each.row, each.plain)}
    found = {row: calibration_of(board, each) for row, each in made.items() if each and each.probabilities}
    rows: list[list[Text]] = [
        [*cell_names(each.row.cell), *map(DECIMAL.number, chain(*zip(found[each.row], found[each.plain], strict=True)))]
        for each in judged
        if each.row in found and each.plain in found
    ]
    if not rows:
        return []
    header = [f"{name} {side}" for name in ("Brier", "Slope", "Intercept") for side in ("with", "without")]
    legend = (
        "A lower Brier score is better. A slope of 1 and an intercept of 0 are ideal: below 1 the probabilities are "
        "too extreme, and below 0 the risk is overestimated."
    )
    return [folded_table("Calibration with and without resampling", TextTable([*CELL_HEADER, *header], rows), legend)]
