"""Reads a running ActivityWatch server. Nothing here writes to it."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote

import aiohttp

from bot.core.documents import Lenient, Number, checked
from bot.focus.span_formats import Bucket, Header, Reader, bucket_named
from bot.forwarder.http import Trouble, exchange
from bot.forwarder.state import BucketCursor, ForwarderState
from bot.text.times import Timestamp
from domain.focus.spans import Span, SpanKind
from domain.refusal import Refusal
from domain.time import DAY, MINUTE, SECOND, local

# More than one, because the away watcher writes runs of events that overlap.
NEWEST_LOOKED_AT = 50


# A window is reported a moment before the tab that may make it private.
SETTLING = 10 * SECOND
# Watchers write after the fact, and the last event keeps growing, so this much is read again.
OVERLAP = 10 * MINUTE


class BucketEvent(NamedTuple):
    start: int
    end: int
    document: object


class _Times(Lenient):
    timestamp: Timestamp
    duration: Number = 0


class ActivityWatch:
    def __init__(self, http: aiohttp.ClientSession, url: str, key: str = "") -> None:
        self._http = http
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._url = url
        self._who = f"ActivityWatch at {url}"

    async def buckets(self) -> list[Bucket]:
        """Those of a type that the bot reads."""
        found = []
        for name, given in (await self._get("/buckets/", {}, dict)).items():
            try:
                found.append(bucket_named(name, checked(Header, given)))
            except Refusal:
                continue
        return _on_one_computer([bucket for bucket in found if bucket])

    async def newest(self, bucket: Bucket, until: int, limit: int = NEWEST_LOOKED_AT) -> list[BucketEvent]:
        """The last events to begin by then, cut off there."""
        return await self._events(bucket, {"end": iso(until), "limit": str(limit)})

    async def touching(self, bucket: Bucket, start: int, end: int) -> list[BucketEvent]:
        """The events in a stretch, each from its own beginning."""
        # A range query cuts off beginnings, and aw-server misses what began over a day before the range.
        under_way = [event.start for event in await self.newest(bucket, start) if event.end >= start]
        events = await self._events(bucket, {"start": iso(min([start, *under_way])), "end": iso(end)})
        return [event for event in events if max(event.start, event.end) >= start]

    async def end_of_gap(self, bucket: Bucket, empty_at: int, until: int) -> int:
        """A time less than a day before the next event. Years of nothing cost a dozen requests."""
        low, high = empty_at, until
        while high - low > DAY:
            middle = (low + high) // 2
            if any(event.start >= empty_at for event in await self.newest(bucket, middle, 1)):
                high = middle
            else:
                low = middle
        return low

    async def _events(self, bucket: Bucket, query: dict[str, str]) -> list[BucketEvent]:
        events = []
        for document in await self._get(f"/buckets/{quote(bucket.name, safe='')}/events", query, list):
            try:
                times = checked(_Times, document, context="UTC")
                start, end = (
                    round(at * SECOND) for at in (times.timestamp, times.timestamp + times.duration)
                )
            except (Refusal, OverflowError):
                continue  # it belongs to no stretch of time
            events.append(BucketEvent(start, end, document))
        return events

    async def _get(self, path: str, query: dict[str, str], expected: type) -> Any:
        answer = await exchange(
            self._http, self._who, "GET", f"{self._url}/api/0{path}", params=query, headers=self._headers
        )
        if answer.status == 401:
            raise Trouble(f"{self._who} wants its key; give the api_key in its config.toml with --aw-key.")
        if answer.status != 200 or not isinstance(answer.document, expected):
            raise Trouble(f"{self._who} answered {answer.status} without its data; check --aw-url.")
        return answer.document


def _on_one_computer(buckets: list[Bucket]) -> list[Bucket]:
    """An extension's host is "unknown" or was typed in, so its tabs would fit every computer or none."""
    hosts = {bucket.device for bucket in buckets if bucket.kind is SpanKind.WINDOW}
    if len(hosts) != 1:
        return buckets
    (host,) = hosts
    return [replace(bucket, device=host) if bucket.kind is SpanKind.TAB else bucket for bucket in buckets]


