"""The jobs of study rooms. There are none while nobody is in one."""

from collections.abc import Callable

from bot.services.call import Call
from bot.services.flows import studying
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    studying.FOLLOW_STAY: studying.follow_stay,
    studying.WATCH_ROOMS: studying.watch_rooms,
}
