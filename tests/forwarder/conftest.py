import pytest
from aiohttp.test_utils import TestServer

from bot.core.clock import Clock
from bot.forwarder.http import new_session
from bot.forwarder.rounds import Forwarder
from bot.forwarder.state import ForwarderStateFile, ForwardOptions, apply_options
from tests.forwarder.fakes import TOKEN, FakeServers
from tests.setup.conftest import (
    computer,
    discord,
)

__all__ = ["computer", "discord"]


@pytest.fixture
async def servers():
    """A fake ActivityWatch and bot, whose clock stands still until a test moves it."""
    clock = Clock()
    now = clock.real()
    clock.real = lambda: now
    servers = FakeServers(clock)
    async with TestServer(servers.app) as server:
        servers.url = f"http://127.0.0.1:{server.port}"
        yield servers


@pytest.fixture
def sleeps():
    return []


@pytest.fixture
async def start(servers, tmp_path, sleeps):
    """Each call is a fresh start from what is on disk."""

    async def sleep(seconds):
        sleeps.append(seconds)
        servers.clock.offset += round(seconds * 1000)

    def start(**options):
        store = ForwarderStateFile(tmp_path)
        state = apply_options(
            store.load(), ForwardOptions(servers.url, TOKEN, servers.url, **options), servers.clock.now()
        )
        return Forwarder(http, state, store, servers.clock, sleep, lambda: servers.reading)

    async with new_session() as http:
        yield start
