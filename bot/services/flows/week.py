"""The weekly review: focus's figures with one of the world's insights."""

from datetime import date, timedelta

from bot.formats import typed
from bot.messages.focus.days import NO_METER
from bot.messages.model import Message
from bot.messages.world import week as messages
from bot.messages.world.insights import stated
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import calendar
from bot.services.speaking import serious_until, speak
from bot.services.world import insights, views
from domain.focus.days import ONE_DAY, natural_start
from domain.speaking import Speech
from domain.time import DAY, QUARTER, quarter_of
from domain.world.week import WEEK, Week, monday_of
from storage import inbox, jobs
from storage.focus import days, intervals
from storage.jobs import Job

STALE_AFTER = 7 * DAY
_WEEKS_AGO = {"this": 0, "last": 1, "previous": 1}


def show_week(call: Call, typed_day: str | None) -> Message:
    if call.member.just_talk:
        return NO_METER
    today = calendar.today(call).date
    word = (typed_day or "").strip().lower().removesuffix(" week")
    if word in _WEEKS_AGO:
        on = today - _WEEKS_AGO[word] * WEEK
    elif typed_day:
        on = typed.past_date(typed_day, today)
    else:  # on a Monday morning, the week that has just ended
        on = newest.date if (newest := days.last_dated_by(call.db, call.user_id, today)) else today
    return _review(call, _week(call, monday_of(on)), asked=True)


def schedule_review(call: Call, on: date) -> None:
    """Only while the week runs: history earns no review."""
    monday = monday_of(on)
    if call.now < (end := natural_start(call.member, monday + WEEK)):
        jobs.schedule(call.db, Job(job_kinds.REVIEW_WEEK, call.user_id, end + QUARTER, monday.isoformat()))


def send_review(call: Call, job: Job) -> None:
    member, monday = call.member, date.fromisoformat(job.subject)
    end = calendar.day_on(call, monday + WEEK - ONE_DAY).end
    due_at = member.quiet_hours.first_instant_outside(max(call.now, end, serious_until(call)), member.zone)
    key = f"review:{member.id}:{monday}"  # a change of zone or of the clock can bring a week back
    if due_at >= end + STALE_AFTER or inbox.find(call.db, key):
        return
    if due_at > call.now:
        if not member.quiet_hours.hold(due_at, member.zone):  # else they are always quiet
            jobs.schedule(call.db, job._replace(due_at=due_at))
    elif (week := _week(call, monday)).has_data:
        inbox.record(call.db, key, member.id, inbox.Handled(), end + STALE_AFTER)
        first_due = member.quiet_hours.first_instant_outside(end + QUARTER, member.zone)
        speak(call, Speech.SUMMARY, _review(call, week, asked=False), first_due)


def _week(call: Call, monday: date) -> Week:
    seven = [calendar.day_on(call, monday + timedelta(days=n)) for n in range(7)]
    today = calendar.today(call)
    a_week_ago, ahead = calendar.day_on(call, today.date - WEEK), []
    if monday == monday_of(today.date):
        same_moment = quarter_of(a_week_ago.start + call.now - today.start)
        ahead = intervals.between(call.db, call.user_id, same_moment, a_week_ago.end)
    return Week(
        [calendar.report_of(call, day) for day in seven],
        days.between(call.db, call.user_id, monday - WEEK, monday - ONE_DAY),
        today.date,
        sum(interval.productive for interval in ahead),
        call.member.started_at,
    )


def _review(call: Call, week: Week, *, asked: bool) -> Message:
    monday, sunday = week.days[0].date, week.days[-1].date
    found = [stated(*each) for each in insights.holding(call, sunday).items()] if week.has_data else []
    insight = found[monday.toordinal() // 7 % len(found)] if found else ""  # they take turns
    if not asked:
        return messages.with_the_world(messages.review(week, insight, None), views.survey(call))
    earlier = days.last_dated_by(call.db, call.user_id, monday - ONE_DAY)
    later = days.first_dated_after(call.db, call.user_id, sunday)
    return messages.review(week, insight, (earlier.date if earlier else None, later.date if later else None))
