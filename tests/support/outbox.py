"""The real outbox worker, with a function of the test's in place of Discord."""

import asyncio
import contextlib
from types import SimpleNamespace

from bot.discord_io.outbox_worker import OutboxWorker


@contextlib.asynccontextmanager
async def outbox_worker_sending(app, send):
    outbox_worker = OutboxWorker(app, SimpleNamespace(send=send))
    running = asyncio.create_task(outbox_worker.run())
    try:
        yield outbox_worker
    finally:
        running.cancel()
        await outbox_worker.abandon()
