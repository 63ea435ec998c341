"""One open page's WebSocket: a snapshot of what its person may see, then each change to it."""

import asyncio
from contextlib import suppress
from typing import Any

from aiohttp import web

from playground.stage import Stage
from playground.standin.errors import Json
from playground.standin.person import Person
from playground.web import views


class Feed:
    def __init__(self, stage: Stage, viewer: Person) -> None:
        self._stage = stage
        self._viewer = viewer
        self._events: asyncio.Queue[Json] = asyncio.Queue()
        self.socket = web.WebSocketResponse(timeout=1, compress=False)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        await self.socket.prepare(request)
        self._events.put_nowait({"snapshot": views.snapshot(self._stage, self._viewer)})
        self._stage.discord.watchers.append(self._notice)
        writer = asyncio.create_task(self._write_forever())
        try:
            async for _ in self.socket:  # The page sends nothing; reading is what notices that it has gone.
                pass
        finally:
            self._stage.discord.watchers.remove(self._notice)
            writer.cancel()
        return self.socket

    async def _write_forever(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_json(await self._events.get())

    def _notice(self, kind: str, subject: Any) -> None:
        stage, viewer = self._stage, self._viewer
        if kind == "message" and viewer.sees(subject):
            self._events.put_nowait({"message": views.message(stage, subject)})
        elif kind == "deleted" and viewer.sees(subject):
            self._events.put_nowait({"deleted": str(subject.id)})
        elif kind == "typing" and subject.permissions_of(viewer):
            self._events.put_nowait({"typing": str(subject.id)})
        elif kind == "voice":
            self._events.put_nowait({"voice": views.voice(stage)})
        elif kind == "status":
            self._events.put_nowait({"status": views.status(stage)})
        elif kind in ("channel", "commands", "afresh"):
            self._events.put_nowait({"snapshot": views.snapshot(stage, viewer)})
