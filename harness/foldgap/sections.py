"""For plugins: what a part of a report is made from, and made of. `foldgap.figures` has the rest."""

from foldgap.analysis.model import Analysis as Analysis, Board as Board
from foldgap.analysis.rows import Comparison as Comparison, Row as Row, Score as Score
from foldgap.plan.privacy import FEWEST_PATIENTS as FEWEST_PATIENTS, OTHER as OTHER
from foldgap.report.description import Described as Described
from foldgap.report.document import (
    MOST_SIDE_ROWS as MOST_SIDE_ROWS,
    Block as Block,
    Bullets as Bullets,
    Figure as Figure,
    Folded as Folded,
    Listing as Listing,
    Number as Number,
    Paragraph as Paragraph,
    Point as Point,
    Section as Section,
    Strong as Strong,
    Text as Text,
    TextTable as TextTable,
    folded_table as folded_table,
    top_rows as top_rows,
)
from foldgap.report.parts import ReportPart as ReportPart
from foldgap.report.phrases import (
    CELL_HEADER as CELL_HEADER,
    DECIMAL as DECIMAL,
    NOT_AVAILABLE as NOT_AVAILABLE,
    RATE as RATE,
    Scale as Scale,
    board_name as board_name,
    cell_names as cell_names,
    count as count,
    counted as counted,
    listed as listed,
    model_name as model_name,
    portable as portable,
    ranking_labels as ranking_labels,
    ranking_scale as ranking_scale,
    sentence as sentence,
)
from foldgap.store.record import Predictions as Predictions
