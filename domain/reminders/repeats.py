"""When a repeating reminder is next due."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from itertools import islice
from zoneinfo import ZoneInfo

from domain.time import MINUTE, instant, local

SHORTEST_REPEAT = 15 * MINUTE
LAST = -1  # as a day of the month, or as which of its Fridays


class Unit(StrEnum):
    MINUTE = "minute"  # elapsed time; the others follow the calendar and the wall clock
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


MOST_BETWEEN = {Unit.MINUTE: 7 * 24 * 60, Unit.DAY: 366, Unit.WEEK: 104, Unit.MONTH: 60, Unit.YEAR: 10}


@dataclass(frozen=True)
class Repeat:
    unit: Unit
    every: int
    start: date  # a day on which it is due, from which "every other" counts
    times: tuple[int, ...] = ()  # minutes after midnight
    weekdays: tuple[int, ...] = ()  # Monday is 0
    month_day: int = 0  # a shorter month gives its last day
    nth: int = 0  # with one weekday: which of them in the month
    until: date | None = None
    own_zone: bool = False  # a zone was named, so it does not move with the member

    @property
    def follows_member(self) -> bool:
        return self.unit is not Unit.MINUTE and not self.own_zone


def wall_time(day: date, minute: int, zone: str) -> int:
    """A time that the clocks skip comes as much later as they jumped; one that comes twice is the first."""
    return instant(datetime.combine(day, time(), ZoneInfo(zone)) + timedelta(minutes=minute))


def following(repeat: Repeat, zone: str, due_at: int, now: int) -> int | None:
    """The first time after now, however many were missed since `due_at`. None once it has ended."""
    if repeat.unit is Unit.MINUTE:
        step = repeat.every * MINUTE
        at = due_at + ((now - due_at) // step + 1) * step
    else:
        at = first_after(repeat, zone, now)
    return None if repeat.until and local(at, zone).date() > repeat.until else at


def first_after(repeat: Repeat, zone: str, now: int) -> int:
    times = (
        wall_time(day, minute, zone)
        for day in _days(repeat, local(now, zone).date())
        for minute in repeat.times
    )
    return min(at for at in times if at > now)


def counted_from(repeat: Repeat, due_at: int, zone: str) -> Repeat:
    """The same repeat, with no past to walk through."""
    return replace(repeat, start=local(due_at, zone).date())


def _days(repeat: Repeat, today: date) -> list[date]:
    """Two, because all of today's times may have passed."""
    from dateutil import rrule  # only members with a repeat pay for it

    start = datetime.combine(repeat.start, time())
    if repeat.unit is Unit.DAY:
        rule = rrule.rrule(rrule.DAILY, start, repeat.every)
    elif repeat.unit is Unit.WEEK:
        rule = rrule.rrule(rrule.WEEKLY, start, repeat.every, rrule.MO, byweekday=repeat.weekdays)
    else:
        months = repeat.every * (12 if repeat.unit is Unit.YEAR else 1)
        if repeat.nth:
            rule = rrule.rrule(rrule.MONTHLY, start, months, byweekday=repeat.weekdays, bysetpos=repeat.nth)
        else:  # the day itself or the month's last, whichever comes first
            rule = rrule.rrule(rrule.MONTHLY, start, months, bymonthday=(repeat.month_day, LAST), bysetpos=1)
    return list(islice((each.date() for each in rule if each.date() >= today), 2))
