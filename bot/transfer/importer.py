"""Applies the imports that are staged in the data folder, a step at a time, and resumes after a kill."""

import asyncio
import contextlib

from bot.core import temp_files
from bot.core.app import App
from bot.core.loops import wait_for
from domain.time import HOUR, MINUTE
from storage import imports

LOOK_SECONDS = 1  # the command line is another process, and cannot wake this one
ORPHANS_EVERY, GIVEN_UP_AFTER = 10 * MINUTE, HOUR


class Importer:
    def __init__(self, app: App) -> None:
        self._app = app
        self.wake = asyncio.Event()
        self._still_since: dict[tuple[str, imports.Position], int] = {}

    async def run(self) -> None:
        clock, looked_at = self._app.clock, 0
        while True:
            if not looked_at or (
                self._app.db.engine.shared and abs(clock.now() - looked_at) >= ORPHANS_EVERY
            ):
                looked_at = clock.now()
                await self.release_orphans()
            self.wake.clear()
            await self.apply_all()
            await wait_for(self.wake, LOOK_SECONDS)

    async def apply_all(self) -> None:
        """In turns, so that a large import keeps no small one waiting."""
        while staged := temp_files.staged(self._app.db.folder):
            from bot.transfer import staging  # late: an idle bot does without every feature's records

            for path in staged:
                with contextlib.suppress(FileNotFoundError):  # its member was erased
                    if not await staging.apply_next(self._app, path):
                        path.unlink()

    async def release_orphans(self) -> None:
        """A restore can bring back an import whose file is gone, and scoring would wait for it for good.

        Among peers the file may be in another process's folder, so it must also have stood still for long.
        """
        folder, now = self._app.db.folder, self._app.clock.now()
        known, self._still_since = self._still_since, {}
        for name, user_id, position in await self._app.db.read(imports.unfinished):
            if not (folder.imports / name).exists():
                since = self._still_since[name, position] = known.get((name, position), now)
                if not self._app.db.engine.shared or now - since >= GIVEN_UP_AFTER:
                    from bot.transfer import staging

                    await staging.abandon_orphan(self._app, name, user_id, position)
