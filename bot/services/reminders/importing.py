"""Adds imported reminders. A repeat of the import changes nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot.formats.export.reminders_records import ReminderRecord
from bot.services.call import Call
from bot.services.reminders import keeping
from domain.refusal import Refusal
from domain.reminders.model import MOST_WAITING, moved_to, passed
from storage.reminders import reminders

# A full export fits beside a full list.
_MOST_AFTER_AN_IMPORT = 2 * MOST_WAITING


def add_reminders(call: Call, records: list[dict[str, Any]]) -> None:
    """What fell due since the export is listed and does not ring: the other installation may have rung it."""
    known = {(each.created_at, each.text) for each in reminders.of_member(call.db, call.user_id)}
    for record in records:
        reminder = moved_to(
            ReminderRecord.model_validate(record).as_reminder(keeping.new_id()), call.member.zone
        )
        if reminder.next_at is not None and reminder.next_at <= call.now:
            reminder = replace(passed(reminder, call.now), rang_at=reminder.next_at)
        if (reminder.created_at, reminder.text) not in known and reminder.wakes_at > call.now:
            keeping.keep(call, reminder)
    if reminders.counts(call.db, call.user_id)[0] > _MOST_AFTER_AN_IMPORT:
        raise Refusal(
            f"That import would give you more than {_MOST_AFTER_AN_IMPORT} reminders. "
            "Cancel some with `/reminders`, then import it again."
        )


STEPS: dict[str, Callable[[Call, Any], None]] = {ReminderRecord.kind_name: add_reminders}
