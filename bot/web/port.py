"""Taking the bot's port, and saying what to change where that fails."""

import contextlib
import errno
from collections.abc import AsyncIterator

from aiohttp import web

from bot.config import Settings


class CannotListen(Exception):
    """The text says what to change."""


@contextlib.asynccontextmanager
async def taking_port(runner: web.AppRunner | web.ServerRunner, settings: Settings) -> AsyncIterator[None]:
    await runner.setup()
    try:
        yield
    except OSError as error:
        await runner.cleanup()
        raise CannotListen(cannot_listen(error, settings.host, settings.port)) from None


def cannot_listen(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is in use; stop the program that holds it, or set another DAYKEEPER_PORT."
    if error.errno == errno.EACCES:
        return f"Port {port} needs more rights than this user has; set a DAYKEEPER_PORT above 1024."
    return f"{host} is not an address of this machine; set DAYKEEPER_HOST to one that is, such as 127.0.0.1."
