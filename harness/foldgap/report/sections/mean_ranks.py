"""Mean ranks over three or more datasets."""

from collections.abc import Sequence

from foldgap.analysis.model import Analysis, MeanRank, Ranks
from foldgap.analysis.rows import ALPHA
from foldgap.report.document import MOST_ROWS, Block, Number, Paragraph, Section, Strong, Text, TextTable, top_rows
from foldgap.report.phrases import CELL_HEADER, listed, p_is, p_value, paired_name


def ranks_finding(analysis: Analysis, ranks: Ranks) -> Text:
    first = ranks.entries[0]
    scope = f"Over {len(ranks.datasets)} datasets{_under(analysis, ranks)}"
    friedman = f"Friedman's test, {p_is(ranks.p)}"
    leaders = [entry_name(each) for each in ranks.entries if each.rank == first.rank]
    if ranks.p >= ALPHA:
        best = f"The best mean rank is {first.rank:.2f}, for {listed(leaders, 3)}."
        return [Strong(f"{scope}, no model is shown to be consistently ahead"), f" ({friedman}). {best}"]
    others = ranks.entries[len(leaders) :]
    behind = sum(each.p_against_first < ALPHA for each in others)
    has, it_is = ("has", "It is") if len(leaders) == 1 else ("share", "They are")
    return [
        Strong(f"{scope}, {listed(leaders, 3)} {has} the best mean rank"),
        f" ({first.rank:.2f}; {friedman}). {it_is} clearly ahead of {behind or 'none'} of the other {len(others)}.",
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
