"""What the reader decided about cells that could have meant something else. The findings repeat it."""

from foldgap_builtin.datasets.files.categories import Categories
from foldgap_builtin.datasets.files.cell_text import quoted, shortened

_MOST_LISTED = 30


class Remarks:
    def __init__(self) -> None:
        self.sentences: list[str] = []
        self.spellings: dict[str, str] = {}
        """Each spelling that a sentence quotes, with its value in the table."""

    def add(self, name: str, remark: str) -> None:
        self.sentences.append(f"Column {quoted(name)} {remark}.")

    def add_spellings(self, name: str, found: Categories) -> None:
        if found.merged:
            read_as = [f"{quoted(other)} as {quoted(value)} ({_cells(rows)})" for other, value, rows in found.merged]
            self.add(name, f"has values in several spellings, and reads {_listed(read_as)}")
        if found.apart:
            values = _listed(list(map(quoted, found.apart)))
            self.add(name, f"keeps {values} apart; if some are one value, join them with recode")
        for other, value, _ in found.merged[:_MOST_LISTED]:
            self.spellings |= {shortened(other): value, shortened(value): value}
        self.spellings |= {shortened(value): value for value in found.apart[:_MOST_LISTED]}

    def add_gaps(self, sign: str, names: list[str], count: int) -> None:
        where = f"{_cells(count)} of {_listed(list(map(quoted, names)))}"
        self.sentences.append(
            f"The file writes {quoted(sign)} for a missing number, so it is missing in text too: {where}."
        )


def _cells(count: int) -> str:
    return f"{count:,} cell{'s' * (count != 1)}"


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)
