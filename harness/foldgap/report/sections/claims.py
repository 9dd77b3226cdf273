"""Published figures beside their replayed and honest scores."""

from collections import Counter
from collections.abc import Sequence

from foldgap.analysis.model import Analysis, Board, ClaimFlag, Replay
from foldgap.analysis.rows import Score
from foldgap.component.spec import Spec
from foldgap.plan.model import PRE_SPLIT, Cell
from foldgap.report.document import Block, Bullets, Folded, Paragraph, Point, Section, Strong, Text, TextTable, top_rows
from foldgap.report.phrases import (
    Scale,
    count,
    doing,
    has_shortcuts,
    listed,
    paired_name,
    place_name,
    portable,
    sentence,
    share,
    shortcut_of,
    shortened,
    shows_first_repeat,
)
from foldgap.report.sections.causes import causes, members_taken

_MOST_HEADLINES = 3
_SHOWN = 20
FLAG_WORDS: dict[ClaimFlag, str] = {
    "reproduced": "reproduced",
    "inflated": "inflated by leakage",
    "lucky_split": "a lucky split",
    "no_better_than_majority": "no better than the majority class",
    "not_reproduced": "not reproduced",
    "not_checkable": "not checkable",
}


def headlines(analysis: Analysis) -> list[Replay]:
    """The claims that the report opens with: those marked so, or else all of a few."""
    marked = [each for each in analysis.replays if each.claim.headline]
    return marked[:_MOST_HEADLINES] or list(analysis.replays if len(analysis.replays) <= _MOST_HEADLINES else ())


def headline_board(analysis: Analysis) -> Board | None:
    """The board of the first headline claim that has one."""
    boards = {(board.dataset.label, board.validator.label): board for board in analysis.boards}
    places = ((each.claim.dataset, each.claim.validator) for each in headlines(analysis))
    return next((boards[place] for place in places if place in boards), None)


def claim_findings(analysis: Analysis) -> list[Text | Point]:
    findings = [_finding(analysis, each) for each in headlines(analysis)]
    if len(findings) < len(analysis.replays):
        tally = Counter(flag for each in analysis.replays for flag in each.flags)
        verdicts = ", ".join(f"{words} ({tally[flag]:,})" for flag, words in FLAG_WORDS.items() if tally[flag])
        findings.append([Strong(f"Verdicts on all {len(analysis.replays):,} claims:"), f" {verdicts}."])
    return findings


def _finding(analysis: Analysis, replay: Replay) -> Text | Point:
    claim, flags = replay.claim, replay.flags
    metric, cell = _metric(analysis, replay), _cell(analysis, replay)
    scale = Scale.of(metric)
    subject = f"The claimed {scale.label} of {scale.text(claim.value)}"
    place = place_name(analysis, claim.dataset, claim.validator)
    source = f" ({claim.source}: {paired_name(claim.preprocessor, claim.learner)} on {place})."
    if cell is None:
        return [Strong(f"{subject} cannot be checked without the data"), source]
    if replay.replayed.value is None:
        return Point([Strong(f"{subject} cannot be checked"), source], [sentence(shortened(portable(replay.note)))])
    replayed, honest = (_measured(scale, score, cell) for score in (replay.replayed, replay.honest))
    majority = f", no better than the majority class ({scale.text(replay.majority.value)})"
    no_better = majority * ("no_better_than_majority" in flags)
    if replay.arm == PRE_SPLIT:
        details = [
            f"Preprocessing all rows and then splitting gives {replayed}.",
            f"Splitting first gives {honest}{no_better}.",
        ]
    elif replay.arm.shortcut:
        shortcut = shortcut_of(analysis, replay.arm)
        details = [f"{doing(shortcut)} gives {replayed}.", f"The honest protocol gives {honest}{no_better}."]
        details += [members_taken(replay.leak, shortcut)] if replay.leak else []
    else:
        details = [f"Its protocol gives {replayed}{no_better}."]
    if "inflated" in flags and replay.leak:
        details += causes(replay.leak, scale)
    elif "lucky_split" in flags and replay.reached is not None:
        details.append(f"The claim is reached in {share(replay.reached)} of the repeats.")
    lead = Strong(f"{subject} {_outcome(replay, metric)}", "good" if flags == ("reproduced",) else "bad")
    return Point([lead, source], details)


