"""Checks of what is on disk. They create and change nothing, so they are safe beside a running bot."""

import os
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

from bot.config import Settings
from bot.formats.mood_rules import load_mood_rules
from bot.formats.personas import load_personas
from bot.setup import container
from bot.setup.checks.finding import Finding, Level
from domain.refusal import Refusal
from storage.database import engine_for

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
            "move it to a named volume as docs/operating.md shows."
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
    for level, text in engine_for(settings.folder).diagnose():
        yield Finding(Level[level], "Database", text)
