"""Five public breast cancer datasets. They load without pandas or scikit-learn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import arff
import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

import foldgap
from foldgap import Column, Dataset, Floats, Table
from foldgap_builtin.datasets.download import Remote

CREDITS = {
    "wbc": "Wolberg (1990), UCI Machine Learning Repository, doi:10.24432/C5HP4Z, CC BY 4.0. From Dr. W. H. Wolberg, "
    "University of Wisconsin Hospitals, Madison; see Mangasarian and Wolberg, SIAM News 23(5), 1990.",
    "wdbc": "Wolberg, Mangasarian and Street (1995), UCI Machine Learning Repository, doi:10.24432/C5DW2B, CC BY 4.0.",
    "wpbc": "Wolberg, Street and Mangasarian (1995), UCI Machine Learning Repository, doi:10.24432/C5GK50, CC BY 4.0.",
    "ljubljana": "Zwitter and Soklic (1988), UCI Machine Learning Repository, doi:10.24432/C51P4M, CC BY 4.0. From the "
    "University Medical Centre, Institute of Oncology, Ljubljana, with thanks to M. Zwitter and M. Soklic.",
    "coimbra": "Patrício, Pereira, Crisóstomo, Matafome, Seiça and Caramelo (2018), UCI Machine Learning Repository, "
    "doi:10.24432/C52P59, CC BY 4.0.",
}

COIMBRA = Remote(
    name="dataR2.csv",
    url="https://archive.ics.uci.edu/ml/machine-learning-databases/00451/dataR2.csv",
    sha256="68c56c7e7a38dfff1046a8b35e5b3afc17229eff7fb9d8dca7053442b1c37e7e",
    page="https://doi.org/10.24432/C52P59",
)

_NUCLEUS_MEASURES = (
    "radius",
    "texture",
    "perimeter",
    "area",
    "smoothness",
    "compactness",
    "concavity",
    "concave_points",
    "symmetry",
    "fractal_dimension",
)


@foldgap.dataset
def wbc() -> Dataset:
    """Wisconsin original: 699 aspirates with 9 scores, 458 benign and 241 malignant."""
    return _shipped("wbc")


@foldgap.dataset
def wdbc() -> Dataset:
    """Wisconsin diagnostic: 569 aspirates with 30 measurements, 357 benign and 212 malignant."""
    # Importing scikit-learn takes a second, and only its file is needed.
    package = find_spec("sklearn")
    assert package is not None and package.origin is not None
    source = Path(package.origin).parent / "datasets" / "data" / "breast_cancer.csv"
    cells = np.loadtxt(source, delimiter=",", skiprows=1)
    columns = [Column(f"{measure}_{summary}") for summary in ("mean", "se", "worst") for measure in _NUCLEUS_MEASURES]
    is_malignant = cells[:, -1] == 0
    return _dataset("wdbc", cells[:, :-1], is_malignant, columns, ("benign", "malignant"), "diagnosis")


@foldgap.dataset
def wpbc(
    *,
    time: Annotated[bool, Field(description="Make Time a feature, although it is part of the outcome.")] = False,
) -> Dataset:
    """Wisconsin prognostic: 198 patients with 32 measurements, 47 with a recurrence."""
    dataset = _shipped("wpbc")
    if time:
        note = "Time is a feature here. It is part of the outcome, so every score on this dataset is inflated."
        return replace(dataset, remarks=(note,))
    table = dataset.table.select(range(1, len(dataset.table.columns)))
    spare = {"Time": partial(_first_column, dataset.table)}
    return replace(dataset, table=table, left_out={"Time": "part of the outcome"}, spare=spare)


@foldgap.dataset
def ljubljana() -> Dataset:
    """Ljubljana: 286 patients with 9 nominal columns, 85 with a recurrence."""
    return _shipped("ljubljana")


@foldgap.dataset
def coimbra() -> Dataset:
    """Coimbra: 116 women with 9 body and blood measurements, 52 healthy and 64 patients.

    It is downloaded from UCI on first use, unless the folder that FOLDGAP_DATA names holds `dataR2.csv`.
    """
    header, *lines = COIMBRA.fetch().read_text("utf-8").splitlines()
    *names, target = header.split(",")
    cells = np.loadtxt(lines, delimiter=",")
    columns = [Column(name) for name in names]
    return _dataset("coimbra", cells[:, :-1], cells[:, -1] == 2, columns, ("healthy", "patient"), target)


def _shipped(name: str) -> Dataset:
    document = arff.loads((Path(__file__).parent / "data" / f"{name}.arff").read_text("utf-8"), encode_nominal=True)
    *features, (target, classes) = document["attributes"]
    cells = np.array(document["data"], dtype=float)
    columns = [Column(title, tuple(kind) if isinstance(kind, list) else None) for title, kind in features]
    return _dataset(name, cells[:, :-1], cells[:, -1], columns, classes, target)


def _dataset(
    name: str, X: ArrayLike, y: ArrayLike, columns: Sequence[Column], classes: Sequence[str], target: str
) -> Dataset:
    table = Table.of(X, y, columns=columns, classes=classes, positive=1)
    return Dataset(table, target=target, credit=CREDITS[name], audit=False)


def _first_column(table: Table) -> tuple[Column, Floats]:
    return table.columns[0], table.X[:, 0]
