"""How each test row touches the training rows of its fold, judged by origin and never by equal values."""

from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from foldgap.component.table import SYNTHETIC, Ints, Table


class Contact(IntFlag):
    COPY = 1
    """The same original row is in training."""
    SYNTHETIC = 2
    """A sampler made the test row up."""
    PARENT = 4
    """It is synthetic, and a row that it was made from is in training."""
    CHILD = 8
    """It is real, and a row made from it is in training."""
    UNKNOWN = 16
    """It, or a training row of its class, is synthetic with unknown parents: it cannot be called clean."""
    PATIENT = 32
    """Another row of the same patient is in training."""


def contacts(train: Table, test: Table, patients: Ints | None = None) -> NDArray[np.uint8]:
    """`patients` has one for each row of the dataset."""
    real_in_train, real_in_test = train.origin != SYNTHETIC, test.origin != SYNTHETIC
    # One spare place at the end takes the SYNTHETIC index, -1.
    size = max(train.parents.max(), test.parents.max()) + 2
    trained_on, has_child = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
    trained_on[train.origin] = True
    has_child[train.parents[~real_in_train]] = True
    trained_on[SYNTHETIC] = has_child[SYNTHETIC] = False
    class_has_orphans = np.zeros(len(train.classes), dtype=bool)
    class_has_orphans[train.y[train.parents[:, 0] == SYNTHETIC]] = True
    flags = (
        Contact.COPY.value * trained_on[test.origin]
        + Contact.SYNTHETIC.value * ~real_in_test
        + Contact.PARENT.value * (~real_in_test & trained_on[test.parents].any(axis=1))
        + Contact.CHILD.value * has_child[test.origin]
        + Contact.UNKNOWN.value * np.where(real_in_test, class_has_orphans[test.y], test.parents[:, 0] == SYNTHETIC)
    )
    if patients is not None:
        rows_of_patient = np.bincount(patients[np.flatnonzero(trained_on)], minlength=patients.max() + 1)
        flags += Contact.PATIENT.value * (
            real_in_test & (rows_of_patient[patients[test.origin]] > trained_on[test.origin])
        )
    return flags.astype(np.uint8)
