"""Nearest neighbours."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap


def _enough_neighbours(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if upcoming.class_counts and (rows := sum(upcoming.class_counts.values())) < parameters["n_neighbors"]:
        yield f"a training fold has about {rows} rows; set n_neighbors = {rows} or less"


@foldgap.learner(check=_enough_neighbours, predicts_likeliest=True, preload=("sklearn.neighbors",))
def knn(
    *,
    n_neighbors: Annotated[int, Field(ge=1, description="How many neighbours vote.")] = 5,
    weights: Annotated[Literal["uniform", "distance"], Field(description="How votes are weighted.")] = "uniform",
    p: Annotated[float, Field(ge=1, description="1 for Manhattan distance, 2 for Euclidean.")] = 2,
) -> Any:
    """Nearest neighbours."""
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(n_neighbors=n_neighbors, weights=weights, p=p)
