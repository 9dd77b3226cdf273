"""Principal components."""

from typing import Annotated, Any

from pydantic import Field

import foldgap


@foldgap.preprocessor(keeps_order=True, changes_rows=False, uses_labels=False, preload=("sklearn.decomposition",))
def pca(
    context: foldgap.Context,
    *,
    n_components: Annotated[
        Annotated[int, Field(ge=1)] | Annotated[float, Field(gt=0, lt=1)],
        Field(description="The most components to keep, or the share of the variance that they must explain."),
    ] = 0.95,
    whiten: Annotated[bool, Field(description="Whether each component is scaled to unit variance.")] = False,
) -> Any:
    """Principal components. Put `scale` first, unless the columns share a unit."""
    from sklearn.decomposition import PCA

    model = PCA(min(n_components, *context.table.X.shape), whiten=whiten)
    # Components get names of their own, so that no later step takes one for an original column.
    model.output_columns = lambda columns: [foldgap.Column(f"PC{at + 1}") for at in range(model.n_components_)]
    return model
