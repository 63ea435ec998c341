"""Reading days."""

from datetime import date, timedelta
from typing import Any

from bot.formats import typed
from bot.formats.day_json import day_json
from bot.messages import words
from bot.messages.focus import days as messages
from bot.messages.focus.pictures import history_picture
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.focus import calendar
from bot.services.focus.scoring import measured
from domain.focus.days import ONE_DAY, Day
from domain.focus.intervals import largest_first, reason
from domain.focus.report import Report, fold
from domain.text import shortened
from domain.time import QUARTER, quarter_of
from storage.focus import breaks, days, intervals, stale

WEEKS_SHOWN = timedelta(weeks=5)
DAYS_LISTED = 7


def day_as_json(call: Call, on: date | None) -> dict[str, Any]:
    return day_json(up_to_the_minute(call, calendar.day_on(call, on) if on else calendar.today(call)))


def day_typed(call: Call, typed_day: str | None) -> Day:
    today = calendar.today(call)
    return calendar.day_on(call, typed.past_date(typed_day, today.date)) if typed_day else today


def show_day(call: Call, typed_day: str | None) -> Message:
    if call.member.just_talk:
        return messages.NO_METER
    today = calendar.today(call)
    day = day_typed(call, typed_day)
    report = up_to_the_minute(call, day)
    running = (
        breaks.overlapping(call.db, call.user_id, call.now, call.now + 1) if day.date == today.date else []
    )
    streak = calendar.streak(call, report.day)
    return messages.overview(report, today.date, call.now, streak, running, call.member.zone)


def show_history(call: Call, typed_until: str | None) -> Message:
    db, member_id, today = call.db, call.user_id, calendar.today(call)
    newest = days.last_dated_by(db, member_id, today.date)
    if newest is None:
        return messages.NO_HISTORY
    if typed_until:
        last = min(_sunday_of(typed.past_date(typed_until, today.date)), today.date)
    else:  # an empty calendar would hide that there is anything at all
        last = today.date if newest.date > _sunday_of(today.date) - WEEKS_SHOWN else _sunday_of(newest.date)
    first = _sunday_of(last) - WEEKS_SHOWN + ONE_DAY
    shown = days.between(db, member_id, first, last)
    uses = largest_first(
        intervals.uses_between(db, member_id, shown[0].start, shown[-1].end) if shown else []
    )
    streak = calendar.streak(call, today)
    earlier = days.last_dated_by(db, member_id, first - ONE_DAY)
    later = days.first_dated_after(db, member_id, last) if last < today.date else None
    return messages.history(
        days.newest(db, member_id, last, DAYS_LISTED),
        history_picture(shown, uses, first, last, today.date, streak),
        streak,
        earlier.date if earlier else None,
        min(later.date + WEEKS_SHOWN - timedelta(weeks=1), today.date) if later else None,
    )


def scored_quarters(call: Call) -> list[tuple[str, str]]:
    """Today's, newest first, as the label and value of a choice."""
    report = calendar.report_of(call, calendar.today(call))
    times = [
        (words.clock_time(step.interval.start, call.member.zone), step.interval) for step in report.scored
    ]
    return [(shortened(f"{time} · {i.score}/10 · {reason(i)}", 100), time) for time, i in reversed(times)]


def up_to_the_minute(call: Call, day: Day) -> Report:
    """Adds the running quarter hour, unscored. Measuring it here saves a write for every post."""
    bounds = (call.db, call.user_id, day.start, day.end)
    found = {interval.start: interval for interval in intervals.between(*bounds)}
    running = quarter_of(call.now)
    waiting = stale.between(
        call.db, call.user_id, max(day.start, running - QUARTER), min(day.end, running + QUARTER)
    )
    if unmeasured := [start for start in waiting if start not in found]:
        found |= {interval.start: interval for interval in measured(call, unmeasured)}
    return fold(day, found.values(), breaks.overlapping(*bounds))


def _sunday_of(on: date) -> date:
    return on + timedelta(days=6 - on.weekday())
