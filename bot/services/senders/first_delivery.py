"""Tells a member that a new source works."""

from bot.messages import sources as messages
from bot.services.call import Call
from bot.services.speaking import hushed_until, speak
from domain.speaking import Speech
from storage import jobs, sources
from storage.jobs import Job

CONFIRM_SOURCE = "confirm_source"


def confirm_soon(call: Call, source_id: str) -> None:
    """It waits for the end of quiet hours, of a snooze, and of the quiet after serious talk."""
    member = call.member
    due_at = member.quiet_hours.first_instant_outside(max(call.now, hushed_until(call)), member.zone)
    jobs.schedule(call.db, Job(CONFIRM_SOURCE, member.id, due_at, source_id))


def confirm(call: Call, job: Job) -> None:
    member, source = call.member, sources.get(call.db, job.subject)
    if source is None:
        return
    if member.quiet_hours.hold(call.now, member.zone) or call.now < hushed_until(call):
        confirm_soon(call, source.id)
    else:
        speak(call, Speech.NOTICE, messages.first_delivery(source), job.due_at)
