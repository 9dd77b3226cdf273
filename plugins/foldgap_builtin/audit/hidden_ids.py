"""Patients that the suite does not know of: in a column that is no feature, or in a text such as rec_S07_3."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from foldgap import Dataset, Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import cross_table, dependence
from foldgap_builtin.audit.consequences import MANY_SHARED, SAME_PATIENT
from foldgap_builtin.audit.vocabulary import names_patient, words_of

FEWEST_PATIENTS = 10
MOST_ROWS_OF_A_PATIENT = 50
LARGEST_SHARE = 0.15
ALIKE, ALL_BUT_EQUAL = 0.3, 0.9
"""How far beyond chance two rows of one patient must agree in their class: 0 is not at all, and 1 always."""
SIGNIFICANT = 4.0
MOST_FIELDS = 6
_SEPARATORS = "_-./ :#"


class Part(NamedTuple):
    pattern: str
    patients: int
    shared: int
    agreement: float

    def finding(self, name: str, dataset: Dataset, columns: tuple[str, ...] = ()) -> Finding:
        evidence = (
            f"the part of {toml_value(name)} that matches {toml_value(self.pattern)} has {self.patients:,} values in "
            f"{len(dataset.table):,} rows, and rows that share it tend to share their class"
        )
        return _finding(evidence, {"column": name, "pattern": self.pattern}, dataset, columns=columns)


def hidden_ids(dataset: Dataset) -> list[Finding]:
    """Dropping an id that repeats hides the repeats, and leaves the leak."""
    table = dataset.table
    for name, values in dataset.set_aside.items():
        texts = dataset.set_aside_texts.get(name)
        is_named = names_patient(words_of(name)) and len(np.unique(values)) >= FEWEST_PATIENTS
        is_id = is_named or (texts and _agreement(values, table) >= ALL_BUT_EQUAL)
        # Under own_ids, equal values of the id itself are meant to be different patients.
        if is_id and name != dataset.id_column and (shared := rows_apart(values, table.groups)):
            evidence = f"{shared:,} of {len(table):,} rows share their {toml_value(name)}, which is not the suite's id"
            return [_finding(evidence, name, dataset, stops=shared >= MANY_SHARED * len(table))]
        # A pattern applies to the cells as they are written, and of the id only its part is known here.
        is_cut = name == dataset.id_column and not isinstance(dataset.settings.get("id"), str)
        if texts and not is_cut and (part := patient_part(texts, values, table)):
            return [part.finding(name, dataset)]
    return []


def patient_part(texts: Sequence[str], values: Floats, table: Table) -> Part | None:
    """The part of each text that best tells the class of other rows, if it behaves as a patient does."""
    known = ~np.isnan(values)
    if known.mean() < 0.9 or len(texts) < 2 * FEWEST_PATIENTS:
        return None
    parts = []
    # Enough rows to hold some of one patient, so that most patterns are ruled out without a pass over all.
    codes = np.random.default_rng(0).permutation(values[known].astype(np.intp))
    probe = [texts[code] for code in codes[: 10 * math.isqrt(len(codes))].tolist()]
    for pattern in dict.fromkeys(_patterns(texts[int(values[known][0])])):
        pairs = sum(count * (count - 1) for count in Counter(_cut(pattern, probe)).values())
        others_per_row = pairs * len(codes) / len(probe) ** 2
        if not 0 < others_per_row < 4 * MOST_ROWS_OF_A_PATIENT or not (pieces := _cut(pattern, texts)):
            continue
        patients = np.full(len(values), np.nan)
        patients[known] = np.unique(pieces, return_inverse=True)[1][values[known].astype(np.intp)]
        if (agreement := _agreement(patients, table)) >= ALIKE and (shared := rows_apart(patients, table.groups)):
            parts.append(Part(pattern, len(set(pieces)), shared, agreement))
    # Of parts that agree about equally, the coarsest is the patient, and the finer ones are her visits.
    best = max((each.agreement for each in parts), default=0)
    return min((each for each in parts if each.agreement >= 0.8 * best), key=lambda each: each.patients, default=None)


def rows_apart(values: Floats, groups: Ints) -> int:
    """How many rows share their value with a row that a split may part them from."""
    known = ~np.isnan(values)
    if np.diff(np.sort(values[known])).all():
        return 0
    _, first, codes = np.unique(values[known], return_index=True, return_inverse=True)
    is_split = np.zeros(len(first), dtype=bool)
    is_split[codes[groups[known] != groups[known][first][codes]]] = True
    return int(is_split[codes].sum())


def as_id(patient: Any, dataset: Dataset) -> dict[str, Any]:
    """The settings that make this the id. One that it replaces must not become a feature."""
    column = patient if isinstance(patient, str) else patient["column"]
    is_replaced = dataset.id_column not in (None, column) and dataset.id_column not in (
        dataset.settings.get("drop") or ()
    )
    return {"id": patient, **({"drop": [dataset.id_column]} if is_replaced else {})}


def _finding(
    evidence: str, patient: Any, dataset: Dataset, *, stops: bool = True, columns: tuple[str, ...] = ()
) -> Finding:
    return Finding(
        evidence,
        SAME_PATIENT if stops else "They may be one patient's, and would then be recognised across a split.",
        stops=stops,
        columns=columns,
        settings=as_id(patient, dataset),
        harmless_if="it is a real feature" if columns else "the rows are unrelated",
        kind="repeated_ids",
    )


def _patterns(example: str) -> Iterator[str]:
    """The plainest first, as the user will read them."""
    yield from (f"{letters}[0-9]+" for letters in re.findall(r"([A-Za-z]+)[0-9]", example)[:MOST_FIELDS])
    yield from ("[0-9]+", "[0-9]+$", "^[A-Za-z]+")
    for separator in _SEPARATORS:
        field, between = f"[^{separator}]+", "[.]" if separator == "." else separator
        counts = range(1, min(example.count(separator), MOST_FIELDS) + 1)
        yield from ("^" + between.join([field] * count) for count in counts)
        yield from (between.join([field] * count) + "$" for count in counts)
        yield from ("^" + f"{field}{between}" * count + f"({field})" for count in counts)


def _cut(pattern: str, texts: Sequence[str]) -> list[str]:
    """Each text's part, or nothing if one lacks it."""
    compiled = re.compile(pattern)
    found = list(map(compiled.search, texts))
    return [each[compiled.groups].casefold() for each in found if each] if all(found) else []


def _agreement(patients: Floats, table: Table) -> float:
    """The correlation of the class within groups, or 0 if the groups are too few, too large or within chance."""
    known = ~np.isnan(patients)
    if known.mean() < 0.9 or np.diff(np.sort(patients[known])).all():
        return 0.0
    counts = cross_table(patients[known], table.y[known])
    sizes = counts.sum(axis=1)
    if sizes.mean() > MOST_ROWS_OF_A_PATIENT or sizes.max() > LARGEST_SHARE * sizes.sum():
        return 0.0
    counts, sizes = counts[sizes > 1], sizes[sizes > 1]
    if len(counts) < FEWEST_PATIENTS or dependence(counts) < SIGNIFICANT:
        return 0.0
    within = ((counts * (counts - 1)).sum(axis=1) / (sizes - 1)).sum() / sizes.sum()
    by_chance = ((counts.sum(axis=0) / sizes.sum()) ** 2).sum()
    return float((within - by_chance) / (1 - by_chance))
