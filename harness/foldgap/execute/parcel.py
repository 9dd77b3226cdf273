"""A Job, packed so that a worker can open it with its own copy of the plugins."""

import io
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Self

from foldgap.component.definition import Component
from foldgap.component.spec import Spec
from foldgap.execute.messages import Job
from foldgap.isolation.habitat import owner_of
from foldgap.isolation.imports import as_plugin
from foldgap.registry import PluginFile, Registry, with_files
from foldgap.registry.fingerprint import Fingerprints


@dataclass(frozen=True)
class Parcel:
    files: tuple[PluginFile, ...]
    job: bytes
    timeout: float | None
    preload: tuple[str, ...]
    code: Mapping[str, str]
    """The fingerprints of all the code that the job runs."""

    @classmethod
    def pack(cls, job: Job, timeout: float | None, fingerprints: Fingerprints) -> Self:
        registry, specs = fingerprints.registry, job.specs()
        names = {entry.component: entry.qualified_name for entry in registry.entries}

        class Packer(pickle.Pickler):
            def persistent_id(self, value: Any) -> Any:
                # A parameter's class may come from a helper that only its own plugin can import.
                if isinstance(value, type | FunctionType) and (source := owner_of(value)):
                    return source, value.__module__, value.__name__
                return (value.kind, names[value]) if isinstance(value, Component) else None

        buffer = io.BytesIO()
        Packer(buffer).dump(job)
        return cls(registry.files, buffer.getvalue(), timeout, preloads_of(specs), fingerprints.of_run(specs))

    def open(self) -> tuple[Job, Registry]:
        registry = with_files(self.files)

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: Any) -> Any:
                match name:
                    case source, module, definition:
                        with as_plugin(source):
                            return self.find_class(module, definition)
                return registry.find(*name).component

        return Unpacker(io.BytesIO(self.job)).load(), registry


def preloads_of(specs: Iterable[Spec]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(module for spec in specs for each in spec.walk() for module in each.has("preload")))
