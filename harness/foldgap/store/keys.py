"""What makes two results the same result."""

import json
from hashlib import sha256

from foldgap.plan.model import Arm, Cell
from foldgap.registry.fingerprint import Fingerprints


def series_key(cell: Cell, arm: Arm, seed: int, fingerprints: Fingerprints) -> str:
    """Names one arm of one cell. With a repeat and a fold it fixes the split and every seed."""
    content = [cell.dataset.digest, arm.label, seed, [spec.key for spec in cell.specs], fingerprints.of_run(cell.specs)]
    return sha256(json.dumps(content).encode()).hexdigest()[:32]
