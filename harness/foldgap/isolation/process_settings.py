"""The settings that hold for a whole process, and that one component could otherwise leave behind for the next."""

import os
import random
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from threading import Thread
from typing import Any, Self

import numpy as np
import numpy.random


@dataclass(frozen=True)
class ProcessSettings:
    """Without arguments, the libraries' defaults."""

    sklearn: Mapping[str, Any] = field(default_factory=dict)
    float_errors: Mapping[str, Any] = field(default_factory=lambda: {"all": "warn", "under": "ignore"})
    folder: str = field(default_factory=os.getcwd)

    @classmethod
    def current(cls) -> Self:
        return cls(sys.modules["sklearn"].get_config() if _has_sklearn() else {}, np.geterr())

    def apply(self) -> None:
        if _has_sklearn():
            sys.modules["sklearn"].set_config(**{**_sklearn_defaults(), **self.sklearn})
        np.seterr(**self.float_errors)
        os.chdir(self.folder)


def seed_global_generators(seed: int) -> None:
    """For code that draws from numpy's or Python's shared generator."""
    np.random.seed(seed)
    random.seed(seed)


@contextmanager
def restoring_settings() -> Iterator[None]:
    with ExitStack() as stack, warnings.catch_warnings():
        stack.callback(ProcessSettings.current().apply)
        yield


@contextmanager
def leaving_no_trace(seed: int) -> Iterator[None]:
    """For code that runs once in a process, such as an import: it must not matter which fit it happens in."""
    with ExitStack() as stack, restoring_settings():
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        seed_global_generators(seed)
        warnings.simplefilter("ignore")
        yield


def _has_sklearn() -> bool:
    """Importing it for this would take longer than many a run. While it is being imported, it has no settings yet."""
    return hasattr(sys.modules.get("sklearn"), "show_versions")


@cache
def _sklearn_defaults() -> dict[str, Any]:
    # Each thread has its own configuration, so a new one has the defaults.
    defaults: dict[str, Any] = {}
    thread = Thread(target=lambda: defaults.update(sys.modules["sklearn"].get_config()))
    thread.start()
    thread.join()
    return defaults
