"""Writing a file that the user will edit, and so must never be replaced."""

import os
from pathlib import Path

from foldgap.component.errors import FoldgapError


def require_absent(path: Path) -> None:
    """Refuses before any slow work what `create_file` would refuse after it."""
    if os.path.lexists(path):
        raise _exists(path)


def create_file(path: Path, text: str, *, parents: bool = False) -> None:
    try:
        if parents:
            path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError as error:
        raise _exists(Path(error.filename)) from None
    except OSError as error:
        raise FoldgapError(f"{path}: cannot be written ({error.strerror}); choose another place") from error


def _exists(path: Path) -> FoldgapError:
    return FoldgapError(f"{path} exists already, and init never overwrites; move it, or name another with --out")
