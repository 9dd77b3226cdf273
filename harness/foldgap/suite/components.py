"""From a suite's entry to validated Specs, gathering every problem on the way."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from foldgap.component.definition import Kind
from foldgap.component.errors import Problem, one_line, suggest
from foldgap.component.spec import Spec
from foldgap.isolation.imports import as_plugin
from foldgap.registry import Entry, Registry
from foldgap.suite.globs import matching_files
from foldgap.suite.parameters import REQUIRED, MissingFile, Parameter, located, parameters_of, shown
from foldgap.suite.sweeps import combinations, expand, require_few_enough, swept_label

DEEPEST_NESTING = 40

_Choice = tuple[Any, Mapping[str, Any]]
"""One value that a parameter takes in the grid, with the nested sweeps' values that led to it."""


class ComponentParser:
    def __init__(self, registry: Registry, base: Path) -> None:
        self.registry = registry
        self.base = base
        self.problems: dict[str, None] = {}
        self.metrics: Sequence[Spec] = ()
        """The suite's, for the components that take defaults from them."""

    def complain(self, place: str, message: str) -> None:
        self.problems[f"{place}: {message}"] = None

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Notes a Problem and carries on after the block."""
        try:
            yield
        except Problem as problem:
            for message in problem.problems:
                self.complain(f"{place}.{problem.parameter}" if problem.parameter else place, message)

    def specs(self, kind: Kind, written: Any, place: str, depth: int = 0) -> list[Spec]:
        """One Spec for each combination of the entry's sweeps; none where it has a problem."""
        with self.at(place):
            if depth > DEEPEST_NESTING:
                raise Problem(f"components are nested more than {DEEPEST_NESTING} deep")
            reader = self.registry.defaults.get("reader") if kind == "dataset" else None
            table = _as_table(kind, written, example=reader["use"] if reader else "name")
            entry = self.registry.find(kind, table["use"])
            if extras := entry.component.missing_extras:
                raise Problem(f"{table['use']} needs an extra: pip install {' '.join(map(requirement, extras))}")
            found: list[Spec] = []
            for fixed, swept in expand(table):
                for each, where in self._for_each_file(kind, fixed, place):
                    with as_plugin(entry.source):  # Its annotations and its `from_suite` are its code too.
                        found += self._specs_of(entry, each, swept, where, depth)
                require_few_enough(len(found))
            return found
        return []

    def _for_each_file(self, kind: Kind, table: Mapping[str, Any], place: str) -> list[tuple[Mapping[str, Any], str]]:
        """A dataset whose `path` is a glob stands for one entry for each file, which messages then name."""
        files = matching_files(table.get("path"), self.base) if kind == "dataset" else {}
        prefix = f"{table['label']} " if "label" in table else ""
        entries = [
            ({**table, "path": file, "label": prefix + name}, f"{place}({name})") for name, file in files.items()
        ]
        return [*entries] or [(table, place)]

    def _specs_of(
        self, entry: Entry, table: Mapping[str, Any], swept: Mapping[str, Any], place: str, depth: int
    ) -> list[Spec]:
        declared = parameters_of(entry.component)
        name = table["use"]

        def place_of(key: str) -> str:
            return f"{place}.sweep.{key}" if any(each.split(".")[0] == key for each in swept) else f"{place}.{key}"

        for key in table:
            if key not in (known := [*declared, "use", "label", "sweep"]):
                self.complain(place_of(key), f"{name} has no such parameter; {suggest(str(key), known)}")
        family = table.get("label", name)
        if not isinstance(family, str) or not family.strip():
            self.complain(f"{place}.label", f"should be some text in quotes, not {shown(family)}")
        choices = [self._choices(each, table, place_of(key), depth) for key, each in declared.items()]
        specs = []
        for chosen in combinations(choices):
            values = {key: value for key, (value, _) in zip(declared, chosen, strict=True)}
            if entry.component.traits.from_suite and self.metrics:
                values |= self._defaults_from_suite(entry, values, table, place, depth)
            all_swept = dict(swept) | {key: value for _, inner in chosen for key, value in inner.items()}
            spec = Spec(
                component=entry.component,
                source=entry.source,
                label=swept_label(str(family), all_swept),
                parameters={key: value for key, value in values.items() if not declared[key].is_option},
                options={key: value for key, value in values.items() if declared[key].is_option},
                written=tuple(key for key in declared if key in table),
                swept=all_swept,
                family=str(family),
                place=place,
            )
            specs.append(spec)
        return specs

    def _defaults_from_suite(
        self, entry: Entry, values: Mapping[str, Any], table: Mapping[str, Any], place: str, depth: int
    ) -> dict[str, Any]:
        declared = parameters_of(entry.component)
        defaults = {}
        try:
            offered = entry.component.traits.from_suite(values, self.metrics)
        except Exception as error:
            raise Problem(f"the defaults of {table['use']} could not be worked out: {one_line(error)}") from error
        for key, value in offered.items():
            if table.get(key) is not None:
                continue
            if isinstance(value, Spec):
                defaults[key] = value
            elif choices := self._choices(declared[key], {**table, key: value}, f"{place}.{key}", depth):
                defaults[key] = choices[0][0]
        return defaults

    def _choices(self, parameter: Parameter, table: Mapping[str, Any], place: str, depth: int) -> list[_Choice]:
        value = table.get(parameter.name, parameter.default)
        with self.at(place):
            if value is REQUIRED:
                raise Problem(f"{table['use']} needs this parameter. {parameter.description}".strip())
            if parameter.nesting and not (value is None and parameter.default is None):
                return self._nested_choices(parameter, value, place, depth + 1)
            if parameter.name not in table:
                return [(value, {})]
            if Path in parameter.alternatives and isinstance(value, str | os.PathLike):
                value = self._file(value, table)
            return [(value if isinstance(value, MissingFile) else parameter.validated(value), {})]
        return []

    def _file(self, written: str | os.PathLike[str], table: Mapping[str, Any]) -> Path | MissingFile:
        try:
            return located(written, self.base)
        except MissingFile as missing:
            if table.get("optional") is True:
                return MissingFile(f'put the file at "{os.fspath(written)}", relative to the suite file')
            raise Problem(f"{missing} {table.get('obtain', '')}".strip()) from None

    def _nested_choices(self, parameter: Parameter, value: Any, place: str, depth: int) -> list[_Choice]:
        assert parameter.nesting
        kind, count = parameter.nesting
        name = parameter.name
        if count == "one" or (count == "candidates" and not isinstance(value, list | tuple)):
            members = {name: self.specs(kind, value, place, depth)}
        elif isinstance(value, list | tuple) and value:
            members = {
                f"{name}[{at}]": self.specs(kind, each, f"{place}[{at}]", depth) for at, each in enumerate(value)
            }
        else:
            raise Problem(f"should be a list of {kind}s, not {shown(value)}")
        if count == "candidates":
            return [([spec for specs in members.values() for spec in specs], {})] if all(members.values()) else []
        return [
            (
                list(specs) if count == "list" else specs[0],
                {
                    f"{at}.{key}": each
                    for at, spec in zip(members, specs, strict=True)
                    for key, each in spec.swept.items()
                },
            )
            for specs in combinations(list(members.values()))
        ]


def requirement(extra: str) -> str:
    """What to give pip for an extra. A bare name is one of foldgap's own."""
    return f'"{extra}"' if "[" in extra else f'"foldgap[{extra}]"'


def _as_table(kind: Kind, written: Any, example: str) -> Mapping[str, Any]:
    if isinstance(written, str):
        return {"use": written}
    if not isinstance(written, Mapping):
        raise Problem(f'should be the name of a {kind}, or a table such as {{ use = "name" }}, not {shown(written)}')
    if not isinstance(written.get("use"), str):
        raise Problem(f'a table says which {kind} it is; add use = "{example}"')
    return written
