"""The built-in checks, in their order. Each skips the columns that an earlier one stops the run for."""

from collections.abc import Sequence
from dataclasses import replace

from foldgap import Dataset, Finding, Table
from foldgap_builtin.audit.appended import appended_rows
from foldgap_builtin.audit.association import sample_of
from foldgap_builtin.audit.carriers import carrying_columns
from foldgap_builtin.audit.codes import missing_codes
from foldgap_builtin.audit.cohorts import clashing_ids, dropped_ids_in_both_files, unseen_values
from foldgap_builtin.audit.copies import copied_rows, external_copies, oversampled_by_copies
from foldgap_builtin.audit.fillings import filled_by_class
from foldgap_builtin.audit.follow_up import follow_up_columns
from foldgap_builtin.audit.giveaways import giveaway_columns
from foldgap_builtin.audit.hidden_ids import hidden_ids
from foldgap_builtin.audit.ids import id_columns
from foldgap_builtin.audit.neighbours import made_rows
from foldgap_builtin.audit.precision import overprecise_rows
from foldgap_builtin.audit.repeats import copy_numbers
from foldgap_builtin.audit.visits import unnamed_visits

SAMPLE_ROWS = 20_000


def ids(dataset: Dataset, whole: Dataset) -> list[Finding]:
    found = id_columns(dataset)
    return [*found, *([] if _asks_for_id(found) else hidden_ids(dataset)), *clashing_ids(whole)]


def follow_up(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    return follow_up_columns(_without_flagged(dataset, earlier, SAMPLE_ROWS))


def giveaways(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    return giveaway_columns(_without_flagged(dataset, earlier, SAMPLE_ROWS))


def related_rows(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    if _asks_for_id(earlier):
        return []  # Until the suite names that id, one patient's visits would be taken for copies.
    # Ids and leaking columns are often added last, and would hide what was done to the rows before.
    table = _without_flagged(dataset, earlier).table
    if (numbers := copy_numbers(table)) is None:
        return _clearest_sign(table)
    return [*(oversampled_by_copies(table, numbers) or _clearest_sign(table)), copied_rows(table, numbers)]


def visits(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    """A file that is stopped for its rows, or that says who is who, needs no guess."""
    is_stopped = any(each.stops and each.kind in ("repeated_ids", "oversampled") for each in earlier)
    if is_stopped or dataset.id_column or {"copies", "repeated_ids"} & set(dataset.accepted):
        return []
    return unnamed_visits(_without_flagged(dataset, earlier).table)


def gaps(dataset: Dataset, earlier: Sequence[Finding], whole: Dataset) -> list[Finding]:
    filled = filled_by_class(_without_flagged(dataset, earlier, SAMPLE_ROWS))
    return [*missing_codes(whole, _flagged(earlier)), *filled]


def test_file(dataset: Dataset, earlier: Sequence[Finding], whole: Dataset) -> list[Finding]:
    if whole.table.external.any():
        table, are_one_patient = _without_flagged(whole, earlier).table, "copies" not in whole.accepted
        copies = external_copies(table, are_one_patient=are_one_patient)
        return [*copies, *dropped_ids_in_both_files(whole), *unseen_values(whole, _flagged(earlier))]
    return []


def carriers(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    return carrying_columns(_without_flagged(dataset, earlier, SAMPLE_ROWS))


CHECKS = (ids, follow_up, giveaways, related_rows, visits, gaps, test_file, carriers)


def _clearest_sign(table: Table) -> list[Finding]:
    """One finding at most, as several rules often see the same rows."""
    remarks: list[Finding] = []
    for rule in (made_rows, overprecise_rows, appended_rows):
        for finding in rule(table):
            if finding.stops:
                return [finding]
            remarks.append(finding)
    return remarks[:1]


def _asks_for_id(findings: Sequence[Finding]) -> bool:
    return any(finding.stops and finding.kind == "repeated_ids" for finding in findings)


def _flagged(findings: Sequence[Finding]) -> set[str]:
    return {name for finding in findings if finding.stops for name in finding.columns}


def _without_flagged(dataset: Dataset, findings: Sequence[Finding], most_rows: int | None = None) -> Dataset:
    table = sample_of(dataset.table, most_rows or len(dataset.table))
    flagged = _flagged(findings)
    rest = [place for place, column in enumerate(table.columns) if column.name not in flagged]
    return replace(dataset, table=table.select(rest) if flagged else table)
