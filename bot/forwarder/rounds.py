"""A round sends what is new. The forwarder is rounds, about a minute apart."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from datetime import datetime
from typing import Self

import aiohttp
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from bot.core.clock import Clock
from bot.focus.categories import built_in_table
from bot.forwarder.activitywatch import SETTLING, ActivityWatch, Batch, stretches
from bot.forwarder.http import TokenRefused, Trouble
from bot.forwarder.sending import (
    BotClockBehind,
    Item,
    Reading,
    Receiver,
    Sensors,
    event_data,
    is_due,
    read_sensors,
    safe_to_send,
)
from bot.forwarder.state import BucketCursor, ForwarderState, Store
from domain.focus.rules import Judge
from domain.time import HOUR, MINUTE, SECOND, local

log = logging.getLogger(__name__)

# Rounds fall this long after each whole minute. The one after a quarter hour's end then has all of
# that quarter, well before the bot scores it.
AFTER_THE_MINUTE = SETTLING + 10 * SECOND
MAX_WAITS_PER_STRETCH = 5

Sleep = Callable[[float], Awaitable[None]]


WORTH_A_BAR = 6 * HOUR


class Forwarder:
    def __init__(
        self,
        http: aiohttp.ClientSession,
        state: ForwarderState,
        store: Store,
        clock: Clock,
        sleep: Sleep = asyncio.sleep,
        sensors: Sensors = read_sensors,
    ) -> None:
        self._state, self._store, self._clock, self._sleep = state, store, clock, sleep
        self._source = ActivityWatch(http, state.aw_url, state.aw_key)
        self._receiver = Receiver(http, state.url, state.token)
        self._sensors = sensors
        self._last_reading: Reading | None = None
        self._reported_at = 0
        self._report_trouble = ""
        self.unusable = 0

    async def learn_rules(self) -> None:
        self._state.rules = await self._receiver.rules()

    async def round(self) -> int:
        """Returns how many events the bot took. The place moves only past what the bot has saved."""
        now, sent = self._clock.now(), 0
        await self._with_retries(self.learn_rules)
        await self._report_sensors(now)  # first, so that it goes also while ActivityWatch is away
        with Backfill(now) as backfill:
            async for stretch in stretches(self._source, self._state, now):
                if any(stretch.read.values()):
                    backfill.begin(stretch.start)
                    sent += await self._deliver(stretch, now)
                self.unusable += stretch.unusable
                self._move_to(stretch.places)
                backfill.reach(stretch.end, sent)
        self._move_to({})  # the rules are remembered even where nothing was new
        return sent

    async def preview(self) -> AsyncIterator[Item]:
        """What a round would send, by the rules last learned."""
        now = self._clock.now()
        async for stretch in stretches(self._source, self._state, now):
            self.unusable += stretch.unusable
            for item in self._safe(stretch, now):
                yield item

    async def forever(self) -> None:
        """Ends only when the token is refused. A trouble is logged when it begins, not every minute."""
        last_trouble: str | None = None
        while True:
            trouble, wait = "", None
            try:
                sent = await self.round()
                if last_trouble != "":
                    log.info("Up to date, after sending %s.", counted(sent))
            except TokenRefused:
                raise
            except Trouble as error:
                trouble, wait = str(error), error.retry_seconds
                if trouble != last_trouble:
                    log.warning("%s Nothing is lost; I keep trying.", trouble)
            except Exception as error:
                trouble = type(error).__name__
                if trouble != last_trouble:
                    log.exception("A round failed; I keep trying.")
            last_trouble = trouble
            await self._sleep(wait or seconds_to_next_round(self._clock.now()))

    async def _report_sensors(self, now: int) -> None:
        """A report that fails holds up no activity. The next round has a fresher one."""
        reading = self._sensors()
        if reading is None or not is_due(reading, self._last_reading, now - self._reported_at):
            return
        try:
            await self._receiver.report(reading)
        except Trouble as trouble:
            if str(trouble) != self._report_trouble:
                log.warning("%s", trouble)
            self._report_trouble = str(trouble)
        else:
            self._last_reading, self._reported_at, self._report_trouble = reading, now, ""

    async def _deliver(self, stretch: Batch, now: int) -> int:
        sent = 0

        async def attempt() -> None:
            nonlocal sent
            # Asked again each time: a rule added during a backfill or an outage holds at once.
            await self.learn_rules()
            sent = await self._receiver.send(self._safe(stretch, now))

        try:
            await self._with_retries(attempt)
        except BotClockBehind as behind:
            reached = {name: min(place.until, behind.sent_until) for name, place in stretch.places.items()}
            self._move_to({name: BucketCursor(until=until) for name, until in reached.items()})
            raise
        return sent

    async def _with_retries(self, attempt: Callable[[], Awaitable[None]]) -> None:
        """A backfill can run into the rate limit, and then the bot says how long to wait."""
        for _ in range(MAX_WAITS_PER_STRETCH):
            try:
                return await attempt()
            except Trouble as trouble:
                if not trouble.retry_seconds or trouble.retry_seconds * SECOND > MINUTE:
                    raise
                await self._sleep(trouble.retry_seconds)
        return await attempt()

    def _safe(self, stretch: Batch, now: int) -> Sequence[Item]:
        return safe_to_send(stretch.read, stretch.tabs, Judge(built_in_table(), self._state.rules or ()), now)

    def _move_to(self, places: dict[str, BucketCursor]) -> None:
        self._state.places |= places
        try:
            self._store.save(self._state)
        except OSError as error:
            raise Trouble(f"Cannot keep my place in {self._store.path}: {error.strerror}.") from None


def seconds_to_next_round(now: int) -> float:
    return (MINUTE - (now - AFTER_THE_MINUTE) % MINUTE) / SECOND


# -- What the forwarder shows in a terminal.


class Backfill:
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
        if self._bar or self._now - start < WORTH_A_BAR:
            return
        self._start = start
        columns = BarColumn(), TaskProgressColumn(), "{task.fields[sent]:,} events", TimeRemainingColumn()
        self._bar = Progress(
            f"Catching up from {_here(start):%Y-%m-%d}", *columns, console=Console(stderr=True)
        )
        self._bar.add_task("", total=self._now - start, sent=0)
        self._bar.start()

    def reach(self, at: int, sent: int) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=at - self._start, sent=sent)


def line(item: Item) -> str:
    span = item.span
    data = json.dumps(event_data(span.content), ensure_ascii=False)
    text = f"{_here(span.start):%Y-%m-%d %H:%M:%S} {(span.end - span.start) / SECOND:7.0f} s  "
    # A web page chooses its own title, and must not be able to steer the terminal with it.
    return text + "".join(filter(str.isprintable, f"{item.bucket.name}  {data}"))


def reading_line(reading: Reading) -> str:
    return f"Battery and temperatures  {json.dumps(reading)}"


def counted(events: int) -> str:
    return "1 event" if events == 1 else f"{events:,} events"


def _here(at: int) -> datetime:
    return local(at, "UTC").astimezone()
