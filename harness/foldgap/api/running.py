"""Running a suite from end to end."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from foldgap.api.arguments import check_arguments
from foldgap.api.executing import execute_suite
from foldgap.api.listener import Listener
from foldgap.api.plugins import PluginPaths
from foldgap.api.results import Results
from foldgap.report.folder import REPORT_FILES, ensure_writable
from foldgap.suite.parser import SuiteSource
from foldgap.suite.values import plain_document, plain_value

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
    record = execute_suite(
        plain_document(suite),
        jobs=plain_value(jobs),
        fresh=fresh,
        cluster=scheduler if client is None else client,
        plugins=plugins,
        listener=listener,
        needed_later=["foldgap.analysis.analysing", "foldgap.report.writing", *_FOR_FIGURES * bool(folder and figures)],
    )
    from foldgap.analysis.analysing import analyse
    from foldgap.report.parts import with_parts
    from foldgap.report.redaction import redacted
    from foldgap.report.writing import write_report

    analysis = with_parts(redacted(analyse(record)), record.registry)
    if folder:
        write_report(analysis, folder, figures=figures, predictions=predictions, timings=timings)
    if readme:
        markers.update_readme(Path(readme), analysis)
    return Results(analysis, folder, record.fits_made, record.fits_reused)
