"""A new plugin package: the example plugin under another name."""

import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from foldgap.api.new_file import create_file
from foldgap.component.errors import FoldgapError


def write_plugin(name: str) -> Path:
    """`mine` and `foldgap-mine` both give the distribution foldgap-mine, whose components start with `mine_`."""
    stem = re.sub(r"^foldgap[-_]", "", name.lower()).replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", stem) or stem in ("builtin", "resources", "foldgap"):
        raise FoldgapError(f'"{name}" cannot name a plugin; use letters, digits and hyphens, as in foldgap-mine')
    folder = Path(name)
    if folder.exists():
        raise FoldgapError(f"{folder} exists already, and is never overwritten; choose another name")

    def renamed(text: str) -> str:
        text = text.replace("foldgap-example", f"foldgap-{stem.replace('_', '-')}")
        return re.sub(r"(?<=foldgap_)example|\bexample(?=_)", stem, text)

    for path, text in _texts(files("foldgap_resources").joinpath("plugin"), Path()):
        create_file(folder / renamed(str(path)), renamed(text), parents=True)
    return folder


def _texts(folder: Traversable, path: Path) -> Iterator[tuple[Path, str]]:
    for each in folder.iterdir():
        if each.is_file():
            yield path / each.name, each.read_text(encoding="utf-8")
        elif each.name != "__pycache__":
            yield from _texts(each, path / each.name)
