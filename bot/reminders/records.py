"""How reminders are exported, and checked and added on import."""

from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from bot.core.context import Context
from bot.core.documents import Flag, Text
from bot.core.records import ExportScope, Fields, Instant, Record, Rows, Weekday, Zone, nested
from bot.members.membership import notify
from bot.reminders import messages, scheduling
from domain.members import NotificationKind
from domain.reminders import (
    LAST,
    MAX_BETWEEN,
    MAX_TEXT,
    MAX_WAITING,
    SHORTEST_REPEAT,
    Reminder,
    Repeat,
    RepeatUnit,
    advanced,
    in_zone,
)
from domain.time import MINUTE
from storage import reminders

MAX_AFTER_AN_IMPORT = 2 * MAX_WAITING  # a full export fits beside a full list


class _RepeatFields(Fields[Repeat]):
    unit: RepeatUnit
    every: int = Field(ge=1)
    start: date = Field(ge=date(2000, 1, 1), lt=date(2200, 1, 1))
    times: tuple[Annotated[int, Field(ge=0, lt=1_440)], ...] = ()
    weekdays: tuple[Weekday, ...] = Field(default=(), max_length=7)
    month_day: int = Field(default=0, ge=LAST, le=31)
    nth: int = Field(default=0, ge=LAST, le=4)
    until: date | None = None
    own_zone: Flag = False

    @model_validator(mode="after")
    def _is_a_valid_repeat(self) -> Self:
        gaps = [self.every] if self.unit is RepeatUnit.MINUTE else [b - a for a, b in pairwise(self.times)]
        if any(gap * MINUTE < SHORTEST_REPEAT for gap in gaps):
            raise ValueError(f"must leave {SHORTEST_REPEAT // MINUTE} minutes between its times, in order")
        if self.every > MAX_BETWEEN[self.unit]:
            raise ValueError(f"must come at least every {MAX_BETWEEN[self.unit]:,} {self.unit}s")
        if self.unit is not RepeatUnit.MINUTE and not self.times:
            raise ValueError("must have a time of day")
        in_a_month = len(self.weekdays) == 1 if self.nth else self.month_day
        has_a_day = self.weekdays if self.unit is RepeatUnit.WEEK else in_a_month
        if self.unit not in (RepeatUnit.MINUTE, RepeatUnit.DAY) and not has_a_day:
            raise ValueError("must say on which day it falls")
        return self


class ReminderRecord(Record[Reminder]):
    kind_name, tables = "reminders", ("reminders",)

    text: Text = Field(min_length=1, max_length=MAX_TEXT)
    created_at: Instant = Field(alias="created")
    zone: Zone = Field(alias="timezone")
    due_at: Instant | None = Field(default=None, alias="due")
    repeat: Annotated[Repeat, nested(_RepeatFields)] | None = None
    snoozed_until: Instant | None = None
    rang_at: Instant | None = Field(default=None, alias="went_off")

    @model_validator(mode="after")
    def _has_a_time(self) -> Self:
        if not self.due_at and (self.repeat or not (self.snoozed_until or self.rang_at)):
            raise ValueError("must say when it is due")
        return self

    @classmethod
    def export(cls, scope: ExportScope) -> Rows:
        return map(cls.dump, reminders.of_member(*scope.owner))

    @classmethod
    def add(cls, ctx: Context, records: list[Self]) -> None:
        known = {(each.created_at, each.text) for each in reminders.of_member(ctx.db, ctx.user_id)}
        room, left_out = MAX_AFTER_AN_IMPORT - reminders.counts(ctx.db, ctx.user_id)[0], 0
        for reminder in (record.as_of_now(ctx) for record in records):
            if (reminder.created_at, reminder.text) in known or reminder.wakes_at <= ctx.now:
                continue
            if reminder.next_at and room <= 0:
                left_out += 1
            else:
                scheduling.schedule_reminder(ctx, reminder)
                room -= bool(reminder.next_at)
        if left_out:
            notify(
                ctx,
                NotificationKind.ASKED_FOR,
                messages.import_cut_short(left_out, MAX_AFTER_AN_IMPORT),
                ctx.now,
            )

    def as_of_now(self, ctx: Context) -> Reminder:
        """One that fell due since the export is listed but does not ring: it may have rung there."""
        reminder = in_zone(self.build(id=scheduling.new_id()), ctx.member.zone)
        if reminder.next_at is None or reminder.next_at > ctx.now:
            return reminder
        return replace(advanced(reminder, ctx.now), rang_at=reminder.next_at)
