"""The export's records of reminders."""

from dataclasses import asdict
from datetime import date
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from bot.formats.documents import Flag, Lenient, Text
from bot.formats.export.records import Instant, Record, Zone, iso
from bot.formats.export.scope import RecordKind, Rows, Scope
from domain.reminders.model import LONGEST_TEXT, Reminder
from domain.reminders.repeats import LAST, MOST_BETWEEN, SHORTEST_REPEAT, Repeat, Unit
from domain.time import MINUTE
from storage.reminders import reminders

_Date = Annotated[date, Field(ge=date(2000, 1, 1), lt=date(2200, 1, 1))]


class _Repeat(Lenient):
    unit: Unit
    every: int = Field(ge=1)
    start: _Date
    times: tuple[Annotated[int, Field(ge=0, lt=1_440)], ...] = ()
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(default=(), max_length=7)
    month_day: int = Field(default=0, ge=LAST, le=31)
    nth: int = Field(default=0, ge=LAST, le=4)
    until: date | None = None
    own_zone: Flag = False

    @model_validator(mode="after")
    def _can_be_kept(self) -> Self:
        gaps = [self.every] if self.unit is Unit.MINUTE else [b - a for a, b in pairwise(self.times)]
        if any(gap * MINUTE < SHORTEST_REPEAT for gap in gaps):
            raise ValueError(f"must leave {SHORTEST_REPEAT // MINUTE} minutes between its times, in order")
        if self.every > MOST_BETWEEN[self.unit]:
            raise ValueError(f"must come at least every {MOST_BETWEEN[self.unit]:,} {self.unit}s")
        if self.unit is not Unit.MINUTE and not self.times:
            raise ValueError("must have a time of day")
        in_a_month = len(self.weekdays) == 1 if self.nth else self.month_day
        if not {Unit.WEEK: self.weekdays, Unit.MONTH: in_a_month, Unit.YEAR: in_a_month}.get(self.unit, True):
            raise ValueError("must say on which day it falls")
        return self


class ReminderRecord(Record):
    kind_name = "reminders"
    text: Text = Field(min_length=1, max_length=LONGEST_TEXT)
    created: Instant
    timezone: Zone
    due: Instant | None = None
    repeat: _Repeat | None = None
    snoozed_until: Instant | None = None
    went_off: Instant | None = None

    @model_validator(mode="after")
    def _has_a_time(self) -> Self:
        if not self.due and (self.repeat or not (self.snoozed_until or self.went_off)):
            raise ValueError("must say when it is due")
        return self

    @staticmethod
    def of(reminder: Reminder) -> dict[str, Any]:
        repeat = reminder.repeat
        return {
            "text": reminder.text,
            "created": iso(reminder.created_at),
            "timezone": reminder.zone,
            "due": reminder.due_at and iso(reminder.due_at),
            "repeat": repeat and _Repeat(**asdict(repeat)).model_dump(mode="json"),
            "snoozed_until": reminder.snoozed_until and iso(reminder.snoozed_until),
            "went_off": reminder.rang_at and iso(reminder.rang_at),
        }

    def as_reminder(self, reminder_id: str) -> Reminder:
        repeat = Repeat(**self.repeat.model_dump()) if self.repeat else None
        return Reminder(
            reminder_id,
            self.text,
            self.created,
            self.timezone,
            self.due,
            repeat,
            self.snoozed_until,
            self.went_off,
        )


def _rows(scope: Scope) -> Rows:
    return map(ReminderRecord.of, reminders.of_member(scope.db, scope.member.id))


KINDS = (RecordKind(ReminderRecord.kind_name, ("reminders",), _rows, ReminderRecord),)
