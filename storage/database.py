"""The one way to change state, and the way to read it."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from storage import sqlite, tombstones
from storage.batch import Batch, Unit, commit_batch, empty_log, read_snapshot
from storage.errors import SaveFailed
from storage.folder import DataFolder
from storage.memory import index
from storage.memory.lookup import DamagedIndex
from storage.session import Session, Signal
from storage.sqlite import Connection, ConnectionThread

P = ParamSpec("P")
T = TypeVar("T")

READERS = 3
ERASURE_RETRY_SECONDS = 5


class Database:
    def __init__(self, folder: DataFolder, writer: ConnectionThread, readers: list[ConnectionThread]) -> None:
        self.folder = folder
        self._writer = writer
        self._readers: asyncio.Queue[ConnectionThread] = asyncio.LifoQueue()
        for reader in readers:
            self._readers.put_nowait(reader)
        self._urgent: deque[Unit] = deque()
        self._patient: deque[Unit] = deque()
        self._writing: asyncio.Task[None] | None = None
        self._erasure_retry: asyncio.TimerHandle | None = None
        self._erasure_unfinished = True  # the last process may have been killed in the middle of one
        self.signals = {signal: asyncio.Event() for signal in Signal}
        self.failure: SaveFailed | None = None  # set from a failed write until one succeeds
        self.damaged = False
        self.troubled = asyncio.Event()  # set when either of those two is
        self.changes = 0  # commits that changed a member's or a server's data

    async def transact(
        self, owner: int | None, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs `work` on the writer's thread and returns once its changes are durable.

        `owner` is the one member or server that it changes. SQLite's single writer needs no lock
        for that; a database shared by several processes does. A cancelled caller's unit still runs.
        """
        result: T = await self._submit(self._urgent, owner, partial(work, **kwargs) if kwargs else work, args)
        return result

    async def transact_patiently(
        self, owner: int | None, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `transact`, for background work: whatever a person is waiting for goes first."""
        result: T = await self._submit(self._patient, owner, partial(work, **kwargs), args)
        return result

    async def read(self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` on one snapshot, on a read-only connection."""
        try:
            return await self._read(partial(query, **kwargs), args)
        except DamagedIndex:
            await self.transact(None, index.start_over)
            return await self._read(partial(query, **kwargs), args)

    async def _read(self, query: Callable[..., T], args: tuple[object, ...]) -> T:
        reader = await self._readers.get()
        try:
            result: T = await reader.call(read_snapshot, query, args)
        except Exception as error:
            if sqlite.fault(error) == sqlite.DAMAGE:
                self.report_damage()
            raise
        finally:
            self._readers.put_nowait(reader)
        return result

    def report_damage(self) -> None:
        self.damaged = True
        self.troubled.set()

    async def drain(self) -> None:
        while self._writing:
            await asyncio.shield(self._writing)
        if self._erasure_retry:
            self._erasure_retry.cancel()

    def _submit(
        self, queue: deque[Unit], owner: int | None, work: Callable[..., Any], args: tuple[object, ...]
    ) -> asyncio.Future[Any]:
        waiter = asyncio.get_running_loop().create_future()
        queue.append(Unit(owner, work, args, waiter))
        self._start_writing()
        return waiter

    def _start_writing(self) -> None:
        if self._writing is None:
            self._writing = asyncio.create_task(self._write())

    async def _write(self) -> None:
        try:
            while True:
                batch = Batch()
                if self._urgent or self._patient:
                    batch = await self._writer.call(commit_batch, (self._urgent, self._patient))
                if Signal.ERASED in batch.signals or (self._erasure_unfinished and not self._erasure_retry):
                    await self._finish_erasure()
                self._settle(batch)
                if not (self._urgent or self._patient):
                    return
                await asyncio.sleep(0)  # those just answered may queue again in time for the next commit
        finally:
            self._writing = None

    async def _finish_erasure(self) -> None:
        """Before anyone is told: tombstones go to the journal, and erased text leaves index and log."""
        journal = Unit(None, tombstones.move_to_journal, (self.folder,), waiter=None)
        sweep = Unit(None, index.sweep, (), waiter=None)
        batch = await self._writer.call(commit_batch, (deque([journal]), deque([sweep])))
        if sweep.error:  # the index is damaged, and can be built again
            sweep = Unit(None, index.start_over, (), waiter=None)
            batch = await self._writer.call(commit_batch, (deque([sweep]),))
            self.signals[Signal.SEARCH].set()
        self._erasure_unfinished = not await self._writer.call(empty_log) or bool(
            batch.failure or journal.error or sweep.error
        )
        if self._erasure_unfinished and not self._erasure_retry:
            self._erasure_retry = asyncio.get_running_loop().call_later(
                ERASURE_RETRY_SECONDS, self._retry_erasure
            )

    def _retry_erasure(self) -> None:
        self._erasure_retry = None
        self._start_writing()

    def _settle(self, batch: Batch) -> None:
        if batch.failure:
            self.failure = batch.failure
            self.troubled.set()
        elif batch.wrote:
            self.failure = None
            self.changes += any(unit.owner for unit in batch.units)
        for unit in batch.units:
            error = batch.failure or unit.error
            if isinstance(error, SaveFailed) and str(error) == sqlite.DAMAGE:
                self.report_damage()
            if unit.waiter.done():
                continue
            if error:
                unit.waiter.set_exception(error)
            else:
                unit.waiter.set_result(unit.result)
        for signal in batch.signals:
            self.signals[signal].set()


@contextlib.asynccontextmanager
async def open_database(folder: DataFolder) -> AsyncIterator[Database]:
    """Opens what `startup.prepare` has made ready."""
    async with contextlib.AsyncExitStack() as stack:

        async def connected(connector: Callable[[], Connection]) -> ConnectionThread:
            thread = ConnectionThread(connector)
            await stack.enter_async_context(thread)
            return thread

        with sqlite.faults_explained():
            # The writer closes last, because only it can fold the log into the file.
            writer = await connected(partial(folder.database.connect, "write"))
            await writer.call(lambda connection: connection.execute("PRAGMA journal_mode = WAL").close())
            readers = [await connected(partial(folder.database.connect, "read")) for _ in range(READERS)]
        database = Database(folder, writer, readers)
        stack.push_async_callback(database.drain)
        yield database
