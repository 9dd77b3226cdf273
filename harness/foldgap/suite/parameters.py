"""What a suite may write on a component, and the check of each plain value."""

import inspect
import os
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.errors import PydanticUserError
from pydantic.fields import FieldInfo

from foldgap.component.definition import Component, Kind
from foldgap.component.errors import Problem, suggest
from foldgap.component.locate import find_in_data_folder
from foldgap.component.metric import Metric
from foldgap.component.protocols import Candidates, Learner, Validator
from foldgap.component.shortcut import Shortcut
from foldgap.component.toml import toml_value
from foldgap.suite.values import is_series, plain_value

REQUIRED = inspect.Parameter.empty
_NESTED_KINDS: dict[Any, Kind] = {
    Learner: "learner",
    Candidates: "learner",
    Validator: "validator",
    Metric: "metric",
    Shortcut: "shortcut",
}


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    annotation: Any
    default: Any = REQUIRED
    is_option: bool = False
    """The runner handles it, for every component of the kind."""

    @property
    def description(self) -> str:
        fields = [each for each in _parts(self.annotation) if isinstance(each, FieldInfo) and each.description]
        return fields[0].description or "" if fields else ""

    @cached_property
    def alternatives(self) -> list[Any]:
        """The types that it takes, without their constraints and without None."""
        return [each for each in _parts(self.annotation) if not isinstance(each, FieldInfo) and each is not type(None)]

    @cached_property
    def nesting(self) -> tuple[Kind, Literal["one", "list", "candidates"]] | None:
        """The kind of component that it takes, and how many; None for a plain value."""
        for each in self.alternatives:
            if get_origin(each) is list and (item := get_args(each)[0]) in list(_NESTED_KINDS):
                return _NESTED_KINDS[item], "list"
            if each in list(_NESTED_KINDS):
                return _NESTED_KINDS[each], "candidates" if each is Candidates else "one"
        return None

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        try:
            return TypeAdapter(self.annotation, config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))
        except PydanticUserError:  # A model or TypedDict brings its own configuration.
            return TypeAdapter(self.annotation)

    def validated(self, value: Any) -> Any:
        """The plainest form that the annotation takes, so that 1 and numpy's 1 are one setting."""
        # Some libraries tell a tuple from a list, and a parameter that takes anything may be meant for an array.
        is_data = hasattr(value, "tolist") and is_series(value) and Any in self.alternatives
        with suppress(ValidationError):
            return self.adapter.validate_python(value if is_data else plain_value(value, keep_tuples=True), strict=True)
        try:
            return self.adapter.validate_python(plain_value(value), strict=True)
        except ValidationError as error:
            with suppress(ValidationError):
                return self.adapter.validate_python(value, strict=True)
            raise Problem(*self._complaints(plain_value(value), error)) from None

    def _complaints(self, value: Any, error: ValidationError) -> Iterator[str]:
        details = error.errors(include_url=False)
        if isinstance(value, dict) and (inner := [each for each in details if each["loc"]]):
            keys = [key for each in self.alternatives for key in getattr(each, "__annotations__", ())]
            for key in dict.fromkeys(str(each["loc"][0]) for each in inner):
                its = [each for each in inner if str(each["loc"][0]) == key]
                if its[0]["type"] == "extra_forbidden":
                    yield f'there is no key "{key}"; {suggest(key, keys)}'
                else:
                    yield f'"{key}" is required' if its[0]["type"] == "missing" else f"{key}: {_expectation(its)}"
            return
        choices = [choice for each in self.alternatives if get_origin(each) is Literal for choice in get_args(each)]
        complaint = _expectation(details)
        if isinstance(value, str) and choices and (advice := suggest(value, map(str, choices))).endswith("?"):
            complaint += f"; {advice}"
        elif isinstance(value, list) and not any(get_origin(each) is list for each in self.alternatives):
            complaint += (
                "" if self.name in _SETTINGS else f"; to try each value, write sweep.{self.name} = {shown(value)}"
            )
        elif isinstance(value, str) and any(each in (int, float, bool) for each in self.alternatives):
            complaint += "; write numbers, true and false without quotes"
        elif not isinstance(value, list) and all(get_origin(each) is list for each in self.alternatives):
            complaint += f"; write [{shown(value)}]"
        yield complaint


def _expectation(details: list[Any]) -> str:
    wanted = [each["msg"].removeprefix("Input should be ").removeprefix("Value error, ") for each in details]
    wanted = [each.partition(" after validation")[0] for each in wanted]
    lead = "should be " if details[0]["msg"].startswith("Input should be ") else ""
    text = " or ".join(dict.fromkeys(wanted)).replace("a valid ", "a ").replace("a integer", "a whole number")
    return f"{lead}{text.replace(chr(39), chr(34))}, not {shown(details[0]['input'])}"


