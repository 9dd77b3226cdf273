"""What the words in a column's name suggest. The rules also ask the data before they stop a run."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Terms:
    """Words, and stems that end in `*`."""

    def __init__(self, *lines: str) -> None:
        self.pattern = "|".join(" ".join(lines).replace("*", r"\w*").split())

    @cached_property
    def has(self) -> Callable[[str], object]:
        return re.compile(self.pattern).fullmatch

    def any_in(self, words: Iterable[str]) -> bool:
        return any(map(self.has, words))

    def all_of(self, words: list[str]) -> bool:
        return bool(words) and all(map(self.has, words))


PERSON = Terms(
    "patient pat pt subject subj participant person case individual donor client customer member user",
    "paciente paziente proband",
)
RECORD = Terms("sample specimen record row obs observation entry serial seq study chart image scan lesion visit")
NUMBER = Terms("no nr num number code key name names index idx ref unnamed n s sl sno numero nummer")
ID = Terms("id ids ident identifier uid uuid guid pid mrn ssn rowname rownames barcode accession usubjid seqn")
PERSON_ID = Terms("pid mrn ssn usubjid seqn", PERSON.pattern)

TIME = Terms("time zeit tiempo tempo temps")
UNIT = Terms(
    "t duration stay period interval tenure day days week weeks wks month months mo mos mths year years yr yrs",
    "dauer tage monate jahre dias meses anos jours mois giorni mesi",
)
YEARS = Terms("year years yr yrs jahre anos")
EVENT = Terms(
    "surviv* surv death* dead died die deceased mortality alive relaps* recur* censor* followup* lenfol",
    "uberleb* tod todes* verstorben rezidiv* nachbeobacht* superviv* sobreviv* sobrevida muert* fallecid* obito",
    "recidiv* recaida seguimiento survie deces decede rechute suivi sopravviv* decesso",
)
ENDPOINT = Terms("os dfs rfs pfs dss dfi pfi efs css bcss dmfs drfs mfs lrfs idfs ttp ttr tte fu fup cens event evt")
LATER = Terms("progression progressed metasta* mets remission response outcome discharge* readmi*")
STATE = Terms("status stat state e delta observed indicator flag")
OBSERVATION = Terms("to until till last contact end exit stop observed observation obs study followed elapsed diff")
INTERVAL = Terms("t?start t?stop exit")
BEFOREHAND = Terms(
    "prior previous prev past history hx family familial mother father sibling* relative* baseline",
    "score risk predicted expected birth survivin cell ligand receptor protein gene expression",
)
NOT_A_WAIT = Terms("age per ago since", BEFOREHAND.pattern)
BAD_OUTCOME = Terms(
    "dead died death deceased relaps* recur* malignant cancer tumou?r disease* sick ill positive pos abnormal",
    "event progress* metasta* fail* bad fraud* default* churn* patient case yes true y m r d",
)
NEGATION = Terms("no not non without free never")
EVENT_FREE = Terms("living alive censor* ned remission none", NEGATION.pattern)
FILLER = Terms("in of the at total")
_ID_WORDS = Terms(PERSON.pattern, RECORD.pattern, NUMBER.pattern, ID.pattern, FILLER.pattern)

_FUSED = re.compile(
    f"(?P<head>{PERSON.pattern}|{RECORD.pattern})(?P<tail>id|no|nr|num|number|code)"
    f"|(?P<endpoint>{ENDPOINT.pattern}|surv|death|vital)(?P<kind>time|stat|status|days|months|years|cens|event)"
    f"|(?P<modifier>overall|[a-z]+(?=time))(?P<noun>survival|time)"
    "|(?P<censoring>cens)(?!or|us)(?P<of>[a-z]+)"
)


def words_of(name: str) -> list[str]:
    """`RFS_months`, `rfsMonths` and `rfsmonths` all give rfs, months."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    spaced = re.sub(r"follow(ed)? up", "followup", " ".join(_WORD.findall(plain)).lower())
    words: list[str] = []
    for word in spaced.split():
        fused = _FUSED.fullmatch(word)
        words += filter(None, fused.groupdict().values()) if fused else [word]
    return words


def names_id(words: list[str]) -> bool:
    return ID.any_in(words) or _ID_WORDS.all_of(words)


def names_patient(words: list[str]) -> bool:
    is_bare_id = ID.all_of(words) and not words[0].startswith("row")
    return _ID_WORDS.all_of(words) and "of" not in words and (PERSON_ID.any_in(words) or is_bare_id)


def names_event(words: list[str]) -> bool:
    """Whether the words speak of death, relapse or follow-up, and not of a history or a forecast of them."""
    is_vital_status = "vital" in words and STATE.any_in(words)
    return (EVENT.any_in(words) or is_vital_status) and not BEFOREHAND.any_in(words)


def bad_outcome(classes: Iterable[str]) -> int | None:
    """The place of the one class whose label reads as the bad outcome."""
    labels = [words_of(label) for label in classes]
    bad = [place for place, words in enumerate(labels) if BAD_OUTCOME.any_in(words) and not NEGATION.any_in(words)]
    return bad[0] if len(bad) == 1 else None
