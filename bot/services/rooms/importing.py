"""Imports what a member chose about rooms, and which of their time was logged by hand."""

from collections.abc import Callable
from typing import Any

from bot.formats.export.rooms_records import RoomChoiceRecord, SelfReportedRecord
from bot.services.call import Call
from bot.services.rooms import retention
from domain.time import SECOND
from storage.rooms import rooms, self_reported

Records = list[dict[str, Any]]


def adopt_choice(call: Call, records: Records) -> None:
    """An import can turn the counting off, and never on."""
    if not all(RoomChoiceRecord.model_validate(record).counts for record in records):
        rooms.save_choice(call.db, call.user_id, rooms.choice(call.db, call.user_id)._replace(counts=False))


def add_self_reported(call: Call, records: Records) -> None:
    given = map(SelfReportedRecord.model_validate, records)
    arrived = {record.start: round(record.productive * SECOND) for record in given}
    known = self_reported.between(call.db, call.user_id, min(arrived), max(arrived) + 1)
    self_reported.save(call.db, call.user_id, arrived | known, call.now)
    retention.schedule_expiry(call, call.user_id)


STEPS: dict[str, Callable[[Call, Any], None]] = {
    "room_choices": adopt_choice,
    "self_reported_quarters": add_self_reported,
}
