"""Writing into an output folder that may also hold the user's own files.

A hidden ledger in the folder lists what foldgap wrote there, with checksums. Only a file that is still as it was
written is ever replaced or removed. One of foldgap's that may have been edited is kept under another name, and one
that was never foldgap's stops the run.
"""

import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from foldgap.component.errors import FoldgapError

REPORT_FILES = (
    *("leaderboard.md", "report.html", "leaderboard.tex"),
    *("scores.csv", "ranking.csv", "leakage.csv", "manifest.json"),
)
_STAGING = ".foldgap-staging"
_MARK = re.compile(
    rb'Written by foldgap|Software: foldgap \d|"foldgap": "\d|dataset,preprocessor,learner,validator,'
    rb"|Descriptive only\.\S* Everything here is computed from all rows"
)
_SEARCHED_BYTES = 20_000_000
_BYTES_AT_ONCE = 1_000_000


def ensure_writable(folder: Path, names: Iterable[str] = REPORT_FILES, *, owner: str = "report") -> None:
    """Raises now what `write_folder` would raise after a long run. It creates nothing."""
    with _explained(folder):
        nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"foldgap")
        _refuse_foreign(folder, names, owner)


def write_folder(folder: Path, files: Mapping[str, str | Iterable[str]], *, owner: str = "report") -> None:
    """Writes every file aside, then moves each into place, and removes those that `owner` no longer writes.

    A file's content is text, or an iterable of pieces of text. Several owners can share one folder. A warning names
    the files that were kept under another name.
    """
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder), _staging(folder) as staging:
            _refuse_foreign(folder, files, owner)
            digests = {name: _write(staging / name, content) for name, content in files.items()}
            before = _read_ledger(folder, owner)
            # Until the last file is in place, the ledger vouches for both versions, in case the run is killed.
            either = {name: f"{before.get(name, '')} {digests.get(name, '')}".strip() for name in before | digests}
            ledgers = [staging / ".either", staging / ".final"]
            for path, listed in zip(ledgers, (either, digests), strict=True):
                _write(path, json.dumps(listed, indent=1, sort_keys=True) + "\n")
            present = [path for path in sorted(folder.iterdir()) if path.name in either]
            unedited = {path for path in present if _digests(path) & set(either[path.name].split())}
            _keep([path for path in present if path.name in files and path not in unedited])
            ledgers[0].replace(folder / _ledger_name(owner))
            for name in files:
                (staging / name).replace(folder / name)
            for path in unedited:
                if path.name not in files:
                    path.unlink()
            ledgers[1].replace(folder / _ledger_name(owner))


def _keep(paths: list[Path]) -> None:
    """Renames them all with one number, so that the files of one report stay together."""
    if not paths:
        return
    numbered = ([path.with_stem(f"{path.stem}.kept-{number}") for path in paths] for number in count(1))
    targets = next(each for each in numbered if not any(map(os.path.lexists, each)))
    # Said first, so that no file moves unannounced.
    warnings.warn(
        f"{paths[0].parent}: {', '.join(path.name for path in paths)} may hold your own work; "
        f"kept as {', '.join(path.name for path in targets)}",
        stacklevel=2,
    )
    for path, target in zip(paths, targets, strict=True):
        path.rename(target)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = "a file has that name" if isinstance(error, FileExistsError) else error.strerror or error
        raise FoldgapError(
            f"{folder}: cannot write to this folder ({reason}); put that right, or choose another with --out"
        ) from error


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Makes two runs that write to one folder take turns, where the system can."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # A killed run may have left one.
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _refuse_foreign(folder: Path, names: Iterable[str], owner: str) -> None:
    present = [folder / name for name in names if os.path.lexists(folder / name)]
    own = _read_ledger(folder, owner)
    if foreign := [path for path in present if path.is_dir() or not (path.name in own or _is_marked(path))]:
        remedy = "foldgap did not write this, and will not replace it; move it, or choose another folder with --out"
        raise FoldgapError(*(f"{path}: {remedy}" for path in foreign))


def _is_marked(path: Path) -> bool:
    """People copy and commit reports without their hidden ledger."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK.search(file.read(_SEARCHED_BYTES)) is not None


def _ledger_name(owner: str) -> str:
    return f".foldgap-{owner}.json"


def _read_ledger(folder: Path, owner: str) -> dict[str, str]:
    """Each file's checksums, with spaces between them."""
    try:
        return {name: str(each) for name, each in json.loads((folder / _ledger_name(owner)).read_bytes()).items()}
    except (FileNotFoundError, AttributeError, ValueError):
        return {}


def _write(path: Path, content: str | Iterable[str]) -> str:
    digest = hashlib.sha256()
    with path.open("wb") as file:
        for piece in [content] if isinstance(content, str) else content:
            data = piece.encode(errors="backslashreplace")
            digest.update(data)
            file.write(data)
    return digest.hexdigest()


def _digests(path: Path) -> set[str]:
    """Of the file as it is, and as it was before Git or an editor gave it Windows' line ends."""
    if not path.is_file():
        return set()
    exact, unix = hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as file:
        while lines := file.read(_BYTES_AT_ONCE) + file.readline():
            exact.update(lines)
            unix.update(lines.replace(b"\r\n", b"\n"))
    return {exact.hexdigest(), unix.hexdigest()}
