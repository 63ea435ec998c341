"""What `Database` needs of SQLite or PostgreSQL, and how SQLite gives it."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from storage import sqlite
from storage.batch import commit_batch, empty_log, read_snapshot
from storage.sqlite import ConnectionThread, DatabaseFile, Mode
from storage.writer import Commit

Read = Callable[[Callable[..., Any], tuple[object, ...]], Awaitable[Any]]

READERS = 3


@dataclass(frozen=True)
class Engine:
    """Each writer and each reader is a connection on a thread of its own."""

    writers: Sequence[Commit]
    readers: Sequence[Read]
    empty_log: Callable[[], Awaitable[bool]] | None = None


@contextlib.asynccontextmanager
async def open_sqlite(file: DatabaseFile) -> AsyncIterator[Engine]:
    async with contextlib.AsyncExitStack() as stack:

        async def connected(mode: Mode) -> ConnectionThread:
            thread = ConnectionThread(partial(file.connect, mode))
            await stack.enter_async_context(thread)
            await thread.call(sqlite.read_text_strictly)
            return thread

        with sqlite.faults_explained():
            # The writer closes last, because only it can fold the log into the file.
            writer = await connected("write")
            await writer.call(lambda connection: connection.execute("PRAGMA journal_mode = WAL").close())
            readers = [await connected("read") for _ in range(READERS)]
        yield Engine(
            [partial(writer.call, commit_batch)],
            [partial(reader.call, read_snapshot) for reader in readers],
            partial(writer.call, empty_log),
        )
