"""Draws of a dataset's patients, shared by all its cells, so that any two of them are paired."""

import numpy as np

from foldgap.component.seeds import derive_seed
from foldgap.component.table import Floats, Ints, Table

MOST_DRAWS = 400
FEWEST_DRAWS = 32
_MOST_BLOCKS, _FEWEST_BLOCKS = 2048, 64
_MOST_COUNTS = 2_000_000


class Bootstrap:
    """Many patients are first dealt at random into blocks. Drawing those is as valid, and cheap at any size."""

    def __init__(self, table: Table, seed: int) -> None:
        patients = int(table.groups.max()) + 1
        random = np.random.default_rng(derive_seed(seed, "bootstrap", patients))
        self.blocks = min(patients, _MOST_BLOCKS, max(_FEWEST_BLOCKS, _MOST_COUNTS // len(table.classes) ** 2))
        self.joins_patients = self.blocks < patients
        self._block_of_row = (random.permutation(patients) % self.blocks)[table.groups]
        drawn = random.integers(self.blocks, size=(MOST_DRAWS, self.blocks))
        drawn += np.arange(MOST_DRAWS)[:, None] * self.blocks
        self.weights: Floats = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64)
        """Draws by blocks: how often each was drawn."""

    def blocks_of(self, anchor: Ints) -> Ints:
        """A copy or a synthetic row goes with its original. Rows of unknown parents are dealt out in turn."""
        blocks = self._block_of_row[anchor]
        orphans = np.flatnonzero(anchor < 0)
        blocks[orphans] = orphans % self.blocks
        return blocks

    def out_of_bag(self, draws: Ints) -> Floats:
        """Weights for the blocks that these draws missed, scaled up to the whole sample's size."""
        missed = self.weights[draws] == 0
        return missed * (self.blocks / np.maximum(missed.sum(axis=1, keepdims=True), 1))
