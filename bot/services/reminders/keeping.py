"""Saves a reminder together with its job, so that neither exists without the other."""

import secrets

from bot.services.call import Call
from bot.services.job_kinds import WAKE_REMINDER
from domain.refusal import Refusal
from domain.reminders.model import MOST_FINISHED, MOST_WAITING, Reminder
from storage import jobs
from storage.jobs import Job
from storage.reminders import reminders


def new_id() -> str:
    return secrets.token_hex(8)


def keep(call: Call, reminder: Reminder) -> None:
    job = Job(WAKE_REMINDER, call.user_id, reminder.wakes_at, reminder.id)
    reminders.save(call.db, call.user_id, reminder)
    jobs.cancel(call.db, job)  # scheduling alone never puts a job off
    jobs.schedule(call.db, job)
    if reminder.next_at is None:
        _, finished = reminders.counts(call.db, call.user_id)
        for oldest in reminders.oldest_finished(call.db, call.user_id, max(0, finished - MOST_FINISHED)):
            drop(call, oldest)


def drop(call: Call, reminder: Reminder) -> None:
    reminders.remove(call.db, call.user_id, reminder.id)
    reminders.withdraw_unsent(call.db, call.user_id, reminder.id)
    jobs.cancel(call.db, Job(WAKE_REMINDER, call.user_id, 0, reminder.id))


def check_room(call: Call) -> None:
    waiting, _ = reminders.counts(call.db, call.user_id)
    if waiting >= MOST_WAITING:
        raise Refusal(
            f"You have {waiting} reminders to come, and {MOST_WAITING} is the most. Cancel "
            "one with /reminders."
        )
