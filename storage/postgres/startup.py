"""Makes a PostgreSQL database fit to open. It never starts empty, or on another's data, in silence."""

import logging

from storage import backups, catalog, facts, migrate, peers, tombstones, whereabouts
from storage.backups import Backup
from storage.errors import StorageError, UnusableDatabase
from storage.folder import DataFolder
from storage.memory import plain_index
from storage.postgres import driver, erasures, server, soundness
from storage.session import Session
from storage.soundness import about
from storage.startup import Prepared
from storage.whereabouts import INSTALLATION, MOVING

log = logging.getLogger(__name__)


def prepare(folder: DataFolder, now: int) -> Prepared:
    """The instance lock must be held."""
    folder.discard_working_copies()
    try:
        with folder.transaction("write") as db:
            server.take_turn(db)
            fresh = not catalog.tables(db)
            pending = [] if fresh else soundness.pending(db)
            if known := installation_for(folder, db):
                whereabouts.write(folder, known)  # before a backup, which would pass for SQLite data
            if not fresh and (pending or not plain_index.is_current(db)) and peers.living(db):
                raise UnusableDatabase("another version of Daykeeper is using it; stop every process first")
            before = _upgrade_after_backup(db, folder, now) if pending else None
            bring_up_to_date(db)
            if not known:
                facts.put(db, INSTALLATION, known := whereabouts.new_id())
            if replayed := erasures.make_good(db, folder):
                log.warning("The database lacked %s erasures or choices; they are made again", replayed)
            tombstones.move_to_journal(db, folder)
    except UnusableDatabase as error:
        raise about(folder.database_name, error) from None
    whereabouts.write(folder, known)
    return Prepared(created=fresh, upgraded_after=before)


def bring_up_to_date(db: Session) -> None:
    if not catalog.tables(db):
        server.insist_on_right_to_create(db)
    migrate.apply_pending(db)
    plain_index.make_current(db)


def installation_in(db: Session) -> str | None:
    return facts.get(db, INSTALLATION) if "facts" in catalog.tables(db) else None


def installation_for(folder: DataFolder, db: Session) -> str | None:
    """The database's id, if it has one yet. Raises unless it is the one for this folder."""
    found, expected = installation_in(db), whereabouts.read(folder)
    if found and found in (expected, whereabouts.read(folder, MOVING)):
        return found
    if expected is not None:
        raise UnusableDatabase(
            f"it is {'another installation' if found else 'empty'}, and not the one that {folder.root} has "
            "been used with. Correct DAYKEEPER_DATABASE_URL, or bring the data back with `daykeeper restore "
            "FILE`. To go on with it as it is, choose a new DAYKEEPER_DATA_DIR"
        )
    if folder.database.path.exists() or backups.listed(folder):
        raise UnusableDatabase(
            f"{folder.root} holds SQLite data that has not been moved. Run `daykeeper move-to-postgres`, or "
            "unset DAYKEEPER_DATABASE_URL, or choose a new DAYKEEPER_DATA_DIR"
        )
    return found


def _upgrade_after_backup(db: Session, folder: DataFolder, now: int) -> Backup | None:
    if server.size(db) > backups.DAILY_UP_TO:
        log.warning("The database is too large for a backup of mine, and is upgraded without one")
        return None
    before = backups.take(folder, "before-upgrade", now).backup
    try:
        migrate.apply_pending(db)
    except (StorageError, driver.Error):
        backups.discard(folder, before)
        raise
    return before
