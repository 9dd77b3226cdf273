"""What several rules say alike."""

from foldgap import Finding

SAME_PATIENT = "One patient's rows would fall on both sides of a split, and be recognised rather than predicted."


def oversampled(evidence: str) -> Finding:
    evidence = f"the file looks oversampled: {evidence}"
    consequence = "Rows made from a test row would be trained on, which inflates every score."
    return Finding(evidence, consequence, stops=True, kind="oversampled", setting="accept")
