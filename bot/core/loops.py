"""Background loops that restart after a failure."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from storage.errors import SaveFailed

log = logging.getLogger(__name__)

T = TypeVar("T")

RESTART_SECONDS = 2


async def keep_running(name: str, loop: Callable[[], Awaitable[None]]) -> None:
    """Restarts a background loop after any error, which discord.py's `tasks.loop` does not."""
    while True:
        try:
            await loop()
        except* SaveFailed:
            log.debug("%s waits for the database", name)
        except* Exception:
            log.exception("%s failed and will start again", name)
        await asyncio.sleep(RESTART_SECONDS)


async def retry_until_saved(work: Callable[[], Awaitable[T]], *, unless: Callable[[], bool]) -> T | None:
    """Repeats the work while saving fails, for an event that Discord sends only once."""
    while not unless():
        with contextlib.suppress(SaveFailed):
            return await work()
        await asyncio.sleep(RESTART_SECONDS)
    return None


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    """Returns when the event is set or the time is up."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
