"""A day's summary also holds what other features know of that day."""

from dataclasses import replace
from datetime import date

from bot.messages.model import Field, Message
from bot.services.call import Call
from bot.services.flows import sprint_results
from bot.services.focus import archive, calendar, views
from bot.services.mood.feelings import Feelings
from bot.services.nudges import tasks
from bot.services.senders import day_notes
from domain.focus.days import Day
from storage.jobs import Job


def send_summary(call: Call, job: Job) -> None:
    day = calendar.day_on(call, date.fromisoformat(job.subject))
    archive.send_summary(call, job, Feelings(call).speaker(job.subject), _more(call, day, asked=False))


def tick_task(call: Call, added_at: int) -> Message:
    listed = tasks.tick(call, added_at)
    archive.owe_summary(call)
    return listed


def finish_task(call: Call, typed: str) -> Message:
    return tick_task(call, tasks.named(call, typed).added_at)


def show_day(call: Call, typed_day: str | None) -> Message:
    overview = views.show_day(call, typed_day)
    if call.member.just_talk:
        return overview
    return replace(
        overview, fields=overview.fields + _more(call, views.day_typed(call, typed_day), asked=True)
    )


def _more(call: Call, day: Day, *, asked: bool) -> tuple[Field, ...]:
    return sprint_results.fields_for(call, day, asked=asked) + day_notes.fields_for(call, day, asked=asked)
