"""A member's time in a study room, and a server's ranking."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from domain.focus.spans import Content, Span, SpanKind
from domain.ranges import Layer, covered, mask, topmost
from domain.time import DAY, HOUR, MINUTE, QUARTER, quarter_of

MAX_ROOMS = 50
CHECK_IN_EVERY = 2 * HOUR
# How long before the time runs out they are asked: by message, then in the room if that did not arrive.
ASKED_AHEAD = (10 * MINUTE, 9 * MINUTE)
SEEN_EVERY = MINUTE
# After a longer silence the bot was stopped or asleep, and may have missed a leave.
TRUSTED_FOR = 3 * MINUTE

ROOM_TIME = Content(SpanKind.ROOM, label="Study room", category="productive")


PAGE = 10
# A month, with room for the members' zones.
LOOKS_BACK = 35 * DAY


# -- A member's time in a study room. It counts only as far as they are known to have been there.


class Sighting(NamedTuple):
    """Where in one server somebody is. Without a channel, they are in none of its calls."""

    server_id: int
    channel_id: int | None = None
    voice_session: str = ""


class RoomChoice(NamedTuple):
    counts: bool = True
    welcomed: bool = False


@dataclass(frozen=True)
class Stay:
    member_id: int
    server_id: int
    channel_id: int
    voice_session: str
    checked_in_at: int
    counted_until: int
    seen_at: int
    watched: bool = True  # a leave would reach the bot
    asks: int = 0

    @property
    def runs_out_at(self) -> int:
        return self.checked_in_at + CHECK_IN_EVERY

    @property
    def has_run_out(self) -> bool:
        return self.counted_until >= self.runs_out_at

    @property
    def next_ask_at(self) -> int | None:
        return self.runs_out_at - ASKED_AHEAD[self.asks] if self.asks < len(ASKED_AHEAD) else None

    def in_sight(self, now: int) -> bool:
        return self.watched and now - self.seen_at <= TRUSTED_FOR

    def present_until(self, now: int) -> int:
        return now if self.in_sight(now) else min(now, self.seen_at)

    def goes_on_in(self, seen: Sighting) -> bool:
        """A move keeps the voice session. So does staying while the bot is away."""
        return (seen.server_id, seen.voice_session) == (self.server_id, self.voice_session)

    def next_look_at(self, now: int) -> int | None:
        """Each quarter hour's end, so that it is scored while it is news."""
        ends = [] if self.has_run_out else [quarter_of(now) + QUARTER, self.runs_out_at]
        # Whether a message arrived is known only a moment later.
        asks = [max(self.next_ask_at, now + self.asks * MINUTE)] if self.next_ask_at else []
        return min(ends + asks, default=None)


def is_news(stay: Stay | None, seen: Sighting, now: int) -> bool:
    """Muting, or being seen where they are known to be, changes nothing."""
    if stay is None:
        return seen.channel_id is not None
    if seen.channel_id is None:
        return seen.server_id == stay.server_id
    known = stay.watched if stay.has_run_out else stay.in_sight(now)
    return not (known and stay.goes_on_in(seen) and seen.channel_id == stay.channel_id)


# -- A server's ranking by focused minutes.


class BoardPeriod(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Dates(NamedTuple):
    """Each member's own days of these dates count, whatever their zone."""

    first: date
    last: date

    def each(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.last - self.first).days + 1)]


class BoardStanding(NamedTuple):
    place: int
    member_id: int
    name: str
    minutes: int
    minutes_by_hand: int


def dates_of(period: BoardPeriod, today: date) -> Dates:
    begun = {BoardPeriod.DAY: 0, BoardPeriod.WEEK: today.weekday(), BoardPeriod.MONTH: today.day - 1}
    return Dates(today - timedelta(days=begun[period]), today)


def self_reported(entries: Iterable[Span], starts: Iterable[int]) -> dict[int, int]:
    """The productive time in each quarter hour. Among manual entries, the one that began last wins."""
    seen = topmost(((-e.start, e.content), Layer(e.start, e.end, e.content.category)) for e in entries)
    productive = mask((start, end) for start, end, category in seen if category == "productive")
    return {start: covered(start, start + QUARTER, productive) for start in starts}


def expiry_of(marked_at: int) -> int:
    """A day late, so that a day's marks go together."""
    return marked_at + LOOKS_BACK + DAY
