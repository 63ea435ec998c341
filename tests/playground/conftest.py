import asyncio
import os
from contextlib import asynccontextmanager

import aiohttp
import discord as library
import pytest
from playwright.async_api import expect

from playground.screenshot import find_chromium
from playground.standin.server import StandIn
from tests.playground.sample_bot import SampleBot

needs_chromium = pytest.mark.skipif(
    not find_chromium() and os.environ.get("CI") != "true", reason="No Chromium on PATH"
)
expect.set_options(timeout=30_000)


@pytest.fixture
async def standin(monkeypatch):
    # The sample bot points the library at the stand-in; other tests must find it as it was.
    socket = library.gateway.DiscordWebSocket
    monkeypatch.setattr(library.http.Route, "BASE", library.http.Route.BASE)
    monkeypatch.setattr(socket, "DEFAULT_GATEWAY", socket.DEFAULT_GATEWAY)
    async with StandIn() as standin:
        yield standin


@pytest.fixture(autouse=True)
def unpaced(monkeypatch):
    monkeypatch.setattr("playground.controls.QUARTER_PAUSE_SECONDS", 0)


@pytest.fixture
def hall(standin):
    return standin.add_server("Study Hall")


@pytest.fixture
def ada(standin, hall):
    return standin.add_person("Ada", hall)


@asynccontextmanager
async def connected(standin, intents=None):
    async with SampleBot(standin.api_url, standin.gateway_url, intents) as bot:
        await bot.login(standin.token)
        running = asyncio.create_task(bot.connect())
        await asyncio.wait_for(bot.wait_until_ready(), 20)
        yield bot
    await running


@pytest.fixture
async def client(standin, ada):
    async with connected(standin) as bot:
        yield bot


@pytest.fixture
async def api(standin):
    """Sends a bare request, and returns its status and JSON."""
    async with aiohttp.ClientSession(headers={"Authorization": f"Bot {standin.token}"}) as session:

        async def request(method, path, body=None, **options):
            async with session.request(method, standin.api_url + path, json=body, **options) as response:
                request.headers = response.headers
                return response.status, await response.json() if response.status != 204 else None

        yield request
