"""Finds a member's days, stored or not, and folds them."""

from datetime import date

from bot.services.call import Call
from domain.focus.breaks import BreakKind, mask_of
from domain.focus.days import Day, day_dated, day_holding
from domain.focus.ranges import covered
from domain.focus.report import Report, fold
from domain.focus.streak import breaks_streak
from domain.time import local
from storage.focus import breaks, days, intervals


def day_at(call: Call, at: int) -> Day:
    before = days.last_begun_by(call.db, call.user_id, at)
    if before and at < before.end:
        return before
    after = days.first_begun_after(call.db, call.user_id, at)
    return day_holding(at, call.member, call.persona.meter_rules, before, after)


def today(call: Call) -> Day:
    return day_at(call, call.now)


def day_on(call: Call, on: date) -> Day:
    before = days.last_dated_by(call.db, call.user_id, on)
    if before and before.date == on:
        return before
    after = days.first_dated_after(call.db, call.user_id, on)
    return day_dated(on, call.member, call.persona.meter_rules, before, after)


def report_of(call: Call, day: Day) -> Report:
    bounds = (call.db, call.user_id, day.start, day.end)
    return fold(day, intervals.between(*bounds), breaks.overlapping(*bounds))


def streak(call: Call, day: Day) -> int:
    """Days that met the goal, up to this one. A day that is still running cannot break it."""
    length = int(day.goal_met)
    if day.end <= call.now and _breaks_streak(call, day):
        return 0
    later = day.date.toordinal()
    for ordinal, start, goal_met in days.tallies_before(call.db, call.user_id, day.start):
        if ordinal + 1 < later and _gap_breaks_streak(call, ordinal, later):
            break
        if not goal_met and _breaks_streak(call, day_at(call, start)):
            break
        length, later = length + goal_met, ordinal
    return length


def _gap_breaks_streak(call: Call, earlier: int, later: int) -> bool:
    """Nothing is stored for the days between these two. Most are rest days, which need no closer look."""
    for ordinal in range(later - 1, earlier, -1):
        on = date.fromordinal(ordinal)
        if on.weekday() not in call.member.rest_days and _breaks_streak(call, day_on(call, on)):
            return True
    return False


def _breaks_streak(call: Call, day: Day) -> bool:
    if day.goal_met or _was_spent_travelling(call, day):
        return False
    taken = breaks.overlapping(call.db, call.user_id, day.start, day.end)
    pauses = mask_of(taken, BreakKind.PAUSE, BreakKind.UNCOLLECTED, BreakKind.EXCUSED)
    return breaks_streak(day, covered(day.start, day.end, pauses))


def _was_spent_travelling(call: Call, day: Day) -> bool:
    """The last day with data in a zone, or the empty one after it. A flight shortens only the next."""
    last = days.last_begun_by(call.db, call.user_id, day.start)
    if last is None or last.end < day.start:
        return False
    following = days.first_begun_after(call.db, call.user_id, day.start)
    zone = following.zone if following else call.member.zone
    return local(day.end, zone).utcoffset() != local(day.end, last.zone).utcoffset()
