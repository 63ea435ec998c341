"""Notices a forwarder that goes on reporting its battery while ActivityWatch sends nothing."""

from bot.messages import sources as messages
from bot.services.call import Call
from bot.services.speaking import speak
from domain.sources import Failure, Source, SourceKind
from domain.speaking import Speech
from domain.time import HOUR, MINUTE
from storage import jobs, sources
from storage.habits import devices
from storage.jobs import Job

CHECK_TRACKER = "check_tracker"
# A running ActivityWatch sends something each minute, also while its member is away.
SUSPECT_AFTER = 10 * MINUTE
# A computer that wakes reports its battery first, so only a lasting silence counts.
CONFIRMED_AFTER = HOUR
AWAKE_WITHIN = 20 * MINUTE


def look_later(call: Call, source: Source, device: str) -> None:
    if _is_unmentioned_silence(source, call.now - SUSPECT_AFTER):
        jobs.schedule(
            call.db, Job(CHECK_TRACKER, call.user_id, call.now + CONFIRMED_AFTER, f"{source.id} {device}")
        )


def check(call: Call, job: Job) -> None:
    source_id, _, device = job.subject.partition(" ")
    source = sources.get(call.db, source_id)
    if source is None or not _is_unmentioned_silence(source, job.due_at - CONFIRMED_AFTER):
        return
    # One report is not enough: a sleeping laptop wakes for a moment now and then.
    reported = [r.at for r in devices.reports(call.db, call.user_id, device, call.now - 2 * AWAKE_WITHIN)]
    if not reported or not reported[0] <= call.now - AWAKE_WITHIN <= reported[-1]:
        return
    # In quiet hours nothing is said, and the next report asks again.
    if speak(call, Speech.NOTICE, messages.tracker_stopped(source, call.member.zone, call.now), call.now):
        sources.note_failure(call.db, source.id, Failure(call.now, messages.NO_ACTIVITY))


def _is_unmentioned_silence(source: Source, since: int) -> bool:
    heard_at, failure = source.heard_at or source.created_at, source.failure
    mentioned = failure and failure.text == messages.NO_ACTIVITY and failure.at > heard_at
    return source.kind is SourceKind.ACTIVITYWATCH and heard_at < since and not mentioned
