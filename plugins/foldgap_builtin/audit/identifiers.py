"""The columns that identify people, whose values no report may name."""

from collections.abc import Iterator
from dataclasses import replace

from foldgap import Dataset, Identifier
from foldgap_builtin.audit.vocabulary import ID, PERSON, Terms, words_of

FEWEST_ROWS = 4
_NAME = Terms(
    "names? surnames? forenames? (first|last|full)name initials",
    "vorname nachname nom prenom nombre apellidos? nome cognome",
    ID.pattern,
)
_WHOSE = Terms(_NAME.pattern, PERSON.pattern, "first last given family full middle maiden of the s")


def identifiers(dataset: Dataset) -> Iterator[Identifier]:
    if dataset.audit and len(dataset.table) >= FEWEST_ROWS:
        from foldgap_builtin.audit.ids import id_columns

        for finding in id_columns(replace(dataset, kept=())):
            is_patient = finding.kind == "repeated_ids" and finding.settings["id"] == finding.columns[0]
            yield Identifier(finding.columns[0], "patient" if is_patient else "id")
    # With many visits, names repeat as categories do, so only the title shows them: "surname", but not "drug name".
    for column in dataset.table.columns:
        if column.nominal and _NAME.any_in(words := words_of(column.name)) and _WHOSE.all_of(words):
            yield Identifier(column.name, "name")
