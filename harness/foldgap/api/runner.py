"""A run, from the suite to the report."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from foldgap.api.arguments import check_arguments
from foldgap.api.listener import Listener
from foldgap.api.plugins import PluginPaths, open_registry
from foldgap.component.errors import FoldgapError
from foldgap.execute.backends import Backends
from foldgap.execute.parcel import Parcel
from foldgap.execute.workload import Workload
from foldgap.plan.grid import make_plan, read_suite
from foldgap.plan.preflight import preflight
from foldgap.registry import Registry
from foldgap.registry.fingerprint import Fingerprints
from foldgap.report.folder import REPORT_FILES, ensure_writable
from foldgap.store.database import Store
from foldgap.store.holdings import Holdings
from foldgap.store.record import Record
from foldgap.suite.parser import SuiteSource
from foldgap.suite.values import plain_document, plain_value

if TYPE_CHECKING:
    from foldgap.api.results import Results

_FOR_FIGURES = ["matplotlib.figure", "matplotlib.backends.backend_svg"]


def run(
    suite: SuiteSource,
    *,
    out: str | os.PathLike[str] | Literal[False] | None = None,
    jobs: int | None = None,
    fresh: bool = False,
    figures: bool = True,
    predictions: bool = False,
    timings: bool = False,
    scheduler: str | None = None,
    client: Any = None,
    plugins: PluginPaths = (),
    readme: str | os.PathLike[str] | None = None,
    listener: Listener | None = None,
) -> Results:
    """Runs a suite, given as a file or as a dict of the same shape, and writes its report.

    A dict may hold numpy's numbers, and tuples, ranges or arrays in place of lists.

    Args:
        out: The report's folder. By default `reports/<name>/` for a file, and no report for a dict. False for none.
        jobs: How many worker processes; by default one for each core.
        fresh: Refit everything, whatever the store holds.
        figures: Draw the report's figures.
        predictions: Also write predictions.csv, the one file that has rows about single patients.
        timings: Put the measured fit times in the report, which then differs from run to run.
        scheduler: The address of a Dask scheduler to run on.
        client: A Dask client to run on.
        plugins: The paths of Python files that supply more components.
        readme: A markdown file whose leaderboard, between the two marker comments, is replaced.

    Raises:
        FoldgapError: The suite, its data or the output folder has problems, which it lists. A cell that fails is no
            error; see `Results.failures`.
    """
    check_arguments(suite=suite, out=out, jobs=jobs, scheduler=scheduler, client=client, readme=readme)
    check_arguments(fresh=fresh, figures=figures, predictions=predictions, timings=timings, listener=listener)
    if out is None:
        out = False if isinstance(suite, Mapping) else Path("reports", Path(suite).name.removesuffix(".toml"))
    folder = None if out is False else Path(out)
    if folder:
        ensure_writable(folder, [*REPORT_FILES, *["predictions.csv"] * bool(predictions)])
    if readme:
        from foldgap.report import markers

        markers.check_markers(Path(readme))
    listener = listener or Listener()
    registry = open_registry(plugins, listener)
    record = execute_suite(
        plain_document(suite),
        registry,
        jobs=plain_value(jobs),
        fresh=fresh,
        cluster=scheduler if client is None else client,
        listener=listener,
        needed_later=["foldgap.analysis.analyser", "foldgap.report.outputs", *_FOR_FIGURES * bool(folder and figures)],
    )
    from foldgap.analysis.analyser import analyse
    from foldgap.api.results import Results
    from foldgap.report.outputs import write_report
    from foldgap.report.parts import with_parts
    from foldgap.report.redaction import redacted

    analysis = with_parts(redacted(analyse(record)), registry)
    if folder:
        write_report(analysis, folder, figures=figures, predictions=predictions, timings=timings)
    if readme:
        markers.update_readme(Path(readme), analysis)
    return Results(analysis, folder, record.fits_made, record.fits_reused)


def execute_suite(
    source: SuiteSource,
    registry: Registry | None = None,
    *,
    jobs: int | None = None,
    fresh: bool = False,
    cluster: Any = None,
    listener: Listener | None = None,
    needed_later: Sequence[str] = (),
) -> Record:
    """Plans a suite, fits what the store lacks, and reads every prediction back.

    `needed_later` names modules to import while this process would otherwise only wait for its workers.
    """
    if jobs is not None and jobs < 1:
        raise FoldgapError(f"jobs should be 1 or more, not {jobs}; leave it out to use every core")
    listener = listener or Listener()
    registry = registry or open_registry((), listener)
    suite = read_suite(source, registry)
    store, fingerprints = Store(), Fingerprints(registry)
    backends = Backends(jobs, cluster, fingerprints)
    if fresh or not store.path.exists():
        # There will be fits, so the workers' imports can overlap the loading of the data.
        backends.warm_up([*suite.validators, *suite.steps, *suite.learners, suite.baseline, *suite.shortcuts])
    plan, problems = make_plan(suite, registry)
    if problems:
        raise FoldgapError(*problems, *preflight(plan).problems)

    def fit_and_read_back() -> Record:
        holdings = Holdings(plan, store, fingerprints, fresh=fresh)
        workload = Workload(plan, holdings)
        if holdings.shortfalls:
            backends.warm_up(workload.job.specs())
        checked = preflight(plan)
        if checked.problems:
            raise FoldgapError(*checked.problems)
        failures = {}
        if holdings.shortfalls:
            parcel = Parcel.pack(workload.job, suite.timeout, fingerprints)
            listener.fitting_begins()
            for module in needed_later:
                import_module(module)
            failures = workload.fit(backends.open(parcel, workload.tables), checked, listener.advance)
        outcomes = holdings.outcomes(failures)
        versions = fingerprints.versions(list(suite.specs()), holdings.imported)
        return Record(plan, outcomes, versions, holdings.fits_added, holdings.fits_reused)

    return store.use(fit_and_read_back, listener.warn)
