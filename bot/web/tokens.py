"""Looks up the tokens of all requests that arrive together in one query.

Nothing is remembered, and each query begins after its requests arrived. So a token that any
process has revoked is refused at once.
"""

import asyncio

from storage import sources
from storage.database import Database
from storage.sources import Holder


class Tokens:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._asked: list[tuple[str, asyncio.Future[Holder | None]]] = []
        self._reading: asyncio.Task[None] | None = None

    def holder_of(self, token_hash: str) -> asyncio.Future[Holder | None]:
        waiter = asyncio.get_running_loop().create_future()
        self._asked.append((token_hash, waiter))
        self._reading = self._reading or asyncio.create_task(self._read())
        return waiter

    async def _read(self) -> None:
        try:
            while self._asked:
                asked, self._asked = self._asked, []
                await self._answer(asked)
        finally:
            self._reading = None

    async def _answer(self, asked: list[tuple[str, asyncio.Future[Holder | None]]]) -> None:
        try:
            found = await self._db.read(sources.holders, {token_hash for token_hash, _ in asked})
        except Exception as error:
            for _, waiter in asked:
                if not waiter.done():
                    waiter.set_exception(error)
        else:
            for token_hash, waiter in asked:
                if not waiter.done():
                    waiter.set_result(found.get(token_hash))
