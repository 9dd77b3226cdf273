"""What the report says about real runs."""

import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from foldgap.analysis.analyser import analyse
from foldgap.report.document import Folded, Section, TextTable, plain
from foldgap.report.outline import compose
from foldgap.report.outputs import leaderboard_html, leaderboard_markdown
from foldgap.report.phrases import portable, share
from foldgap.report.render.markdown import to_markdown
from foldgap.report.sections.findings import findings
from foldgap.report.terminal import print_summary
from foldgap.store.record import Record, Unavailable
from foldgap.suite.model import Claim
from records import Grid, centroids, holdout, kfold, normal_table, predict, record_of


def walk(blocks):
    for block in blocks:
        yield block
        yield from walk(getattr(block, "blocks", ()))


def said(analysis):
    """Each finding with its details, as one string."""
    return [" ".join([plain(text), *details]) for text, details in findings(analysis)[0].points()]


def rows_under(analysis, title, **options):
    """The rows of the first table under a heading or fold, by column."""
    blocks = walk(compose(analysis, figures=False, **options).blocks)
    part = next(each for each in blocks if title in getattr(each, "title", getattr(each, "summary", "")))
    table = next(each for each in walk(part.blocks) if isinstance(each, TextTable))
    return [dict(zip(table.header, map(plain, row), strict=True)) for row in table.rows]


def test_the_first_finding_says_that_the_headline_claim_is_leakage_and_why(basker):
    first = said(basker)[0]
    assert first.startswith("The claimed accuracy of 98.20% comes from leakage")
    assert re.search(r"98\.20% with the written seed.*57\.91% with the written seed.*majority class \(70\.50%\)", first)
    assert re.search(r"9\d% have a copy in training.*shuffled labels.* scores 9\d", first)


def test_the_leaderboard_ranks_honest_means_and_shows_the_seeded_repeat(basker):
    untouched = {row["Learner"]: row for row in rows_under(basker, "Leaderboard: ljubljana")}
    assert [untouched[name]["First repeat"] for name in ("j48", "naive_bayes")] == ["75.52%", "71.68%"]
    assert untouched["majority (baseline)"]["accuracy"] == "70.28%"
    cleaned = rows_under(basker, "Leaderboard: cleaned")
    scores = [float(row["accuracy"].removesuffix("%")) for row in cleaned]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] < 80


def test_the_leakage_table_sets_both_arms_side_by_side(basker):
    worst = rows_under(basker, "Leakage check")[0]
    shown = [worst[name] for name in ("Learner", "Pre-split, first repeat", "Post-split, first repeat", "Verdict")]
    assert shown == ["j48", "98.20%", "57.91%", "inflated"]


def test_claims_show_every_flag_with_headlines_first(basker):
    headline, other = rows_under(basker, "Claims")
    assert (headline["Claimed"], other["Claimed"]) == ("98.20%", "90.00%")
    assert headline["Verdict"].startswith("reproduced; inflated by leakage")
    assert "not reproduced" in other["Verdict"]


def test_a_failed_cell_keeps_its_row_and_gives_its_reason(awkward):
    failed = [row for row in rows_under(awkward, "Leaderboard") if row["Learner"] == "broken"]
    assert [(row["Rank"], row["roc_auc"], row["Against best"]) for row in failed] == [("-", "n/a", "failed")] * 2
    assert "[red]no</b> model|here" in rows_under(awkward, "Failures")[0]["Reason"]
    assert any(each.startswith("2 of 9 cells failed (broken)") for each in said(awkward))


def test_warnings_absent_data_and_rows_are_accounted_for(awkward):
    (warning,) = (row for row in rows_under(awkward, "Warnings") if row["Component"] == "anxious")
    # Three folds of the plain chain, and of each of the four arms of the resampling one.
    assert (warning["Fits affected"], warning["Warning"]) == ("15", "UserWarning: this may not end well")
    assert any(each.startswith("The dataset registry is absent") for each in said(awkward))
    (data,) = rows_under(awkward, "Data")
    assert [data[name] for name in ("Rows read", "Dropped", "Used", "Positive class")] == ["90", "1", "89", "=1+1"]
    types = {row["Column"]: row["Type"] for row in rows_under(awkward, "The columns of")}
    assert (types["<script>"], types["a|b"]) == ("numeric", "nominal, 2 values")


