"""Reads words of time that pick out reminders: "my 5pm alarm", "tomorrow's reminders"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from domain.time import local
from domain.when.clocks import halves, likely_minutes, span_between
from domain.when.periods import MAX_CHARACTERS, day_pieces, mentions_in, with_full_ranges, with_plain_periods
from domain.when.pieces import (
    MIDNIGHT,
    NOON,
    Duration,
    NamedDay,
    PartOfDay,
    Piece,
    Recurrence,
    RepeatHours,
    TimeOfDay,
    minute_of,
)
from domain.when.scanning import all_of, folded, pieces_in, tidied, with_lead, without

_AFTER_AN_HOUR = r"\W*$| (?:alarm|reminder|one|and|on|in|to|this|today|tomorrow|tonight)\b"


@dataclass(frozen=True)
class Selection:
    rest: str  # the text without its words of time
    named: bool  # whether it has any
    matches: Callable[[int], bool]  # whether they cover an instant


def selection_in(text: str, zone: str, now: int) -> Selection:
    """The times that "my 5pm alarm" or "tomorrow's reminders" picks out."""
    typed, today = (
        with_plain_periods(with_full_ranges(tidied(text[:MAX_CHARACTERS]))),
        local(now, zone).date(),
    )
    plain = folded(typed)
    found = pieces_in(plain, today)
    dated = [piece for piece in day_pieces(plain, found, ahead=True) if not _names_an_event(plain, piece)]
    pieces = [piece for piece in found if piece in dated or _selects(plain, piece)]
    days = [mention.days for mention in mentions_in(plain, today, ahead=True)] if dated else []
    weekdays = {day for rule in all_of(Recurrence, pieces) for day in rule.weekdays}
    # A plain "Friday" said on a Friday may be either.
    for day in all_of(NamedDay, dated):
        if day.later and day.on == today and day.weekday is not None:
            days.append((day.later, day.later))
    minutes = _minutes_picked(plain, pieces)
    latest = next((now + each.time for each in all_of(Duration, pieces) if each.time), None)

    def matches(at: int) -> bool:
        due = local(at, zone)
        on = due.date()
        if (weekdays and on.weekday() not in weekdays) or (latest and at > latest):
            return False
        in_the_days = not days or any(first <= on <= last for first, last in days)
        return in_the_days and (minutes is None or minute_of(due) in minutes)

    led = [with_lead(piece, r"\b(?:for|after|before|from) $", plain) for piece in pieces]
    return Selection(without(typed, led), bool(days or weekdays or latest or minutes is not None), matches)


def _names_an_event(text: str, piece: Piece) -> bool:
    """As in "the ski weekend"."""
    return piece.text == "weekend" and not re.match(r" (?:\w+ )?(?:alarm|reminder)", text[piece.end :])


def _selects(text: str, piece: Piece) -> bool:
    """Whether a piece that names no days still picks reminders out."""
    match piece.meaning:
        case TimeOfDay(bare=True):
            led = re.search(r"\b(?:for|after|before|my|the|day|tomorrow) $", text[: piece.start])
            return bool(led and re.match(_AFTER_AN_HOUR, text[piece.end :]))
        case TimeOfDay(or_delay=or_delay):
            return not or_delay
        case Recurrence(weekdays=weekdays):
            return bool(weekdays)
        case PartOfDay():
            return not text[: piece.start].endswith("good ")
        case Duration(time=time):
            return bool(time) and "next" in piece.text
        case RepeatHours():
            return True
    return False


def _minutes_picked(text: str, pieces: Sequence[Piece]) -> set[int] | None:
    """The minutes of the day that the pieces cover. None if they name no time of day."""
    part = next(iter(all_of(PartOfDay, pieces)), None)
    picked: set[int] = set()
    for piece in pieces:
        before = text[: piece.start]
        if isinstance(window := piece.meaning, RepeatHours):
            start, length = span_between(window.first or TimeOfDay(0), window.last, part)
            picked |= set(range(start, start + length + 1))
        elif isinstance(clock := piece.meaning, TimeOfDay):
            minute = likely_minutes(clock, part)[0]
            if before.endswith("after "):
                picked |= set(range(minute + 1, MIDNIGHT))
            elif before.endswith("before ") or piece.text.startswith("by "):
                picked |= set(range(minute))
            else:
                picked |= {minute} if part else set(halves(clock))
    if part and not picked:
        picked = set(range(part.start, min(part.end + (part.end != NOON), MIDNIGHT)))
    return {minute % MIDNIGHT for minute in picked} if picked else None
