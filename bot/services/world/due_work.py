"""The jobs that a changed day asks for."""

from collections.abc import Callable

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.flows import week, world
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    job_kinds.FIND_INSIGHTS: world.find_insights,
    job_kinds.REVIEW_WEEK: week.send_review,
}