def _parts(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is Annotated:
        inner, *notes = get_args(annotation)
        yield from (note for note in notes if isinstance(note, FieldInfo))
        yield from _parts(inner)
    elif get_origin(annotation) in (Union, types.UnionType):
        for each in get_args(annotation):
            yield from _parts(each)
    else:
        yield annotation


def shown(value: Any) -> str:
    """A value for a message, cut short. An object that no suite file could hold is named by its type."""
    value = plain_value(value)
    if not isinstance(value, str | int | float | list | dict | os.PathLike | date | time | None):
        return f"a Python object of type {type(value).__name__}"
    text = toml_value(value)
    return text if len(text) <= 80 else text[:77] + "..."


class MissingFile(Problem):
    """A path that names no file: an error, unless its dataset is optional."""


def as_path(written: str | os.PathLike[str]) -> Path:
    text = os.fspath(written)
    if any(character < " " for character in text):
        raise Problem(
            f"{shown(text)} has a control character, because a backslash starts an escape inside double quotes; "
            "write the path with / or in 'single quotes'"
        )
    # Windows' separator names the same file everywhere, so that a suite can be shared.
    return Path(os.path.expanduser(text.replace("\\", "/")))  # noqa: PTH111 - Path.expanduser raises on "~x"


def located(written: str | os.PathLike[str], base: Path) -> Path:
    """The file that a suite names, relative to the suite's folder or else in the data folder."""
    path = base / as_path(written)
    try:
        if found := path if path.exists() else find_in_data_folder(path.name):
            return found
        nearby = [each.name for each in sorted(path.parent.glob("*")) if each.is_file()]
    except OSError as error:
        raise Problem(f"cannot open {shown(written)}: {error.strerror}") from None
    advice = suggest(path.name, nearby)
    remedy = (
        advice if advice.endswith("?") else "put it there, or correct the path, which is relative to the suite file"
    )
    raise MissingFile(f'there is no file "{os.path.normpath(path)}"; {remedy}')


def _option(name: str, kind: Any, default: Any, description: str, **bounds: Any) -> Parameter:
    return Parameter(name, Annotated[kind, Field(description=description, **bounds)], default, is_option=True)


_SEED = _option(
    "seed",
    int | None,
    None,
    "Used as it is in the first repeat. Derived from the suite's if not given.",
    ge=0,
    lt=2**32,
)
OPTIONS: dict[Kind, tuple[Parameter, ...]] = {
    "dataset": (
        _option("drop_missing", bool | list[str], False, "Drop rows that lack any value, or one of these columns'."),
        _option("audit", bool | None, None, "False runs it as it is, copies included. Built-in data are not audited."),
        _option("accept", list[str] | None, None, "Kinds of the audit's findings to run in spite of."),
        _option("optional", bool, False, "If its file is absent, run the rest, and call its claims not checkable."),
        _option("obtain", str, "", "How to get the file: shown when it is absent."),
    ),
    "preprocessor": (
        _option("before_split", bool, False, "The pre-split arm runs the chain on all rows up to this step only."),
        _SEED,
    ),
    "learner": (_SEED,),
    "validator": (
        _option("repeats", int, 1, "How often to run it, each time with new seeds.", ge=1, le=100_000),
        _SEED,
    ),
    "metric": (),
    "shortcut": (),
}

_SETTINGS = {
    each.name: each
    for each in (
        _option("title", str, "", "The report's heading. The file's name if not given."),
        _option("description", str, "", "A paragraph for the report."),
        _option("seed", int, 0, "Every other seed derives from this one."),
        _option("leakage", bool, True, "Run the leakage check, with every shortcut."),
        _option("controls", int, 1, "Repeats of each leakage check that are also run on shuffled labels.", ge=0),
        _option("timeout", float | None, None, "Seconds allowed for one fit. Unlimited if not given.", gt=0),
    )
}
SETTINGS = tuple(_SETTINGS.values())


@lru_cache(maxsize=1024)
def parameters_of(component: Component) -> dict[str, Parameter]:
    """The factory's own parameters, then the kind's options. A factory's `seed` is filled by the runner."""
    own = {}
    for name, each in component.parameters.items():
        annotation, default = each.annotation, each.default
        if isinstance(default, FieldInfo):
            annotation = Annotated[annotation, default]
            default = REQUIRED if default.is_required() else default.get_default(call_default_factory=True)
        own[name] = Parameter(name, annotation, default)
    options = {each.name: each for each in OPTIONS[component.kind] if each.name not in own or each is _SEED}
    return own | options
