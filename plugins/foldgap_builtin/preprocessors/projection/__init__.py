"""Principal components."""

from typing import Annotated, Any

from pydantic import Field

import foldgap


@foldgap.preprocessor(keeps_order=True, changes_rows=False, uses_labels=False, preload=(f"{__name__}.named_pca",))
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
    from foldgap_builtin.preprocessors.projection.named_pca import NamedPCA

    return NamedPCA(min(n_components, *context.table.X.shape), whiten=whiten)
