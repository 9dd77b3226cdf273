"""A file's bytes, unpacked if it is compressed."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from foldgap import Problem
from foldgap_builtin.datasets.files import limits

_STREAMS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_OTHER_ARCHIVES = (".7z", ".zst", ".rar", ".tar", ".tgz")
_BLOCK = 1 << 24


class Contents(NamedTuple):
    name: str
    """The file's, for messages."""
    suffix: str
    """In lower case, and of the file inside if it is compressed."""
    open: Callable[[], IO[bytes]]

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)


@contextmanager
def contents_of(path: Path) -> Iterator[Contents]:
    """Refuses what no reader can take, and turns the system's errors into messages."""
    if path.exists() and not path.is_file():
        raise Problem(f"{path} is not a file; name the data file itself", parameter="path")
    try:
        limits.enforce_bytes(path.name, path.stat().st_size)
        contents = Contents(path.name, path.suffix.lower(), lambda: path.open("rb"))
        if contents.suffix in (*_STREAMS, ".zip"):
            contents = _unpacked(path)
        if contents.suffix in _OTHER_ARCHIVES:
            raise Problem(f"{path.name} is a {contents.suffix} archive; unpack it first", parameter="path")
        yield contents
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror or error}", parameter="path") from None


def _unpacked(path: Path) -> Contents:
    """In memory, so that no copy of the patients' data is left on the disk."""
    data = BytesIO()
    try:
        with _member(path) as (name, stream):
            while block := stream.read(_BLOCK):
                data.write(block)
                limits.enforce_bytes(f"{path.name}, partly unpacked,", data.tell())
    except (EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"{path.name} cannot be unpacked ({error}); unpack it first", parameter="path") from None
    return Contents(path.name, PurePath(name).suffix.lower(), partial(BytesIO, data.getvalue()))


@contextmanager
def _member(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if opener := _STREAMS.get(path.suffix.lower()):
        with opener(path) as stream:
            yield path.stem, stream
        return
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden files to every archive.
        files = [each for each in archive.infolist() if not (each.is_dir() or PurePath(each.filename).name[0] == ".")]
        if len(files) != 1:
            raise Problem(f"{path.name} holds {len(files):,} files; unpack it first, and name one", parameter="path")
        with archive.open(files[0]) as stream:
            yield files[0].filename, stream
