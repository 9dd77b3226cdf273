"""The built-in checks, in their order. Each skips the columns that an earlier one stops the run for."""

from collections.abc import Sequence
from dataclasses import replace

from foldgap import Dataset, Finding, Table, toml_value
from foldgap_builtin.audit.appended import appended_rows
from foldgap_builtin.audit.association import sample_of
from foldgap_builtin.audit.copies import copied_rows
from foldgap_builtin.audit.follow_up import follow_up_columns
from foldgap_builtin.audit.giveaways import giveaway_columns
from foldgap_builtin.audit.ids import dropped_ids, id_columns
from foldgap_builtin.audit.neighbours import made_rows
from foldgap_builtin.audit.precision import overprecise_rows

SAMPLE_ROWS = 20_000


def follow_up(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    return follow_up_columns(_without_flagged(dataset, earlier, SAMPLE_ROWS))


def giveaways(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    return giveaway_columns(_without_flagged(dataset, earlier, SAMPLE_ROWS))


def related_rows(dataset: Dataset, earlier: Sequence[Finding]) -> list[Finding]:
    if any(finding.setting == "id" and finding.kind == "repeated_ids" for finding in earlier):
        return []  # Until the suite names that id, one patient's visits would be taken for copies.
    # Ids and leaking columns are often added last, and would hide what was done to the rows before.
    table = _without_flagged(dataset, earlier, len(dataset.table)).table
    return [_with_remedy(each, dataset) for each in dropped_ids(dataset) + _clearest_sign(table)]


CHECKS = (id_columns, follow_up, giveaways, related_rows)


def _clearest_sign(table: Table) -> list[Finding]:
    """One finding at most, as several rules often see the same rows."""
    remarks: list[Finding] = []
    for rule in (copied_rows, made_rows, overprecise_rows, appended_rows):
        for finding in rule(table):
            if finding.stops:
                return [finding]
            remarks.append(finding)
    return remarks[:1]


def _without_flagged(dataset: Dataset, findings: Sequence[Finding], most_rows: int) -> Dataset:
    table = sample_of(dataset.table, most_rows)
    flagged = {name for finding in findings if finding.stops for name in finding.columns}
    rest = [place for place, column in enumerate(table.columns) if column.name not in flagged]
    return replace(dataset, table=table.select(rest) if flagged else table)


def _with_remedy(finding: Finding, dataset: Dataset) -> Finding:
    if finding.kind in dataset.accepted:
        return replace(finding, stops=False, setting=None, remedy="The suite accepts this.")
    if finding.remedy:
        return finding
    if finding.setting != "accept":
        drop, keep = toml_value([*dataset.set_aside]), toml_value([*dataset.kept])
        return replace(finding, remedy=f"If so, add to the dataset: drop = {drop}; if not, keep = {keep}")
    cure = "Use the file as it was before, and resample in a preprocessor chain"
    if finding.kind == "repeated_ids":
        cure = "Name the patients' column with `id`"
    accept = toml_value([*dataset.accepted, finding.kind])
    return replace(finding, remedy=f"{cure}; or, to run on it as it is, add accept = {accept}")
