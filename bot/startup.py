"""Opens the data folder for one process, and waits while a disk, a lock or a server is in the way."""

import asyncio
import contextlib
import logging
import os
import shutil
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from aiohttp import web

import bot.features  # noqa: F401 - registers them
from bot.admin import owner
from bot.core import temp_files
from bot.core.app import App
from bot.core.clock import Clock
from bot.core.config import BadSetting, Settings, is_loopback
from bot.core.context import Installation
from bot.core.loops import wait_for
from bot.focus.categories import built_in_table
from bot.voice.personas import load_mood_rules, load_personas
from bot.web.server import metrics_response, taking_port
from domain.time import MINUTE, SECOND
from storage import files
from storage.database import engine_for, open_database
from storage.engine import Prepared
from storage.errors import DISK_ERROR, AlreadyRunning, SaveFailed, ShardTaken, Unavailable, cannot_use
from storage.folder import instance_lock

log = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 0.5, 30
MIN_FREE_BYTES = 2**20
WAITING = "The bot cannot open its database yet"


class StartCancelled(Exception):
    """The bot was told to stop while it waited for its database."""


@contextlib.asynccontextmanager
async def open_app(settings: Settings) -> AsyncIterator[App]:
    """Locks the data folder, brings its database up to date, and opens it."""
    make_data_folder(settings)
    installation, clock = installation_of(settings), clock_of(settings)
    # A command that only looks whether the bot runs holds the lock for a moment.
    lock = instance_lock(
        settings.data_dir, wait_seconds=1, advice="stop it first, or set another DAYKEEPER_DATA_DIR"
    )
    engine = engine_for(settings.folder)
    with lock, contextlib.ExitStack() as once_closed:
        _log_preparation(await engine.prepare_async(clock.now(), owner.announce_recovery))
        temp_files.discard_leftovers(settings.folder)
        once_closed.enter_context(engine.in_use())
        async with open_database(settings.folder) as db:
            app = App(settings, db, clock, installation)
            try:
                yield app
            finally:
                app.on_close.close()
                for worker in (app.chart_worker, app.upload_worker, app.export_worker, app.backup_worker):
                    worker.stop()


def make_data_folder(settings: Settings) -> None:
    os.umask(0o077)  # everything that we write is private to its owner
    try:
        files.make_folder(settings.data_dir)
    except OSError as error:
        raise BadSetting(
            f"DAYKEEPER_DATA_DIR must be a folder that can be written; {settings.data_dir}: {error.strerror}."
        ) from None


def installation_of(settings: Settings) -> Installation:
    """Reads the operator's files and settings into what use cases see of them."""
    return Installation(
        load_personas(settings.data_dir / "personas.yaml"),
        built_in_table(),
        load_mood_rules(settings.folder.mood_figures),
        settings.public_url,
        is_loopback(settings.public_url),
        settings.member_cap_mb * 10**6,
        settings.model_terms,
        settings.caps,
        settings.heartbeat_minutes * MINUTE,
        clock_of(settings).now(),
    )


def clock_of(settings: Settings) -> Clock:
    return Clock(round(settings.clock_offset * SECOND))


def _log_preparation(prepared: Prepared) -> None:
    if prepared.created:
        log.info("Created a new, empty database")
    if prepared.upgraded_after:
        log.info("Upgraded the database; as it was before, it is in %s", prepared.upgraded_after.path)
    if prepared.recovery:
        log.warning("%s", owner.recovered(prepared.recovery).text)
    if prepared.set_aside_in:
        log.warning("Files that could not be used are in %s, unchanged", prepared.set_aside_in)


@contextlib.asynccontextmanager
async def open_with_retries(
    opening: Callable[[Settings], contextlib.AbstractAsyncContextManager[T]],
    settings: Settings,
    stop: asyncio.Event,
) -> AsyncIterator[T]:
    """Enters `opening`, and tries again until it works or `stop` is set. Meanwhile HTTP answers 503."""
    async with contextlib.AsyncExitStack() as stack:
        async with contextlib.aclosing(_WaitingServer(settings)) as waiting:
            delay = FIRST_RETRY_SECONDS
            while True:
                try:
                    opened = await stack.enter_async_context(opening(settings))
                    break
                except ShardTaken:
                    raise
                except AlreadyRunning:
                    if not waiting.cause:  # else it is a command of the operator's, such as a restore
                        raise
                except (Unavailable, SaveFailed, OSError) as error:
                    await waiting.report(_cause_worth_waiting_for(settings, error))
                await wait_for(stop, delay)
                if stop.is_set():
                    raise StartCancelled
                delay = min(2 * delay, MAX_RETRY_SECONDS)
        yield opened


def _cause_worth_waiting_for(settings: Settings, error: Exception) -> str:
    """Returns the cause in words, or raises it where waiting would not help, as at a first start."""
    folder, cause = settings.folder, getattr(error, "strerror", None) or str(error)
    with contextlib.suppress(OSError):
        if cause == DISK_ERROR and shutil.disk_usage(folder.root).free < MIN_FREE_BYTES:
            cause = "the disk is full"  # which SQLite does not say when it cannot make its log's index
    if not engine_for(folder).is_worth_waiting_for(error):
        raise cannot_use(folder.root, Unavailable(cause)) from None
    return cause


class _WaitingServer:
    """Holds the bot's port, so that senders are asked to retry and a supervisor sees it alive."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._runner = web.ServerRunner(web.Server(self._respond, access_log=None), shutdown_timeout=1)
        self.cause = ""

    async def report(self, cause: str) -> None:
        known, self.cause = self.cause, cause
        if not known:
            async with taking_port(self._runner, self._settings):
                await web.TCPSite(self._runner, self._settings.host, self._settings.port).start()
        if cause != known:
            what = engine_for(self._settings.folder).location
            log.error("Cannot use %s: %s. I'll start once that is mended.", what, cause)

    async def aclose(self) -> None:
        if self._runner.sites:
            await self._runner.cleanup()

    async def _respond(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/healthz":
            return web.json_response({"status": "ok"})
        if request.path == "/metrics":
            return metrics_response()
        error = f"{WAITING}: {self.cause}. Nothing was saved."
        return web.json_response({"error": error}, status=503, headers={"Retry-After": "30"})
