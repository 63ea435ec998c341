"""Whatever changed a day's scores, the world and the habits follow."""

from datetime import date

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.flows import world
from bot.services.focus import calendar
from bot.services.habits import points
from domain.focus.days import Day
from storage import jobs
from storage.jobs import Job


def follow(call: Call, job: Job) -> None:
    _follow(call, calendar.day_on(call, date.fromisoformat(job.subject)))


def follow_now(call: Call, day: Day) -> None:
    """Does at once what scoring has just asked for, which saves that job its own commit."""
    jobs.cancel(call.db, Job(job_kinds.DAY_CHANGED, call.user_id, call.now, day.date.isoformat()))
    _follow(call, day)


def _follow(call: Call, day: Day) -> None:
    world.grow_from(call, day)
    points.learn_between(call, day.start, day.end)
