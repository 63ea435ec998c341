"""A server's ranking by focused minutes."""

from collections.abc import Iterable
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from domain.focus.ranges import Layer, covered, mask, topmost
from domain.focus.spans import Span
from domain.time import DAY, QUARTER

PAGE = 10
# A month, with room for the members' zones.
LOOKS_BACK = 35 * DAY


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Dates(NamedTuple):
    """Each member's own days of these dates count, whatever their zone."""

    first: date
    last: date

    def each(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.last - self.first).days + 1)]


class Standing(NamedTuple):
    place: int
    member_id: int
    name: str
    minutes: int
    minutes_by_hand: int


def dates_of(period: Period, today: date) -> Dates:
    begun = {Period.DAY: 0, Period.WEEK: today.weekday(), Period.MONTH: today.day - 1}
    return Dates(today - timedelta(days=begun[period]), today)


def self_reported(entries: Iterable[Span], starts: Iterable[int]) -> dict[int, int]:
    """The productive time in each quarter hour. Among manual entries, the one that began last wins."""
    seen = topmost(((-e.start, e.content), Layer(e.start, e.end, e.content.category)) for e in entries)
    productive = mask((start, end) for start, end, category in seen if category == "productive")
    return {start: covered(start, start + QUARTER, productive) for start in starts}


def expiry_of(marked_at: int) -> int:
    """A day late, so that a day's marks go together."""
    return marked_at + LOOKS_BACK + DAY
