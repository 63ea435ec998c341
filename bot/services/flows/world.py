"""Chat, scores and the mood make the world grow."""

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.flows import week
from bot.services.focus import calendar
from bot.services.mood.feelings import Feelings
from bot.services.world import growth, insights, stirring
from domain.focus.report import Report
from domain.mood.model import Event
from domain.time import HOUR, QUARTER, SECOND
from storage import jobs
from storage.jobs import Job

SETTLES = 10 * SECOND  # history arrives many days at a time, and one look serves them all


def after_chat(call: Call, feelings: Feelings) -> None:
    growth.pay_for_talking(call)
    stirring.stir(call, feelings.mood.emotions)


def after_live_score(call: Call, feelings: Feelings) -> None:
    stirring.stir(call, feelings.mood.emotions)


def find_insights(call: Call, _: Job) -> None:
    if insights.renew(call, calendar.today(call).date):
        feelings = Feelings(call)
        feelings.feel(Event.DISCOVERY)
        stirring.stir(call, feelings.mood.emotions)
        feelings.save()


def grow_from(call: Call, report: Report) -> None:
    day = report.day
    growth.pay_for_day(call, day, report.intervals)
    spread = call.user_id % HOUR  # or everyone in a time zone would be due at once
    due_at = max(day.end + QUARTER + spread, call.now + SETTLES)
    jobs.schedule(call.db, Job(job_kinds.FIND_INSIGHTS, call.user_id, due_at))
    week.schedule_review(call, day.date)
