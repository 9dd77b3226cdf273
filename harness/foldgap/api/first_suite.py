"""Writing a first suite for a data file."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from foldgap.api.data_file import open_file, reader
from foldgap.api.listener import Listener
from foldgap.api.new_file import create_file, require_absent
from foldgap.api.plugins import open_registry
from foldgap.component.errors import FoldgapError
from foldgap.component.finding import Finding
from foldgap.component.toml import toml_value
from foldgap.plan.audit import audit
from foldgap.plan.privacy import with_identifiers
from foldgap.plan.remedies import overruling
from foldgap.plan.splits import Patients
from foldgap.registry import Registry
from foldgap.report.document import printable
from foldgap.report.redaction import Redactor

LONGEST_LINE = 110


def init_suite(file: Path, out: Path = Path("suite.toml"), **reading: Any) -> list[str]:
    """Writes a suite for a data file, with the roles of its columns taken from the audit. Never overwrites.

    `reading` holds the reader's parameters, such as `target`. Returns what was decided, and what to do next.
    """
    require_absent(out)
    entry = {key: value for key, value in reading.items() if value is not None}
    draft = _Draft(file, entry, open_registry((), Listener()))
    while draft.leave_out_lone_classes() or draft.settle_columns():
        draft.read()
    create_file(out, "\n".join(draft.suite_lines(out)) + "\n")
    return list(map(printable, draft.summary(out)))


class _Draft:
    """The dataset's table in the suite, and the reasons for what was added to it."""

    def __init__(self, file: Path, entry: dict[str, Any], registry: Registry) -> None:
        self.file, self.entry, self.registry = file, entry, registry
        self.reasons: dict[str, list[str]] = {}
        self.followed: dict[str, Finding] = {}
        self.read()

    def read(self) -> None:
        data, unknown = open_file({"path": self.file, **self.entry}, self.registry)
        self.data, self.findings = audit(data, self.registry)
        self.patients = Patients(data.table).table.class_counts
        if unknown:
            self._set("positive", unknown.guess, unknown.why)

    def settle_columns(self) -> bool:
        """Follows the lines that settle the audit's stops. It never overrules one: that is for the user to decide."""
        stops = [each for each in self.findings if each.stops and each.settings]
        if {name for each in stops for name in each.columns} == {each.name for each in self.data.table.columns}:
            reasons = (f"{self.file.name}: {each.evidence}" for each in stops)
            raise FoldgapError(*reasons, f"{self.file.name}: without these columns, no feature is left")
        # Two ids that cross would otherwise replace each other for ever.
        stops = [each for each in stops if each.evidence not in self.followed]
        for finding in stops:
            self.followed[finding.evidence] = finding
            for key, value in finding.settings.items():
                self._set(key, value, f"{finding.evidence}.")
        return bool(stops)

    def leave_out_lone_classes(self) -> bool:
        """A class of one patient cannot be both learnt and tested."""
        table = self.data.table
        lone = [table.classes[place] for place in np.flatnonzero((self.patients < 2) & (table.class_counts > 0))]
        if not lone:
            return False
        if np.count_nonzero(self.patients >= 2) < 2 or not isinstance(written := self.entry.get("missing", {}), dict):
            reason = f"Too few rows or ids to both learn and test: {', '.join(map(toml_value, lone))}"
            raise FoldgapError(f"{self.file.name}: every class needs at least two patients. {reason}")
        self._set(
            "missing",
            {**written, self.data.target: [*written.get(self.data.target, ()), *lone]},
            "Classes of one patient cannot be both learnt and tested. Those rows are left out.",
        )
        return True

    def suite_lines(self, out: Path) -> Iterator[str]:
        yield "# Written by `foldgap init`. `foldgap list` shows what else a suite can use."
        yield f"title = {toml_value(f'{self.data.target} in {self.file.name}')}"
        grid = self._grid()
        # TOML would take plain keys below the dataset into its table, so the dataset goes before the first table.
        keys = next((at for at, line in enumerate(grid) if line.startswith("[")), len(grid))
        yield from grid[:keys]
        yield ""
        yield "[[datasets]]"
        redacted = Redactor([with_identifiers(self.data, self.registry)]).message
        place = {**reader(self.registry), "label": self.file.stem, "path": _relative(self.file, out)}
        for key, value in (place | self.entry).items():
            yield from (f"# {printable(redacted(reason))}" for reason in self.reasons.get(key, ()))
            if key == "drop":
                yield "# If one of these is known when the prediction is made, move it to keep = [...]."
            yield _assignment(key, value)
        for finding in self.findings:
            if finding.stops:
                yield f"# To decide: {printable(redacted(f'{finding.evidence}. {finding.consequence}'))}"
                yield f"# {overruling(finding, self.data)}"
            else:
                yield f"# Note: {printable(redacted(finding.message))}"
        yield from (f"# The audit is incomplete: {printable(gap)}." for gap in self.data.audit_gaps)
        yield ""
        yield from grid[keys:]

    def _grid(self) -> list[str]:
        known = {"table": self.data.table, "patients": self.patients, "dataset": self.data}
        replies = self.registry.replies("foldgap_starter_grid", **known, followed=tuple(self.followed.values()))
        grids = (list(map(str, lines)) for _, lines in replies if lines)
        return next(grids, ["learners = []  # no plugin proposes any; `foldgap list learners` shows them"])

    def summary(self, out: Path) -> Iterator[str]:
        table = self.data.table
        size = (
            f"{len(table):,} rows, {len(table.columns):,} features and {np.count_nonzero(table.class_counts)} classes"
        )
        yield f"Wrote {out}: {size}."
        for key, reasons in self.reasons.items():
            yield f"{key} = {toml_value(self.entry[key])}"
            yield from (f"  {reason}" for reason in reasons)
        decided = {self.data.id_column, *self.entry.get("drop", ())}
        yield from (
            f"Left out {toml_value(name)}: {why}" for name, why in self.data.left_out.items() if name not in decided
        )
        yield from (f"Left out {count:,} rows: {why}" for why, count in self.data.dropped.items())
        yield from (f"Note: {remark}" for remark in self.data.remarks)
        for finding in self.findings:
            yield f"{'The run will stop, because' if finding.stops else 'Note:'} {finding.message}"
        yield from (f"The audit is incomplete: {gap}." for gap in self.data.audit_gaps)
        yield f"Next: foldgap run {shlex.quote(str(out))}"

    def _set(self, key: str, value: Any, reason: str) -> None:
        self.entry[key] = value
        self.reasons.setdefault(key, []).append(reason[:1].upper() + reason[1:])


def _assignment(key: str, value: Any) -> str:
    line = f"{key} = {toml_value(value)}"
    if len(line) <= LONGEST_LINE or not isinstance(value, list):
        return line
    return "\n".join([f"{key} = [", *(f"  {toml_value(each)}," for each in value), "]"])


def _relative(file: Path, out: Path) -> str:
    """Suites name files from their own folder. A file outside it gets its full path, so that the suite can move."""
    whole, folder = file.parent.resolve() / file.name, out.parent.resolve()
    if whole.is_relative_to(folder) or not file.is_absolute():
        return Path(os.path.relpath(whole, folder)).as_posix()
    return whole.as_posix()
