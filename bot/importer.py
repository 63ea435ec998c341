"""Applies the imports that are staged in the data folder, a step at a time, and resumes after a kill."""

import asyncio
import contextlib

from bot import transit
from bot.app import App
from bot.tasks import wait_for
from storage import imports

LOOK_SECONDS = 1  # the command line is another process, and cannot wake this one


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
            from bot import import_steps  # late: an idle bot does without every feature's records

            for path in staged:
                with contextlib.suppress(FileNotFoundError):  # its member was erased
                    if not await import_steps.apply_next(self._app, path):
                        path.unlink()

    async def _release_orphans(self) -> None:
        """A restore can bring back an import whose file is gone, and scoring would wait for it for good."""
        for name, user_id in await self._app.db.read(imports.unfinished):
            if not (self._app.db.folder.imports / name).exists():
                from bot import import_steps

                await import_steps.abandon(self._app, name, user_id or 0, import_steps.STOPPED, {})
