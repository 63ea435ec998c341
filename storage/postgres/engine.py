"""What `Database` needs, from PostgreSQL."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial

from storage.engine import READERS, Engine
from storage.peers import Peers
from storage.postgres.line import Line
from storage.postgres.units import commit_next, read_snapshot

# Several, so that a lock in another process, or a sync, holds up only a part of the owners.
WRITERS = 4
# A process that freezes within a unit loses its connection, and with it its locks, before others give up.
_FOR_WRITING = "idle_in_transaction_session_timeout = '10s'", "lock_timeout = '15s'"


@contextlib.asynccontextmanager
async def open_postgres(url: str, peers: Peers) -> AsyncIterator[Engine]:
    writers = [Line(url, *_FOR_WRITING) for _ in range(WRITERS)]
    readers = [Line(url) for _ in range(READERS)]
    try:
        yield Engine(
            [partial(line.call, commit_next, peers) for line in writers],
            [partial(line.call, read_snapshot, peers.me) for line in readers],
        )
    finally:
        for line in (*writers, *readers):
            await line.aclose()
