"""Which code a component runs on: what can be known before a fit, and what the fit then shows."""

import platform
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import foldgap
from foldgap.component.spec import Spec
from foldgap.isolation.habitat import Folders, habitat_of
from foldgap.isolation.imports import LEDGER, Import, stamps_of
from foldgap.isolation.stamps import Stamp, Stamps, digest_of
from foldgap.registry.catalogue import Registry
from foldgap.registry.sources import PackageSource

_UNDER_EVERY_FIT = ("numpy", "scipy", "sklearn")
_CORE = Path(__file__).parent.parent
_STAGES_IN_WORKERS = ("isolation", "component", "registry", "plan", "store", "execute")
FITTER = "foldgap.execute.fitter"
"""It makes every fit, so it and all that it imports count towards every stored result."""
NO_BEARING_ON_FITS = (
    *("foldgap.component.errors", "foldgap.component.dataset", "foldgap.suite", "foldgap.suite.model"),
    *("foldgap.registry", "foldgap.registry.fingerprint", "foldgap.isolation.stamps"),
)
"""The fitter imports these too, but they hold only messages and bookkeeping, or data that the key already hashes."""


class Fingerprints:
    """Names with their versions or source hashes. One instance reads each file once, so make one for each run."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._files = {file.name: file for file in registry.files}
        self._stamps = Stamps()
        self._found: dict[tuple[str, Folders], Import] = {}
        self._uses: dict[tuple[str, str, frozenset[str]], dict[str, str]] = {}
        self._sources: dict[str, PackageSource] = {}
        self._for_fits: dict[Spec, Mapping[str, str]] = {}

    def of_run(self, specs: Iterable[Spec]) -> dict[str, str]:
        """All the code that a worker for these components holds, by whole packages. It must match the caller's."""
        found = {**self._platform, "foldgap (source)": self._stamps.digest([_CORE / at for at in _STAGES_IN_WORKERS])}
        for each in (each for spec in specs for each in spec.walk()):
            use = each.source, _package_of(each), _declared(each)
            if use not in self._uses:
                self._uses[use] = self._of(*use)
            found |= self._uses[use]
        return dict(sorted(found.items()))

    def of_fit(self, specs: Iterable[Spec]) -> list[Mapping[str, str]]:
        """Only the code that can change what these components predict. A stored fit lasts as long as this does."""
        return [self._fitter, *(self._for_fit(each) for spec in specs for each in spec.walk())]

    def versions(self, specs: Sequence[Spec], imported: Mapping[str, str]) -> dict[str, str]:
        """For the report: the libraries and plugins behind these components, and those that their fits imported."""
        installed = {spec.source for spec in specs if not spec.is_built_in} - self._files.keys()
        code = sorted({**imported, **self.of_run(specs)}.items())
        return {
            **{name: value for name, value in code if name.removesuffix(" (source)") in {name, *self._files}},
            **{source: version(source) for source in sorted(installed)},
            "python": platform.python_version(),
            "foldgap": foldgap.__version__,
        }

    def imported_for(self, specs: Iterable[Spec]) -> dict[str, Any]:
        """In a worker: the notes of a fit on what its plugins have imported. Built-ins declare their libraries.

        A plugin counts as a whole, since it may keep what one component imported for the next.
        """
        plugins = [each for spec in specs for each in spec.walk() if not each.is_built_in]
        imports: set[Import] = set()
        for spec in plugins:
            # Installing a library that only other components or settings use should not invalidate these results.
            siblings = [entry.component.traits for entry in self.registry.entries if entry.source == spec.source]
            optional = {module for each in siblings for module in (*each.requires, *each.may_use)} - _declared(spec)
            file = [self._files[spec.source].path] if spec.source in self._files else []
            reached = LEDGER.reached_from(spec.source, *file)
            imports |= {each for each in reached if each.module not in optional or _is_helper(each)}
        listed = sorted(([each.module, *each.folders, each.stamp] for each in imports), key=repr)
        has_paths = any(each.module.endswith(".py") or each.folders != Folders() for each in imports)
        return {"imports": listed, "homes": self._homes(plugins) if has_paths else []}

    def is_current(self, notes: Mapping[str, Any], specs: Iterable[Spec]) -> bool:
        """Whether a stored fit's imports would find the same code today."""
        # A plugin works its folders out from its own place, so a copy of it elsewhere has other helpers.
        has_moved = "homes" in notes and notes["homes"] != self._homes(each for spec in specs for each in spec.walk())
        return not has_moved and all(theirs == ours for theirs, ours in self.compared(notes))

    def compared(self, notes: Mapping[str, Any]) -> list[tuple[Stamp | None, Stamp | None]]:
        """For each import of a fit: what it found, and what it would find here and now."""
        return [
            (stamp and Stamp(*stamp), self._find(module, Folders(tuple(before), tuple(after))).stamp)
            for module, before, after, stamp in notes.get("imports", ())
        ]

    @cached_property
    def _platform(self) -> dict[str, str]:
        libraries = stamps_of(self._find(module, Folders()) for module in _UNDER_EVERY_FIT)
        return {"python": ".".join(map(str, sys.version_info[:2])), **libraries}

    @cached_property
    def _fitter(self) -> dict[str, str]:
        return {**self._platform, "source": PackageSource(_CORE, NO_BEARING_ON_FITS).digest([FITTER])}

    def _for_fit(self, spec: Spec) -> Mapping[str, str]:
        """A built-in counts by the modules that it rests on. Another plugin counts as a whole."""
        if spec not in self._for_fits:
            package = _package_of(spec)
            found = self._of(spec.source, package, _declared(spec))
            if spec.is_built_in:
                if package not in self._sources:
                    self._sources[package] = PackageSource(self._find(package, Folders()).locations[0])
                found[f"{package} (source)"] = self._sources[package].digest(home_modules(spec))
            self._for_fits[spec] = found
        return self._for_fits[spec]

    def _homes(self, specs: Iterable[Spec]) -> list[str]:
        return sorted({self._files[spec.source].home for spec in specs if spec.source in self._files})

    def _of(self, source: str, package: str, declared: frozenset[str]) -> dict[str, str]:
        folders = habitat_of(source).folders
        libraries = stamps_of(self._find(module, folders) for module in declared - {package})
        if file := self._files.get(source):
            return {**self.registry.loaded_with[source], **libraries, f"{source} (source)": digest_of([file.text])}
        own = self._find(package, folders)
        return {**stamps_of([own]), **libraries, f"{package} (source)": self._stamps.digest(own.locations)}

    def _find(self, module: str, folders: Folders) -> Import:
        if (module, folders) not in self._found:
            self._found[module, folders] = Import.found(module, folders, self._stamps)
        return self._found[module, folders]


def home_modules(spec: Spec) -> set[str]:
    """Where a component's code begins: its factory, the functions that this was made from, and what it preloads."""
    factory = spec.component.factory
    enclosed = [cell.cell_contents for cell in factory.__closure__ or ()]
    return {*(each.__module__ for each in (factory, *enclosed) if callable(each)), *spec.has("preload")}


def _package_of(spec: Spec) -> str:
    return spec.component.factory.__module__.partition(".")[0]


def _declared(spec: Spec) -> frozenset[str]:
    return frozenset(module.partition(".")[0] for module in (*spec.traits.requires, *spec.has("preload")))


def _is_helper(imported: Import) -> bool:
    return any(LEDGER.is_watched(imported.module, str(path)) for path in imported.locations)
