"""Adds imported reminders. A repeat of the import changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.formats.export.reminders_records import ReminderRecord
from bot.messages.reminders import notices
from bot.services.call import Call
from bot.services.reminders import keeping
from bot.services.speaking import speak
from domain.reminders.model import MOST_WAITING, Reminder, moved_to, passed
from domain.speaking import Speech
from storage.reminders import reminders

# A full export fits beside a full list.
_MOST_AFTER_AN_IMPORT = 2 * MOST_WAITING


def add_reminders(call: Call, records: list[dict[str, Any]]) -> None:
    """What fell due since the export is listed and does not ring: the other installation may have rung it."""
    known = {(each.created_at, each.text) for each in reminders.of_member(call.db, call.user_id)}
    room, left_out = _MOST_AFTER_AN_IMPORT - reminders.counts(call.db, call.user_id)[0], 0
    for reminder in (_as_of_now(call, record) for record in records):
        if (reminder.created_at, reminder.text) in known or reminder.wakes_at <= call.now:
            continue
        if reminder.next_at and room <= 0:
            left_out += 1
        else:
            keeping.keep(call, reminder)
            room -= bool(reminder.next_at)
    if left_out:
        speak(call, Speech.ASKED_FOR, notices.import_cut_short(left_out, _MOST_AFTER_AN_IMPORT), call.now)


def _as_of_now(call: Call, record: dict[str, Any]) -> Reminder:
    reminder = moved_to(ReminderRecord.model_validate(record).as_reminder(keeping.new_id()), call.member.zone)
    if reminder.next_at is None or reminder.next_at > call.now:
        return reminder
    return replace(passed(reminder, call.now), rang_at=reminder.next_at)


STEPS: dict[str, Callable[[Call, Any], None]] = {ReminderRecord.kind_name: add_reminders}
