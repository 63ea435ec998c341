"""The bot and the stand-in in the fuzzer's own process, where it sees which code an input reaches."""

import asyncio
import contextlib
import logging
import time
from pathlib import Path
from types import SimpleNamespace

import aiohttp

from bot.core.config import load_settings
from bot.core.jobs import JobRunner
from bot.core.workers import Worker
from bot.discord_io.client import Daykeeper
from bot.discord_io.gateway import configure_library, log_in
from bot.startup import open_app
from playground.process import free_port
from playground.standin.server import StandIn
from storage.session import Session
from tests.fuzz.target import assert_storable
from tests.support.spans import at

NOW = at("2026-03-06T12:00")


class Installation(logging.Handler):
    """The bot's error boundaries log what they catch, so a logged error is a find."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self._errors = []
        self._loop = asyncio.new_event_loop()
        self._open = contextlib.AsyncExitStack()
        logging.getLogger().addHandler(self)
        _check_every_parameter()
        Worker.run = _run_here
        self.wait_for(self._start())

    def emit(self, record):
        self._errors.append(record.exc_info[1] if record.exc_info else AssertionError(record.getMessage()))

    def wait_for(self, work):
        self._errors.clear()
        result = self._loop.run_until_complete(work)
        if self._errors:
            raise self._errors[0]
        return result

    async def _start(self):
        enter = self._open.enter_async_context
        self.discord = await enter(StandIn(rate_limits=False))
        self.discord.response_deadline = 600
        environment = {
            "DISCORD_API_URL": self.discord.api_url,
            "DISCORD_GATEWAY_URL": self.discord.gateway_url,
            "DAYKEEPER_DATA_DIR": "data",
            "DAYKEEPER_PORT": str(free_port()),
            "DAYKEEPER_RATE_LIMIT": "0",
            "DAYKEEPER_EMBEDDING_MODEL": "off",
            "DAYKEEPER_CLOCK_OFFSET": str(NOW / 1000 - time.time()),
        }
        settings = load_settings(environment, Path("none"))
        self.app = await enter(open_app(settings))
        self.jobs = JobRunner(self.app)

    async def connect(self):
        """Returns what the tests' `Stage` takes for a live bot."""
        discord, settings, enter = self.discord, self.app.settings, self._open.enter_async_context
        server = discord.add_server("Study Hall")
        configure_library(settings)
        self.http = await enter(aiohttp.ClientSession(settings.local_url))
        self.client = client = await enter(Daykeeper(self.app))
        await client.load_cogs()
        await client.web.start()
        await log_in(client, discord.token)
        loops = (client.connect, client.outbox_worker.run, *client.loops.values())
        self._tasks = [asyncio.create_task(loop()) for loop in loops]
        await client.wait_until_ready()
        return SimpleNamespace(discord=discord, server=server)


async def _run_here(_, function, *args, **kwargs):
    return b"a chart" if function.__name__ == "render" else function(*args, **kwargs)


def _check_every_parameter():
    """SQLite takes NUL and NaN without a word; PostgreSQL would not."""

    def checking(method):
        def checked(session, sql, *parameters):
            given = [list(parameters[0])] if method.__name__ == "run_many" else parameters
            return method(session, sql, *assert_storable(given))

        return checked

    for name in ("run", "run_many", "stream", "row"):
        setattr(Session, name, checking(getattr(Session, name)))
