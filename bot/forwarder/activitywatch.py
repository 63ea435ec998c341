"""Reads a running ActivityWatch server. Nothing here writes to it."""

from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

import aiohttp

from bot.formats.activitywatch import Bucket, Header, bucket_named
from bot.formats.documents import Lenient, Number, checked
from bot.formats.timestamps import Timestamp
from bot.forwarder.errors import Trouble
from bot.forwarder.http import exchange
from domain.focus.spans import Kind
from domain.refusal import Refusal
from domain.time import DAY, SECOND, local

# More than one, because the away watcher writes runs of events that overlap.
NEWEST_LOOKED_AT = 50


class Event(NamedTuple):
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

    async def newest(self, bucket: Bucket, until: int, limit: int = NEWEST_LOOKED_AT) -> list[Event]:
        """The last events to begin by then, cut off there."""
        return await self._events(bucket, {"end": iso(until), "limit": str(limit)})

    async def touching(self, bucket: Bucket, start: int, end: int) -> list[Event]:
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

    async def _events(self, bucket: Bucket, query: dict[str, str]) -> list[Event]:
        events = []
        for document in await self._get(f"/buckets/{quote(bucket.name, safe='')}/events", query, list):
            try:
                times = checked(_Times, document, context="UTC")
                start, end = (
                    round(at * SECOND) for at in (times.timestamp, times.timestamp + times.duration)
                )
            except (Refusal, OverflowError):
                continue  # it belongs to no stretch of time
            events.append(Event(start, end, document))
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
    hosts = {bucket.device for bucket in buckets if bucket.kind is Kind.WINDOW}
    if len(hosts) != 1:
        return buckets
    (host,) = hosts
    return [replace(bucket, device=host) if bucket.kind is Kind.TAB else bucket for bucket in buckets]


def iso(at: int) -> str:
    return local(at, "UTC").isoformat(timespec="milliseconds").replace("+00:00", "Z")
