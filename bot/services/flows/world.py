"""Chat, scores and the mood make the world grow."""

from datetime import date

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.focus import calendar
from bot.services.mood.feelings import Feelings
from bot.services.world import growth, stirring
from domain.focus.days import Day
from domain.focus.report import Report
from storage import jobs
from storage.jobs import Job


def after_chat(call: Call, feelings: Feelings) -> None:
    growth.pay_for_talking(call)
    stirring.stir(call, feelings.mood.emotions)


def after_live_score(call: Call, report: Report, feelings: Feelings) -> None:
    """Does at once what scoring has just asked for, which saves that job its own commit."""
    jobs.cancel(call.db, Job(job_kinds.GROW_WORLD, call.user_id, call.now, report.day.date.isoformat()))
    _grow_from(call, report.day)
    stirring.stir(call, feelings.mood.emotions)


def grow(call: Call, job: Job) -> None:
    _grow_from(call, calendar.day_on(call, date.fromisoformat(job.subject)))


def _grow_from(call: Call, day: Day) -> None:
    growth.pay_for_day(call, day)
