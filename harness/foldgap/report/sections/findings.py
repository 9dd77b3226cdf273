"""What the run found, in plain sentences: the report's first screen."""

from foldgap.analysis.model import Analysis
from foldgap.report.document import Block, Bullets, Paragraph, Point, Text, top_rows
from foldgap.report.sections.audit import data_findings
from foldgap.report.sections.best import board_findings, overall_finding
from foldgap.report.sections.claims import claim_findings, headlines
from foldgap.report.sections.leaderboard import overview, overview_legend
from foldgap.report.sections.leakage import leakage_findings
from foldgap.report.sections.mean_ranks import ranks_finding
from foldgap.report.sections.trouble import trouble_findings

_MOST_BOARDS_IN_WORDS = 2


def has_overview(analysis: Analysis) -> bool:
    return len(analysis.boards) > _MOST_BOARDS_IN_WORDS


def findings(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = [Bullets(finding_sentences(analysis))]
    if has_overview(analysis):
        blocks += [*top_rows(overview(analysis), 12, "leaderboards"), Paragraph(overview_legend(analysis), aside=True)]
    return blocks


def finding_sentences(analysis: Analysis) -> list[Text | Point]:
    if has_overview(analysis):
        best: list[Text | Point] = [overall_finding(analysis)]
    else:
        best = [each for board in analysis.boards for each in board_findings(analysis, board)]
    explained = {each.arm for each in headlines(analysis) if "inflated" in each.flags}
    found = [
        *claim_findings(analysis),
        *best,
        *(ranks_finding(analysis, each) for each in analysis.ranks[:_MOST_BOARDS_IN_WORDS]),
        *(leakage_findings(analysis, explained) if analysis.boards else ()),
        *(part.finding for part in analysis.parts),
        *data_findings(analysis),
        *trouble_findings(analysis),
    ]
    return [each for each in found if each]
