"""The forwarder's loop. About once a minute, a round sends the bot whatever is new."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from datetime import datetime
from typing import Self, TypeVar

import aiohttp
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from bot.core.clock import Clock
from bot.core.words import counted
from bot.focus.categories import built_in_table
from bot.forwarder import sending
from bot.forwarder.activitywatch import SETTLE_TIME, ActivityWatch, DayBatch, unsent_batches
from bot.forwarder.http import RetryLater, TokenRefused
from bot.forwarder.sending import BotClient, BotClockBehind, OutgoingSpan, SensorReading
from bot.forwarder.state import BucketCursor, ForwarderState, ForwarderStateFile
from domain.focus.rules import WindowClassifier
from domain.time import HOUR, MINUTE, SECOND, local

log = logging.getLogger(__name__)
T = TypeVar("T")

# Rounds fall this long after each whole minute. The one after a quarter hour's end then has all of
# that quarter, well before the bot scores it.
AFTER_THE_MINUTE = SETTLE_TIME + 10 * SECOND
MAX_RETRIES = 5
MIN_BACKLOG_FOR_BAR = 6 * HOUR


class Forwarder:
    def __init__(
        self,
        http: aiohttp.ClientSession,
        state: ForwarderState,
        state_file: ForwarderStateFile,
        clock: Clock,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
        sensors: Callable[[], SensorReading | None] = sending.read_sensors,
    ) -> None:
        self._state, self._file, self._clock, self._sleep = state, state_file, clock, sleep
        self._source = ActivityWatch(http, state.aw_url, state.aw_key)
        self._bot = BotClient(http, state.url, state.token)
        self._sensors = sensors
        self._last_reading: SensorReading | None = None
        self._reported_at = 0
        self._report_failure = ""
        self.unusable = 0

    async def fetch_rules(self) -> None:
        self._state.rules = await self._bot.get_rules()

    async def run_round(self) -> int:
        """Returns how many events the bot accepted. A cursor moves only past what the bot has saved."""
        now, sent = self._clock.now(), 0
        await self._with_retries(self.fetch_rules)
        await self._report_sensors(now)  # first, so that it is sent even while ActivityWatch is down
        with BackfillProgress(now) as progress:
            async for batch in unsent_batches(self._source, self._state, now):
                if any(batch.spans.values()):
                    progress.begin(batch.start)
                    sent += await self._deliver(batch, now)
                self.unusable += batch.unusable
                self._save_cursors(batch.cursors)
                progress.advance(batch.end, sent)
        self._save_cursors({})  # the rules are remembered even where nothing was new
        return sent

    async def preview(self) -> AsyncIterator[OutgoingSpan]:
        """Yields what a round would send, by the rules last fetched."""
        now = self._clock.now()
        async for batch in unsent_batches(self._source, self._state, now):
            self.unusable += batch.unusable
            for item in self._redact(batch, now):
                yield item

    async def run_forever(self) -> None:
        """Runs rounds until the token is refused. A failure is logged when it begins, not every minute."""
        last_failure: str | None = None
        while True:
            failure, wait = "", None
            try:
                sent = await self.run_round()
                if last_failure != "":
                    log.info("Up to date, after sending %s.", counted(sent, "event"))
            except TokenRefused:
                raise
            except RetryLater as error:
                failure, wait = str(error), error.retry_seconds
                if failure != last_failure:
                    log.warning("%s Nothing is lost; I keep trying.", failure)
            except Exception as error:
                failure = type(error).__name__
                if failure != last_failure:
                    log.exception("A round failed; I keep trying.")
            last_failure = failure
            await self._sleep(wait or seconds_to_next_round(self._clock.now()))

    async def _report_sensors(self, now: int) -> None:
        """Posts a reading if one is due. A failure is only logged: the next round has a fresher reading."""
        reading = self._sensors()
        if reading is None or not sending.is_report_due(reading, self._last_reading, now - self._reported_at):
            return
        try:
            await self._bot.post_reading(reading)
        except RetryLater as failure:
            if str(failure) != self._report_failure:
                log.warning("%s", failure)
            self._report_failure = str(failure)
        else:
            self._last_reading, self._reported_at, self._report_failure = reading, now, ""

    async def _deliver(self, batch: DayBatch, now: int) -> int:
        async def attempt() -> int:
            await self.fetch_rules()  # each time, so that a rule added during a backfill holds at once
            return await self._bot.post_spans(self._redact(batch, now))

        try:
            return await self._with_retries(attempt)
        except BotClockBehind as behind:
            reached = {name: min(cursor.until, behind.sent_until) for name, cursor in batch.cursors.items()}
            self._save_cursors({name: BucketCursor(until=until) for name, until in reached.items()})
            raise

    async def _with_retries(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Retries after the wait that the bot asks for, since a backfill can run into the rate limit."""
        for _ in range(MAX_RETRIES):
            try:
                return await attempt()
            except RetryLater as failure:
                if not failure.retry_seconds or failure.retry_seconds * SECOND > MINUTE:
                    raise
                await self._sleep(failure.retry_seconds)
        return await attempt()

    def _redact(self, batch: DayBatch, now: int) -> Sequence[OutgoingSpan]:
        judge = WindowClassifier(built_in_table(), self._state.rules or ())
        return sending.redact_for_sending(batch.spans, batch.tabs, judge, now)

    def _save_cursors(self, cursors: dict[str, BucketCursor]) -> None:
        self._state.places |= cursors
        try:
            self._file.save(self._state)
        except OSError as error:
            raise RetryLater(f"Cannot keep my place in {self._file.path}: {error.strerror}.") from None


class BackfillProgress:
    """A progress bar that appears only when there is much to catch up on."""

    def __init__(self, now: int) -> None:
        self._now = now
        self._start = now
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._bar:
            if failure is None:
                self._bar.update(self._bar.task_ids[0], completed=self._now - self._start)
            self._bar.stop()

    def begin(self, start: int) -> None:
        if self._bar or self._now - start < MIN_BACKLOG_FOR_BAR:
            return
        self._start = start
        columns = BarColumn(), TaskProgressColumn(), "{task.fields[sent]:,} events", TimeRemainingColumn()
        self._bar = Progress(
            f"Catching up from {local_time(start):%Y-%m-%d}", *columns, console=Console(stderr=True)
        )
        self._bar.add_task("", total=self._now - start, sent=0)
        self._bar.start()

    def advance(self, at: int, sent: int) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=at - self._start, sent=sent)


def seconds_to_next_round(now: int) -> float:
    return (MINUTE - (now - AFTER_THE_MINUTE) % MINUTE) / SECOND


def local_time(at: int) -> datetime:
    return local(at, "UTC").astimezone()
