"""One connection by which a process is known to live, holds its shards, and hears of the others' commits."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Sequence

from storage import peers
from storage.database import Database
from storage.errors import Unavailable
from storage.lock import ShardTaken
from storage.postgres import driver
from storage.postgres.driver import PostgresSession
from storage.postgres.line import Line
from storage.postgres.units import CHANNEL
from storage.session import Session, Signal

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
# The event loop keeps this connection busy. A process that is frozen or cut off is dropped after so long.
SILENCE = "idle_session_timeout = '15s'"
# Shard i of n is the lock (_SHARDS + n, i). Automatic sharding takes them all, as shard 0 of 0.
_SHARDS = 1_000
_WHAT_OTHERS_WAIT_FOR = [signal for signal in Signal if signal not in (Signal.BACKUP, Signal.ERASED)]
# A notice can be lost with its sender's connection, and the loops that wait for these have no timer.
_REPEATED, REPEAT_SECONDS = (Signal.MODEL, Signal.DEALS), 30
_TAKEN = (
    "Another Daykeeper on this database holds one of these shards, or has another DAYKEEPER_SHARD_COUNT; "
    "stop it first, or give each process the same count and its own DAYKEEPER_SHARD_IDS."
)


class Presence:
    def __init__(self, db: Database, line: Line, shard_count: int, shard_ids: Sequence[int]) -> None:
        self._db, self._line = db, line
        self._kind, self._shard_ids = _SHARDS + shard_count, shard_ids
        self._looked_at = self._repeated_at = 0.0

    async def join(self) -> None:
        self._note(await self._line.call(self._join))
        self._wake(_WHAT_OTHERS_WAIT_FOR)  # nothing was heard meanwhile

    async def keep(self) -> None:
        """Ends only with `ShardTaken`, where another process took a shard while this one was cut off."""
        while True:
            try:
                if not self._line.is_open:
                    await self.join()
                    log.info("PostgreSQL is back")
                heard, living = await self._line.call(self._listen)
            except ShardTaken:
                raise
            except Exception:
                await self._line.call(Line.hang_up)
                await asyncio.sleep(LOOK_SECONDS)
                continue
            self._wake(heard)
            if time.monotonic() - self._repeated_at >= REPEAT_SECONDS:
                self._repeated_at = time.monotonic()
                self._wake(_REPEATED)
            if living is not None:
                self._note(living)

    def _join(self, line: Line) -> list[int]:
        try:
            with driver.faults_explained():
                db = PostgresSession(line.connection())
                if not _lock(db, peers.PRESENT, self._db.peers.me):
                    raise Unavailable("PostgreSQL still holds this process's last connection")
                ours = all(_lock(db, self._kind, shard_id) for shard_id in self._shard_ids)
                kinds = {kind for kind, _ in db.rows(peers.HELD_LOCKS) if kind >= _SHARDS}
                if not ours or kinds != {self._kind}:
                    raise ShardTaken(_TAKEN)
                db.run(f"LISTEN {CHANNEL}")
                return peers.living(db)
        except BaseException:
            line.hang_up()
            raise

    def _listen(self, line: Line) -> tuple[list[Signal], list[int] | None]:
        connection, names = line.connection(), set[str]()
        for notice in connection.notifies(timeout=LOOK_SECONDS, stop_after=1):
            process, _, signals = notice.payload.partition(" ")
            if process != str(self._db.peers.me):
                names.update(signals.split())
        heard = [signal for signal in Signal if signal.name in names]
        if time.monotonic() - self._looked_at < LOOK_SECONDS:
            return heard, None
        self._looked_at = time.monotonic()
        return heard, peers.living(PostgresSession(connection))

    def _note(self, living: list[int]) -> None:
        if living != self._db.peers.living:
            self._db.peers.living = living
            log.info("Processes on this database: %s", len(living))
            self._wake(_WHAT_OTHERS_WAIT_FOR)

    def _wake(self, signals: Sequence[Signal]) -> None:
        for signal in signals:
            self._db.signals[signal].set()


def _lock(db: Session, kind: int, number: int) -> bool:
    return bool(db.value(f"SELECT pg_try_advisory_lock({kind:d}, {number:d})"))


@contextlib.asynccontextmanager
async def present(
    db: Database, url: str, shard_count: int | None, shard_ids: Sequence[int] | None
) -> AsyncIterator[Presence]:
    async with contextlib.aclosing(Line(url, SILENCE)) as line:
        presence = Presence(db, line, shard_count or 0, shard_ids or range(shard_count or 1))
        await presence.join()
        yield presence
