"""Applies the imports that are staged in the data folder, a step at a time, and resumes after a kill."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from bot import transit
from bot.app import App
from bot.formats.imports.staging import SERVER_TAG, ending_of, step_at
from bot.services.flows import importing
from bot.tasks import wait_for
from domain.refusal import Refusal
from storage import imports
from storage.errors import SaveFailed

log = logging.getLogger(__name__)

LOOK_SECONDS = 1  # the command line is another process, and cannot wake this one
STOPPED = "The import stopped partway because of a fault on my side. Importing the file again is safe."


class Importer:
    def __init__(self, app: App) -> None:
        self._app = app
        self.wake = asyncio.Event()

    async def run(self) -> None:
        await self._release_orphans()
        while True:
            self.wake.clear()
            await self.apply_all()
            await wait_for(self.wake, LOOK_SECONDS)

    async def apply_all(self) -> None:
        """In turns, so that a large import keeps no small one waiting."""
        while staged := transit.staged(self._app.db.folder):
            for path in staged:
                with contextlib.suppress(FileNotFoundError):  # its member was erased
                    if not await self._step(path):
                        path.unlink()

    async def _release_orphans(self) -> None:
        """A restore can bring back an import whose file is gone, and scoring would wait for it for good."""
        for name, user_id in await self._app.db.read(imports.unfinished):
            if not (self._app.db.folder.imports / name).exists():
                await self._abandon(name, user_id or 0, STOPPED, {})

    async def _step(self, path: Path) -> bool:
        app, user_id = self._app, int(path.name.partition("-")[0])
        position = await app.db.read(imports.get, path.name)
        try:
            if position.finished_at or not (
                found := await asyncio.to_thread(step_at, path, position.applied)
            ):
                return False
            step, following = found
            apply = _applier(path.name)
            return await app.db.transact_patiently(
                user_id, lambda db: apply(app.call(db, user_id), path.name, step, position.applied, following)
            )
        except (SaveFailed, OSError):
            raise
        except Refusal as refusal:
            why = str(refusal)
        except Exception:
            log.exception("An import failed")
            why = STOPPED
        await self._abandon(path.name, user_id, why, await asyncio.to_thread(_reply_of, path))
        return False

    async def _abandon(self, name: str, user_id: int, why: str, reply_to: dict[str, object]) -> None:
        app = self._app
        await app.db.transact(
            user_id, lambda db: importing.abandon(app.call(db, user_id), name, why, reply_to)
        )


def _applier(name: str) -> Callable[..., bool]:
    """The name of a server's file starts with the server's id, where a member's would stand."""
    if not name.split("-")[1].startswith(SERVER_TAG):
        return importing.apply_step
    from bot.services.flows import server_importing  # few ever need its records in memory

    return server_importing.apply_step


def _reply_of(path: Path) -> dict[str, object]:
    try:
        return ending_of(path).reply_to
    except (TypeError, ValueError):  # the file itself is what is wrong
        return {}
