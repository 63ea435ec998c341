"""Moves a SQLite installation into PostgreSQL. One commit decides, and the file is only read."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from storage import catalog, facts, migrate, tombstones, whereabouts
from storage.errors import StorageError, UnusableDatabase
from storage.folder import DataFolder
from storage.memory import plain_index
from storage.postgres import copying, driver, erasures, misfits, server, soundness, startup
from storage.postgres.driver import BulkSession
from storage.session import Session
from storage.snapshot import Progress, copy_database
from storage.soundness import about, examine_folder
from storage.sqlite import DatabaseFile, Mode
from storage.whereabouts import INSTALLATION, MOVING

# A start on an empty database fills these by itself.
_NOT_DATA = {"migrations", "facts", "jobs"}


class UnusableSource(StorageError):
    """Its text is a whole sentence, about the SQLite file."""


@dataclass(frozen=True)
class Loaded:
    counts: dict[str, int]
    mended: list[misfits.Misfit]


def move(folder: DataFolder, url: str, progress: Progress, *, mend: bool = False) -> Loaded | None:
    """The instance lock must be held. None where the move has been made already."""
    folder = replace(folder, url=None)
    with driver.transaction(url, "write") as db:
        server.take_turn(db)
        there = startup.installation_in(db)
        if there and there in (whereabouts.read(folder), whereabouts.read(folder, MOVING)):
            whereabouts.write(folder, there)
            return None
        if whereabouts.read(folder) is not None:
            raise UnusableDatabase(
                f"{folder.root} has been used with another PostgreSQL database, so its SQLite file is out of "
                "date; `daykeeper restore` brings a backup into this one"
            )
        server.insist_on_being_alone(db)
        _insist_on_empty(db)
        with _up_to_date(folder, progress) as (file, mode):
            loaded = load(file, mode, db, progress, mend=mend)
        tombstones.replay(db, erasures.in_journals(folder))  # the file may be a backup, copied in by hand
        erasures.take_over(db, folder)
        facts.put(db, INSTALLATION, installation := whereabouts.new_id())
        whereabouts.write(folder, installation, MOVING)
    whereabouts.write(folder, installation)
    return loaded


def load(file: DatabaseFile, mode: Mode, db: BulkSession, progress: Progress, *, mend: bool) -> Loaded:
    """Puts the file's rows in place of the database's, within the caller's transaction."""
    mended = misfits.look_for(file, mode, progress, mend=mend)
    if not catalog.tables(db):
        server.insist_on_right_to_create(db)
    migrate.apply_pending(db)
    plain_index.discard(db)
    with file.transaction(mode) as source:
        counts = copying.into_postgres(source, db, progress)
    plain_index.make_current(db)
    server.insist_on_being_alone(db)  # one may have been just starting
    return Loaded(counts, mended)


def _insist_on_empty(db: Session) -> None:
    if tables := catalog.tables(db):
        soundness.pending(db)
    for table in sorted(tables - _NOT_DATA):
        if db.value(f'SELECT 1 FROM "{table}" LIMIT 1'):
            raise UnusableDatabase(f"it holds data already, in the table {table}; name an empty database")


@contextlib.contextmanager
def _up_to_date(folder: DataFolder, progress: Progress) -> Iterator[tuple[DatabaseFile, Mode]]:
    """The folder's database or, where that is of an older schema, an upgraded copy."""
    database, copy = folder.database, folder.working_copy("moved")
    folder.discard_working_copies()
    progress("Checking the file", 0)
    try:
        pending = examine_folder(folder, "all", alone=True)
    except UnusableDatabase as error:
        raise UnusableSource(about(database.path, error)) from None
    if not pending:
        yield database, "read" if database.log.exists() else "frozen"
        return
    try:
        copy_database(database, copy, lambda _, done: progress("Upgrading a copy", done))
        with copy.transaction("write") as db:
            migrate.apply_pending(db)
        yield copy, "frozen"
    finally:
        copy.discard()
