"""What a suite can say about a file. Every command imports this module, so it imports no reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

Value: TypeAlias = str | bool | int | float
Values: TypeAlias = Value | list[Value]

EVERY_COLUMN = "*"
"""In a table by column, the key for all of them."""
Mark: TypeAlias = Literal[".", ","]


@with_config(ConfigDict(extra="forbid"))
class IdPart(TypedDict):
    """The patient as a part of each cell."""

    column: Annotated[str, Field(description="The column that holds it.")]
    pattern: Annotated[str, Field(description="A regular expression. Its match, or its first group, is the patient.")]


Keep = Annotated[list[str] | None, Field(description="Columns that are features whatever the audit thinks.")]
Drop = Annotated[list[str] | None, Field(description="Columns that are not features.")]
Nominal = Annotated[list[str] | None, Field(description="Columns of categories, even if written as numbers.")]
Numeric = Annotated[list[str] | None, Field(description="Columns of numbers, in which every word is missing.")]
Id = Annotated[
    str | IdPart | None, Field(description="The column that names the patient, whose rows are never split up.")
]
OwnIds = Annotated[bool, Field(description="Each site and each file numbers its patients by itself.")]
Missing = Annotated[
    list[Value] | dict[str, Values] | None,
    Field(description='Values that mean missing: a list for all columns, or a table by column, with "*" for all.'),
]
Site = Annotated[str | None, Field(description="The column that by_site splits by; never a feature.")]
Time = Annotated[str | None, Field(description="The dates or numbers that by_time splits by; never a feature.")]
Encoding = Annotated[str | None, Field(description='For text that is not UTF-8, UTF-16 or cp1252, such as "cp1251".')]
Accept = Annotated[list[str] | None, Field(description="Kinds of the audit's findings to run in spite of.")]


@with_config(ConfigDict(extra="forbid"))
class Survival(TypedDict, total=False):
    """How to derive the target from follow-up."""

    months: Annotated[str, Field(description="The column of survival or follow-up time.")]
    unit: Annotated[Literal["months", "days", "years"], Field(description="That column's unit; months by default.")]
    status: Annotated[str, Field(description="The column that tells the dead from the living.")]
    dead: Annotated[Values, Field(description="Its value, or values, for the dead.")]
    alive: Annotated[Values, Field(description="Its value, or values, for the living.")]
    cause: Annotated[str, Field(description="The column of the cause of death. Without it, any death counts.")]
    of: Annotated[Values, Field(description="Its value, or values, for the disease.")]
    horizon: Annotated[float, Field(gt=0, allow_inf_nan=False, description="In months; 60 by default.")]
    rule: Annotated[Literal["zand", "delen"], Field(description='"zand" by default; "delen" uses the time alone.')]


@dataclass(frozen=True, kw_only=True)
class FileFormat:
    """How to find the cells."""

    landmark: str = ""
    """A column that the file must have, which shows where the header is."""
    verbatim: Sequence[str] = ()
    """Columns of labels or codes, where 1.10 is not 1.1."""
    columns: Sequence[str] | None = None
    sheet: str | int | None = None
    sheet_parameter: str = "sheet"
    encoding: str | None = None
    separator: str | None = None
    marks: str = ".,"
    """The decimal marks that a reader may take as such, where it converts numbers itself."""
    numeric: Sequence[str] = ()
    """Columns whose codes are wanted, and not their labels."""


@dataclass(frozen=True, kw_only=True)
class Roles:
    """What the columns mean."""

    target: str | None = None
    survival: Survival | None = None
    positive: Value | None = None
    id: str | None = None
    id_pattern: str | None = None
    own_ids: bool = False
    site: str | None = None
    time: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    nominal: Sequence[str] = ()
    numeric: Sequence[str] = ()
    match_case: Sequence[str] = ()
    missing: Sequence[Value] | Mapping[str, Values] = field(default_factory=dict)
    recode: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    decimal: str | Mapping[str, str] | None = None
    day_first: bool | None = None
    pad: bool = False
    accept: Sequence[str] = ()

    @classmethod
    def among(cls, parameters: Mapping[str, Any]) -> Self:
        """From those of a component's parameters that are roles. None stands for one that the suite does not set."""
        given = {each.name: parameters.get(each.name) for each in fields(cls)}
        if isinstance(part := given["id"], Mapping):
            given |= {"id": part["column"], "id_pattern": part["pattern"]}
        return cls(**{name: value for name, value in given.items() if value is not None})


def listed(values: Values) -> list[Value]:
    return values if isinstance(values, list) else [values]
