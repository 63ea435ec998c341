"""Whatever changed a day's scores, the world and the habits follow."""

from datetime import date

from bot.services.call import Call
from bot.services.flows import world
from bot.services.focus import calendar
from bot.services.habits import points
from domain.focus.report import Report
from storage.jobs import Job


def follow(call: Call, job: Job) -> None:
    day = calendar.day_on(call, date.fromisoformat(job.subject))
    follow_now(call, calendar.report_of(call, day), day.start)


def follow_now(call: Call, report: Report, since: int) -> None:
    world.grow_from(call, report)
    points.learn_from(call, report, since)
