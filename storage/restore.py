"""Puts a backup in the database's place. Everything is prepared beside it, and one rename decides."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from domain.time import local
from storage import backups, facts, files, migrate, tombstones, whereabouts
from storage.encryption import keep_key_check
from storage.errors import StorageError, UnusableDatabase, WrongKey
from storage.folder import DataFolder
from storage.memory import index
from storage.session import Session
from storage.snapshot import Progress, quietly, unpack_snapshot
from storage.soundness import examine_folder

RESTORED_AT = "restored_at"


class BadBackup(UnusableDatabase):
    pass


@dataclass(frozen=True)
class Restored:
    present_kept_in: Path | None


def restore(
    folder: DataFolder,
    backup: Path,
    now: int,
    progress: Progress = quietly,
    finish: Callable[[Session], None] | None = None,
) -> Restored:
    """The instance lock must be held. `finish` adds to the restored database before it takes over."""
    database, candidate = folder.database, folder.working_copy("restored")
    try:
        try:
            unpack_snapshot(backup, candidate, progress)
        except UnusableDatabase as error:
            raise BadBackup(str(error)) from None
        sound = _present_is_sound(folder)
        kept_in = backups.take(folder, "before-restore", now, progress).backup.path if sound else None
        tombstones.write_journal(folder, _unjournaled(folder) | tombstones.read_journal([backup.parent]))
        with candidate.transaction("write") as db:
            make_present(db, folder, now)
            if finish:
                finish(db)
        if sound:
            with database.opened("write") as connection:
                # Its log must be gone first, or SQLite would apply it to the restored file.
                connection.execute("PRAGMA journal_mode = DELETE")
        else:
            kept_in = set_aside(folder, [database.path, *database.companions], now)
        files.put_in_place(candidate.path, database.path)
        keep_key_check(folder)
        folder.suspect_mark.unlink(missing_ok=True)
        whereabouts.back_on_sqlite(folder)
        return Restored(kept_in)
    finally:
        candidate.discard()


def make_present(db: Session, folder: DataFolder, now: int) -> None:
    """Upgrades an unpacked backup, and makes again what the journal holds."""
    migrate.apply_pending(db)
    tombstones.replay(db, tombstones.read_journal([folder.root]))
    index.sweep(db)
    note_restore(db, now)


def note_restore(db: Session, now: int) -> None:
    db.run("DELETE FROM outbox")  # all of it was delivered or given up long ago
    facts.put(db, RESTORED_AT, str(now))


def set_aside(folder: DataFolder, paths: list[Path], now: int) -> Path | None:
    """Moves files out of the way unchanged, in the order given."""
    present = [path for path in paths if path.exists()]
    if not present:
        return None
    place = folder.root / f"set-aside-{local(now, 'UTC'):%Y%m%dT%H%M%SZ}"
    while place.exists():
        place = place.with_name(f"{place.name}+")
    files.make_folder(place)
    for path in present:
        path.rename(place / path.name)
        files.sync_folder(place)
        files.sync_folder(folder.root)
    return place


def _present_is_sound(folder: DataFolder) -> bool:
    if not folder.database.path.exists():
        return False
    try:
        examine_folder(folder, "all", alone=True)
    except WrongKey:
        raise
    except UnusableDatabase:  # damaged, foreign or newer: it cannot be verified, so it is kept as it is
        return False
    return True


def _unjournaled(folder: DataFolder) -> set[tombstones.Tombstone]:
    """A kill can come between an erasure's commit and its entry in the journal."""
    with contextlib.suppress(StorageError), folder.database.transaction("read") as db:
        return set(tombstones.recorded(db))
    return set()
