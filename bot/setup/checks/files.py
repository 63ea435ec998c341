"""Checks of what is on disk. They create and change nothing, so they are safe beside a running bot."""

import os
import shutil
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from bot.config import Settings
from bot.formats.mood_rules import load_mood_rules
from bot.formats.personas import load_personas
from bot.setup import container
from bot.setup.checks.finding import Finding, Level
from domain.refusal import Refusal
from storage import backups, catalog, whereabouts
from storage.errors import Damaged, StorageError, Unavailable
from storage.folder import DataFolder
from storage.soundness import examine_folder

LITTLE_SPACE = 100 * 2**20


async def env_file(_: Settings) -> AsyncIterator[Finding]:
    path = Path.cwd() / ".env"
    if not path.is_file():
        yield Finding(Level.OK, "Settings", "Valid, from the environment; this folder has no .env.")
    elif os.name == "posix" and path.stat().st_mode & 0o044:
        yield Finding(Level.NOTE, "Settings", f"Other users can read {path}; run `chmod 600 .env`.")
    else:
        yield Finding(Level.OK, "Settings", f"Valid, from the environment and {path}.")


async def personas(settings: Settings) -> AsyncIterator[Finding]:
    try:
        found = load_personas(settings.data_dir / "personas.yaml")
    except Refusal as refusal:
        yield Finding(Level.FAILED, "Personas", f"{str(refusal).rstrip('.')}; correct or remove that file.")
    else:
        yield Finding(Level.OK, "Personas", f"{len(found.by_id)} to choose from.")


async def mood_figures(settings: Settings) -> AsyncIterator[Finding]:
    if (path := settings.folder.mood_figures).exists():
        try:
            load_mood_rules(path)
        except Refusal as refusal:
            yield Finding(Level.FAILED, "Mood", f"{str(refusal).rstrip('.')}; correct or remove that file.")
        else:
            yield Finding(Level.OK, "Mood", f"{path} is valid.")


async def volume(settings: Settings) -> AsyncIterator[Finding]:
    if where := container.peril(settings):
        text = (
            f"{settings.data_dir} is {where}, and is lost when this container is replaced; "
            "move it to a named volume as docs/operations.md shows."
        )
        yield Finding(Level.FAILED, "Volume", text)


async def data_folder(settings: Settings) -> AsyncIterator[Finding]:
    folder = settings.data_dir
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        text = f"{nearest} is not a folder that this user can write; set another DAYKEEPER_DATA_DIR."
        yield Finding(Level.FAILED, "Data folder", text)
    elif (free := shutil.disk_usage(nearest).free) < LITTLE_SPACE:
        text = f"Only {free // 2**20} MiB are free for {folder}; make room, or saving will fail."
        yield Finding(Level.FAILED, "Data folder", text)
    else:
        state = "can be written" if nearest == folder else "will be made at the first start"
        yield Finding(Level.OK, "Data folder", f"{folder} {state}.")


async def database(settings: Settings) -> AsyncIterator[Finding]:
    folder = settings.folder
    for finding in _postgres(folder) if folder.url else [_database(folder)]:
        yield finding


def _postgres(folder: DataFolder) -> Iterator[Finding]:
    """It reads no rows, which `daykeeper check` does."""
    from storage.postgres import server, soundness, startup

    try:
        with folder.transaction("read") as db:
            server.insist_on_fitness(db)
            fresh = not catalog.tables(db)
            pending = not fresh and soundness.pending(db)
            startup.installation_for(folder, db)
            if fresh:
                server.insist_on_right_to_create(db)
            notes, size = server.warnings(db), server.size(db)
    except StorageError as error:
        advice = "; start it, or correct DAYKEEPER_DATABASE_URL" * isinstance(error, Unavailable)
        yield Finding(Level.FAILED, "Database", f"Cannot use {folder.database_name}: {error}{advice}.")
        return
    state = "the first start makes its tables" if fresh else "the next start upgrades it" if pending else ""
    yield Finding(Level.OK, "Database", f"PostgreSQL answers, and {state or 'its tables are up to date'}.")
    if size > backups.DAILY_UP_TO:
        notes.append("It is too large for Daykeeper's own scheduled backups; see docs/backups.md.")
    if folder.database.path.exists():
        notes.append(f"{folder.database.path} is no longer used, and no erasure reaches it; delete it.")
    yield from (Finding(Level.NOTE, "Database", note) for note in notes)


def _database(folder: DataFolder) -> Finding:
    path = folder.database.path
    try:
        whereabouts.insist_on_sqlite(folder)
    except StorageError as error:
        return Finding(Level.FAILED, "Database", str(error))
    if not path.exists():
        if backups.listed(folder):
            return Finding(Level.NOTE, "Database", f"{path} is missing; the next start restores a backup.")
        return Finding(Level.OK, "Database", "It will be made at the first start.")
    if not os.access(path, os.R_OK | os.W_OK):
        return Finding(Level.FAILED, "Database", f"This user may not write {path}; change its owner or mode.")
    try:
        # Without a log beside it nobody has it open, and it is then read without leaving one behind.
        pending = examine_folder(folder, "pages", alone=True)
    except StorageError as error:
        advice = "; restore a backup" if isinstance(error, Damaged) else ""
        return Finding(Level.FAILED, "Database", f"Cannot use {path}: {error}{advice}.")
    return Finding(
        Level.OK, "Database", f"{path} is sound{'; the next start upgrades it' if pending else ''}."
    )
