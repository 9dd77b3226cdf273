"""Principal components under their own names, so that no later step takes one for an original column."""

from collections.abc import Sequence

from sklearn.decomposition import PCA

from foldgap import Column


class NamedPCA(PCA):
    def output_columns(self, columns: Sequence[Column]) -> list[Column]:
        return [Column(f"PC{place + 1}") for place in range(self.n_components_)]
