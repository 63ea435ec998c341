"""Checks of the port, of who holds it, and of the address that members are given."""

import asyncio
import errno
import json
from collections.abc import AsyncIterator

import aiohttp

from bot.config import Settings, is_loopback
from bot.setup.checks.finding import Finding, Level
from bot.waiting import WAITING
from bot.web.server import cannot_listen
from storage.folder import is_running


async def instance_and_port(settings: Settings) -> AsyncIterator[Finding]:
    running, port = _is_running(settings), settings.port
    if running:
        text = f"Daykeeper is already running on {settings.data_dir}; stop it before you start another."
        yield Finding(Level.NOTE, "Instance", text)
    else:
        yield Finding(Level.OK, "Instance", "No Daykeeper is running on this data folder.")
    try:
        listener = await asyncio.get_running_loop().create_server(asyncio.Protocol, settings.host, port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE or not await _answers_as_daykeeper(settings):
            yield Finding(Level.FAILED, "Port", cannot_listen(error, settings.host, port))
            return
        trouble = await _why_not_ready(settings)
        if trouble.startswith(WAITING):  # it does not hold the data folder meanwhile
            yield Finding(Level.FAILED, "Running bot", f"{trouble} It starts by itself once that is mended.")
        elif running:
            yield Finding(Level.OK, "Port", f"The running Daykeeper answers on port {port}.")
            if trouble:
                yield Finding(Level.FAILED, "Running bot", f"{trouble} Its log says more.")
        else:
            text = f"A Daykeeper on another data folder holds port {port}; stop it, or change DAYKEEPER_PORT."
            yield Finding(Level.FAILED, "Port", text)
        return
    listener.close()
    if running:
        text = f"The running Daykeeper is not on port {port}; restart it, so that these settings hold."
        yield Finding(Level.NOTE, "Port", text)
    else:
        yield Finding(Level.OK, "Port", f"Port {port} is free.")


async def public_address(settings: Settings) -> AsyncIterator[Finding]:
    url = settings.public_url
    if is_loopback(url):
        text = f"{url} works only on this machine; for other devices, set DAYKEEPER_PUBLIC_URL"
    elif not url.lower().startswith("https:"):
        text = f"{url} has no TLS, so tokens and titles can be read on the way; put a proxy before it"
    else:
        yield Finding(Level.OK, "Address", f"Members are given {url}.")
        return
    yield Finding(Level.NOTE, "Address", f"{text} as docs/operating.md shows.")


def _is_running(settings: Settings) -> bool:
    # Trying the lock would make its file.
    return (settings.data_dir / "daykeeper.lock").exists() and is_running(settings.data_dir)


async def _answers_as_daykeeper(settings: Settings) -> bool:
    """Many programs have a /healthz; only ours has these metrics."""
    return b"# TYPE daykeeper_" in await _fetch(settings, "/metrics")


async def _why_not_ready(settings: Settings) -> str:
    try:
        return str(json.loads(await _fetch(settings, "/readyz"))["error"]).removesuffix(" Nothing was saved.")
    except (ValueError, KeyError, TypeError):
        return ""


async def _fetch(settings: Settings, path: str) -> bytes:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as http,
            http.get(settings.local_url + path, allow_redirects=False) as response,
        ):
            return await response.read()
    except (aiohttp.ClientError, OSError):
        return b""
