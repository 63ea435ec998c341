"""Once a day, an active member's older spans are packed, which takes about a fifth of the room."""

from bot.services import job_kinds
from bot.services.call import Call
from domain.time import DAY
from storage import jobs
from storage.focus import spans
from storage.jobs import Job

LOOSE_FOR = DAY  # spans still grow and arrive late, and a row of its own is quicker to change


def schedule(call: Call) -> None:
    """Later than the expiry of old history that has just come in, which is then never packed."""
    jobs.schedule(call.db, Job(job_kinds.PACK_SPANS, call.user_id, call.now + 2 * DAY))


def pack_next(call: Call, job: Job) -> None:
    first, before = spans.first_loose(call.db, call.user_id), call.now - LOOSE_FOR
    if first is None:
        return
    if first < before:
        spans.pack(call.db, call.user_id, first, before)
    jobs.schedule(call.db, job._replace(due_at=call.now + DAY * (first >= before), attempts=0))
