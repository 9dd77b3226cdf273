"""Calling a component's factory, so that what it returns is seeded and uses one core."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from foldgap.component.protocols import Context
from foldgap.component.spec import Spec
from foldgap.component.table import Table


def build(spec: Spec, table: Table, seed: int, handles: Mapping[str, Any] | None = None) -> Any:
    """`handles` stand in for the parameters that are components."""
    component = spec.component
    arguments = {**spec.parameters, **(handles or {})}
    for name, value in spec.parameters.items():
        if isinstance(value, list | dict) and name not in (handles or ()):
            arguments[name] = deepcopy(value)  # The next fit must get it as it was written.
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
