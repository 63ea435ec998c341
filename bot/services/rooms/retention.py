"""Strikes, and the marks on time logged by hand, go once no leaderboard looks back that far."""

from datetime import UTC, date, datetime, time

from bot.services import job_kinds
from bot.services.call import Call
from domain.rooms.leaderboard import LOOKS_BACK, expiry_of
from domain.time import instant, local
from storage import jobs
from storage.jobs import Job
from storage.rooms import boards, self_reported


def expire_marks(call: Call, _: Job) -> None:
    before = call.now - LOOKS_BACK
    self_reported.expire(call.db, call.user_id, before)
    boards.forget_strikes(call.db, call.user_id, local(before, "UTC").date())
    schedule_expiry(call, call.user_id)


def schedule_expiry(call: Call, member_id: int) -> None:
    struck = [date.fromisoformat(on) for _, on in boards.strikes_of(call.db, member_id)]
    marked = [instant(datetime.combine(on, time(), UTC)) for on in struck]
    if logged := self_reported.first_start(call.db, member_id):
        marked.append(logged)
    if marked:
        jobs.schedule(call.db, Job(job_kinds.EXPIRE_BOARD_MARKS, member_id, expiry_of(min(marked))))
