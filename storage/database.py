"""The one way to change state, and the way to read it."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from storage import sqlite, tombstones
from storage.batch import Batch, Unit
from storage.engine import Engine, Read, open_sqlite
from storage.errors import SaveFailed, Unreachable
from storage.folder import DataFolder
from storage.memory import index
from storage.memory.lookup import DamagedIndex
from storage.peers import Peers, Share
from storage.session import Session, Signal
from storage.writer import Commit, For, Writer

P = ParamSpec("P")
T = TypeVar("T")

ERASURE_RETRY_SECONDS = 5


class Database:
    def __init__(self, folder: DataFolder, engine: Engine, peers: Peers) -> None:
        self.folder = folder
        self.peers = peers
        self._empty_log = engine.empty_log
        self._writers = [Writer(commit, self._settle) for commit in engine.writers]
        self._readers: asyncio.Queue[Read] = asyncio.LifoQueue()
        for reader in engine.readers:
            self._readers.put_nowait(reader)
        self._erasure_retry: asyncio.TimerHandle | None = None
        self._erasure_unfinished = True  # the last process may have been killed in the middle of one
        self.signals = {signal: asyncio.Event() for signal in Signal}
        self.failure: SaveFailed | None = (
            None  # from a failed write, or a lost server, until a write succeeds
        )
        self.damaged = False
        self.troubled = asyncio.Event()  # set when either of those two is
        self.changes = 0  # commits that changed a member's or a server's data
        self.on_commit: Callable[[float, int], None] = lambda seconds, units: None

    @property
    def waiting(self) -> int:
        return sum(writer.waiting for writer in self._writers)

    async def transact(
        self, owner: int | None, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs `work` on a writer's thread and returns once its changes are durable.

        `owner` is the member or server that it changes. One owner's units run one at a time, in every
        process. `work` may be run more than once, and is run even if its caller is cancelled.
        """
        result: T = await self._submit(For.PERSON, owner, work, args, kwargs)
        return result

    async def transact_for_sender(
        self, owner: int | None, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `transact`, for a webhook: whatever a person is waiting for goes first."""
        result: T = await self._submit(For.SENDER, owner, work, args, kwargs)
        return result

    async def transact_patiently(
        self, owner: int | None, work: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `transact`, for background work, which goes last."""
        result: T = await self._submit(For.BACKGROUND, owner, work, args, kwargs)
        return result

    async def read(self, query: Callable[Concatenate[Session, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `query` on one snapshot, on a read-only connection."""
        try:
            return await self._read(partial(query, **kwargs), args)
        except DamagedIndex:
            await self.transact(None, index.start_over)
            return await self._read(partial(query, **kwargs), args)

    def report_damage(self) -> None:
        self.damaged = True
        self.troubled.set()

    async def drain(self) -> None:
        for writer in self._writers:
            await writer.drain()
        if self._erasure_retry:
            self._erasure_retry.cancel()

    def _report_failure(self, failure: SaveFailed) -> None:
        self.failure = failure
        self.troubled.set()

    async def _read(self, query: Callable[..., T], args: tuple[object, ...]) -> T:
        reader = await self._readers.get()
        try:
            result: T = await reader(query, args)
        except Exception as error:
            if isinstance(error, Unreachable):  # requests end at their first read, so no write finds out
                self._report_failure(error)
            elif sqlite.fault(error) == sqlite.DAMAGE:
                self.report_damage()
            raise
        finally:
            self._readers.put_nowait(reader)
        return result

    def _submit(
        self,
        whom: For,
        owner: int | None,
        work: Callable[..., Any],
        args: tuple[object, ...],
        kwargs: dict[str, Any],
    ) -> asyncio.Future[Any]:
        # Always the same writer for an owner, so that their units keep their order.
        writer = self._writers[Share.number_of(owner or 0, len(self._writers))]
        return writer.submit(whom, owner, partial(work, **kwargs) if kwargs else work, args)

    async def _settle(self, batch: Batch, commit: Commit) -> None:
        if Signal.ERASED in batch.signals or (self._erasure_unfinished and not self._erasure_retry):
            await self._finish_erasure(commit)
        if batch.failure:
            self._report_failure(batch.failure)
        elif batch.wrote:
            self.failure = None
            self.changes += any(unit.owner for unit in batch.units)
            self.on_commit(batch.seconds, len(batch.units))
        for unit in batch.units:
            self._answer(unit)
        for signal in batch.signals:
            self.signals[signal].set()

    def _answer(self, unit: Unit) -> None:
        if isinstance(unit.error, SaveFailed) and str(unit.error) == sqlite.DAMAGE:
            self.report_damage()
        if unit.waiter.done():
            return
        if unit.error:
            unit.waiter.set_exception(unit.error)
        else:
            unit.waiter.set_result(unit.result)

    async def _finish_erasure(self, commit: Commit) -> None:
        """Before anyone is told: tombstones go to the journal, and erased text leaves index and log."""
        journal = Unit(None, tombstones.move_to_journal, (self.folder,), waiter=None)
        sweep = Unit(None, index.sweep, (), waiter=None)
        batch = await commit((deque([journal]), deque([sweep])))
        if sweep.error and not batch.failure:  # the index is damaged, and can be built again
            sweep = Unit(None, index.start_over, (), waiter=None)
            batch = await commit((deque([sweep]),))
            self.signals[Signal.INDEX].set()
        log_is_empty = await self._empty_log() if self._empty_log else True
        self._erasure_unfinished = not log_is_empty or bool(batch.failure or journal.error or sweep.error)
        if self._erasure_unfinished and not self._erasure_retry:
            self._erasure_retry = asyncio.get_running_loop().call_later(
                ERASURE_RETRY_SECONDS, self._retry_erasure
            )

    def _retry_erasure(self) -> None:
        self._erasure_retry = None
        self._writers[0].wake()


@contextlib.asynccontextmanager
async def open_database(folder: DataFolder) -> AsyncIterator[Database]:
    """Opens what `startup.prepare` has made ready."""
    if folder.url:
        from storage.postgres.engine import open_postgres

        opening = open_postgres(folder.url, peers := Peers())
    else:
        opening, peers = open_sqlite(folder.database), Peers(me=0)
    async with opening as engine:
        database = Database(folder, engine, peers)
        try:
            yield database
        finally:
            await database.drain()
