"""Puts a backup in place of what PostgreSQL holds. It is prepared as a file, and one commit decides."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from domain.time import local
from storage import backups, catalog, facts, tombstones, whereabouts
from storage.errors import StorageError, UnusableDatabase
from storage.folder import DataFolder
from storage.postgres import driver, erasures, misfits, moving, server, soundness, startup
from storage.restore import BadBackup, make_present, note_restore
from storage.session import Session
from storage.snapshot import Progress, quietly, unpack_snapshot
from storage.whereabouts import INSTALLATION


@dataclass(frozen=True)
class Restored:
    present_kept_in: Path | str | None  # a backup, or the words for a schema
    mended: list[misfits.Misfit]


def restore(
    folder: DataFolder, url: str, backup: Path, now: int, progress: Progress = quietly, *, mend: bool = False
) -> Restored:
    """The instance lock must be held. The folder's key, if it has one, only opens the backup."""
    candidate, folder = folder.working_copy("restored"), replace(folder, key=None, url=url)
    try:
        with driver.transaction(url, "write") as db:
            server.take_turn(db)
            server.insist_on_being_alone(db)
            try:
                unpack_snapshot(backup, candidate, progress)
            except UnusableDatabase as error:
                raise BadBackup(str(error)) from None
            installation, recorded = _salvage(folder)
            tombstones.write_journal(folder, recorded | tombstones.read_journal([backup.parent]))
            with candidate.transaction("write") as file:
                make_present(file, folder, now)
                erasures.take_over(file, folder)
                # So that the other processes' folders know the database again.
                installation = installation or facts.get(file, INSTALLATION) or whereabouts.new_id()
                facts.put(file, INSTALLATION, installation)
            kept_in = _keep_present(db, folder, now, progress)
            loaded = moving.load(candidate, "frozen", db, progress, mend=mend)
        whereabouts.write(folder, installation)
        return Restored(kept_in, loaded.mended)
    finally:
        candidate.discard()


def after_restore_by_postgres(folder: DataFolder, now: int) -> None:
    """What `restore` does besides loading rows. The instance lock must be held."""
    startup.prepare(folder, now)
    with folder.transaction("write") as db:
        server.take_turn(db)
        server.insist_on_being_alone(db)
        note_restore(db, now)


def _salvage(folder: DataFolder) -> tuple[str | None, set[tombstones.Tombstone]]:
    """On a connection of its own, because these tables may be gone or damaged."""
    installation, recorded = whereabouts.read(folder), set()
    with contextlib.suppress(StorageError), folder.transaction("read") as db:
        installation = installation or startup.installation_in(db)
        recorded = set(tombstones.recorded(db))
    return installation, recorded


def _keep_present(db: Session, folder: DataFolder, now: int, progress: Progress) -> Path | str | None:
    tables = catalog.tables(db)
    if not tables:
        return None
    soundness.insist_on_ours(db)
    try:
        return backups.take(folder, "before-restore", now, progress).backup.path
    except UnusableDatabase:  # damaged or newer: it cannot be verified, so it is kept as it is
        schema = f"set_aside_{local(now, 'UTC'):%Y%m%d_%H%M%S}"
        db.run(f"CREATE SCHEMA {schema}")
        for table in tables:
            db.run(f'ALTER TABLE "{table}" SET SCHEMA {schema}')
        return f"the schema {schema}, until you run `DROP SCHEMA {schema} CASCADE`"
