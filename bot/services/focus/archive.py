"""Closes each day once, and sums it up when the member is awake."""

from dataclasses import replace
from datetime import date

from bot.messages.chat.speaker import Speaker
from bot.messages.focus import days as messages
from bot.messages.focus.voice import Voice
from bot.messages.model import Field
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import announce, calendar
from bot.services.focus.scoring import GRACE, refold
from bot.services.speaking import hushed_until, speak
from domain.speaking import Speech
from domain.time import DAY, SECOND
from storage import jobs
from storage.focus import days, stale
from storage.jobs import Job

# Lets the day's last scores in first, and is short enough not to wait for a sender that never stops.
WAITS_FOR_SCORES = 20


def archive_day(call: Call, job: Job) -> None:
    day = calendar.day_on(call, date.fromisoformat(job.subject))
    if stale.between(call.db, call.user_id, day.start, day.end) and job.attempts < WAITS_FOR_SCORES:
        jobs.schedule(call.db, job._replace(due_at=call.now + SECOND // 4, attempts=job.attempts + 1))
        return
    announce.update_card(call, refold(call, replace(day, archived=True)))
    jobs.schedule(call.db, Job(job_kinds.SEND_SUMMARY, call.user_id, call.now, job.subject))


def refold_days(call: Call, job: Job) -> None:
    """For when what counts has changed, and the activity has not."""
    start, end = map(int, job.subject.split("-"))
    for day in list(days.overlapping(call.db, call.user_id, start, end)):
        if (report := refold(call, day)).day != day:
            announce.update_card(call, report)


def owe_summary(call: Call) -> None:
    """For something that the summary shows: a day without activity is never archived."""
    today = calendar.today(call)
    if not days.is_stored(call.db, call.user_id, today.date):
        jobs.schedule(
            call.db, Job(job_kinds.SEND_SUMMARY, call.user_id, today.end + 2 * GRACE, str(today.date))
        )


def send_summary(call: Call, job: Job, speaker: Speaker, more: tuple[Field, ...]) -> None:
    member, day = call.member, calendar.day_on(call, date.fromisoformat(job.subject))
    if not day.archived and days.is_stored(call.db, member.id, day.date):
        return  # archiving asks again
    awake_at = member.quiet_hours.first_instant_outside(max(call.now, hushed_until(call)), member.zone)
    if awake_at > call.now:
        always_quiet = member.quiet_hours.hold(awake_at, member.zone)
        # After a long snooze, only the last day is still worth a summary.
        if not always_quiet and awake_at - job.due_at < DAY:
            jobs.schedule(call.db, job._replace(due_at=awake_at))
        return
    report = calendar.report_of(call, day)
    if report.scored or more:
        voice = Voice(member, call.persona, speaker)
        message = messages.summary(report, voice, calendar.streak(call, report.day), call.now)
        due_at = member.quiet_hours.first_instant_outside(day.end, member.zone)
        speak(call, Speech.SUMMARY, replace(message, fields=more), due_at)
