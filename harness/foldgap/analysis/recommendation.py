"""The one model of a board that the findings recommend, if any."""

from collections.abc import Sequence

from foldgap.analysis.rows import Row


def recommend(rows: Sequence[Row], row_changers: frozenset[str]) -> Row | None:
    """`rows` come best first, so the highest score settles a tie between equally plain chains."""

    def plainness(row: Row) -> tuple[int, int]:
        steps = row.cell.chain.key
        return sum(key in row_changers for key in steps), len(steps)

    leading = (row for row in rows if row is rows[0] or row.like_best)
    return min((row for row in leading if row.beats_baseline and not row.risks_are_off), key=plainness, default=None)
