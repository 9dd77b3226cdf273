"""The commands that work on a suite and its store."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from foldgap.cli.console import Plugins, command, say
from foldgap.cli.status import Status

SuitePath = Annotated[Path, typer.Argument(metavar="SUITE", help="The suite's TOML file.")]
NoFigures = Annotated[bool, typer.Option("--no-figures", help="Draw no figures.")]


def run(
    suite: SuitePath,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The report's folder; reports/<suite>/.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Worker processes; one for each core.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Refit everything, whatever the store holds.")] = False,
    no_figures: NoFigures = False,
    predictions: Annotated[bool, typer.Option("--predictions", help="Also write predictions.csv.")] = False,
    timings: Annotated[bool, typer.Option("--timings", help="Put measured fit times in the report.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    plugin: Plugins = None,
    readme: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Update the leaderboard between this file's two markers.")
    ] = None,
    fail_on_inflated: Annotated[
        bool, typer.Option("--fail-on-inflated", help="Exit with 3 if any shortcut inflates the ranking metric.")
    ] = False,
) -> None:
    """Run a suite and write its report."""
    if scheduler:
        logging.disable()  # Dask logs tracebacks when it loses the scheduler, which the run reports in one line.
    with command() as terminal:
        from foldgap.api import runner

        results = runner.run(
            suite,
            out=out,
            jobs=jobs,
            fresh=fresh,
            figures=not no_figures,
            predictions=predictions,
            timings=timings,
            scheduler=scheduler,
            plugins=plugin or (),
            readme=readme,
            listener=terminal,
        )
    from rich.console import Console

    from foldgap.report.terminal import print_summary

    print_summary(results.analysis, Console())
    say(f"Report: {Path(results.folder or '', 'leaderboard.md')}")
    if results.failures:
        raise typer.Exit(Status.CELLS_FAILED)
    if fail_on_inflated and results.inflated:
        leaks = (leak for board in results.analysis.boards for leak in board.inflated)
        say(*(f"inflated: {', '.join(leak.cell.labels)} (by {leak.arm.label})" for leak in leaks), error=True)
        raise typer.Exit(Status.INFLATED)


def check(suite: SuitePath, plugin: Plugins = None) -> None:
    """List every problem with a suite, its data and its folds, and count the fits. Fits nothing."""
    with command() as terminal:
        from foldgap.api import dry_run

        checked = dry_run.check(suite, plugins=plugin or (), listener=terminal)
    for dataset in checked.plan.datasets:
        data, table = dataset.data, dataset.data.table
        classes = ", ".join(
            f'{count:,} "{name}"' for name, count in zip(table.classes, table.class_counts, strict=True)
        )
        positive = "" if table.positive is None else f'; positive: "{table.classes[table.positive]}"'
        say(f"{dataset.label}: {len(table):,} of {data.rows_read:,} rows, {len(table.columns):,} features")
        say(f"  {classes}{positive}")
        say(*(f"  dropped {count:,}: {reason}" for reason, count in data.dropped.items()))
        say(*(f"  left out {name}: {reason}" for name, reason in data.left_out.items()))
        say(*(f"  {remark}" for remark in (*data.notes, *data.remarks, *dataset.remarks)))
        if data.audit and not data.is_audited:
            say("  the audit is switched off")
        say(*(f"  the audit is incomplete: {gap}" for gap in data.audit_gaps))
    say(*(f"{label}: skipped; {how}" for label, how in checked.plan.absent.items()))
    say(*(f'The shortcut "{label}" applies to no cell: {why}' for label, why in checked.plan.unused.items()))
    arms = ", ".join(f"{count:,} {arm}" for arm, count in checked.fits.items() if count)
    say(f"No problems. {len(checked.plan.cells):,} cells, {sum(checked.fits.values()):,} fits ({arms}).")


def store(
    prune: Annotated[bool, typer.Option("--prune", help="Remove results that no recent run has used.")] = False,
    days: Annotated[float, typer.Option(min=0, help="How recent, for --prune; 0 removes everything.")] = 30,
) -> None:
    """Show the size of the result store in .foldgap/, or prune it."""
    with command():
        from foldgap.api.store_upkeep import tend_store

        say(*tend_store(days if prune else None))
