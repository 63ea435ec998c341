"""Answers `/metrics`. It needs no token, so any number of scrapes cost one bounded read a second."""

import asyncio
import contextlib
import logging
import math
import shutil
import time
from collections.abc import Callable

import prometheus_client
from aiohttp import web

from bot import metrics
from bot.app import App
from bot.logs import describe
from domain.time import DAY, SECOND
from storage import backlog, backups, model_tasks
from storage.session import Session

log = logging.getLogger(__name__)

FRESH_SECONDS = 1
PATIENCE_SECONDS = 2


def exposition() -> web.Response:
    content_type = {"Content-Type": prometheus_client.CONTENT_TYPE_LATEST}
    return web.Response(body=prometheus_client.generate_latest(), headers=content_type)


class Scrape:
    def __init__(self, app: App, connected: Callable[[], bool]) -> None:
        self._app = app
        self._connected = connected
        self._measuring: asyncio.Task[None] | None = None
        self._began = -math.inf

    async def answer(self, _: web.Request) -> web.Response:
        now, db = time.monotonic(), self._app.db
        if not self._measuring or (self._measuring.done() and now - self._began >= FRESH_SECONDS):
            self._measuring, self._began = asyncio.create_task(self._measure()), now
        # A read that hangs is left to end by itself, and no second one joins it.
        await asyncio.wait([self._measuring], timeout=max(0, self._began + PATIENCE_SECONDS - now))
        if not self._measuring.done():
            metrics.forget_what_was_read()
        metrics.QUEUE_DEPTH.labels("writer").set(db.waiting)
        metrics.SAVING.set(db.failure is None)
        metrics.CONNECTED.set(self._connected())
        return exposition()

    async def _measure(self) -> None:
        await asyncio.to_thread(self._look_at_the_folder)
        try:
            waiting, model_calls = await self._app.db.read(_read, self._app.clock.now())
        except Exception as error:
            log.debug("The database cannot be read for /metrics: %s", describe(error))
            metrics.forget_what_was_read()
            return
        metrics.READABLE.set(1)
        for queue, depth in waiting.depths.items():
            metrics.QUEUE_DEPTH.labels(queue).set(depth)
        metrics.JOB_LAG.set(waiting.job_lag / SECOND)
        metrics.MODEL_CALLS_TODAY.set(model_calls)

    def _look_at_the_folder(self) -> None:
        folder, free, newest = self._app.settings.folder, math.nan, math.nan
        with contextlib.suppress(OSError):
            free = shutil.disk_usage(folder.root).free
            newest = next((backup.taken_at / SECOND for backup in backups.listed(folder)), 0)
        metrics.DISK_FREE.set(free)
        metrics.LAST_BACKUP.set(newest)


def _read(db: Session, now: int) -> tuple[backlog.Backlog, int]:
    return backlog.measure(db, now), model_tasks.total_on(db, now // DAY)
