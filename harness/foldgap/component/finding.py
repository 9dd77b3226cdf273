"""What an audit check reports."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    evidence: str
    """What was seen, with its figures: a clause without a full stop."""
    consequence: str = ""
    remedy: str = ""
    """If it is left out and `columns` are given, foldgap writes the line to add to the suite."""
    _: KW_ONLY
    stops: bool = False
    """Whether it would make the leaderboard wrong. If not, it is only a remark."""
    columns: tuple[str, ...] = ()
    """The features at fault. The dataset's `drop` or `keep` then settles it."""
    keep_if: str = "known when the prediction is made"
    """When keeping them is right."""
    setting: Literal["id", "accept"] | None = None
    """The dataset's key that settles it, where that is not `drop`."""
    kind: str = ""
    """Its name in the dataset's `accept`."""

    @property
    def message(self) -> str:
        return " ".join(filter(None, (f"{self.evidence}.", self.consequence, self.remedy)))
