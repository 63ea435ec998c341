"""The timers of sprints, and the watch on sources."""

from bot.services.flows import cycles, sprinting
from bot.services.job_kinds import WATCH_SOURCES
from bot.services.nudges.sprints import END_BREAK, END_SPRINT

HANDLERS = {
    END_SPRINT: sprinting.time_is_up,
    END_BREAK: sprinting.break_is_over,
    WATCH_SOURCES: cycles.watch_sources,
}
