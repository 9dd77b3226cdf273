"""The decorators that turn a factory function into a component."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Literal, TypeAlias, get_args, overload

import pluggy

from foldgap.component.traits import (
    LearnerTraits,
    MetricTraits,
    PreprocessorTraits,
    ShortcutTraits,
    Traits,
    ValidatorTraits,
)

Kind: TypeAlias = Literal["dataset", "preprocessor", "learner", "validator", "metric", "shortcut"]
KINDS: tuple[Kind, ...] = get_args(Kind)

hookimpl = pluggy.HookimplMarker("foldgap")


@dataclass(frozen=True, eq=False)
class Component:
    """A factory with its declarations. Calling it calls the factory."""

    kind: Kind
    factory: Callable[..., Any]
    traits: Any
    """The kind's subclass of `Traits`."""

    def __call__(self, *context: Any, **parameters: Any) -> Any:
        return self.factory(*context, **parameters)

    @property
    def name(self) -> str:
        return self.traits.name or self.factory.__name__

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.factory) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.doc.split("\n\n")[0].split())

    @cached_property
    def _signature(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.factory).parameters.values())

    @cached_property
    def takes_context(self) -> bool:
        if not self._signature:
            return False
        first = self._signature[0]
        annotation = getattr(first.annotation, "__name__", str(first.annotation))
        return first.kind != first.KEYWORD_ONLY and (first.name == "context" or annotation.endswith("Context"))

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """What a suite can set, with annotations resolved. The return annotation may name an unimported class."""
        scope = inspect.unwrap(self.factory).__globals__
        return {
            each.name: each.replace(annotation=_resolved(each.annotation, scope))
            for each in self._signature[self.takes_context :]
            if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        }

    @property
    def missing_extras(self) -> list[str]:
        return [extra for module, extra in self.traits.requires.items() if find_spec(module) is None]


def _resolved(annotation: Any, scope: dict[str, Any]) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any
    return eval(annotation, scope) if isinstance(annotation, str) else annotation


class _Decorator:
    """Works bare, as `@foldgap.learner`, and with declarations, as `@foldgap.learner(missing=True)`."""

    def __init__(self, kind: Kind, traits: type[Traits]) -> None:
        self._kind = kind
        self._traits = traits

    @overload
    def __call__(self, factory: Callable[..., Any], /) -> Component: ...
    @overload
    def __call__(self, /, **traits: Any) -> Callable[[Callable[..., Any]], Component]: ...
    def __call__(self, factory: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
        def define(function: Callable[..., Any]) -> Component:
            return Component(self._kind, function, self._traits(**traits))

        return define if factory is None else define(factory)


dataset = _Decorator("dataset", Traits)
preprocessor = _Decorator("preprocessor", PreprocessorTraits)
learner = _Decorator("learner", LearnerTraits)
validator = _Decorator("validator", ValidatorTraits)
metric = _Decorator("metric", MetricTraits)
shortcut = _Decorator("shortcut", ShortcutTraits)


def components_in(module: ModuleType | str) -> list[Component]:
    """The components that a module, or its own package, defines; not those that it imports from other plugins."""
    found = sys.modules[module] if isinstance(module, str) else module
    package = found.__name__.partition(".")[0]
    return [
        value
        for value in vars(found).values()
        if isinstance(value, Component) and value.factory.__module__.partition(".")[0] == package
    ]
