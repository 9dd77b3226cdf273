"""What both readers give: the cells, and what SEER's columns mean unless the suite says otherwise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import Survival, Value

FOLLOW_UP = "known only after follow-up"
YEAR = "tells how long the follow-up can have been"
LATER_TUMOURS = "counts tumours that were found later"
UNKNOWN_EOD_SIZE = (997, 998, 999)  # Paget's disease, a diffuse tumour, and not stated.
UNKNOWN_TUMOURS = (99,)
UNKNOWN_NODES = (95, 96, 97, 98, 99)
UNKNOWN_CS_SIZE = (888, *range(989, 1000))
UNKNOWN_MONTHS = (9999,)
ALIVE: list[Value] = ["Alive", 1]
DEAD: list[Value] = ["Dead", 0, 4]  # 4 in older releases, 0 in later ones.
BREAST_CANCER: list[Value] = ["Breast", 26000]
THIS_CANCER: list[Value] = ["Dead (attributable to this cancer dx)", 1]
UNKNOWN_CAUSE: list[Value] = ["Dead (missing/unknown COD)", "N/A not first tumor", 8, 9]


@dataclass(frozen=True)
class Source:
    grid: Grid
    survival: Survival
    disease: Mapping[str, list[Value]]
    """For each column that tells the cause of death, its values for breast cancer."""
    id: str | None
    unknown: Mapping[str, Sequence[Value]]
    nominal: Sequence[str]
    excluded: Mapping[str, str]
    """The columns that are not features unless they are kept, each with its reason."""
