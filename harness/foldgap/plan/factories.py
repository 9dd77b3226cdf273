"""Calling a component's factory, so that what it returns is seeded and uses one core."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from foldgap.component.protocols import Context
from foldgap.component.spec import Spec
from foldgap.component.table import Table


def build(spec: Spec, table: Table, seed: int, handle: Callable[[Spec], Any] = lambda nested: nested) -> Any:
    """`handle` gives what stands in for a parameter that is a component."""

    def argument(value: Any) -> Any:
        if isinstance(value, Spec):
            return handle(value)
        if isinstance(value, list) and any(isinstance(each, Spec) for each in value):
            return list(map(handle, value))
        return deepcopy(value) if isinstance(value, list | dict) else value  # The next fit must get it as written.

    component = spec.component
    arguments = {name: argument(value) for name, value in spec.parameters.items()}
    if "seed" in component.parameters:
        arguments["seed"] = seed
    built = component(Context(table, seed), **arguments) if component.takes_context else component(**arguments)
    _tame(built, seed)
    return built


def _tame(built: Any, seed: int) -> None:
    # Reads attributes, as get_params inspects a signature on every call and costs as much as a small fit.
    settings = getattr(built, "__dict__", {})
    if settings.get("random_state", seed) is None:
        built.random_state = seed
    if settings.get("n_jobs") not in (None, 1):
        built.n_jobs = 1
    if settings.get("decision_function_shape") == "ovo":
        # The same model and labels, with a score for each class and not for each pair.
        built.decision_function_shape = "ovr"
    for value in list(settings.values()):
        _tame_within(value, seed)


def _tame_within(value: Any, seed: int) -> None:
    if hasattr(value, "get_params") or hasattr(value, "get_n_splits"):
        _tame(value, seed)
    elif isinstance(value, list | tuple) and value and not isinstance(value[-1], int | float | str):
        for each in value:
            _tame_within(each, seed)
