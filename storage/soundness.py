"""Tells a sound database from a damaged, foreign, newer or locked one, without changing it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from storage import migrate
from storage.errors import Damaged, StorageError, WrongKey
from storage.folder import DataFolder
from storage.session import Session
from storage.sqlite import MAGIC, DatabaseFile, Mode

Depth = Literal["schema", "pages", "all"]
Tick = Callable[[], None]

WRONG_KEY = "DAYKEEPER_DATABASE_KEY is not the key that it was encrypted with"
NEEDS_KEY = "it is encrypted; set DAYKEEPER_DATABASE_KEY"
NOT_ENCRYPTED = (
    "DAYKEEPER_DATABASE_KEY is set, but it is not encrypted; run `daykeeper encrypt`, or unset the key"
)
_OF_THE_INDEX = re.compile(r"\A.*fts5.*\bsearch_\d+", re.IGNORECASE)


def header(path: Path) -> bytes:
    """Never for a database that this process has open: closing the file would drop SQLite's locks."""
    with path.open("rb") as file:
        return file.read(100)


def examine(
    file: DatabaseFile, mode: Mode, depth: Depth, tick: Tick | None = None
) -> list[migrate.Migration]:
    """Returns the migrations that it lacks. `tick` is called now and then, and stops the check by raising."""
    with file.opened(mode) as connection:
        if tick:
            connection.set_progress_handler(tick, 200_000)
        db = Session(connection)
        db.run("BEGIN")
        pending = migrate.pending(db, migrate.known_migrations())
        if depth != "schema":
            findings = db.rows(f"PRAGMA {'integrity_check' if depth == 'all' else 'quick_check'}")
            # Newer SQLites also look inside the search index, which is no reason to go back to a backup.
            if any(found != "ok" and not _OF_THE_INDEX.search(found) for (found,) in findings):
                raise Damaged("the database is damaged")
            if depth == "all" and (orphan := db.row("PRAGMA foreign_key_check")):
                raise Damaged(f"the table {orphan[0]} has rows that belong to nobody")
        return pending


def examine_folder(folder: DataFolder, depth: Depth, *, alone: bool = False) -> list[migrate.Migration]:
    """As `examine`, for the folder's own database. `alone` says that the instance lock is held."""
    if folder.url:
        from storage.postgres import soundness

        return soundness.examine(folder.url, thoroughly=depth != "schema")
    database = folder.database
    start = header(database.path)
    if start.startswith(MAGIC) and folder.key:
        raise WrongKey(NOT_ENCRYPTED)
    if not start.startswith(MAGIC):
        _check_key(folder)
    if len(start) < 100:
        raise Damaged("the database file is empty or cut short")
    try:
        if alone and database.journal.exists():
            examine(database, "write", "schema")  # only a writer can roll back what a crash left halfway
        return examine(database, "frozen" if alone and not database.log.exists() else "read", depth)
    except Damaged:
        if folder.key and not folder.key_check.path.exists() and not _opens(database):
            raise WrongKey(f"{WRONG_KEY}, or it is damaged") from None
        raise


def _check_key(folder: DataFolder) -> None:
    if folder.key_check.path.exists():
        if not folder.key:
            raise WrongKey(NEEDS_KEY)
        if not _opens(folder.key_check):
            raise WrongKey(WRONG_KEY)


def _opens(file: DatabaseFile) -> bool:
    try:
        with file.transaction("frozen") as db:
            db.value("SELECT COUNT(*) FROM sqlite_master")
    except Damaged:
        return False
    return True


def about(path: Path | str, error: StorageError) -> StorageError:
    """The same error as a whole sentence."""
    return type(error)(f"Cannot use {path}: {error}.")
