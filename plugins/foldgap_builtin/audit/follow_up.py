"""Columns that are only known after follow-up: survival times, relapse, vital status.

None of them need be decisive, so accuracy cannot find them. Their names, their values, their tie to the outcome
and their ties to each other can.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from foldgap import Dataset, Finding, Floats, Table, toml_value
from foldgap_builtin.audit import vocabulary as terms
from foldgap_builtin.audit.association import cross_table, dependence, lookup_accuracy, rank_lean, sample_of
from foldgap_builtin.audit.vocabulary import names_event, words_of

SIGNIFICANT = 3.0
"""A z-score: chance exceeds it about once in 400."""
HINT = 1.5
SMALL_FILE = 200
DIFFERS, DIFFERS_CLEARLY = 0.6, 0.65
"""The AUC that a column which is called just a time must have alone: beside an event, and beside another outcome."""
MUCH_SHORTER = 0.3
"""The AUC below which a time is taken for follow-up although its name says what else it measures."""
FEWEST_TIMES = 10
FEW_STATES = 10
CALENDAR = (1900, 2100)
MOST_PAIRED = 60
SAMPLE_CELLS = 2_000_000
_PLAIN_TIME = terms.Terms(terms.TIME.pattern, terms.UNIT.pattern, terms.FILLER.pattern, "[a-z]")


def follow_up_columns(dataset: Dataset) -> list[Finding]:
    kept = dataset.kept
    rows = max(500, SAMPLE_CELLS // max(1, len(dataset.table.columns)))
    cohort = _Cohort(sample_of(dataset.table, rows), dataset.target)
    columns = cohort.table.columns
    reasons = {place: reason for place in range(len(columns)) if (reason := cohort.own_sign(place))}
    if not cohort.is_about_events and any(map(cohort.ends_with_the_event, reasons)):
        cohort.is_about_events = True
        reasons = {place: reason for place in range(len(columns)) if (reason := cohort.own_sign(place))} | reasons
    for place, reason in cohort.paired_times(set(reasons)) if cohort.is_about_events else ():
        reasons.setdefault(place, reason)
    if cohort.is_about_events or reasons or any(names_event(words_of(name)) for name in dataset.left_out):
        for place, reason in cohort.bare_states():
            reasons.setdefault(place, reason)

    findings = []
    if flagged := {columns[place].name: reasons[place] for place in sorted(reasons) if columns[place].name not in kept}:
        by_reason: dict[str, list[str]] = {}
        for name, reason in flagged.items():
            by_reason.setdefault(reason, []).append(toml_value(name))
        listed = "; ".join(f"{', '.join(names)} ({reason})" for reason, names in by_reason.items())
        consequence = "What is learnt during follow-up is part of the outcome, and inflates every score."
        evidence = f"follow-up data: {listed}"
        findings.append(Finding(evidence, consequence, stops=True, columns=tuple(flagged), kind="follow_up"))
    for place, column in enumerate(columns):
        if place not in reasons and column.name not in kept and (doubt := cohort.doubt(place)):
            evidence = f"{toml_value(column.name)} {doubt[0]}"
            findings.append(Finding(evidence, doubt[1], columns=(column.name,), kind="follow_up"))
    return findings


class _Cohort:
    def __init__(self, table: Table, target: str) -> None:
        self.table = table
        self.words = [words_of(column.name) for column in table.columns]
        named = words_of(target)
        # A target that is called just "status" is most often an event, but may be a diagnosis.
        self.is_surely_event = (
            names_event(named)
            or terms.ENDPOINT.any_in(named)
            or _are_event_states(table.classes)
            or (terms.STATE.all_of(named) and named != ["status"])
        )
        self.is_about_events = self.is_surely_event or named == ["status"]

    @cached_property
    def has_event(self) -> Floats:
        """1 for the rows of the class that most likely marks the event."""
        table = self.table
        label = terms.bad_outcome(table.classes)
        if label is None:
            label = table.positive
        if label is None:
            label = int(np.where(table.class_counts > 0, table.class_counts, len(table)).argmin())
        return (table.y == label).astype(float)

    def ends_with_the_event(self, place: int) -> bool:
        """A follow-up time that is much shorter in one class shows the target to be an event, whatever its name."""
        return _speaks_of_time(self.words[place]) and self._is_duration(place) and self._lean(place)[0] <= MUCH_SHORTER

    def own_sign(self, place: int) -> str | None:
        """Why a column is follow-up data, judged by itself."""
        words, values = self.words[place], self.table.columns[place].values
        if terms.BEFOREHAND.any_in(words):
            return None
        has_time = _speaks_of_time(words)
        is_endpoint = terms.ENDPOINT.any_in(words)
        # A survival time belongs to the outcome even where the file is too small, or too little censored, to show it.
        is_excused = self.is_about_events and (has_time or len(self.table) < SMALL_FILE)
        if names_event(words) or (is_endpoint and (has_time or terms.STATE.any_in(words))):
            if is_excused or self._is_tied(place) or (self.is_about_events and self._is_duration(place)):
                return "named after survival, relapse or follow-up"
        elif is_endpoint and self._is_tied(place):
            # OS9 and TTR are genes, so a bare abbreviation must also behave as an endpoint does.
            is_time = self._is_duration(place) and self.is_about_events and self._lean(place)[1] < 0
            if is_time or self._distinct(place) <= FEW_STATES:
                return "named after an endpoint, and tied to the outcome"
        if values and _are_event_states(values) and (is_excused or self._is_tied(place)):
            return "values that tell of death or relapse"
        if has_time and not terms.NOT_A_WAIT.any_in(words) and self._is_duration(place):
            return self._time_sign(place)
        if self.is_about_events and terms.INTERVAL.all_of(words) and self._is_duration(place):
            return "an end of the time under observation"
        return None

    def _time_sign(self, place: int) -> str | None:
        """A name that says what else the time measures, as "time in hospital" does, needs stronger evidence."""
        words = self.words[place]
        auc, z = self._lean(place)
        if _PLAIN_TIME.all_of(words) and max(auc, 1 - auc) < (DIFFERS if self.is_about_events else DIFFERS_CLEARLY):
            return None
        if _PLAIN_TIME.all_of(words) and not terms.TIME.any_in(words):
            # "Years" may be an age, and "duration" that of a loan; but those are greater where the outcome is bad.
            is_shorter = z <= (-HINT if self.is_about_events else -SIGNIFICANT)
            is_follow_up = is_shorter or (self.is_surely_event and not terms.YEARS.any_in(words))
        elif _PLAIN_TIME.all_of(words) or terms.OBSERVATION.any_in(words) or terms.LATER.any_in(words):
            is_follow_up = self.is_about_events or self._is_tied(place)
        else:
            is_follow_up = self.is_about_events and z <= -SIGNIFICANT and auc <= MUCH_SHORTER
        if not is_follow_up:
            return None
        if abs(z) < SIGNIFICANT:
            return "a length of time, beside an outcome that is an event"
        return f"a length of time that differs with the outcome, at an AUC of {max(auc, 1 - auc):.2f}"

    def paired_times(self, known: set[int]) -> Iterator[tuple[int, str]]:
        """Times to two events, whatever their names: equal where neither came, and never in the other order.

        The column that says whether the earlier event came is then follow-up data too.
        """
        table = self.table
        ordered = sorted(range(len(table.columns)), key=lambda place: place not in known)[: 4 * MOST_PAIRED]
        places = [place for place in ordered if self._is_duration(place)][:MOST_PAIRED]
        spread_out = table.X[:: max(1, len(table) // 1000), places]
        for earlier, times in zip(places, spread_out.T, strict=True):
            equal, before, after = (
                test(times[:, None], spread_out).sum(axis=0) for test in (np.equal, np.less, np.greater)
            )
            is_in_order = (before > 10 * after) & (after <= np.maximum(1, 0.01 * before))
            for other in np.flatnonzero((equal >= 0.25 * (equal + before)) & is_in_order):
                later = places[other]
                # Counts that are both zero, or both at their limit, are equal too; but at only a few values.
                if len(np.unique(times[times == spread_out[:, other]])) < 2 * FEWEST_TIMES:
                    continue
                if known & {earlier, later} or self._lean(earlier)[1] <= -2 * SIGNIFICANT:
                    yield from self._pair(earlier, later)

    def bare_states(self) -> Iterator[tuple[int, str]]:
        """Beside other follow-up data, a column that is called just "status" is one more."""
        for place, words in enumerate(self.words):
            if terms.STATE.all_of(words) and self._distinct(place) <= FEW_STATES and self._is_tied(place):
                yield place, "a status that is tied to the outcome"

    def doubt(self, place: int) -> tuple[str, str] | None:
        """Evidence and consequence, for a column that may as well be an honest predictor."""
        words = self.words[place]
        if terms.BEFOREHAND.any_in(words):
            return None
        if names_event(words) or (terms.LATER.any_in(words) and self._is_tied(place)):
            return "is named like something that happens later", "It may not be known when the prediction is made."
        if not (self.is_about_events and _speaks_of_time(words)) or terms.NOT_A_WAIT.any_in(words):
            return None
        if self.is_surely_event and terms.TIME.any_in(words) and _PLAIN_TIME.all_of(words) and self._is_duration(place):
            return "is a time beside an event, though it hardly differs by class", "It may be time under follow-up."
        if self.table.columns[place].nominal or self._lean(place)[1] > -SIGNIFICANT:
            return None
        if self._is_duration(place):
            return "is a length of time that is shorter where the event came", "It may be time under follow-up."
        if self._known(place).min() >= CALENDAR[0]:
            return "is a year, and later patients have fewer events", "They may only have been followed for less long."
        return None

    def _pair(self, earlier: int, later: int) -> Iterator[tuple[int, str]]:
        X, columns = self.table.X, self.table.columns
        first, second = toml_value(columns[earlier].name), toml_value(columns[later].name)
        yield earlier, f"often equals {second} and hardly ever exceeds it, as the time to an earlier event does"
        yield later, f"often equals {first} and is hardly ever less, as the time to a later event is"
        known = ~np.isnan(X[:, earlier] + X[:, later])
        came = (X[known, earlier] < X[known, later]).astype(np.intp)
        for place in range(len(columns)):
            if self._distinct(place) == 2 and lookup_accuracy(X[known, place], came) >= 0.9:
                yield place, f"tells whether {first} is less than {second}"

    def _lean(self, place: int) -> tuple[float, float]:
        return rank_lean(self.table.X[:, place], self.has_event)

    def _known(self, place: int) -> Floats:
        values = self.table.X[:, place]
        return values[~np.isnan(values)]

    def _distinct(self, place: int) -> int:
        return len(np.unique(self._known(place)))

    def _is_duration(self, place: int) -> bool:
        """Whether the values could be lengths of time, and are not parts of a date."""
        values = self._known(place)
        if self.table.columns[place].nominal or not len(values) or np.mean(values < 0) > 0.01:
            return False
        least, most = values.min(), values.max()
        words = self.words[place]
        is_date = (least >= CALENDAR[0] and most <= CALENDAR[1]) or (words, most) in ((["month"], 12), (["day"], 31))
        return not is_date and self._distinct(place) >= min(FEWEST_TIMES, len(values) / 2)

    def _is_tied(self, place: int) -> bool:
        values, y = self.table.X[:, place], self.table.y
        if self.table.columns[place].nominal or self._distinct(place) <= FEW_STATES:
            return dependence(cross_table(values, y)) >= SIGNIFICANT
        by_gaps = dependence(cross_table(np.isnan(values).astype(float), y))
        return max(by_gaps, abs(self._lean(place)[1])) >= SIGNIFICANT


def _speaks_of_time(words: list[str]) -> bool:
    # The T of "T stage" or "T cells" is no time.
    return terms.TIME.any_in(words) or (terms.UNIT.any_in(words) and (words[0] != "t" or len(words) == 1))


def _are_event_states(values: tuple[str, ...]) -> bool:
    """Such as alive and dead. "Primary" and "recurrence" are not: they say what kind of tumour came in."""
    if len(values) > FEW_STATES:
        return False
    labels = [words_of(value) for value in values]
    events = sum(map(names_event, labels))
    return events > 0 and (events > 1 or any(map(terms.EVENT_FREE.any_in, labels)))