def _outcome(replay: Replay, metric: Spec) -> str:
    flags = replay.flags
    if "not_reproduced" in flags:
        above = (replay.replayed.value or 0) > replay.claim.value
        missed = "is exceeded by its replay" if above == metric.traits.higher_is_better else "is not reproduced"
        return missed + ", and its protocol leaks" * ("inflated" in flags)
    if "inflated" in flags:
        return "comes from leakage" if "no_better_than_majority" in flags else "is inflated by leakage"
    if "lucky_split" in flags:
        return "is reproduced, but is a lucky split" if "reproduced" in flags else "is a lucky split"
    return "is reproduced"


def _measured(scale: Scale, score: Score, cell: Cell) -> str:
    extent = scale.range(score)
    if extent.value is None:
        return scale.text(score.value)
    with_seed = f"; {scale.text(score.first)} with the written seed" * shows_first_repeat(cell)
    return f"{scale.text(score.value)} (mean of {len(score.repeats):,} repeats, range {extent.text}{with_seed})"


def claims_section(analysis: Analysis) -> list[Block]:
    if not analysis.replays:
        return []
    replays = sorted(analysis.replays, key=lambda each: not each.claim.headline)
    legend = (
        '"Replayed" follows the source\'s protocol, and "honest" splits before anything is fitted. With repeats, '
        "both are means, with the range in brackets. A claim can earn several verdicts. "
        '"No better than the majority class" means that the honest score is worse, or better by a negligible amount.'
    )
    common, table = _table(analysis, replays)
    blocks: list[Block] = [Paragraph(" ".join(common))] if common else []
    blocks += [*top_rows(table, _SHOWN, "claims"), Paragraph(legend, aside=True)]
    numbers: dict[str, list[str]] = {}
    for number, each in enumerate(replays, 1):
        for note in filter(None, (each.claim.note, portable(each.note))):
            numbers.setdefault(note, []).append(str(number))
    if notes := [f"Claim{'s' * (len(on) > 1)} {listed(on, 30)}: {sentence(note)}" for note, on in numbers.items()]:
        blocks.append(Bullets(notes) if len(notes) <= 6 else Folded("Notes on the claims", [Bullets(notes)]))
    return [Section("Claims", blocks)]


def _table(analysis: Analysis, replays: Sequence[Replay]) -> tuple[list[str], TextTable]:
    """What all claims have in common, and a table of the rest."""
    claims = [each.claim for each in replays]
    scaled = [(Scale.of(_metric(analysis, each)), each) for each in replays]
    names = {
        "Source": [claim.source for claim in claims],
        "Dataset": [place_name(analysis, claim.dataset, claim.validator) for claim in claims],
        "Metric": [claim.metric for claim in claims],
    }
    common = {name: texts[0] for name, texts in names.items() if len(set(texts)) == 1}
    columns: list[tuple[str, Sequence[Text]]] = [
        ("No.", [count(number) for number in range(1, len(replays) + 1)]),
        *((name, texts) for name, texts in names.items() if name not in common),
        ("Model", [paired_name(claim.preprocessor, claim.learner) for claim in claims]),
        *[("Protocol", [each.arm.label for each in replays])] * has_shortcuts(analysis.boards),
        ("Verdict", [_verdict(each) for each in replays]),
        ("Claimed", [scale.number(each.claim.value) for scale, each in scaled]),
        ("Replayed", [scale.beside(each.replayed.value, scale.range(each.replayed)) for scale, each in scaled]),
        ("Honest", [scale.beside(each.honest.value, scale.range(each.honest)) for scale, each in scaled]),
        ("Majority class", [scale.number(each.majority.value) for scale, each in scaled]),
    ]
    if any((cell := _cell(analysis, each)) and shows_first_repeat(cell) for each in replays):
        columns.insert(-3, ("Replayed, first repeat", [scale.number(each.replayed.first) for scale, each in scaled]))
        columns.insert(-2, ("Honest, first repeat", [scale.number(each.honest.first) for scale, each in scaled]))
    return [sentence(f"{name}: {text}") for name, text in common.items()], TextTable.of_columns(columns)


def _verdict(replay: Replay) -> Text:
    parts: list[Text] = []
    for flag in replay.flags:
        reached = f" ({share(replay.reached or 0)} of repeats)" * (flag == "lucky_split")
        parts += ["; ", Strong(FLAG_WORDS[flag], "bad") if flag == "inflated" else FLAG_WORDS[flag] + reached]
    return parts[1:]


def _metric(analysis: Analysis, replay: Replay) -> Spec:
    return next(metric for metric in analysis.metrics if metric.label == replay.claim.metric)


def _cell(analysis: Analysis, replay: Replay) -> Cell | None:
    claim = replay.claim
    labels = (claim.dataset, claim.preprocessor, claim.learner, claim.validator)
    return next((cell for cell in analysis.plan.cells if cell.labels == labels), None)
