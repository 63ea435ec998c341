"""The jobs that turn scores into points, and points into a profile."""

from collections.abc import Callable

from bot.services.call import Call
from bot.services.habits import points
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    points.LEARN_DAY: points.learn_day,
    points.FIT_PROFILE: points.fit_profile,
}
