"""Steps that change the class balance, from imbalanced-learn."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

import foldgap

Neighbours = Annotated[int, Field(ge=1, description="How many neighbours of its class a row is mixed with.")]
Ratio = Annotated[
    float, Field(gt=0, le=1, description="The size of each rarer class afterwards, as a share of the largest.")
]

_FROM_IMBLEARN = {"changes_rows": True, "uses_labels": True, "same_columns": True, "preload": ("imblearn",)}


def _enough_neighbours(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if not upcoming.class_counts:
        return
    label, count = min(upcoming.class_counts.items(), key=lambda each: each[1])
    if 0 < count <= (k := parameters["k_neighbors"]):
        remedy = f"write k_neighbors = {count - 1} or fewer, or use oversample" if count > 1 else "use oversample"
        yield f'a training fold has only {count} rows of the class "{label}", too few for {k} neighbours; {remedy}'


def _commoner_classes(table: foldgap.Table) -> list[int]:
    """All classes but the rarest. A tie goes by name: imbalanced-learn would go by code, which `positive` changes."""
    present = [label for label, count in enumerate(table.class_counts) if count]
    return sorted(present, key=lambda label: (table.class_counts[label], table.classes[label]))[1:]


def _raised_counts(table: foldgap.Table, ratio: float) -> dict[int, int]:
    counts = table.class_counts.tolist()
    return {label: wanted for label, count in enumerate(counts) if 0 < count < (wanted := int(ratio * max(counts)))}


@foldgap.preprocessor(nominal=True, missing=True, keeps_order=True, **_FROM_IMBLEARN)
def oversample(context: foldgap.Context, *, ratio: Ratio = 1.0) -> Any:
    """Adds random copies of the rarer classes' rows."""
    from imblearn.over_sampling import RandomOverSampler

    return RandomOverSampler(sampling_strategy=_raised_counts(context.table, ratio))


@foldgap.preprocessor(nominal=True, missing=True, keeps_order=True, **_FROM_IMBLEARN)
def undersample(
    context: foldgap.Context,
    *,
    ratio: Annotated[
        float, Field(gt=0, le=1, description="The rarest class afterwards, as a share of the rest.")
    ] = 1.0,
) -> Any:
    """Drops random rows of the commoner classes."""
    from imblearn.under_sampling import RandomUnderSampler

    counts = {label: count for label, count in enumerate(context.table.class_counts.tolist()) if count}
    most = int(min(counts.values()) / ratio)
    return RandomUnderSampler(sampling_strategy={label: min(count, most) for label, count in counts.items()})


@foldgap.preprocessor(nominal=True, check=_enough_neighbours, **_FROM_IMBLEARN)
def smote(context: foldgap.Context, *, k_neighbors: Neighbours = 5, ratio: Ratio = 1.0) -> Any:
    """Adds rows between neighbours of the rarer classes: SMOTE, or SMOTE-NC or SMOTE-N for nominal columns."""
    from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC

    nominal = context.table.nominal
    settings = {"k_neighbors": k_neighbors, "sampling_strategy": _raised_counts(context.table, ratio)}
    if nominal.all():
        return SMOTEN(**settings)
    return SMOTENC(nominal.nonzero()[0].tolist(), **settings) if nominal.any() else SMOTE(**settings)


@foldgap.preprocessor(check=_enough_neighbours, **_FROM_IMBLEARN)
def adasyn(context: foldgap.Context, *, k_neighbors: Neighbours = 5, ratio: Ratio = 1.0) -> Any:
    """Like smote, with more rows where the classes mix. It fails where they do not mix at all."""
    from imblearn.over_sampling import ADASYN

    return ADASYN(n_neighbors=k_neighbors, sampling_strategy=_raised_counts(context.table, ratio))


@foldgap.preprocessor(check=_enough_neighbours, **_FROM_IMBLEARN)
def borderline_smote(context: foldgap.Context, *, k_neighbors: Neighbours = 5, ratio: Ratio = 1.0) -> Any:
    """Like smote, from rows near the class border only. It adds nothing where there are none."""
    from imblearn.over_sampling import BorderlineSMOTE

    return BorderlineSMOTE(k_neighbors=k_neighbors, sampling_strategy=_raised_counts(context.table, ratio))


@foldgap.preprocessor(**_FROM_IMBLEARN)
def tomek_links(context: foldgap.Context) -> Any:
    """Drops a row of a commoner class where it and a row of another class are each other's nearest."""
    from imblearn.under_sampling import TomekLinks

    return TomekLinks(sampling_strategy=_commoner_classes(context.table))


@foldgap.preprocessor(**_FROM_IMBLEARN)
def enn(
    context: foldgap.Context,
    *,
    n_neighbors: Annotated[int, Field(ge=1, description="How many neighbours must agree.")] = 3,
) -> Any:
    """Edited nearest neighbours: drops rows of the commoner classes whose neighbours disagree with them."""
    from imblearn.under_sampling import EditedNearestNeighbours

    return EditedNearestNeighbours(n_neighbors=n_neighbors, sampling_strategy=_commoner_classes(context.table))


@foldgap.preprocessor(check=_enough_neighbours, **_FROM_IMBLEARN)
def smote_enn(context: foldgap.Context, *, k_neighbors: Neighbours = 5, ratio: Ratio = 1.0) -> Any:
    """SMOTE, then edited nearest neighbours on every class."""
    from imblearn.combine import SMOTEENN
    from imblearn.over_sampling import SMOTE

    return SMOTEENN(smote=SMOTE(k_neighbors=k_neighbors, sampling_strategy=_raised_counts(context.table, ratio)))
