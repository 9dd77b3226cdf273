"""What copied rows mean: one patient, a file that was oversampled, or a test file that is not external."""

import numpy as np

from foldgap import Finding, Ints, Table, toml_value
from foldgap_builtin.audit.association import binomial_surprise
from foldgap_builtin.audit.consequences import MANY_SHARED, SMALL_CLASS, oversampled
from foldgap_builtin.audit.repeats import SURPRISE, copy_numbers, row_keys

DOUBLED, RAISED = 1.95, 1.2
"""By how much copies must have enlarged a class: while the largest was left alone, and to make the two equal."""
FEWEST_COPIES = 10
OTHER_RATIO = 0.03
NATURAL_ALLOWANCE = 2
"""Another cohort may have more of the common rows."""
_RECOGNISED = "A learner would recognise a row whose copy it was trained on."


def copied_rows(table: Table, numbers: Ints) -> Finding:
    distinct = np.unique(numbers, return_index=True)[1]
    extra = len(table) - len(distinct)
    is_or_are = "is a copy" if extra == 1 else "are copies"
    evidence = f"{extra:,} of {len(table):,} rows {is_or_are} of another, too unusual to coincide"
    shares = table.class_counts / len(table)
    without = np.bincount(table.y[distinct], minlength=len(shares)) / len(distinct)
    if (shares - without)[label := int((shares - without).argmax())] >= OTHER_RATIO:
        name = toml_value(table.classes[label])
        evidence += f", and they raise the share of {name} from {without[label]:.0%} to {shares[label]:.0%}"
    return _as_one_patient(evidence, numbers)


def oversampled_by_copies(table: Table, numbers: Ints) -> list[Finding]:
    """A sampler raises a small class, and leaves a large one alone."""
    classes = len(table.classes)
    # Copies within one patient stay on one side of every split, so they count once.
    once = np.unique(numbers.astype(np.int64) * (table.groups.max() + 1) + table.groups, return_index=True)[1]
    kinds, sizes = np.unique(numbers[once].astype(np.int64) * classes + table.y[once], return_counts=True)
    distinct, rows = (np.bincount(kinds % classes, each, classes).astype(np.int64) for each in (None, sizes))
    largest, growth = int(distinct.argmax()), rows / np.maximum(distinct, 1)
    is_equal = table.class_counts == table.class_counts[largest]
    is_raised = np.where(is_equal, growth >= RAISED * growth[largest], (growth >= DOUBLED) & (growth[largest] < RAISED))
    is_raised &= (rows - distinct >= FEWEST_COPIES) & (rows >= SMALL_CLASS * rows[largest])
    if not is_raised.any():
        return []

    def tally(label: int) -> str:
        return f"{rows[label] - distinct[label]:,} of {rows[label]:,} rows of {toml_value(table.classes[label])}"

    return [oversampled(f"{tally(int((is_raised * (rows - distinct)).argmax()))} are copies, against {tally(largest)}")]


def external_copies(table: Table, *, are_one_patient: bool) -> list[Finding]:
    """Only copies that involve the test file count here, so that it changes no other validator's splits."""
    if (numbers := _beyond_the_training_rows_own_rate(table)) is None and (numbers := copy_numbers(table)) is None:
        return []
    external = table.external
    numbers = np.where(np.isin(numbers, numbers[external]), numbers, np.arange(len(table)))
    tested, trained = int(external.sum()), numbers[~external]
    seen = int(np.isin(numbers[external], trained).sum())
    inside = tested - seen - len(np.setdiff1d(numbers[external], trained))
    counts = ((seen, "a training row"), (inside, "another test row"))
    if not (told := [f"{count:,} copy {what}" for count, what in counts if count]):
        return []
    evidence = f"of the test file's {tested:,} rows, {' and '.join(told)}"
    findings = [_as_one_patient(evidence, numbers)]
    if are_one_patient and seen >= MANY_SHARED * tested:
        consequence = "That file is then no external cohort."
        remedy = "Use a file of other patients."
        harmless_if = "those rows should only be left out of training"
        findings.append(Finding(evidence, consequence, remedy, stops=True, harmless_if=harmless_if, kind="overlap"))
    return findings


def _beyond_the_training_rows_own_rate(table: Table) -> Ints | None:
    """Each row's first equal, if a test row has a twin in training far more often than a training row has."""
    _, firsts, pattern = np.unique(row_keys(table.X), return_index=True, return_inverse=True)
    numbers = firsts[pattern]
    in_training = np.bincount(numbers[~table.external], minlength=len(numbers))[numbers]
    tested, natural = in_training[table.external] > 0, in_training[~table.external] > 1
    rate = NATURAL_ALLOWANCE * (natural.sum() + 1) / len(natural)
    return numbers if table.columns and binomial_surprise(int(tested.sum()), len(tested), rate) >= SURPRISE else None


def _as_one_patient(evidence: str, numbers: Ints) -> Finding:
    return Finding(evidence, _RECOGNISED, harmless_if="they are different patients", kind="copies", together=numbers)
