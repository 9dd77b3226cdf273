"""How time and memory grow with the number of fits and of rows."""

import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.racing import COLD, foldgap_run, honest_scores, note, registry, timed
from support import ROOT, write

ON_A_FILE = 'datasets = [{ use = "file", path = "data.csv", target = "outcome" }]\nlearners = ["naive_bayes"]'


def test_ten_times_the_fits(benchmark):
    values = [10.0**-at for at in range(2, 10)]

    def grid(repeats):
        suite = write("s.toml", f"""
            datasets = ["wdbc"]
            learners = ["naive_bayes", {{ use = "gaussian_nb", sweep.var_smoothing = {values} }}]
            validators = [{{ use = "kfold", repeats = {repeats} }}]
        """)  # fmt: skip
        return timed(*foldgap_run(suite, *COLD), watch_memory=True)

    small = grid(100)
    large = benchmark.pedantic(grid, [1000])
    cost = large.seconds / small.seconds / 10
    note(
        benchmark,
        small=small.seconds,
        large=large.seconds,
        cost=cost,
        megabytes=large.parent_bytes / 1e6,
        busy=large.busy,
    )
    assert cost <= 1.2
    assert large.parent_bytes < 1e9
    assert large.busy >= 0.85


def test_ten_times_the_rows(benchmark):
    suite = write("s.toml", ON_A_FILE)

    def outside_the_fits(rows):
        registry(rows).to_csv("data.csv", index=False)
        Path(".foldgap/results.sqlite").unlink(missing_ok=True)
        timing = timed(*foldgap_run(suite, *COLD, "--jobs", 1), watch_memory=True)
        with closing(sqlite3.connect(".foldgap/results.sqlite")) as db:
            return timing.seconds - db.execute("SELECT sum(seconds) FROM fits").fetchone()[0], timing.largest_bytes

    small = outside_the_fits(150_000)
    large = benchmark.pedantic(outside_the_fits, [1_500_000])
    note(benchmark, small=small[0], large=large[0], time=large[0] / small[0], memory=large[1] / small[1])
    assert large[0] / small[0] <= 12
    assert large[1] / small[1] <= 12


def test_a_whole_paper_keeps_the_cores_busy(benchmark):
    timing = benchmark.pedantic(timed, foldgap_run(ROOT / "suites/basker.toml", "--fresh"))
    note(benchmark, seconds=timing.seconds, busy=timing.busy)
    assert timing.busy >= 0.85


def test_a_large_file_with_a_cheap_learner(benchmark):
    """A known limit: reading and scoring take longer than the fits, and use one core."""
    registry(1_500_000).to_csv("data.csv", index=False)
    timing = benchmark.pedantic(timed, foldgap_run(write("s.toml", ON_A_FILE), *COLD))
    note(benchmark, seconds=timing.seconds, busy=timing.busy)
    assert honest_scores()["none", "naive_bayes", "roc_auc"] > 0.7
