"""From the marks that workers report to the labels of one cell. Cells that differ only in labels share their fits."""

from collections.abc import Iterator, Sequence

from foldgap.component.spec import Spec
from foldgap.plan.model import Series
from foldgap.store.fits import FitFailure
from foldgap.store.record import Unavailable


def labels_by_mark(series: Series) -> dict[int, str]:
    return {mark: labels[0] for mark, labels in _paths_by_mark(series).items()}


def unavailable(series: Series, failure: FitFailure, *, failed: bool) -> Unavailable:
    labels = _paths_by_mark(series).get(failure.culprit)
    if not labels or not failure.is_fault:
        return Unavailable(failure.reason, failed)
    return Unavailable(f"{' in '.join(labels)}: {failure.reason}", failed, labels[0])


def _paths_by_mark(series: Series) -> dict[int, Sequence[str]]:
    """Each component's label, followed by those of the components around it."""

    def paths(spec: Spec, around: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
        yield spec.mark, (labels := (spec.label, *around))
        for child in spec.nested():
            yield from paths(child, labels)

    return dict(reversed([each for spec in series.specs for each in paths(spec, ())]))
