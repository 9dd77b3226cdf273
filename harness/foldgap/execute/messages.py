"""What the parent asks of a worker, and what comes back. All of it is plain data; errors travel as text."""

from __future__ import annotations

import io
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from foldgap.component.definition import Component
from foldgap.component.spec import Spec
from foldgap.plan.model import Arm
from foldgap.registry import PluginFile, Registry, with_files


class Layout(NamedTuple):
    """One repeat's table and splits, shared by the fits on it. Numbers are places in the Job's lists."""

    dataset: int
    validator: int
    arm: Arm
    repeat: int
    chain: int | None
    """In a pre-split arm, the chain that is applied to all rows first."""


class Item(NamedTuple):
    layout: Layout
    fold: int | None
    """None asks only how many folds the layout has."""
    series: int | None
    """The place in `Job.series`; None with `fold`."""


class Fit(NamedTuple):
    series: int
    repeat: int
    fold: int
    folds: int
    seconds: float
    notes: str
    """JSON: "probabilities", "train_counts", "fitted_counts", and whichever others have content."""
    rows: bytes
    """One `row_type` record for each test row."""


class Opened(NamedTuple):
    layout: Layout
    folds: int


class Failed(NamedTuple):
    item: Item
    reason: str
    is_fault: bool = True
    """False where the arm has no meaning."""
    culprit: int = 0
    """The `Spec.mark` of the component that failed, if it is known."""


class Undone(NamedTuple):
    """Items that were lost with their worker, through no fault of their own."""

    items: list[Item]


Report: TypeAlias = Fit | Opened | Failed | Undone


@cache
def row_type(classes: int) -> np.dtype[Any]:
    """Part of the store's format."""
    numbers = [("origin", "<i4"), ("anchor", "<i4"), ("actual", "<i2"), ("predicted", "<i2"), ("contact", "u1")]
    return np.dtype([*numbers, ("scores", "<f8", (classes,))])


@dataclass(frozen=True)
class Job:
    """What stays the same for a whole run."""

    seed: int
    validators: tuple[Spec, ...]
    series: tuple[tuple[int, Spec], ...]
    """For each arm of a cell that has work to do: the place of its chain, and its learner."""
    chains: tuple[tuple[Spec, ...], ...]

    def specs(self) -> list[Spec]:
        steps = [step for chain in self.chains for step in chain]
        return [*self.validators, *steps, *(learner for _, learner in self.series)]


@dataclass(frozen=True)
class Parcel:
    """A Job, packed so that a worker can open it with its own copy of the plugins."""

    files: tuple[PluginFile, ...]
    job: bytes
    timeout: float | None
    preload: tuple[str, ...]
    code: Mapping[str, str]
    """The fingerprints of all the code that the job runs."""

    @staticmethod
    def pack(job: Job, registry: Registry) -> bytes:
        sources = {entry.component: entry.source for entry in registry.entries}

        class Packer(pickle.Pickler):
            def persistent_id(self, value: Any) -> Any:
                return (value.kind, f"{sources[value]}:{value.name}") if isinstance(value, Component) else None

        buffer = io.BytesIO()
        Packer(buffer).dump(job)
        return buffer.getvalue()

    def open(self) -> tuple[Job, Registry]:
        registry = with_files(self.files, shared=False)

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: Any) -> Component:
                return registry.find(*name).component

        return Unpacker(io.BytesIO(self.job)).load(), registry
