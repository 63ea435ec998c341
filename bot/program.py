"""Starts the parts in order, and stops them so that everything accepted is finished."""

import asyncio
import contextlib
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable

import discord

from bot.app import App, open_app
from bot.client import Daykeeper
from bot.config import Settings
from bot.discord_io.gateway import hang_up, log_in, permanent_errors_explained, point_at
from bot.jobs import JobRunner
from bot.model_runner import ModelRunner
from bot.services.flows import lifecycle
from bot.services.mood import snapshots
from bot.setup import container
from bot.tasks import keep_running
from bot.waiting import StoppedWaiting, when_possible
from bot.web import operations
from domain.time import local
from storage.errors import SaveFailed
from storage.rooms import stays
from storage.writer import Priority

log = logging.getLogger(__name__)

DRAIN_SECONDS = 5

Loop = Callable[[], Awaitable[None]]


async def run(settings: Settings, token: str) -> None:
    stop = _stop_event(settings)
    point_at(settings)
    with contextlib.suppress(StoppedWaiting):
        await _serve(settings, token, stop)
    log.info("Stopped")


async def _serve(settings: Settings, token: str, stop: asyncio.Event) -> None:
    async with when_possible(_begun, settings, stop) as (app, keep_place), Daykeeper(app) as client:
        await client.load_cogs()
        runner = JobRunner(app)
        client.web.add_routes(operations.routes(app, lambda: client.connected, runner, client.outbox_worker))
        tasks: list[asyncio.Task[object]] = []

        def start(name: str, loop: Loop) -> None:
            tasks.append(asyncio.create_task(keep_running(name, loop)))

        async def talk_to_discord() -> None:
            with permanent_errors_explained():
                await log_in(client, token)
                client.maintenance.logged_in.set()
                start("The outbox worker", client.outbox_worker.run)
                start("The takeover of messages", client.outbox_worker.take_over_from_peers)
                start("The model runner", ModelRunner(app, client.api.show_typing).run)
                for name, loop in client.loops.items():
                    start(name, loop)
                await client.connect()

        # Webhooks are taken and days are scored even while Discord is away.
        await client.web.start()
        log.info("Data is in %s; webhooks are at %s", settings.data_dir, settings.public_url)
        start("The job runner", runner.run)
        start("The importer", client.importer.run)
        start("The backups", client.maintenance.back_up_hourly)
        start("The watch on the database", client.maintenance.watch)
        talking = asyncio.create_task(talk_to_discord())
        vital: list[asyncio.Task[object]] = [talking, asyncio.create_task(stop.wait()), *keep_place]
        tasks += vital
        try:
            for ended in (await asyncio.wait(vital, return_when=asyncio.FIRST_COMPLETED))[0]:
                ended.result()
        finally:
            await _drain(client)
            for task in tasks:
                task.cancel()
            await hang_up(talking)
            await asyncio.gather(*tasks, return_exceptions=True)
            await client.outbox_worker.abandon()
            await _take_owed_snapshots(app, "shutdown")
            await client.api.close()


@contextlib.asynccontextmanager
async def _begun(settings: Settings) -> AsyncIterator[tuple[App, list[asyncio.Task[None]]]]:
    """All that a start needs of the database, which may go away at any of these steps."""
    async with open_app(settings) as app, _among_peers(app) as keep_place:
        await _begin(app)
        yield app, keep_place


def _among_peers(app: App) -> contextlib.AbstractAsyncContextManager[list[asyncio.Task[None]]]:
    db, settings = app.db, app.settings
    return db.engine.join_peers(db.peers, db.signals, settings.shard_count, settings.shard_ids)


async def _begin(app: App) -> None:
    if await app.db.read(lifecycle.is_newly_restored):
        newest = discord.utils.time_snowflake(local(app.clock.real(), "UTC"))
        await app.db.transact(None, lifecycle.settle_after_restore, newest)
    await _take_owed_snapshots(app, "startup")
    await _lose_sight_of_rooms(app)
    await container.warn_of_peril(app)


async def _lose_sight_of_rooms(app: App) -> None:
    """Before any job runs: nobody saw who left while the bot was stopped."""
    ours = [stay for stay in await app.db.read(stays.every) if app.settings.shards.includes(stay.server_id)]
    if watched := [stay.member_id for stay in ours if stay.watched]:
        with contextlib.suppress(SaveFailed):
            await app.db.transact(None, stays.lose_sight, watched)


async def _take_owed_snapshots(app: App, kind: str) -> None:
    """One that cannot be saved now stays owed, and the decay job takes it."""

    async def take(member_id: int) -> None:
        await app.db.transact(
            member_id,
            lambda db: snapshots.take_if_owed(app.call(db, member_id), kind),
            priority=Priority.BACKGROUND,
        )

    with contextlib.suppress(SaveFailed):
        owed = filter(app.db.peers.share.includes, await app.db.read(lifecycle.owed_a_snapshot))
        await asyncio.gather(*map(take, owed), return_exceptions=True)


async def _drain(client: Daykeeper) -> None:
    client.stopping = True
    client.maintenance.stop()
    await client.web.stop()
    if client.in_flight:
        await asyncio.wait(client.in_flight, timeout=DRAIN_SECONDS)
    if client.connected:
        await client.outbox_worker.until_idle(DRAIN_SECONDS)


def _stop_event(settings: Settings) -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def request_stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended already
            loop.call_soon_threadsafe(stop.set)

    def stop_when_stdin_closes() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        request_stop()

    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if number := getattr(signal, name, None):
            if sys.platform == "win32":  # its event loop has no signal handlers
                signal.signal(number, request_stop)
            else:
                loop.add_signal_handler(number, stop.set)
    if settings.exit_with_stdin:
        threading.Thread(target=stop_when_stdin_closes, daemon=True).start()
    return stop
