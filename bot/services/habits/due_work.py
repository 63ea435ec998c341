"""The job that turns points into a profile."""

from collections.abc import Callable

from bot.services.call import Call
from bot.services.habits import points
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    points.FIT_PROFILE: points.fit_profile,
}
