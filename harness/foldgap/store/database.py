"""The SQLite file that holds every fit's predictions."""

import sqlite3
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from math import inf
from pathlib import Path
from typing import Any, Self, TypeVar

from foldgap.component.errors import FoldgapError
from foldgap.store.fits import StoredFit

FOLDER = Path(".foldgap")
FORMAT = 1

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS series (key TEXT PRIMARY KEY, used REAL NOT NULL)",
    """CREATE TABLE IF NOT EXISTS fits (
        series TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL, folds INTEGER NOT NULL,
        seconds REAL NOT NULL, checksum INTEGER NOT NULL, notes TEXT NOT NULL, rows BLOB NOT NULL,
        UNIQUE (series, repeat, fold))""",
    f"PRAGMA user_version = {FORMAT}",
)
_LOCK_PATIENCE_SECONDS = 600
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
_HIGHEST_LIKELY_FORMAT = 100

T = TypeVar("T")


class Damaged(Exception):
    """The file is no sound store."""


@dataclass(frozen=True)
class Usage:
    series: int
    fits: int
    size: int
    """In bytes."""


class Store:
    """Uses the rollback journal, since write-ahead logging does not work on the network disks of clusters."""

    def __init__(self, folder: Path = FOLDER) -> None:
        self.path = folder / "results.sqlite"

    def __enter__(self) -> Self:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not (ignore := self.path.parent / ".gitignore").exists():
                ignore.write_text("*\n")
            # A short wait, repeated in `_transaction`, leaves room for Ctrl-C.
            self._connection = sqlite3.connect(self.path, timeout=0.5, isolation_level=None)
            self._inode = self.path.stat().st_ino
        except (OSError, sqlite3.Error) as error:
            raise self._unusable(getattr(error, "strerror", None) or error) from None
        try:
            found, tables = self._transaction(_format_and_tables)
            if _is_newer(found, tables):
                raise FoldgapError(
                    f"{self.path} has format {found}, from a newer foldgap; this one reads up to format {FORMAT}. "
                    "Upgrade foldgap, or run in another folder. The store was left as it is"
                )
            if (found, tables) not in ((0, []), (FORMAT, _our_tables())):
                raise Damaged("its header or its list of tables has been altered")
            self._connection.execute("PRAGMA synchronous = NORMAL")
            if not tables:
                self._transaction(lambda db: [db.execute(statement) for statement in _SCHEMA], writes=True)
        except BaseException:
            self._connection.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def inventory(self, keys: Iterable[str]) -> dict[str, dict[int, tuple[int, set[int]]]]:
        """By series and repeat: how many folds there are, and which are stored. Marks the series as used now."""

        def read(db: sqlite3.Connection) -> Any:
            db.executemany("INSERT OR REPLACE INTO series VALUES (?, ?)", [(key, time.time()) for key in wanted])
            found: dict[str, dict[int, tuple[int, set[int]]]] = defaultdict(dict)
            for key in wanted:
                for repeat, fold, folds in db.execute("SELECT repeat, fold, folds FROM fits WHERE series = ?", [key]):
                    found[key].setdefault(repeat, (folds, set()))[1].add(fold)
            return found

        wanted = list(keys)
        return self._transaction(read, writes=True)

    def save(self, fits: Iterable[tuple[str, StoredFit]]) -> None:
        rows = [(key, *fit[:4], _checksum(key, fit), fit.notes, fit.rows) for key, fit in fits]
        statement = "INSERT OR REPLACE INTO fits VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._transaction(lambda db: db.executemany(statement, rows), writes=True)

    def discard(self, keys: Iterable[str]) -> None:
        if rows := [(key,) for key in keys]:
            self._transaction(lambda db: db.executemany("DELETE FROM fits WHERE series = ?", rows), writes=True)

    def load(self, key: str, repeats: float = inf) -> list[StoredFit]:
        statement = """SELECT checksum, repeat, fold, folds, seconds, notes, rows FROM fits
            WHERE series = ? AND repeat < ? ORDER BY repeat, fold"""
        rows = self._transaction(lambda db: db.execute(statement, [key, repeats]).fetchall())
        fits = [StoredFit(*row[1:]) for row in rows]
        for row, fit in zip(rows, fits, strict=True):
            if not isinstance(fit.rows, bytes) or not isinstance(fit.seconds, float) or row[0] != _checksum(key, fit):
                raise Damaged("a stored result does not match its checksum")
        return fits

    def require_sound(self) -> None:
        """Reads the whole file, so it is for when something is amiss."""
        if self._transaction(lambda db: db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise Damaged("it fails SQLite's integrity check")

    def usage(self) -> Usage:
        statement = "SELECT count(DISTINCT series), count(*) FROM fits"
        series, fits = self._transaction(lambda db: db.execute(statement).fetchone())
        return Usage(series, fits, self.path.stat().st_size)

    def prune(self, unused_days: float) -> None:
        """Removes the results that no run has asked for in so many days, and gives the space back."""

        def delete(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM series WHERE used <= ?", [time.time() - unused_days * 86_400])
            db.execute("DELETE FROM fits WHERE series NOT IN (SELECT key FROM series)")

        self._transaction(delete, writes=True)
        with suppress(sqlite3.OperationalError):  # Another run holds the file; it will reuse the freed pages.
            self._connection.execute("VACUUM")

    def use(self, work: Callable[[], T], warn: Callable[[str], None]) -> T:
        """Does the work with the store open. If the file proves damaged, it starts over with a new one."""
        try:
            with self:
                return work()
        except Damaged as damage:
            warn(f"the store was damaged ({damage}); it is kept as {self.set_aside()}, and a new one is started")
        try:
            with self:
                return work()
        except Damaged as damage:
            folder = self.path.parent
            raise FoldgapError(f"a new store in {folder} was damaged at once ({damage}); check the disk") from None

    def set_aside(self) -> Path:
        """Renames a damaged file, unless another run has done so already."""
        names = (self.path.with_name(f"results.damaged-{number}.sqlite") for number in count(1))
        aside = next(path for path in names if not path.exists())
        try:
            for suffix in ("-journal", ""):
                with suppress(FileNotFoundError):
                    if self.path.stat().st_ino == self._inode:
                        Path(f"{self.path}{suffix}").rename(f"{aside}{suffix}")
        except OSError as error:
            raise self._unusable(error.strerror) from None
        return aside

    def _transaction(self, work: Callable[[sqlite3.Connection], T], *, writes: bool = False) -> T:
        give_up = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while True:
            try:
                with self._connection as db:
                    db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    return work(db)
            except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
                raise Damaged("its list of tables is not text") from None
            except sqlite3.DatabaseError as error:
                # Text that does not decode has no code; a table that is missing has the general one.
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
                if code in _SIGNS_OF_DAMAGE:
                    raise Damaged(str(error)[:100]) from None
                if code == sqlite3.SQLITE_READONLY and self._header_forbids_writing():
                    raise Damaged("its header has been altered") from None
                if code != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise self._unusable(error) from None

    def _header_forbids_writing(self) -> bool:
        """SQLite takes a file as read-only if the "write version" in byte 18 is above 2."""
        with suppress(OSError), self.path.open("rb") as file:
            return file.read(19)[18:] > b"\x02"
        return False

    def _unusable(self, reason: object) -> FoldgapError:
        return FoldgapError(
            f"cannot store results in {self.path.parent}: {reason}. Free some space, or run in a folder that you can "
            "write to; what was stored before is kept"
        )


def _format_and_tables(db: sqlite3.Connection) -> tuple[int, list[str]]:
    statements = db.execute("SELECT sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    return db.execute("PRAGMA user_version").fetchone()[0], sorted("".join(str(sql).split()) for (sql,) in statements)


@cache
def _our_tables() -> list[str]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(";".join(_SCHEMA))
        return _format_and_tables(db)[1]


def _is_newer(found: int, tables: list[str]) -> bool:
    """Tells a newer format from a damaged header, which has this format's tables and a huge number or a flipped bit."""
    looks_flipped = (found ^ FORMAT).bit_count() == 1 or found > _HIGHEST_LIKELY_FORMAT
    return found > FORMAT and not (looks_flipped and tables == _our_tables())


def _checksum(key: str, fit: StoredFit) -> int:
    return zlib.crc32(fit.rows, zlib.crc32(f"{key} {fit.repeat} {fit.fold} {fit.folds} {fit.notes}".encode()))
