import pytest
from aiohttp.test_utils import TestServer

from bot.core.clock import Clock
from bot.forwarder.http import new_session
from bot.forwarder.rounds import Forwarder
from bot.forwarder.state import Choices, Store, chosen_state
from tests.forwarder.fakes import TOKEN, Ends
from tests.setup.conftest import (
    computer,
    discord,
)

__all__ = ["computer", "discord"]


@pytest.fixture
async def ends():
    """Their clock stands still until it is moved."""
    clock = Clock()
    now = clock.real()
    clock.real = lambda: now
    ends = Ends(clock)
    async with TestServer(ends.app) as server:
        ends.url = f"http://127.0.0.1:{server.port}"
        yield ends


@pytest.fixture
def naps():
    return []


@pytest.fixture
async def start(ends, tmp_path, naps):
    """Each call is a fresh start from what is on disk."""

    async def nap(seconds):
        naps.append(seconds)
        ends.clock.offset += round(seconds * 1000)

    def start(**options):
        store = Store(tmp_path)
        state = chosen_state(store.load(), Choices(ends.url, TOKEN, ends.url, **options), ends.clock.now())
        return Forwarder(http, state, store, ends.clock, nap, lambda: ends.reading)

    async with new_session() as http:
        yield start
