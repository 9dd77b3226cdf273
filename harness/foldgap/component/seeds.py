"""Seeds that derive from content, never from a position in the suite or from a worker."""

from hashlib import blake2b

from foldgap.component.spec import Spec


def derive_seed(*content: object) -> int:
    """A seed below 2**31, which every library and Java's generator accept."""
    return int.from_bytes(blake2b(repr(content).encode(), digest_size=4).digest()) >> 1


def seed_for(spec: Spec, repeat: int, *content: object) -> int:
    """A written seed as it is in the first repeat, and derived from in later ones; otherwise one from the content."""
    if spec.seed is None:
        return derive_seed(spec.recipe, repeat, *content)
    return derive_seed(spec.name, spec.seed, repeat) if repeat else spec.seed
