"""Where the fits of a run are made: on this machine's cores, or on a Dask cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.execute import launcher
from foldgap.execute.local import LocalBackend
from foldgap.execute.parcel import Parcel, preloads_of
from foldgap.execute.scheduler import Backend
from foldgap.registry.fingerprint import Fingerprints


@dataclass(frozen=True)
class Backends:
    jobs: int | None
    cluster: Any
    """A scheduler's address, a client, or None for this machine."""
    fingerprints: Fingerprints

    def warm_up(self, specs: Sequence[Spec]) -> None:
        """Has the libraries of these components imported in the background."""
        if self.cluster is None:
            launcher.warm_up(preloads_of(specs), self.fingerprints.of_run(specs))

    def open(self, parcel: Parcel, tables: Sequence[Table]) -> Backend:
        if self.cluster is None:
            return LocalBackend(parcel, tables, self.jobs)
        from foldgap.execute.cluster import ClusterBackend

        return ClusterBackend(parcel, tables, self.cluster, self.fingerprints)
