"""For plugins: what a part of a report is made from, and made of. `foldgap.figures` has the rest."""

# ruff: noqa: F401
from foldgap.analysis.model import Analysis, Board
from foldgap.analysis.rows import Comparison, Row, Score
from foldgap.plan.privacy import FEWEST_PATIENTS, OTHER
from foldgap.report.description import Described
from foldgap.report.document import (
    MOST_SIDE_ROWS,
    Block,
    Bullets,
    Figure,
    Folded,
    Listing,
    Number,
    Paragraph,
    Point,
    Section,
    Strong,
    Text,
    TextTable,
    bounded,
    top_rows,
)
from foldgap.report.parts import ReportPart
from foldgap.report.wording import (
    CELL_HEADER,
    DECIMAL,
    NOT_AVAILABLE,
    RATE,
    Scale,
    board_name,
    cell_names,
    count,
    counted,
    listed,
    model_name,
    portable,
    ranking_labels,
    ranking_scale,
    sentence,
)
from foldgap.store.record import Predictions
