"""Once the bot has connected, nearly all that it holds is code and tables, which stay to the end."""

import contextlib
import ctypes
import functools
import gc

from bot.client import Daykeeper

# Above what a full house of requests holds, so that most are gone before the collector looks.
YOUNG_OBJECTS = 5_000


@functools.cache
def settle() -> None:
    gc.freeze()  # or each full collection would walk all of it, while a command waits
    gc.set_threshold(YOUNG_OBJECTS)
    with contextlib.suppress(AttributeError, OSError, TypeError):  # only glibc has this
        ctypes.CDLL(None).malloc_trim(0)  # gives back what starting needed


async def setup(bot: Daykeeper) -> None:
    async def on_shard_connect(_: int) -> None:
        settle()

    bot.add_listener(on_shard_connect)
