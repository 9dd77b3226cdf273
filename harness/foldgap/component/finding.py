"""What an audit check reports."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from foldgap.component.table import Ints


@dataclass(frozen=True)
class Finding:
    evidence: str
    """What was seen, with its figures: a clause without a full stop."""
    consequence: str = ""
    remedy: str = ""
    """Advice that no line of a suite can follow. foldgap adds the lines that settle the finding."""
    _: KW_ONLY
    stops: bool = False
    """Whether it would make the leaderboard wrong. If not, it is only a remark."""
    columns: tuple[str, ...] = ()
    """The features at fault. The dataset's `drop` puts it right, and its `keep` overrules it."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What puts it right in place of `drop`, such as {"id": "patient"}. Lists and tables add to the suite's."""
    harmless_if: str = ""
    """When it is right to overrule it, such as "they are different patients"."""
    kind: str = ""
    """Its name in the dataset's `accept`; by default, that of the check."""
    together: Ints | None = field(default=None, compare=False, repr=False)
    """A number for each row. Rows with equal ones become one patient, unless the suite accepts the finding."""

    @property
    def message(self) -> str:
        return " ".join(filter(None, (f"{self.evidence}.", self.consequence, self.remedy)))
