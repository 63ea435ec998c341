"""Adds imported records to a member's days. What is there already stays, so a repeat changes nothing."""

from dataclasses import replace
from datetime import date
from typing import Any

from bot.formats.export.records import BreakRecord, DayRecord, IntervalRecord, RuleRecord
from bot.formats.spans import unpack
from bot.services.call import Call
from bot.services.focus import calendar, intake, rules
from bot.services.focus.scoring import refold
from domain.focus.breaks import TAKEN, Break
from domain.focus.days import ONE_DAY, Day
from domain.focus.intervals import Interval
from domain.focus.privacy import collected, with_labels_hidden
from domain.focus.ranges import cut, mask
from domain.time import QUARTER
from storage.focus import breaks, days, intervals

Records = list[dict[str, Any]]


def add_rules(call: Call, records: Records) -> None:
    rules.adopt(call, [RuleRecord.model_validate(record).as_rule() for record in records])


def add_breaks(call: Call, records: Records) -> None:
    """Only where this installation has neither that break nor any activity of its own."""
    for taken in (BreakRecord.model_validate(record).as_break() for record in records):
        bounds = (call.db, call.user_id, taken.start - QUARTER + 1, taken.end)
        known = [(old.start, old.end) for old in breaks.taken(*bounds) if old.kind is taken.kind]
        measured = [(interval.start, interval.end) for interval in intervals.stream(*bounds)]
        for start, end, in_the_way in cut(taken.start, taken.end, mask(known + measured)):
            if not in_the_way and taken.kind in TAKEN:
                breaks.save(call.db, call.user_id, Break(taken.kind, start, end))


def add_days(call: Call, records: Records) -> None:
    for day in (DayRecord.model_validate(record).as_day() for record in records):
        if days.is_stored(call.db, call.user_id, day.date):
            continue
        if not _fits(call, day):  # days must tile, so it takes the room that its neighbours leave
            room = calendar.day_on(call, day.date)
            day = replace(day, start=room.start, end=room.end)
        if day.start < day.end:
            _keep_quietly(call, day)


def add_intervals(call: Call, records: Records) -> None:
    judge = call.judge()
    arrived = [IntervalRecord.model_validate(record).as_interval() for record in records]
    _merge(call, [with_labels_hidden(interval, judge) for interval in arrived])


def add_spans(call: Call, packed: str) -> None:
    intake.store(call, collected(unpack(packed), intake.uncollected(call)))


def add_scored_day(call: Call, given: dict[str, Any]) -> None:
    """A day that another program scored."""
    day = calendar.day_on(call, date.fromisoformat(given["date"]))
    if day.start < day.end:
        _keep_quietly(call, replace(day, recorded_meter=given["meter"]))
    _merge(call, [Interval(start, import_score=score) for start, score in given["scores"]])


def _merge(call: Call, arrived: list[Interval]) -> None:
    touched = {}
    for new in arrived:
        for old in intervals.between(call.db, call.user_id, new.start, new.end):
            new = replace(
                old if old.active else new,
                import_score=new.import_score or old.import_score,
                member_score=old.member_score or new.member_score,
            )
        intervals.save(call.db, call.user_id, new)
        day = calendar.day_at(call, new.start)
        touched[day.date] = day
    for day in touched.values():
        _keep_quietly(call, day)


def _keep_quietly(call: Call, day: Day) -> None:
    """History earns no nudge and no summary."""
    if not days.is_stored(call.db, call.user_id, day.date):
        day = replace(day, archived=day.end <= call.now, reacted_until=min(call.now, day.end))
        days.save(call.db, call.user_id, day)
    refold(call, day)


def _fits(call: Call, day: Day) -> bool:
    before = days.last_dated_by(call.db, call.user_id, day.date)
    after = days.first_dated_after(call.db, call.user_id, day.date)
    return all(
        earlier.end == later.start if earlier.date + ONE_DAY == later.date else earlier.end <= later.start
        for earlier, later in ((before, day), (day, after))
        if earlier and later
    )
