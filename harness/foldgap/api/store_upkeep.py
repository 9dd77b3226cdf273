"""Looking after the store."""

from foldgap.component.errors import FoldgapError
from foldgap.store.database import Damaged, Store


def tend_store(prune_after_days: float | None) -> list[str]:
    """Prunes if asked, and says what the store holds."""
    store = Store()
    if not store.path.exists():
        return [f"There is no store in {store.path.parent} yet."]
    lines = []
    try:
        with store:
            if prune_after_days is not None:
                before = store.usage()
                store.prune(prune_after_days)
                lines.append(f"Removed {before.fits - store.usage().fits:,} fits unused for {prune_after_days:g} days.")
            usage = store.usage()
    except Damaged as damage:
        raise FoldgapError(f"{store.path} is damaged ({damage}); the next run will set it aside") from None
    lines.append(f"{store.path}: {usage.fits:,} fits in {usage.series:,} series, {usage.size / 1e6:,.1f} MB")
    damaged = sorted(store.path.parent.glob("*.damaged-*"))
    return lines + [f"{path}: set aside as damaged, {path.stat().st_size / 1e6:,.1f} MB" for path in damaged]
