"""One use of a component in a suite, validated."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from foldgap.component.definition import Component
from foldgap.isolation.imports import BUILT_IN, as_plugin


@dataclass(frozen=True, eq=False)
class Spec:
    component: Component
    source: str
    """The distribution, or the local plugin file, that supplies the component."""
    label: str
    parameters: Mapping[str, Any]
    """The factory's arguments, defaults included. Nested components are Specs, or lists of them."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """What every component of the kind takes, and the runner handles: `seed`, `repeats`, `drop_missing`, ..."""
    written: tuple[str, ...] = ()
    """The parameters and options that the suite sets."""
    swept: Mapping[str, Any] = field(default_factory=dict)
    """The values that a sweep gave to this use."""
    family: str = ""
    """The label before the sweep's values were added."""
    place: str = ""
    """Where it stands in the suite, such as `learners[1]`. For a glob's file, `datasets[0](iris)`."""

    @property
    def is_from_glob(self) -> bool:
        return self.place.endswith(")")

    @property
    def name(self) -> str:
        return self.component.name

    @property
    def is_built_in(self) -> bool:
        return self.source == BUILT_IN

    @property
    def traits(self) -> Any:
        return self.component.traits

    @property
    def seed(self) -> int | None:
        return self.options.get("seed")

    @property
    def repeats(self) -> int:
        return self.options.get("repeats", 1)

    def has(self, trait: str) -> Any:
        """A declared trait, worked out for these parameters."""
        value = getattr(self.traits, trait)
        if not callable(value):
            return value
        with as_plugin(self.source):
            return value(self.parameters)

    def nested(self) -> Iterator[Spec]:
        for value in self.parameters.values():
            yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Spec))

    def walk(self) -> Iterator[Spec]:
        """This use and every one nested in it, at any depth."""
        yield self
        for child in self.nested():
            yield from child.walk()

    @cached_property
    def refits_chain(self) -> bool:
        """Whether this learner, or one inside it, splits its training rows."""
        return any(each.component.kind == "learner" and each.has("inner_splits") for each in self.walk())

    @cached_property
    def in_folds(self) -> Spec:
        """This step, without the settings that count only before the split."""
        return replace(self, parameters={**self.parameters, **self.traits.in_folds}) if self._before_split else self

    @property
    def _before_split(self) -> dict[str, Any]:
        in_folds = getattr(self.traits, "in_folds", {})
        return {name: self.parameters[name] for name, value in in_folds.items() if self.parameters[name] != value}

    @cached_property
    def key(self) -> str:
        """Its identity: uses with equal keys give equal results.

        Its own label is left out, and `repeats`, so that adding repeats keeps the first ones. The labels of the
        components inside it count, since it can read them.
        """
        nested = [[each.label, each.mark] for each in self.nested()]
        return json.dumps([self.source, self.recipe, nested, self._before_split], default=_content)

    @cached_property
    def recipe(self) -> str:
        """What seeds derive from. Its source, its label and what counts only before the split leave the draws alone."""
        in_folds = getattr(self.traits, "in_folds", {})
        parameters = {name: value for name, value in self.parameters.items() if name not in in_folds}
        return json.dumps([self.name, parameters, self.seed], sort_keys=True, default=_content)

    @cached_property
    def mark(self) -> int:
        """The key as a number that a float can hold."""
        return int.from_bytes(sha256(f"{self.component.kind} {self.key}".encode()).digest()[:6])


def _content(value: Any) -> Any:
    if isinstance(value, Spec):
        return [json.loads(value.recipe), value.repeats]
    if isinstance(value, Path) and value.is_file():
        return sha256(value.read_bytes()).hexdigest()
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)
