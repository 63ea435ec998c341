"""The body of `POST /v1/activity`, the limits of any span, and how slices of spans are kept as text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.formats.documents import Flag, Lenient, Number, Text, checked
from bot.formats.timestamps import Timestamp
from domain.focus.spans import LONGEST_TITLE, Content, Kind, Span
from domain.refusal import OutOfRange, Refusal, TooLarge
from domain.time import DAY, MINUTE, SECOND

MAX_SPANS = 200_000
LONGEST_SPAN = 7 * DAY
FURTHEST_AHEAD = 5 * MINUTE
YEAR_2000, YEAR_2200 = 946_684_800 * SECOND, 7_258_118_400 * SECOND


@dataclass(frozen=True)
class Reader:
    """What a span's times are read against."""

    zone: str
    now: int
    most: int | None = MAX_SPANS

    def count(self, spans: int) -> None:
        if self.most and spans > self.most:
            raise TooLarge(
                f"{spans:,} spans are over the limit of {self.most:,} a request; send them in parts."
            )

    def span(self, where: str, start: float, seconds: float, content: Content) -> Span:
        if seconds < 0:
            raise OutOfRange(f"{where} lasts less than 0 seconds.")
        if seconds * SECOND > LONGEST_SPAN:
            raise OutOfRange(f"{where} is longer than the limit of 7 days.")
        if start * SECOND > self.now + FURTHEST_AHEAD:
            hint = "epoch times are in seconds" if start > 1e11 else "check the sender's clock and zone"
            raise OutOfRange(f"{where} starts more than 5 minutes ahead; {hint}.")
        if start * SECOND < YEAR_2000:
            raise OutOfRange(f"{where} starts before the year 2000; check the sender's clock.")
        trimmed = content._replace(
            device=content.device[:100],
            app=content.app[:200],
            title=_cut_title(content.title),
            url=content.url[:2_000],
        )
        return Span(round(start * SECOND), round((start + seconds) * SECOND), trimmed)


def _cut_title(title: str) -> str:
    """Its end stays until it has been judged, because that is where a browser marks a private window."""
    return title[:LONGEST_TITLE] + title[LONGEST_TITLE:][-100:]


@dataclass(frozen=True)
class Read:
    spans: list[Span]
    accepted: int  # as the sender counts them


class _Span(Lenient):
    start: Timestamp
    seconds: Number
    app: Text | None = None
    title: Text = ""
    url: Text = ""
    device: Text = ""
    away: Flag = False


class _Body(Lenient):
    spans: list[Any]


def read_spans(document: object, reader: Reader) -> Read:
    items = document if isinstance(document, list) else checked(_Body, document).spans
    reader.count(len(items))
    return Read([read_span(item, f"spans[{index}]", reader) for index, item in enumerate(items)], len(items))


def read_span(item: object, where: str, reader: Reader) -> Span:
    given = checked(_Span, item, where, reader.zone)
    if given.away:
        content = Content(Kind.AWAY, given.device)
    elif given.app is None:
        raise Refusal(f"{where}.app is missing.")
    else:
        content = Content(Kind.WINDOW, given.device, given.app, given.title, given.url)
    return reader.span(where, given.start, given.seconds, content)


def pack(spans: Sequence[Span]) -> str:
    return json.dumps(spans, separators=(",", ":"), ensure_ascii=False)


def unpack(text: str) -> list[Span]:
    return [Span(start, end, Content(Kind(kind), *rest)) for start, end, (kind, *rest) in json.loads(text)]
