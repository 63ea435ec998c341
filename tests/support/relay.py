"""The real relay, with a function of the test's in place of Discord."""

import asyncio
import contextlib
from types import SimpleNamespace

from bot.delivery.relay import Relay


@contextlib.asynccontextmanager
async def relay_sending(app, send):
    relay = Relay(app, SimpleNamespace(send=send))
    running = asyncio.create_task(relay.run())
    try:
        yield relay
    finally:
        running.cancel()
        await relay.abandon()
