"""One dataset for each file that a `path` with wildcards matches."""

import glob
import os
from pathlib import Path

from foldgap.component.errors import Problem
from foldgap.suite.parameters import as_path

MOST_FILES = 10_000
_PACKED = (".gz", ".bz2", ".xz", ".zip")


def matching_files(written: object, base: Path) -> dict[str, Path]:
    """By label. Empty if it is no pattern or matches nothing; a file that has this very name comes first."""
    if not isinstance(written, str | os.PathLike) or not set(os.fspath(written)) & set("*?["):
        return {}
    pattern = as_path(written)
    if os.path.lexists(base / pattern):
        return {}
    names = glob.glob(str(pattern), root_dir=base, recursive=True)  # noqa: PTH207 - Path.glob takes hidden files too
    # Office keeps a lock file, ~$name, beside each open workbook.
    files = sorted(Path(name) for name in names if (base / name).is_file() and not Path(name).name.startswith("~$"))
    if len(files) > MOST_FILES:
        raise Problem(f"it matches {len(files):,} files; the limit is {MOST_FILES:,}", parameter="path")
    labels = [Path(each.stem).stem if each.suffix.lower() in _PACKED else each.stem for each in files]
    if len(set(labels)) < len(labels):
        folder = os.path.commonpath([each.parent for each in files])
        labels = [each.relative_to(folder).as_posix() for each in files]
    return dict(zip(labels, files, strict=True))
