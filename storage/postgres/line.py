"""A connection on a thread of its own, which is made again when it has dropped."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from storage.postgres import driver
from storage.postgres.driver import Connection

T = TypeVar("T")


class Line:
    def __init__(self, url: str, *settings: str) -> None:
        self._url, self._settings = url, settings
        self._thread = ThreadPoolExecutor(1, "postgres")
        self._connection: Connection | None = None

    @property
    def is_open(self) -> bool:
        """As far as is known: a drop shows only at the next use."""
        return self._connection is not None and not self._connection.closed

    def connection(self) -> Connection:
        """On its own thread only."""
        if self._connection is None or self._connection.closed:
            self._connection = driver.connect(self._url, *self._settings)
        return self._connection

    def hang_up(self) -> None:
        if self._connection:
            self._connection.close()

    async def call(self, function: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, self, *args)

    async def aclose(self) -> None:
        await self.call(Line.hang_up)
        self._thread.shutdown()