def iso(at: int) -> str:
    return local(at, "UTC").isoformat(timespec="milliseconds").replace("+00:00", "Z")


# -- Walks through what has not been sent yet, a day at a time, oldest first.


@dataclass(frozen=True)
class Batch:
    start: int
    end: int
    read: dict[Bucket, list[Span]]
    tabs: list[Span]
    unusable: int
    places: dict[str, BucketCursor]  # true once all of it is delivered


@dataclass
class _Pending:
    bucket: Bucket
    start: int
    # A place follows the bucket's own events, not the clock: after an outage of the server,
    # the watchers hand in what they queued.
    goal: BucketCursor


async def stretches(source: ActivityWatch, state: ForwarderState, now: int) -> AsyncIterator[Batch]:
    buckets = await source.buckets()
    if not buckets:
        raise Trouble("ActivityWatch has no window, away, browser or editor bucket yet; start its watchers.")
    horizon = now - SETTLING
    pending = [found for bucket in buckets if (found := await _pending(source, bucket, state, horizon))]
    while pending:
        start = min(each.start for each in pending)
        end = min(start + DAY, horizon)
        read, places, unusable = {}, {}, 0
        for each in [each for each in pending if each.start <= end]:
            events = await source.touching(each.bucket, each.start, end)
            read[each.bucket], left_out = _spans(each.bucket, events, state.since, now)
            unusable += left_out
            if each.goal.until <= end:
                pending.remove(each)
                places[each.bucket.name] = each.goal
            else:
                each.start = end if events else await source.end_of_gap(each.bucket, end, each.goal.until)
                places[each.bucket.name] = BucketCursor(until=each.start)
        windows = [span for bucket in read if bucket.kind is SpanKind.WINDOW for span in read[bucket]]
        yield Batch(start, end, read, await _tabs_around(source, buckets, windows, now), unusable, places)


async def _pending(
    source: ActivityWatch, bucket: Bucket, state: ForwarderState, horizon: int
) -> _Pending | None:
    newest = await source.newest(bucket, horizon)
    reach = min(max((max(event.start, event.end) for event in newest), default=0), horizon)
    if not newest or reach < state.since:
        return None
    times = sorted((event.start, event.end) for event in newest)
    fingerprint = hashlib.sha256(repr(times).encode()).hexdigest()[:16]
    place = state.places.get(bucket.name, BucketCursor(until=state.since))
    if place.fingerprint == fingerprint:
        return None
    start = max(min(place.until, reach) - OVERLAP, state.since)
    settled = reach < horizon - OVERLAP
    return _Pending(bucket, start, BucketCursor(until=reach, fingerprint=fingerprint if settled else ""))


async def _tabs_around(
    source: ActivityWatch, buckets: Sequence[Bucket], windows: Sequence[Span], now: int
) -> list[Span]:
    if not windows:
        return []
    start = min(span.start for span in windows) - OVERLAP
    end = min(max(span.end for span in windows) + OVERLAP, now)
    tabs = []
    for bucket in buckets:
        if bucket.kind is SpanKind.TAB:
            tabs += _spans(bucket, await source.touching(bucket, start, end), 0, now)[0]
    return tabs


def _spans(bucket: Bucket, events: Sequence[BucketEvent], since: int, now: int) -> tuple[list[Span], int]:
    """Read by the bot's own code, so that what it would refuse is counted here and never sent."""
    reader, spans, unusable = Reader("UTC", now, most=None), [], 0
    for index, event in enumerate(events):
        try:
            spans += bucket.read(event.document, index, reader)
        except Refusal:
            unusable += 1
    return [span._replace(start=max(span.start, since)) for span in spans if span.end >= since], unusable
