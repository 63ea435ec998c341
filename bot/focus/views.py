"""Shows days: in a message, as a history, and as JSON."""

from datetime import date, timedelta
from typing import Any

from bot.core import words
from bot.core.context import Context
from bot.core.messages import Message
from bot.focus import days, messages
from bot.focus.messages import history_picture
from bot.focus.scoring import measured
from bot.text import times
from domain.focus.days import ONE_DAY, Day, DayReport, fold
from domain.focus.intervals import largest_first, reason
from domain.text import shortened
from domain.time import QUARTER, SECOND, local, quarter_of
from storage.focus import days as stored_days
from storage.focus import intervals

WEEKS_SHOWN = timedelta(weeks=5)
DAYS_LISTED = 7


# -- Reading days.


def day_as_json(ctx: Context, on: date | None) -> dict[str, Any]:
    return day_json(up_to_the_minute(ctx, days.day_on(ctx, on) if on else days.today(ctx)))


def day_typed(ctx: Context, typed_day: str | None) -> Day:
    today = days.today(ctx)
    return days.day_on(ctx, times.past_date(typed_day, today.date)) if typed_day else today


def show_day(ctx: Context, typed_day: str | None) -> Message:
    if ctx.member.just_talk:
        return messages.NO_METER
    today = days.today(ctx)
    day = day_typed(ctx, typed_day)
    report = up_to_the_minute(ctx, day)
    running = (
        stored_days.breaks_overlapping(ctx.db, ctx.user_id, ctx.now, ctx.now + 1)
        if day.date == today.date
        else []
    )
    streak = days.streak(ctx, report.day)
    return messages.overview(report, today.date, ctx.now, streak, running, ctx.member.zone)


def show_history(ctx: Context, typed_until: str | None) -> Message:
    db, member_id, today = ctx.db, ctx.user_id, days.today(ctx)
    newest = stored_days.last_dated_by(db, member_id, today.date)
    if newest is None:
        return messages.NO_HISTORY
    if typed_until:
        last = min(_sunday_of(times.past_date(typed_until, today.date)), today.date)
    else:  # an empty calendar would hide that there is anything at all
        last = today.date if newest.date > _sunday_of(today.date) - WEEKS_SHOWN else _sunday_of(newest.date)
    first = _sunday_of(last) - WEEKS_SHOWN + ONE_DAY
    shown = stored_days.between(db, member_id, first, last)
    uses = largest_first(
        intervals.uses_between(db, member_id, shown[0].start, shown[-1].end) if shown else []
    )
    streak = days.streak(ctx, today)
    earlier = stored_days.last_dated_by(db, member_id, first - ONE_DAY)
    later = stored_days.first_dated_after(db, member_id, last) if last < today.date else None
    return messages.history(
        stored_days.newest(db, member_id, last, DAYS_LISTED),
        history_picture(shown, uses, first, last, today.date, streak),
        streak,
        earlier.date if earlier else None,
        min(later.date + WEEKS_SHOWN - timedelta(weeks=1), today.date) if later else None,
    )


def scored_quarters(ctx: Context) -> list[tuple[str, str]]:
    """Today's, newest first, as the label and value of a choice."""
    report = days.report_of(ctx, days.today(ctx))
    times = [
        (words.clock_time(step.interval.start, ctx.member.zone), step.interval) for step in report.scored
    ]
    return [(shortened(f"{time} · {i.score}/10 · {reason(i)}", 100), time) for time, i in reversed(times)]


def up_to_the_minute(ctx: Context, day: Day) -> DayReport:
    """Adds the running quarter hour, unscored. Measuring it here saves a write for every post."""
    bounds = (ctx.db, ctx.user_id, day.start, day.end)
    found = {interval.start: interval for interval in intervals.between(*bounds)}
    running = quarter_of(ctx.now)
    waiting = intervals.stale_between(
        ctx.db, ctx.user_id, max(day.start, running - QUARTER), min(day.end, running + QUARTER)
    )
    if unmeasured := [start for start in waiting if start not in found]:
        found |= {interval.start: interval for interval in measured(ctx, unmeasured)}
    return fold(day, found.values(), stored_days.breaks_overlapping(*bounds))


def _sunday_of(on: date) -> date:
    return on + timedelta(days=6 - on.weekday())


# -- The Day object of `GET /v1/days/…` and `daykeeper score --json`.


def day_json(report: DayReport) -> dict[str, Any]:
    day = report.day
    return {
        "date": day.date.isoformat(),
        "meter": day.meter,
        "archived": day.archived and bool(report.steps),  # one that late data emptied is like any empty day
        "focused_minutes": day.focused_minutes,
        "intervals": [
            {
                "start": local(step.interval.start, day.zone).isoformat(),
                "active_seconds": round(step.interval.active / SECOND),
                "score": step.interval.score,
                "scored_by": step.interval.scored_by,
                "reason": reason(step.interval),
            }
            for step in report.steps
        ],
    }
