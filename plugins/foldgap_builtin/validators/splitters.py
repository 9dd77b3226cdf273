"""Two ways to hold splits, behind scikit-learn's `split` method."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from foldgap import Ints, Split


@dataclass(frozen=True)
class Labelled:
    """Each row has a fold number, and each number from 0 up is a test fold in turn."""

    fold: Ints

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Split]:
        for number in range(self.fold.max() + 1):
            yield Split(np.flatnonzero(self.fold != number), np.flatnonzero(self.fold == number))


@dataclass(frozen=True)
class Listed:
    splits: list[Split]

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[Split]:
        return iter(self.splits)
