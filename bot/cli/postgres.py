"""What the command line does only for PostgreSQL. Its driver is imported late, being an extra."""

import os
from collections.abc import Sequence
from pathlib import Path

from bot.app import clock_of, make_data_folder
from bot.cli.exits import Failure
from bot.cli.progress import progress_shown
from bot.config import Settings, load_settings
from bot.messages import words
from domain.refusal import Refusal
from storage import catalog, whereabouts
from storage.errors import Unavailable, UnusableDatabase
from storage.folder import DataFolder
from storage.lock import instance_lock
from storage.snapshot import Progress
from storage.soundness import about


def settings_and_address() -> tuple[Settings, str | None]:
    """Apart, because a key and an address go together only while an encrypted file is read into it."""
    url = load_settings({**os.environ, "DAYKEEPER_DATABASE_KEY": ""}).folder.url
    return load_settings({**os.environ, "DAYKEEPER_DATABASE_URL": ""}), url


def move(*, mend: bool) -> None:
    settings, url = settings_and_address()
    folder, path = settings.folder, settings.folder.database.path
    if not url:
        raise Refusal("Set DAYKEEPER_DATABASE_URL to an empty PostgreSQL database first.")
    if not path.exists() and not whereabouts.read(folder):
        raise Failure(f"There is no database at {path}. `daykeeper restore FILE` brings in a backup.")
    from storage.postgres import moving

    make_data_folder(settings)
    with instance_lock(folder.root), progress_shown() as progress:
        try:
            loaded = moving.move(folder, url, progress, mend=mend)
        except (UnusableDatabase, Unavailable) as error:
            raise Failure(f"Cannot move to PostgreSQL: {error}. The SQLite data is as it was.") from None
    if loaded:
        _tell_of(loaded.mended)
        rows, members = sum(loaded.counts.values()), words.counted(loaded.counts["members"], "member")
        print(f"Moved {members}: {rows:,} rows in {len(loaded.counts)} tables, each read back and compared.")
    else:
        print("The data has been moved there already.")
    print("Keep DAYKEEPER_DATABASE_URL set, and start the bot.")
    if folder.key:
        print("First unset DAYKEEPER_DATABASE_KEY, but keep the key for the old backups. New ones are plain.")
    if path.exists():
        print(f"{path} is unchanged and no longer used. No erasure reaches it: delete it once all is well.")


def restore(
    folder: DataFolder, url: str, backup: Path, now: int, progress: Progress, *, mend: bool
) -> Path | str | None:
    """Returns where the data that it replaced is kept."""
    from storage.postgres.restore import restore

    restored = restore(folder, url, backup, now, progress, mend=mend)
    _tell_of(restored.mended)
    return restored.present_kept_in


def after_restore() -> None:
    settings = load_settings()
    if not (folder := settings.folder).url:
        raise Refusal("That is only for PostgreSQL; DAYKEEPER_DATABASE_URL is not set.")
    from storage.postgres.restore import after_restore_by_postgres

    make_data_folder(settings)
    with instance_lock(folder.root):
        try:
            insist_on_own_database(folder)
        except (UnusableDatabase, Unavailable) as error:
            raise about(folder.database_name, error) from None
        after_restore_by_postgres(folder, clock_of(settings).now())
    print("Erasures and revocations in this folder's journal hold again, and nothing is sent twice.")


def insist_on_own_database(folder: DataFolder) -> None:
    """A new folder joins it here, or its first backup would later pass for SQLite data."""
    from storage.postgres import startup

    with folder.transaction("read") as db:
        installation = startup.installation_for(folder, db)
        if not catalog.tables(db):
            raise UnusableDatabase("it is empty; the bot makes its tables at its first start")
    if installation:
        whereabouts.write(folder, installation)


def warnings(folder: DataFolder) -> list[str]:
    from storage.postgres import server

    with folder.transaction("read") as db:
        return server.warnings(db)


def _tell_of(mended: Sequence[object]) -> None:
    for misfit in mended:
        print(f"Mended: {misfit}.")
