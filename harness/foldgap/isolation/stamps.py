"""Telling one state of a module's code from another, without importing it."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

_DISTRIBUTIONS = {
    "arff": "liac-arff",
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "sklearnex": "scikit-learn-intelex",
}
"""Those not named after their module. `packages_distributions` would read every installed package's list of files."""
_CODE = (".py", ".so", ".pyd")
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = Path(os.__file__).parent


class Stamp(NamedTuple):
    name: str
    """A released library's distribution, or else "module (source)"."""
    value: str
    """Its version, or else the hash of its source."""


class Stamps:
    """One instance reads each file once, so make one for each run."""

    def __init__(self) -> None:
        self._digests: dict[tuple[Path, ...], str] = {}

    def of(self, module: str, locations: Sequence[Path]) -> Stamp | None:
        """None for a module that is absent, or part of Python."""
        if not locations or is_standard(locations[0]):
            return None
        return _release(module, locations) or Stamp(f"{Path(module).stem} (source)", self.digest(locations))

    def digest(self, locations: Sequence[Path]) -> str:
        if (key := tuple(locations)) not in self._digests:
            self._digests[key] = digest_of(file.read_bytes() for path in locations for file in code_files(path))
        return self._digests[key]


@cache
def is_library(module: str, path: str) -> bool:
    """Whether this file of a top-level module was installed, and so is not edited in place."""
    file = Path(path)
    if _PACKAGE_FOLDERS.intersection(file.parts) or is_standard(file):
        return True
    return bool(_release(module, (each for each in (file, *file.parents) if each.stem == module)))


def _release(module: str, locations: Iterable[Path]) -> Stamp | None:
    """The distribution that is installed beside the module. Its CPU-only build, as XGBoost has, counts as the same."""
    name = _DISTRIBUTIONS.get(module, module.lower().replace("_", "-"))
    folders = [str(location.parent) for location in locations]
    found = (each for spelt in (name, f"{name}-cpu") for each in distributions(name=spelt, path=folders))
    return next((Stamp(name, each.version) for each in found), None)


def locations_of(module: str, search_path: Sequence[str]) -> list[Path]:
    """Where Python would now find a top-level module, whatever it has loaded. A file's path stands for itself."""
    if module.endswith(".py"):
        return [Path(module)] if Path(module).is_file() else []
    folders = [os.path.abspath(each) for each in search_path]  # noqa: PTH100 - ".." must go, and links must stay
    for finder in sys.meta_path:
        if hasattr(finder, "find_spec") and (
            spec := finder.find_spec(module, folders if finder is PathFinder else None)
        ):
            places = spec.submodule_search_locations or ([spec.origin] if spec.has_location and spec.origin else [])
            return [_on_disk(Path(each)) for each in places]
    return []


def _on_disk(path: Path) -> Path:
    """A module inside a zip file counts as that file."""
    return next((each for each in path.parents if each.is_file()), path) if not path.exists() else path


def is_standard(path: Path) -> bool:
    return path.is_relative_to(_STANDARD_LIBRARY) and not _PACKAGE_FOLDERS.intersection(path.parts)


def code_files(path: Path) -> list[Path]:
    files = sorted(each for each in path.rglob("*.*") if each.suffix in _CODE) if path.is_dir() else [path]
    return [file for file in files if file.is_file()]


def digest_of(texts: Iterable[bytes]) -> str:
    return sha256(b"".join(sha256(text).digest() for text in texts)).hexdigest()[:16]
