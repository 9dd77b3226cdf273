"""Running one component's code apart from the others', and knowing whose code it is when something goes wrong."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, cast

from foldgap.component.errors import one_line
from foldgap.component.spec import Spec
from foldgap.isolation.imports import as_plugin
from foldgap.isolation.process_settings import ProcessSettings, seed_global_generators

Warned: TypeAlias = set[tuple[int, str]]
"""The `Spec.mark` of a component, with a warning that it gave."""

_CHECKED_ALREADY = {"assume_finite": True, "skip_parameter_validation": True}
"""Turns scikit-learn's checks off for built-ins, whose input and parameters foldgap has checked already."""
_CULPRIT = "foldgap_culprit"

_running: list[int] = []
observers: list[Callable[[Sequence[int]], None]] = []
"""Each is told the marks of the running components, from the outermost, whenever they change."""


class Turn:
    """A component starts from the default settings. What it changes holds for its own later calls only."""

    def __init__(self, spec: Spec, seed: int, warned: Warned) -> None:
        self._spec, self._seed, self.warned = spec, seed, warned
        self._settings = ProcessSettings(_CHECKED_ALREADY if spec.is_built_in else {})
        self._filters: list[Any] | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        spec, outer = self._spec, ProcessSettings.current()
        if self._filters is None:
            seed_global_generators(self._seed)
        elif not spec.is_built_in:
            seed_global_generators(self._seed ^ 1)  # Predictions must not depend on what others drew since the fit.
        _running.append(spec.mark)
        _tell_observers()
        try:
            with as_plugin(spec.source), self._noting_warnings():
                self._settings.apply()
                yield
                self._settings = ProcessSettings.current()
        except BaseException as error:
            vars(error).setdefault(_CULPRIT, spec.mark)
            raise
        finally:
            outer.apply()
            _running.pop()
            _tell_observers()

    @contextmanager
    def _noting_warnings(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True) as caught:
            filters: Any = warnings.filters
            filters[:] = _FILTERS if self._filters is None else self._filters
            yield
            self._filters = list(warnings.filters)
        self.warned.update((self._spec.mark, one_line(cast(Warning, each.message))) for each in caught)


def culprit_of(error: BaseException) -> int:
    """The mark of the innermost component that the error came through; 0 if there is none."""
    return int(vars(error).get(_CULPRIT, 0))


def _tell_observers() -> None:
    for observer in observers:
        observer(_running)


def _reporting_every_warning() -> list[Any]:
    with warnings.catch_warnings():
        warnings.resetwarnings()
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("ignore", ResourceWarning)
        return list(warnings.filters)


_FILTERS = _reporting_every_warning()
