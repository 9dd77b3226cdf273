"""Failures, warnings and absent datasets."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from foldgap.analysis.model import Analysis
from foldgap.plan.model import POST_SPLIT, Arm, Cell
from foldgap.report.document import MOST_ROWS, Block, Section, Strong, Text, TextTable, top_rows
from foldgap.report.phrases import CELL_HEADER, count, counted, listed, portable, sentence, shortened


def trouble_findings(analysis: Analysis) -> list[Text]:
    plan = analysis.plan
    found: list[Text] = []
    if failed := failed_cells(analysis):
        cells = {cell for cell, _ in failed}
        scored = cells - {cell for (cell, _), arms in failed.items() if POST_SPLIT in arms}
        lead = Strong(f"{len(cells):,} of {counted(len(plan.cells), 'cell')} failed", "bad")
        culprits = dict.fromkeys(each.culprit for each in analysis.failures)
        partly = f", {len(scored):,} of them only in the leakage check" if scored else ""
        found.append([lead, f" ({listed(culprits, 3)}){partly}. The reasons are under Failures."])
    if warned := list(_warnings(analysis)):
        components = listed(dict.fromkeys(each.component for each in warned), 3)
        kinds = listed(dict.fromkeys(each.message.partition(":")[0] for each in warned), 3)
        share = f"{len({each.cell for each in warned}):,} of {counted(len(plan.cells), 'cell')}"
        found.append(f"In {share}, {components} gave warnings ({kinds}).")
    absent: dict[str, list[str]] = {}
    for label, where in plan.absent.items():
        absent.setdefault(portable(where), []).append(label)
    for where, labels in absent.items():
        lead = Strong(f"The dataset {labels[0]} is absent" if len(labels) == 1 else f"{listed(labels)} are absent")
        found.append([lead, sentence(f": {where}")])
    return found


def failed_cells(analysis: Analysis) -> dict[tuple[Cell, str], list[Arm]]:
    """The arms that failed, by cell and reason."""
    failed: dict[tuple[Cell, str], list[Arm]] = {}
    for each in analysis.failures:
        failed.setdefault((each.cell, each.reason), []).append(each.arm)
    return failed


def trouble_sections(analysis: Analysis) -> list[Block]:
    sections: list[Block] = []
    if failed := failed_cells(analysis):
        rows: list[list[Text]] = [
            [*cell.labels, ", ".join(arm.label for arm in arms), shortened(portable(reason))]
            for (cell, reason), arms in failed.items()
        ]
        table = TextTable(["Dataset", *CELL_HEADER, "Validator", "Arms", "Reason"], rows)
        sections.append(Section("Failures", top_rows(table, 10, "failures", MOST_ROWS)))
    warned: Counter[tuple[str, str]] = Counter()
    for each in _warnings(analysis):
        warned[each.component, each.message] += each.fits
    if warned:
        rows = [[component, count(fits), shortened(message)] for (component, message), fits in warned.most_common()]
        table = TextTable(["Component", "Fits affected", "Warning"], rows)
        sections.append(Section("Warnings", top_rows(table, 10, "warnings", MOST_ROWS)))
    return sections


class _GivenWarning(NamedTuple):
    cell: Cell
    component: str
    message: str
    fits: int
    """In one arm. A step that several cells share affects the fits of each."""


def _warnings(analysis: Analysis) -> Iterator[_GivenWarning]:
    for (cell, _), made in analysis.predictions.items():
        for (component, message), fits in sorted(made.warnings.items()):
            yield _GivenWarning(cell, component or cell.learner.label, portable(message), fits)
