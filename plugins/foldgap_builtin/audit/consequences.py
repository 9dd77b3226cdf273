"""What several rules say alike."""

from collections.abc import Mapping
from typing import Any

from foldgap import Dataset, Finding

SAME_PATIENT = "One patient's rows would fall on both sides of a split, and be recognised rather than predicted."
SMALL_CLASS = 0.1
"""A class under this share of the largest has seldom been raised by a sampler."""
MANY_SHARED = 0.2
"""The share of rows that repeat a patient, from which the user must say what is meant."""


def oversampled(evidence: str) -> Finding:
    return Finding(
        f"the file looks oversampled: {evidence}",
        "Its class ratio is not the patients', and a row made from a test row inflates every score.",
        "Use the file as it was before, and resample in a preprocessor chain.",
        stops=True,
        harmless_if="it must run as it is",
        kind="oversampled",
    )


def as_missing(values: Mapping[str, list[float]], dataset: Dataset) -> dict[str, Any]:
    """The setting that blanks these values by column, and keeps what the suite blanks everywhere."""
    written = dataset.settings.get("missing")
    everywhere = {"*": written} if written and isinstance(written, list) else {}
    return {"missing": everywhere | {name: list(map(plain, each)) for name, each in values.items()}}


def plain(value: float) -> float:
    """As a user would write it."""
    return int(value) if float(value).is_integer() else float(value)
