"""Closes each day once, and sums it up when the member is awake."""

from dataclasses import replace
from datetime import date

from bot.core import hooks
from bot.core.context import Context
from bot.core.messages import Field
from bot.focus import days, messages, scoring
from bot.focus.messages import Voice
from bot.focus.scoring import GRACE, refold
from bot.members.membership import hushed_until, speak
from bot.voice.lines import Speaker
from domain.members import Speech
from domain.time import DAY, SECOND
from storage import jobs
from storage.focus import days as stored_days
from storage.focus import intervals
from storage.jobs import Job

# Lets the day's last scores in first, and is short enough not to wait for a sender that never stops.
WAITS_FOR_SCORES = 20

SEND_SUMMARY = "send_summary"
REFOLD_DAYS = "refold_days"


@hooks.job(scoring.ARCHIVE_DAY)
def archive_day(ctx: Context, job: Job) -> None:
    day = days.day_on(ctx, date.fromisoformat(job.subject))
    if intervals.stale_between(ctx.db, ctx.user_id, day.start, day.end) and job.attempts < WAITS_FOR_SCORES:
        jobs.schedule(ctx.db, job._replace(due_at=ctx.now + SECOND // 4, attempts=job.attempts + 1))
        return
    days.update_card(ctx, refold(ctx, replace(day, archived=True)))
    jobs.schedule(ctx.db, Job(SEND_SUMMARY, ctx.user_id, ctx.now, job.subject))


@hooks.job(REFOLD_DAYS)
def refold_days(ctx: Context, job: Job) -> None:
    """For when what counts has changed, and the activity has not."""
    start, end = map(int, job.subject.split("-"))
    for day in list(stored_days.overlapping(ctx.db, ctx.user_id, start, end)):
        if (report := refold(ctx, day)).day != day:
            days.update_card(ctx, report)


def owe_summary(ctx: Context) -> None:
    """For something that the summary shows: a day without activity is never archived."""
    today = days.today(ctx)
    if not stored_days.is_stored(ctx.db, ctx.user_id, today.date):
        jobs.schedule(ctx.db, Job(SEND_SUMMARY, ctx.user_id, today.end + 2 * GRACE, str(today.date)))


def send_summary(ctx: Context, job: Job, speaker: Speaker, more: tuple[Field, ...]) -> None:
    member, day = ctx.member, days.day_on(ctx, date.fromisoformat(job.subject))
    if not day.archived and stored_days.is_stored(ctx.db, member.id, day.date):
        return  # archiving asks again
    awake_at = member.quiet_hours.first_instant_outside(max(ctx.now, hushed_until(ctx)), member.zone)
    if awake_at > ctx.now:
        always_quiet = member.quiet_hours.hold(awake_at, member.zone)
        # After a long snooze, only the last day is still worth a summary.
        if not always_quiet and awake_at - job.due_at < DAY:
            jobs.schedule(ctx.db, job._replace(due_at=awake_at))
        return
    report = days.report_of(ctx, day)
    if report.scored or more:
        voice = Voice(member, ctx.persona, speaker)
        message = messages.summary(report, voice, days.streak(ctx, report.day), ctx.now)
        due_at = member.quiet_hours.first_instant_outside(day.end, member.zone)
        speak(ctx, Speech.SUMMARY, replace(message, fields=more), due_at)
