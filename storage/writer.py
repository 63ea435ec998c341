"""Units wait here for one connection, in order of who is waiting for them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import Any

from storage.batch import Batch, Queues, Unit

Commit = Callable[[Queues], Awaitable[Batch]]


class For(IntEnum):
    PERSON = 0
    SENDER = 1
    BACKGROUND = 2


class Writer:
    def __init__(self, commit: Commit, settle: Callable[[Batch, Commit], Awaitable[None]]) -> None:
        self._commit = commit
        self._settle = settle
        self._queues: Queues = tuple(deque() for _ in For)
        self._writing: asyncio.Task[None] | None = None

    @property
    def waiting(self) -> int:
        return sum(map(len, self._queues))

    def submit(
        self, whom: For, owner: int | None, work: Callable[..., Any], args: tuple[object, ...]
    ) -> asyncio.Future[Any]:
        waiter = asyncio.get_running_loop().create_future()
        self._queues[whom].append(Unit(owner, work, args, waiter))
        self.wake()
        return waiter

    def wake(self) -> None:
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def drain(self) -> None:
        while self._writing:
            await asyncio.shield(self._writing)

    async def _write(self) -> None:
        try:
            while True:
                batch = await self._commit(self._queues) if any(self._queues) else Batch()
                await self._settle(batch, self._commit)
                if not any(self._queues):
                    return
                await asyncio.sleep(0)  # those just answered may queue again in time for the next commit
        finally:
            self._writing = None
