"""Mean ranks over three or more datasets."""

from collections.abc import Sequence

from foldgap.analysis.model import Analysis, MeanRank, Ranks
from foldgap.analysis.rows import ALPHA
from foldgap.report.document import MOST_ROWS, Block, Number, Paragraph, Section, Strong, Text, TextTable, top_rows
from foldgap.report.wording import CELL_HEADER, listed, p_is, p_value, paired_name


def ranks_finding(analysis: Analysis, ranks: Ranks) -> Text:
    first, *rest = ranks.entries
    scope = f"Over {len(ranks.datasets)} datasets{_under(analysis, ranks)}"
    friedman = f"Friedman's test, {p_is(ranks.p)}"
    if ranks.p >= ALPHA:
        best = f"The best mean rank is {first.rank:.2f}, for {entry_name(first)}."
        return [Strong(f"{scope}, no model is shown to be consistently ahead"), f" ({friedman}). {best}"]
    behind = sum(each.p_against_first < ALPHA for each in rest)
    return [
        Strong(f"{scope}, {entry_name(first)} has the best mean rank"),
        f" ({first.rank:.2f}; {friedman}). It is clearly ahead of {behind or 'none'} of the other {len(rest)}.",
    ]


def ranks_section(analysis: Analysis, ranks: Ranks, figures: Sequence[Block]) -> Section:
    opening = (
        f"Mean ranks by {ranks.metric.label} over {listed(ranks.datasets)}, without the baseline. Friedman's statistic "
        f"is {ranks.statistic:.2f} ({p_is(ranks.p)}). By Nemenyi's test, mean ranks differ when they are more than "
        f"{ranks.critical_difference:.2f} apart. Both tests take the datasets to be independent."
    )
    rows: list[list[Text]] = [
        [each.preprocessor, each.learner, Number(f"{each.rank:.2f}", each.rank), p_value(each.p_against_first)]
        for each in ranks.entries
    ]
    table = TextTable([*CELL_HEADER, "Mean rank", "p against the first"], rows)
    blocks = [Paragraph(opening), *figures, *top_rows(table, 10, most=MOST_ROWS)]
    if ranks.versions:
        blocks.append(
            Paragraph(f"Left out, as versions of a dataset that counts: {listed(ranks.versions)}.", aside=True)
        )
    if ranks.left_out:
        names = listed(paired_name(*pair) for pair in ranks.left_out)
        blocks.append(Paragraph(f"Left out, for lack of a score on some dataset: {names}.", aside=True))
    return Section(f"Across datasets{_under(analysis, ranks)}", blocks)


def entry_name(entry: MeanRank) -> str:
    return paired_name(entry.preprocessor, entry.learner)


def _under(analysis: Analysis, ranks: Ranks) -> str:
    return f" under {ranks.validator.label}" * (len(analysis.plan.suite.validators) > 1)
