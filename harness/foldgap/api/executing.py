"""From a suite to the record of its predictions."""

from __future__ import annotations

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import foldgap
from foldgap.api.listener import Listener
from foldgap.api.plugins import PluginPaths, open_registry
from foldgap.component.errors import FoldgapError
from foldgap.component.spec import Spec
from foldgap.execute import launcher
from foldgap.execute.messages import Parcel
from foldgap.plan.grid import make_plan, read_suite
from foldgap.plan.model import Plan
from foldgap.plan.preflight import preflight
from foldgap.registry import Registry
from foldgap.registry.fingerprint import Fingerprints
from foldgap.store.database import Damaged, Store
from foldgap.store.filling import Filling
from foldgap.store.record import Record
from foldgap.suite.model import Suite
from foldgap.suite.parser import SuiteSource

if TYPE_CHECKING:
    from foldgap.execute.scheduling import Backend


def execute_suite(
    source: SuiteSource,
    *,
    jobs: int | None = None,
    fresh: bool = False,
    cluster: Any = None,
    plugins: PluginPaths = (),
    listener: Listener | None = None,
    needed_later: Sequence[str] = (),
) -> Record:
    """`needed_later` names modules to import now, if the parent would otherwise only wait for its workers."""
    if jobs is not None and jobs < 1:
        raise FoldgapError(f"jobs should be 1 or more, not {jobs}; leave it out to use every core")
    listener = listener or Listener()
    registry = open_registry(plugins, listener)
    suite = read_suite(source, registry)
    execution = _Execution(suite, registry, listener, jobs, cluster, needed_later)
    store = Store()
    if fresh or not store.path.exists():
        execution.warm_up()  # There will be fits, so the workers' imports can overlap the loading of the data.
    plan, problems = make_plan(suite)
    if problems:
        raise FoldgapError(*problems, *preflight(plan).problems)
    try:
        with store:
            return execution.record(plan, store, fresh=fresh)
    except Damaged as damage:
        listener.warn(f"the store was damaged ({damage}); it is kept as {store.set_aside()}, and a new one is started")
    try:
        with store:
            return execution.record(plan, store, fresh=fresh)
    except Damaged as damage:
        raise FoldgapError(
            f"a new store in {store.path.parent} was damaged at once ({damage}); check the disk"
        ) from None


@dataclass
class _Execution:
    _suite: Suite
    _registry: Registry
    _listener: Listener
    _jobs: int | None
    _cluster: Any
    _needed_later: Sequence[str]

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints(self._registry)

    def warm_up(self, specs: Sequence[Spec] | None = None) -> None:
        if self._cluster is None:
            suite = self._suite
            specs = specs or [*suite.validators, *suite.steps, *suite.learners, suite.baseline]
            launcher.warm_up(_preload(specs), self._fingerprints.of_run(specs))

    def record(self, plan: Plan, store: Store, *, fresh: bool) -> Record:
        filling = Filling(plan, store, self._fingerprints, fresh=fresh)
        job = filling.job()
        if job.series:
            self.warm_up(job.specs())
        found = preflight(plan)
        if found.problems:
            raise FoldgapError(*found.problems)
        if job.series:
            code = self._fingerprints.of_run(job.specs())
            packed = Parcel.pack(job, self._registry)
            parcel = Parcel(self._registry.files, packed, self._suite.timeout, _preload(job.specs()), code)
            self._listener.fitting_begins()
            for module in self._needed_later:
                import_module(module)
            filling.fill(job, self._backend(parcel, filling), found.folds, self._listener.advance)
        outcomes = filling.outcomes()
        return Record(
            plan, outcomes, self._versions(filling.imported), filling.fits_made, filling.fits_reused, self._registry
        )

    def _backend(self, parcel: Parcel, filling: Filling) -> Backend:
        if self._cluster is None:
            from foldgap.execute.local import LocalBackend

            return LocalBackend(parcel, filling.tables, self._jobs)
        from foldgap.execute.cluster import ClusterBackend

        return ClusterBackend(parcel, filling.tables, self._cluster, self._fingerprints)

    def _versions(self, imported: Mapping[str, str]) -> Mapping[str, str]:
        specs = list(self._suite.specs())
        local = {file.name for file in self._registry.files}
        plugins = {source: version(source) for source in sorted({spec.source for spec in specs} - local - {"foldgap"})}
        code = dict(sorted({**imported, **self._fingerprints.of_run(specs)}.items()))
        libraries = {name: each for name, each in code.items() if name.removesuffix(" (source)") in {name, *local}}
        return {**libraries, **plugins, "python": platform.python_version(), "foldgap": foldgap.__version__}


def _preload(specs: Iterable[Spec]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(module for spec in specs for each in spec.walk() for module in each.has("preload")))
