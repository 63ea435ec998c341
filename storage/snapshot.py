"""One backup file: made from the live database, and made into a database again."""

import gzip
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from storage import files
from storage.encryption import recode
from storage.errors import Damaged, StorageError, WrongKey
from storage.soundness import examine, header
from storage.sqlite import MAGIC, DatabaseFile

# Given the stage and how much of it is done, from 0 to 1. It stops the work by raising.
Progress = Callable[[str, float], None]

_CHUNK = 2**20
_PAGES_A_STEP = 256
_GZIP = b"\x1f\x8b"


def quietly(stage: str, done: float) -> None:
    pass


def write_snapshot(database: DatabaseFile | str, target: Path, progress: Progress = quietly) -> None:
    """Of a file, or of PostgreSQL by its address. Online, verified and atomic.

    An encrypted database cannot be compressed, and stays as it is.
    """
    key = None if isinstance(database, str) else database.key
    copy = DatabaseFile(files.partial_of(target.with_name(f"{target.name}.copy")), key)
    try:
        if isinstance(database, str):
            from storage.postgres import copying

            copying.into_file(database, copy, progress)
        else:
            copy_database(database, copy, progress)
        examine(copy, "frozen", "all", tick=lambda: progress("Verifying", 0))
        if key:
            files.put_in_place(copy.path, target)
            return
        with files.replacing(target) as packed:
            _compress(copy.path, packed, progress)
            _read_back(files.partial_of(target))
    finally:
        _shrink(copy.path)
        copy.discard()


def unpack_snapshot(backup: Path, target: DatabaseFile, progress: Progress = quietly) -> None:
    """Leaves a verified database under the target's key. The kind of file is told by its content."""
    target.discard()
    start = header(backup)
    plain = start.startswith((_GZIP, MAGIC))
    if not plain and not target.key:
        raise Damaged("it is not a Daykeeper backup, or it is encrypted and needs DAYKEEPER_DATABASE_KEY")
    unpacked = DatabaseFile(files.partial_of(target.path), None if plain else target.key)
    try:
        _unpack(backup, unpacked, start.startswith(_GZIP), progress)
        try:
            examine(unpacked, "read", "all", tick=lambda: progress("Verifying", 0))
        except Damaged as error:
            raise (error if plain else WrongKey("it is damaged, or encrypted with another key")) from None
        with unpacked.opened("write") as connection:
            connection.execute("PRAGMA journal_mode = DELETE")  # folds in a log that came with it
        if unpacked.key == target.key:
            unpacked.path.replace(target.path)
        else:
            recode(unpacked, target)
    finally:
        unpacked.discard()


def copy_database(database: DatabaseFile, copy: DatabaseFile, progress: Progress) -> None:
    copy.discard()
    files.create_private(copy.path).close()
    # The flushing descriptor outlives the connection, because closing it would drop that one's locks.
    with copy.path.open("r+b") as flushed, database.opened("read") as source, copy.opened("write") as target:

        def step(_: int, remaining: int, total: int) -> None:
            files.sync(flushed)  # a heap of unwritten pages would make the bot's own syncs wait
            progress("Copying", 1 - remaining / max(total, 1))

        target.execute("PRAGMA journal_mode = OFF")
        # Without one read transaction throughout, every write would restart the copy.
        source.execute("BEGIN")
        source.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()
        source.backup(target, pages=_PAGES_A_STEP, progress=step)
        source.rollback()
    with copy.opened("write") as target:
        # Marked as having no log, so that a stale one beside a restored copy can be recognised.
        target.execute("PRAGMA journal_mode = DELETE")


def _compress(path: Path, packed: BinaryIO, progress: Progress) -> None:
    size = path.stat().st_size
    with path.open("rb") as plain, gzip.GzipFile("daykeeper.db", "wb", 1, packed, mtime=0) as compressing:
        while chunk := plain.read(_CHUNK):
            compressing.write(chunk)
            files.sync(packed)
            progress("Compressing", plain.tell() / size)
    packed.flush()


def _read_back(path: Path) -> None:
    try:
        with gzip.open(path) as packed:
            while packed.read(_CHUNK):
                pass
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise StorageError("the backup did not read back as it was written") from None


def _shrink(path: Path) -> None:
    """Freeing a large file at once holds up every other write to the disk."""
    if path.exists():
        with path.open("r+b") as file:
            for size in range(path.stat().st_size - 16 * _CHUNK, 0, -16 * _CHUNK):
                file.truncate(size)
                files.sync(file)


def _unpack(backup: Path, unpacked: DatabaseFile, compressed: bool, progress: Progress) -> None:
    unpacked.discard()
    size = backup.stat().st_size
    try:
        with backup.open("rb") as raw, files.create_private(unpacked.path) as out:
            source = gzip.GzipFile(fileobj=raw) if compressed else raw
            while chunk := source.read(_CHUNK):
                if compressed and not out.tell() and not chunk.startswith(MAGIC):
                    raise Damaged("it is not a Daykeeper backup")
                out.write(chunk)
                progress("Unpacking", raw.tell() / size)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Damaged("it is cut short or damaged") from None
    # A plain copy of a running database keeps its newest changes in the log beside it.
    if not compressed and (log := DatabaseFile(backup).log).exists():
        shutil.copyfile(log, unpacked.log)
