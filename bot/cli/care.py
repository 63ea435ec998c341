"""Backups, restores and checks from the command line."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bot.app import clock_of, make_data_folder
from bot.cli import postgres
from bot.cli.exits import Failure
from bot.cli.progress import progress_shown
from bot.config import Settings, load_settings
from bot.messages import owner, words
from domain.refusal import Refusal
from storage import backups, conversion, soundness, tombstones, whereabouts
from storage.errors import Damaged, Unavailable, UnusableDatabase
from storage.folder import DataFolder
from storage.lock import instance_lock
from storage.restore import BadBackup, restore
from storage.snapshot import write_snapshot


@contextlib.contextmanager
def existing_database() -> Iterator[Settings]:
    """Makes whole sentences of what goes wrong with it."""
    settings = load_settings()
    folder, path = settings.folder, settings.folder.database_name
    if not folder.url:
        whereabouts.insist_on_sqlite(folder)
        if not folder.database.path.exists():
            raise Failure(f"There is no database at {path}; the bot makes one at its first start.")
    make_data_folder(settings)
    try:
        if folder.url:
            postgres.insist_on_own_database(folder)
        yield settings
    except Damaged as error:
        raise Failure(
            f"{soundness.about(path, error)} `daykeeper backups` lists what you can restore."
        ) from None
    except (UnusableDatabase, Unavailable) as error:
        raise Failure(str(soundness.about(path, error))) from None


def target_file(folder: DataFolder, typed: Path) -> Path:
    target = typed.expanduser().resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise Refusal(f"--to must name a file in a folder that exists, which {typed} is not.")
    database = (folder.database.path, folder.key_check.path, *folder.database.companions)
    own_file = target.parent == folder.root and target.suffix in (".lock", ".yaml")
    if target in database or own_file or target.name in (tombstones.JOURNAL, whereabouts.SETTLED):
        raise Refusal(f"{typed} is one of Daykeeper's own files; choose another.")
    return target


def back_up(to: Path | None) -> None:
    with existing_database() as settings, progress_shown() as progress:
        folder, now, not_copied = settings.folder, clock_of(settings).now(), None
        soundness.examine_folder(folder, "schema")
        if to:
            write_snapshot(folder.url or folder.database, path := target_file(folder, to), progress)
            if folder.url:
                backups.complete_journal(folder)
            tombstones.copy_journal(folder, path.parent)
        else:
            taken = backups.take(folder, "manual", now, progress)
            path, not_copied = taken.backup.path, taken.not_copied
            backups.thin(folder, now)
    print(f"Saved and verified {path} ({words.size(path.stat().st_size)}).")
    if not_copied:
        raise Failure(f"It could not be copied to the second folder, {not_copied}.")


def list_backups() -> None:
    folder = load_settings().folder
    found = backups.listed(folder)
    for backup in found:
        print(
            f"{owner.utc(backup.taken_at)}  {backup.reason:14}  {words.size(backup.size):>9}  {backup.path}"
        )
    print(owner.SCHEDULE if found else f"There is no backup in {folder.backups} yet.")


def restore_from(typed: Path, *, mend: bool = False) -> None:
    settings, url = postgres.settings_and_address()
    folder = settings.folder
    places = [typed.expanduser(), *(place / typed for place in folder.backup_folders)]
    backup = next((path.resolve() for path in places if path.is_file()), None)
    if backup is None:
        raise Refusal(f"There is no file {typed}; `daykeeper backups` lists the backups.")
    if backup == folder.database.path and not url:
        raise Refusal(f"{typed} is the database itself; `daykeeper backups` lists the backups.")
    make_data_folder(settings)
    now, name = clock_of(settings).now(), replace(folder, url=url).database_name
    with instance_lock(settings.data_dir), progress_shown() as progress:
        try:
            if url:
                kept_in = postgres.restore(folder, url, backup, now, progress, mend=mend)
            else:
                kept_in = restore(folder, backup, now, progress).present_kept_in
        except BadBackup as error:
            raise Refusal(f"Cannot restore {backup}: {error}. Nothing was changed.") from None
        except (UnusableDatabase, Unavailable) as error:
            raise Failure(f"{soundness.about(name, error)} Nothing was restored.") from None
    print(f"Restored {backup}. Nothing is sent again.", owner.WHAT_A_RESTORE_UNDOES, sep="\n")
    if kept_in:
        print(f"The database that it replaced is in {kept_in}.")


def check() -> None:
    with existing_database() as settings:
        pending = soundness.examine_folder(settings.folder, "all")
        warnings = postgres.warnings(settings.folder) if settings.folder.url else []
    print(owner.is_sound(settings.folder.database_name, upgrades=bool(pending)), *warnings, sep="\n")


def convert_folder(*, encrypt: bool) -> None:
    with existing_database() as settings, progress_shown() as progress:
        keyed, plain = settings.folder, replace(settings.folder, key=None)
        if keyed.url:
            raise Refusal("That is for SQLite. For PostgreSQL, encrypt the server's disk.")
        if not keyed.key:
            raise Refusal("Set DAYKEEPER_DATABASE_KEY first.")
        with instance_lock(settings.data_dir):
            unreadable = conversion.convert(*((plain, keyed) if encrypt else (keyed, plain)), progress)
    if encrypt:
        print(
            "The database and its backups are encrypted. Keep a copy of the key: nothing "
            "opens them without it."
        )
    else:
        print("The database and its backups are plain. Unset DAYKEEPER_DATABASE_KEY before the next start.")
    for path in [*unreadable, *keyed.root.glob("set-aside-*")]:
        print(f"Left as it was: {path}")
