"""Sites and test files that do not fit the rest: ids that clash, and values that training never has."""

from collections.abc import Iterator

import numpy as np

from foldgap import Column, Dataset, Finding, Floats, Ints, toml_value
from foldgap_builtin.audit.consequences import MANY_SHARED
from foldgap_builtin.audit.hidden_ids import as_id
from foldgap_builtin.audit.vocabulary import names_patient, words_of

MANY_UNSEEN = 0.2
MANY_OUTSIDE = 0.5
FEWEST_OUTSIDE = 10
MOST_QUOTED = 5


def clashing_ids(whole: Dataset) -> Iterator[Finding]:
    """Two hospitals that both count from 1 look like patients who went to both."""
    table = whole.table
    for role, where in (("external", "the test file's"), ("site", "one site's")):
        if whole.id_column is None or role not in table.side:
            continue
        rows = np.flatnonzero(~table.external) if role == "site" else np.arange(len(table))
        places, groups = table.side[role][rows], table.groups[rows]
        firsts = np.unique(np.column_stack([groups, places]), axis=0, return_index=True)[1]
        places, is_shared = places[firsts], np.bincount(groups[firsts])[groups[firsts]] > 1
        parts = [1.0] if role == "external" else np.unique(places[is_shared])
        tallies = [(int(is_shared[places == each].sum()), int((places == each).sum())) for each in parts]
        if not (tallies := [each for each in tallies if each[0]]):
            continue
        shared, patients = max(tallies)
        other = "in training" if role == "external" else "at another site"
        is_many = shared >= MANY_SHARED * patients
        yield Finding(
            f"{shared:,} of {where} {patients:,} values of {toml_value(whole.id_column)} also occur {other}",
            "They count as the same patients, whose rows are left out of training when they are tested; "
            "but they may be different people with the same number.",
            stops=is_many and shared > 1,
            settings={"own_ids": True},
            harmless_if="they are the same patients",
            kind="shared_ids",
        )
        return


def dropped_ids_in_both_files(whole: Dataset) -> Iterator[Finding]:
    """An id that the suite only drops keeps no patient of the test file out of training."""
    external = whole.table.external
    for name, values in whole.set_aside.items():
        tested = np.unique(values[external & ~np.isnan(values)])
        if name == whole.id_column or not names_patient(words_of(name)):
            continue
        trained = ~external & ~np.isin(whole.table.groups, whole.table.groups[external])
        if shared := int(np.isin(tested, values[trained]).sum()):
            shared_by_files = {"own_ids": False} if whole.settings.get("own_ids") else {}
            yield Finding(
                f"{shared:,} of the test file's {len(tested):,} values of {toml_value(name)} also occur in training",
                "If they are the same patients, they would be recognised rather than predicted.",
                stops=shared >= max(2, MANY_SHARED * len(tested)),
                settings={**as_id(name, whole), **shared_by_files, "accept": ["shared_ids"]},
                harmless_if="each file numbers its own patients",
                kind="dropped_ids",
            )
            return


def unseen_values(whole: Dataset, skipped: set[str]) -> Iterator[Finding]:
    table, external = whole.table, whole.table.external
    yield from _unseen_categories(Column(whole.target, table.classes), table.y[~external], table.y[external], whole)
    for column, values in zip(table.columns, table.X.T, strict=True):
        trained, tested = (each[~np.isnan(each)] for each in (values[~external], values[external]))
        if column.name in skipped:
            continue
        if not (len(trained) and len(tested)):
            where = "the test file" if len(trained) else "the training file"
            evidence = f"{toml_value(column.name)} is empty in {where}"
            yield Finding(evidence, "It may not be recorded there.", columns=(column.name,), kind="unseen_values")
        elif column.nominal:
            yield from _unseen_categories(column, trained.astype(np.intp), tested.astype(np.intp), whole)
        else:
            yield from _other_scale(column.name, trained, tested)


def _unseen_categories(column: Column, trained: Ints, tested: Ints, whole: Dataset) -> Iterator[Finding]:
    values = column.values or ()
    in_training, in_test = (np.bincount(each, minlength=len(values)) for each in (trained, tested))
    unseen = [values[code] for code in np.argsort(-in_test, kind="stable") if in_test[code] and not in_training[code]]
    if not unseen:
        return
    rows = int(in_test[in_training == 0].sum())
    quoted = ", ".join(map(toml_value, unseen[:MOST_QUOTED])) + ", ..." * (len(unseen) > MOST_QUOTED)
    where = f"in {rows:,} of {len(tested):,} test rows"
    evidence = f"{where}, {toml_value(column.name)} has a value that training lacks ({quoted})"
    # With many rare categories, new ones are to be expected: about as often as training has one only once.
    stops = bool(rows / len(tested) >= MANY_UNSEEN + np.count_nonzero(in_training == 1) / len(trained))
    likely = _likely_meanings(unseen, [values[code] for code in np.flatnonzero(in_training)])
    yield Finding(
        evidence,
        "It may be another spelling of a known one." if likely else "No model can have learnt what it means.",
        "" if likely else "If it is another spelling of a known one, say so with recode.",
        stops=stops,
        settings={"recode": {column.name: likely}} if likely else {},
        columns=(column.name,) if stops and column.name != whole.target else (),
        harmless_if="it is really new",
        kind="unseen_values",
    )


def _likely_meanings(unseen: list[str], known: list[str]) -> dict[str, str]:
    """Only if each is the start of exactly one known word, or the other way round. "II" is no short form of "III"."""
    if len(unseen) > MOST_QUOTED:
        return {}
    meanings = {}
    for value in unseen:
        pairs = ((each, *sorted((each.casefold(), value.casefold()), key=len)) for each in known)
        close = [each for each, short, long in pairs if long.startswith(short) and _is_word_ending(long[len(short) :])]
        if len(close) != 1:
            return {}
        meanings[value] = close[0]
    return meanings


def _is_word_ending(text: str) -> bool:
    return text.isalpha() and bool(text.strip("ivxabc"))


def _other_scale(name: str, trained: Floats, tested: Floats) -> Iterator[Finding]:
    outside = int(np.count_nonzero((tested < trained.min()) | (tested > trained.max())))
    if outside >= max(FEWEST_OUTSIDE, MANY_OUTSIDE * len(tested)):
        evidence = (
            f"in {outside:,} of {len(tested):,} test rows, {toml_value(name)} is outside its range in training; "
            f"its median is {np.median(tested):.4g} there, against {np.median(trained):.4g}"
        )
        yield Finding(evidence, "The files may differ in its unit or coding.", columns=(name,), kind="unseen_values")
