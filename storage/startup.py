"""Makes the database fit to open: created, recovered or upgraded. It never starts empty in silence."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from storage import backups, files, migrate, seal, tombstones, whereabouts
from storage.backups import Backup
from storage.encryption import keep_key_check
from storage.errors import Damaged, Unavailable, UnusableDatabase
from storage.folder import DataFolder
from storage.memory import index, index_schema
from storage.restore import BadBackup, restore, set_aside
from storage.session import Session
from storage.soundness import NEEDS_KEY, Depth, about, examine_folder, header
from storage.sqlite import DISK_ERROR, MAGIC

# Above these sizes the pages are checked by each backup instead, so that a start stays quick.
CHECKED_AT_EVERY_START = 8 * 2**20
CHECKED_UNLESS_SEALED = 256 * 2**20


@dataclass(frozen=True)
class Recovery:
    problem: str
    backup: Backup
    last_written: int | None  # by the file system's clock; None where the file was gone


@dataclass(frozen=True)
class Prepared:
    created: bool = False
    upgraded_after: Backup | None = None
    recovery: Recovery | None = None
    set_aside_in: Path | None = None


Announce = Callable[[Session, Recovery], None]


def prepare(folder: DataFolder, now: int, announce: Announce) -> Prepared:
    """The instance lock must be held. `announce` saves word of a recovery together with it."""
    whereabouts.insist_on_sqlite(folder)
    database = folder.database
    folder.discard_working_copies()
    if not database.path.exists():
        if backups.listed(folder) or database.log.exists():
            return _recover(folder, "the database file is missing", now, announce)
        _create(folder)
        return Prepared(created=True)
    stale_log = _set_stale_log_aside(folder, now)
    depth = _depth_of_check(folder)
    try:
        pending = examine_folder(folder, depth, alone=True)
    except Damaged as damage:
        return _recover(folder, str(damage), now, announce)
    except UnusableDatabase as error:
        raise about(database.path, error) from None
    if folder.suspect_mark.exists():
        with database.transaction("write") as db:
            index_schema.discard(db)  # the damage that was met may be in it, where no check looks
        folder.suspect_mark.unlink()
    keep_key_check(folder)
    before = backups.take(folder, "before-upgrade", now).backup if pending else None
    if pending or _has_no_log(folder):
        _bring_up_to_date(folder, before)
    return Prepared(upgraded_after=before, set_aside_in=stale_log)


def _depth_of_check(folder: DataFolder) -> Depth:
    if folder.suspect_mark.exists():
        return "all"
    most = CHECKED_AT_EVERY_START if seal.is_intact(folder) else CHECKED_UNLESS_SEALED
    return "pages" if folder.database.path.stat().st_size <= most else "schema"


def _bring_up_to_date(folder: DataFolder, before: Backup | None) -> None:
    committing = False
    try:
        with folder.database.transaction("write") as db:
            migrate.apply_pending(db)
            tombstones.replay(db, tombstones.read_journal([folder.root, *folder.backup_folders]))
            index.sweep(db)
            committing = True
    except Unavailable as error:
        if before and not (committing and str(error) == DISK_ERROR):  # it stays if the commit may be in
            backups.discard(folder, before)
        raise


def _create(folder: DataFolder) -> None:
    """Under another name, so that an empty database file always means damage."""
    new = folder.file(files.partial_of(folder.database.path))
    new.discard()
    with new.transaction("write") as db:
        migrate.apply_pending(db)
    folder.key_check.discard()
    keep_key_check(folder)
    files.put_in_place(new.path, folder.database.path)


def _has_no_log(folder: DataFolder) -> bool:
    """True for a backup that was copied into place by hand. The bot's own file is marked as logged."""
    start = header(folder.database.path)
    return start.startswith(MAGIC) and start[18:20] == b"\1\1"


def _set_stale_log_aside(folder: DataFolder, now: int) -> Path | None:
    """SQLite would apply the old database's log to the copy, and mix the two."""
    stale = folder.database.log.exists() and _has_no_log(folder)
    return set_aside(folder, folder.database.companions, now) if stale else None


def _recover(folder: DataFolder, problem: str, now: int, announce: Announce) -> Prepared:
    database = folder.database
    times = [
        path.stat().st_mtime_ns // 10**6
        for path in (database.path, database.log)
        if path.exists() and path.stat().st_size
    ]
    for backup in backups.listed(folder):
        recovery = Recovery(problem, backup, max(times, default=None))
        try:
            restored = restore(folder, backup.path, now, finish=lambda db: announce(db, recovery))  # noqa: B023
        except BadBackup:
            continue
        return Prepared(recovery=recovery, set_aside_in=restored.present_kept_in)
    # The file stays where it is: with it gone, the next start would begin empty without a word.
    unreadable = database.path.exists() and not folder.key and not header(database.path).startswith(MAGIC)
    raise Damaged(
        f"Cannot use {database.path}: {problem}, and {folder.backups} holds no sound backup. "
        "Nothing was changed. Restore a backup from elsewhere with `daykeeper restore FILE`. "
        "To start empty instead, move daykeeper.db, daykeeper.db-wal and the backups away."
        + (f" Or perhaps {NEEDS_KEY}." if unreadable else "")
    )
