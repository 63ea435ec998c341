"""The jobs of study rooms and leaderboards."""

from collections.abc import Callable

from bot.services import job_kinds
from bot.services.call import Call
from bot.services.flows import studying
from bot.services.rooms import retention
from storage.jobs import Job

HANDLERS: dict[str, Callable[[Call, Job], None]] = {
    studying.FOLLOW_STAY: studying.follow_stay,
    studying.WATCH_ROOMS: studying.watch_rooms,
    job_kinds.EXPIRE_BOARD_MARKS: retention.expire_marks,
}
