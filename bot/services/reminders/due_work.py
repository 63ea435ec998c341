"""A reminder's job. It rings, moves on and queues its message in one unit, which is why it rings once."""

from collections.abc import Callable
from dataclasses import replace

from bot.messages.reminders import notices
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.reminders import keeping
from bot.services.speaking import speak
from domain.reminders.model import Reminder, moved_to, passed
from domain.speaking import Speech
from storage.jobs import Job
from storage.reminders import reminders


def wake(call: Call, job: Job) -> None:
    reminder = reminders.get(call.db, call.user_id, job.subject)
    if reminder is None:
        return
    reminder = moved_to(reminder, call.member.zone)
    if reminder.wakes_at > call.now:
        keeping.keep(call, reminder)
    elif reminder.next_at is None:
        keeping.drop(call, reminder)
    else:
        _ring(call, reminder, reminder.next_at)


def _ring(call: Call, reminder: Reminder, due_at: int) -> None:
    rung = replace(passed(reminder, call.now), rang_at=call.now)
    second = passed(reminder, due_at).next_at
    missed_more = second is not None and second <= call.now
    message = notices.ringing(rung, call.member, due_at, call.now, missed_more=missed_more)
    reminders.withdraw_unsent(call.db, call.user_id, reminder.id)  # no pile grows while Discord is away
    keeping.keep(call, rung)
    # A restore silences what was due before it. A repeat is still owed for any turn since.
    owed_since = call.now if missed_more else due_at
    speak(call, Speech.ASKED_FOR, message, owed_since, subject=reminders.subject_of(reminder.id))


HANDLERS: dict[str, Callable[[Call, Job], None]] = {job_kinds.WAKE_REMINDER: wake}
