"""A member's days tile time: every instant is in exactly one, whatever their zone does."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from domain.focus.meter import MeterRules
from domain.members import Hours, Member
from domain.time import MINUTE, QUARTER, instant, local, quarter_of

ONE_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Day:
    """Holds the settings that it was first scored with, so that a later change rewrites no history."""

    date: date
    start: int
    end: int
    zone: str
    working_hours: Hours
    rest: bool
    goal_minutes: int
    meter_rules: MeterRules
    meter: int = 50
    focused: int = 0
    archived: bool = False
    titles_gone: bool = False
    recorded_meter: int | None = None  # what another program ended an imported day on
    reacted_until: int = 0
    nudges: int = 0

    @property
    def focused_minutes(self) -> int:
        return round(self.focused / MINUTE)

    @property
    def goal_met(self) -> bool:
        return meets_goal(self.focused, self.goal_minutes)

    def as_shown(self, zone: str, now: int) -> Self:
        """After a flight, the running day is read and typed in the new zone. This copy is never saved."""
        return replace(self, zone=zone) if now < self.end else self


def meets_goal(focused: int, goal_minutes: int) -> bool:
    return round(focused / MINUTE) >= max(goal_minutes, 1)


def natural_date(member: Member, at: int) -> date:
    """The date by the member's present zone and start hour alone."""
    candidate = local(at, member.zone).date() + ONE_DAY
    while natural_start(member, candidate) > at:
        candidate -= ONE_DAY
    return candidate


def natural_start(member: Member, on: date) -> int:
    return quarter_of(instant(datetime.combine(on, time(member.day_start), ZoneInfo(member.zone))))


def day_holding(at: int, member: Member, rules: MeterRules, before: Day | None, after: Day | None) -> Day:
    """A new day for an instant between two stored days. It fits itself to them."""
    on = natural_date(member, at)
    if before:
        on = max(on, before.date + ONE_DAY)
    if after:
        on = min(on, after.date - ONE_DAY)
    return day_dated(on, member, rules, before, after)


def day_dated(on: date, member: Member, rules: MeterRules, before: Day | None, after: Day | None) -> Day:
    start, end = natural_start(member, on), natural_start(member, on + ONE_DAY)
    if before:
        start = before.end if before.date + ONE_DAY == on else max(start, before.end)
    if after:
        end = after.start if after.date - ONE_DAY == on else min(end, after.start)
    rest = on.weekday() in member.rest_days
    return Day(
        on, start, max(start, end), member.zone, member.working_hours, rest, member.goal_minutes, rules
    )


def instants_at(day: Day, minute_of_day: int) -> list[int]:
    """When the day's clock shows this time: twice or never where the clocks change."""
    shown = range(day.start + minute_of_day % 15 * MINUTE, day.end + 1, QUARTER)
    wanted = divmod(minute_of_day % (24 * 60), 60)
    found = [at for at in shown if (local(at, day.zone).hour, local(at, day.zone).minute) == wanted]
    # The day's two ends show the same time, which is called 24:00 at the later one.
    return [at for at in found if at < day.end] if minute_of_day < 24 * 60 else found