def test_what_happened_inside_the_folds_is_shown(awkward):
    fits = {(row["Preprocessor"], row["Learner"]): row for row in rows_under(awkward, "Fit time", timings=True)}
    resampled = fits["<b>", "[red]$x$"]
    assert [len(set(resampled[name].split(" / "))) for name in ("Classes before", "Classes after")] == [2, 1]
    assert resampled["Added in the folds"] == "imputation and one-hot encoding"
    assert re.fullmatch(r"[\d.]+ m?s", resampled["Fit time"])
    assert "n_neighbors=15" in rows_under(awkward, "What was chosen")[0]["Over the fits"]


def test_the_methods_come_from_what_ran(basker):
    methods = leaderboard_markdown(basker).partition("## Methods")[2]
    assert re.search(r"weka_kfold\(.*repeats = 5.*\)", methods)
    assert basker.plan.datasets[0].data.credit[:20] in methods
    assert f"numpy {basker.versions['numpy']}" in methods
    assert "Friedman" not in methods


def test_a_large_grid_shows_its_top_and_folds_the_rest(crowded):
    blocks = compose(crowded, figures=False).blocks
    sections = {each.title: each.blocks for each in blocks if isinstance(each, Section)}
    assert [type(each) for each in sections["The other leaderboards"]] == [Folded] * 4
    top = rows_under(crowded, "Leaderboard: set 0")
    assert len(top) < len(crowded.boards[0].rows)
    assert "majority (baseline)" in [row["Learner"] for row in top]
    assert [row["Dataset"] for row in rows_under(crowded, "Findings")] == [f"set {at}" for at in range(5)]
    assert rows_under(crowded, "The columns of set 4")[0]["Column"].count(", ") == 299
    assert "macro average" in leaderboard_markdown(crowded)


def two_models(shifts, splitter=kfold, repeats=1, **options):
    table = normal_table(400, shifts)
    splits = splitter(table.y, repeats=repeats)
    first, second = predict(table, splits, lambda train, test: centroids(train, test, learners=2))
    return analyse(record_of(Grid(table, splits, {"first": first, "second": second}), **options))


def test_a_clear_winner_is_called_one():
    best = said(two_models([2.5, 0]))[0]
    assert best.startswith("The best model on data is first")
    assert "It beats the majority class" in best
    assert "It is clearly better than second." in best


def test_equal_models_are_not_told_apart():
    assert re.search(r"cannot be told from (first|second)\.", said(two_models([2, 2]))[0])


def test_a_lucky_split_and_models_no_better_than_the_majority_are_called_so():
    models = two_models([0.7, 0], holdout, 40)
    lucky = max(
        next(row for row in models.boards[0].rows if row.cell.learner.label == "first").scores["accuracy"].repeats
    )
    claim = Claim("A paper", "data", "none", "first", "splitter", "accuracy", lucky)
    claimed, best, *_ = said(two_models([0.7, 0], holdout, 40, claims=[claim]))
    assert "is a lucky split" in claimed
    assert re.match(r"Neither model (clearly )?beats the majority class", best)


def test_a_run_in_which_every_model_failed_still_has_a_report():
    table = normal_table(50, [1])
    analysis = analyse(record_of(Grid(table, kfold(table.y), {"broken": Unavailable("it crashed", failed=True)})))
    assert said(analysis)[0].startswith("No model could be ranked")
    assert "it crashed" in to_markdown(compose(analysis, figures=True))


def test_a_run_without_any_board_says_where_to_put_it(basker):
    plan = replace(basker.plan, cells=(), absent={"cleaned": "put it in data/"})
    analysis = analyse(Record(plan, {}, basker.versions, 0, 0))
    text = to_markdown(compose(analysis, figures=True))
    assert "cannot be checked without the data" in text
    assert "put it in data/" in text


@pytest.mark.parametrize("width", [60, 200])
def test_the_terminal_ends_with_the_failures(awkward, width):
    console = Console(file=io.StringIO(), width=width)
    print_summary(awkward, console)
    text = " ".join(console.file.getvalue().split())
    assert "the majority" in text
    assert "[red]$x$" in text
    assert "[red]no</b> model|here" in text.rpartition("Failures")[2]


def test_the_notebook_table_escapes_labels(awkward):
    html = leaderboard_html(awkward)
    assert "<td>&lt;b&gt;</td>" in html
    assert "<b>" not in html


def test_shares_never_round_to_none_or_all():
    assert [share(each) for each in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_messages_lose_their_folders_and_keep_their_links():
    assert portable(r"in '/home/a b/b.py' or C:\Users\a\b.py") == "in '.../b.py' or .../b.py"
    unchanged = "see https://example.org/a/b, data/x.csv, 70/30 or a / b / c"
    assert portable(unchanged) == unchanged
