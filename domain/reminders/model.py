"""A reminder, and what time and a change of zone do to it."""

from dataclasses import dataclass, replace

from domain.reminders.repeats import Repeat, counted_from, following, wall_time
from domain.time import DAY, MINUTE, local

LONGEST_TEXT = 500
MOST_WAITING = 100
MOST_FINISHED = 100
FINISHED_KEPT = 30 * DAY
LATE_AFTER = 2 * MINUTE


@dataclass(frozen=True)
class Reminder:
    id: str
    text: str
    created_at: int
    zone: str  # in which its repeat is counted
    due_at: int | None  # None once it has gone off for the last time
    repeat: Repeat | None = None
    snoozed_until: int | None = None
    rang_at: int | None = None  # when it last went off, until the member answers that

    @property
    def next_at(self) -> int | None:
        return min((at for at in (self.due_at, self.snoozed_until) if at is not None), default=None)

    @property
    def wakes_at(self) -> int:
        """When it next goes off, or else when it is deleted."""
        return self.next_at or (self.rang_at or 0) + FINISHED_KEPT


def passed(reminder: Reminder, now: int) -> Reminder:
    """With every time up to now behind it."""
    if reminder.snoozed_until is not None and reminder.snoozed_until <= now:
        reminder = replace(reminder, snoozed_until=None)
    if reminder.due_at is None or reminder.due_at > now:
        return reminder
    repeat, zone = reminder.repeat, reminder.zone
    if repeat and (due_at := following(repeat, zone, reminder.due_at, now)):
        return replace(reminder, due_at=due_at, repeat=counted_from(repeat, due_at, zone))
    return replace(reminder, due_at=None, repeat=None)


def moved_to(reminder: Reminder, zone: str) -> Reminder:
    """A repeat's next turn keeps its date and time on the new clock, so none is skipped or comes twice."""
    if reminder.zone == zone or not (reminder.due_at and reminder.repeat and reminder.repeat.follows_member):
        return reminder
    due = local(reminder.due_at, reminder.zone)
    return replace(reminder, zone=zone, due_at=wall_time(due.date(), due.hour * 60 + due.minute, zone))
