"""Loading and auditing a file, beside the plain library call: whole processes, imports included."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.racing import note, python, race, registry, timed, write_arff
from support import FOLDGAP, write

LOAD_AND_AUDIT = """
    import pathlib, sys
    from foldgap.plan.audit import audit
    from foldgap.registry import installed
    from foldgap_builtin.components.file import file
    audit(file(path=pathlib.Path(sys.argv[1]), target="outcome"), installed())
"""
ROWS = 150_000
FORMATS = {
    "csv": (ROWS, lambda frame, path: frame.to_csv(path, index=False), "pandas.read_csv(path)"),
    "parquet": (ROWS, lambda frame, path: frame.to_parquet(path), "pandas.read_parquet(path)"),
    "arff": (ROWS, write_arff, "pandas.DataFrame(__import__('arff').load(open(path))['data'])"),
    "xlsx": (
        30_000,
        lambda frame, path: frame.to_excel(path, index=False),
        "pandas.read_excel(path, engine='calamine')",
    ),
    "ods": (5_000, lambda frame, path: frame.to_excel(path, index=False), "pandas.read_excel(path, engine='calamine')"),
}


def measurements(rows):
    random = np.random.default_rng(0)
    return (
        pd.DataFrame(random.normal(size=(rows, 16))).add_prefix("x").assign(outcome=random.choice(["no", "yes"], rows))
    )


def ours(path):
    return python("ours.py", LOAD_AND_AUDIT, path)


@pytest.mark.parametrize(("suffix", "make"), [("csv", measurements), *((suffix, registry) for suffix in FORMATS)])
def test_beside_pandas(benchmark, suffix, make):
    rows, save, call = FORMATS[suffix]
    save(make(rows), path := f"table.{suffix}")
    mine, theirs = race(benchmark, ours(path), python("peer.py", f"import pandas\npath = {path!r}\n{call}"))
    note(benchmark, ours=mine.seconds, pandas=theirs.seconds, times_pandas=mine.seconds / theirs.seconds)
    assert mine.seconds / theirs.seconds <= 2


def test_reading_ten_times_the_rows(benchmark):
    registry(ROWS).to_csv("small.csv", index=False)
    registry(10 * ROWS).to_csv("large.csv", index=False)
    small = timed(*ours("small.csv"), watch_memory=True)
    large = benchmark.pedantic(timed, ours("large.csv"), {"watch_memory": True})
    note(benchmark, time=large.seconds / small.seconds, memory=large.largest_bytes / small.largest_bytes)
    assert large.seconds / small.seconds <= 12
    assert large.largest_bytes / small.largest_bytes <= 12


@pytest.mark.parametrize("rows", [500, ROWS])
def test_check_and_describe(benchmark, rows):
    registry(rows).to_csv("table.csv", index=False)
    write("s.toml", 'datasets = [{ use = "file", path = "table.csv", target = "outcome" }]\nlearners = ["logistic"]')
    check, describe = race(benchmark, [*FOLDGAP, "check", "s.toml"], [*FOLDGAP, "describe", "s.toml"])
    assert "No problems" in check.output
    note(benchmark, check=check.seconds, describe=describe.seconds)
