"""Reads times, lengths and days, as members type them into options and as programs write them."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import PlainValidator, ValidationInfo

from domain.members import ALWAYS, NEVER, Hours
from domain.refusal import Refusal
from domain.text import shortened, storable
from domain.time import DAY, MINUTE, SECOND
from domain.when import pieces
from domain.when.clocks import halves, named_clock
from domain.when.lengths import LENGTH, length_of
from domain.when.periods import EARLIEST, TO, period_in
from domain.when.pieces import MIDNIGHT, NOON, Role, TimeOfDay
from domain.when.scanning import folded, tidied

_MAX_CHARACTERS = 100
_NOTHING = {"none", "off", "never", "no", "-"}
_DASH = r" ?(?:-|\b(?:to|until|till)\b) ?"
_EPOCH_SECONDS = re.compile(r"-?\d+([.,]\d+)?(e\+?\d+)?", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DOTTED = re.compile(r"\d{1,2}\. ?\d{1,2}\. ?\d{2,4}")  # always day first, wherever it is used
# dateutil reads GMT+1 as POSIX does, an hour behind; everyone who writes it means ahead.
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC)\s*(?=[+-]\d)|\s*[(\[].*[)\]]$", re.IGNORECASE)
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02"))
_EXAMPLE = "such as 2026-03-04T09:15:00+01:00"

YEAR_2000, YEAR_2200 = 946_684_800 * SECOND, 7_258_118_400 * SECOND


# What members type into a command's options


def minute_of_day(text: str) -> int:
    return _clock(text).minute


def hours(text: str) -> Hours:
    """Reads a daily range such as "09:00-17:30", "10pm-7am" or "none"."""
    plain = _normalised(text).removeprefix("from ")
    if plain in _NOTHING:
        return NEVER
    if plain in ("always", "all day", "all"):
        return ALWAYS
    ends = re.split(_DASH, plain)
    if len(ends) != 2:
        raise _cannot_read(text, "a range of hours", "09:00-17:30, 10pm-7am or none")
    readings = [
        Hours(start % MIDNIGHT, end) for start in _readings_of(ends[0]) for end in _readings_of(ends[1])
    ]
    as_written = readings[0]
    if as_written.start == as_written.end and not re.search("[ap]", plain):
        raise Refusal("Those hours start and end at the same time. Write always or none.")
    if re.search("[ap]", plain):  # 1-5pm, 9am-5: the shortest is meant
        return min(readings, key=lambda each: (each.end - each.start - 1) % MIDNIGHT)
    # 9-5 means an office day to most, and a 20-hour night to a clock.
    if len(readings) > 1 and not ends[1].startswith("0") and as_written.end < as_written.start <= NOON:
        raise Refusal(f'"{plain}" can be read two ways. Use the 24-hour clock (09:00-17:00), or am and pm.')
    return as_written


def length(text: str) -> int:
    """Reads a length of time such as "1h30", in milliseconds. A bare number is minutes."""
    plain = re.sub(r"^(\d{1,3}):(\d\d)$", r"\1h\2", _normalised(text).removeprefix("for "))
    plain += " min" if re.search(rf"(?:\d|\b{pieces.SPELLED})$", plain) else ""
    if not re.fullmatch(LENGTH, plain) or (found := length_of(plain, Role.PLAIN)).months:
        raise _cannot_read(text, "a length of time", "45, 1h30 or 2 days")
    if (total := found.days * DAY + found.time) < MINUTE:
        raise Refusal("That is less than a minute.")
    return total


def minutes(text: str | None) -> int | None:
    """Reads an optional length in whole minutes. "None" and the like are 0."""
    if text is None:
        return None
    return 0 if text.strip().lower() in _NOTHING | {"0"} else round(length(text) / MINUTE)


def weekdays(text: str) -> frozenset[int]:
    """Reads days such as "sat sun" or "fri-sun". Monday is 0."""
    plain = _weekdays_in_full(text)
    if plain in _NOTHING:
        return frozenset()
    found = pieces.weekdays_in(plain)
    if not found or re.sub(rf"{pieces.WEEKDAY}s?|week(?:end|day)s?|and|{TO}|[ ,;/&+]", "", plain):
        raise _cannot_read(text, "days of the week", "sat sun, fri-sun or none")
    return frozenset(found)


def past_date(text: str, today: date) -> date:
    """Reads one day that has begun, such as "yesterday" or "monday"."""
    period = period_in(_weekdays_in_full(text), today)
    is_whole = period and (not period.rest or named_clock(period.rest))
    if not (period and is_whole and EARLIEST <= period.first == period.last):
        raise _cannot_read(text, "a day", f"yesterday, monday or {today.isoformat()}")
    if period.first > today:
        raise Refusal(f"{period.first} has not begun yet.")
    return period.first


def _normalised(text: str) -> str:
    """Returns the text as the patterns expect it, or nothing if it is too long to be a time."""
    return folded(tidied(text)) if len(text) <= _MAX_CHARACTERS else ""


def _cannot_read(text: str, as_what: str, examples: str) -> Refusal:
    return Refusal(f'I can\'t read "{shortened(storable(text), 60)}" as {as_what}. Try {examples}.')


def _clock(text: str) -> TimeOfDay:
    plain = _normalised(text)
    if clock := named_clock("0:00" if plain == "midnight" else plain):
        return clock
    raise _cannot_read(text, "a time of day", "14:30 or 2:30pm")


def _readings_of(text: str) -> list[int]:
    """Returns the minute of the day as written, and then 12 hours later if nothing rules that out."""
    clock = _clock(text)
    return sorted(halves(clock), key=lambda minute: minute != clock.minute)


def _weekdays_in_full(text: str) -> str:
    """Spells out abbreviated weekdays. In an option, two letters are enough."""

    def in_full(word: re.Match[str]) -> str:
        return next((day for day in pieces.WEEKDAYS if day.startswith(word[0])), word[0])

    return re.sub(r"\b[a-z]{2,}\b", in_full, _normalised(text))


# Points in time as programs and spreadsheets write them


def epoch_seconds(value: object, zone: str) -> float:
    """Reads a time, in `zone` if it has no offset. A ValueError holds the end of a sentence."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = repr(value)
    if not isinstance(value, str):
        raise ValueError(f"must be a time, {_EXAMPLE}")
    text = storable(value).strip()
    if _EPOCH_SECONDS.fullmatch(text):
        return float(text.replace(",", "."))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _spelled_out(text, zone)
    try:
        return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))).timestamp()
    except (OverflowError, ValueError):
        raise ValueError(f"must be a time, {_EXAMPLE}") from None


def _spelled_out(text: str, zone: str) -> datetime:
    from dateutil import parser  # late: nearly every sender writes ISO 8601

    shown = repr(shortened(text, 40))
    plain = _NAMED_OFFSET.sub(" ", text[:100]).upper()
    orders = [False] if _YEAR_FIRST.match(plain) else [True] if _DOTTED.match(plain) else [False, True]
    try:
        # A part that the text lacks comes from the default, so two defaults reveal it.
        readings = [
            {
                parser.parse(plain, default=default, dayfirst=day_first, tzinfos=partial(_zone_named, zone))
                for default in _DEFAULTS
            }
            for day_first in orders
        ]
    except LookupError:
        raise ValueError(
            f"has a zone name that can mean several offsets ({shown}); write one, {_EXAMPLE}"
        ) from None
    except (ArithmeticError, ValueError):
        readings = []
    if not readings or len(readings[0]) > 1:
        raise ValueError(f"must be a date with a time, {_EXAMPLE}, not {shown}")
    if readings[0] != readings[-1]:
        raise ValueError(
            f"is ambiguous: {shown} can be day first or month first; write it year first, {_EXAMPLE}"
        )
    return readings[0].pop()


def _zone_named(zone: str, name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    for month in (1, 7):  # the member's own abbreviations are not ambiguous
        there = datetime(2025, month, 15, tzinfo=UTC).astimezone(ZoneInfo(zone))
        if there.tzname() == name:
            return timezone(there.utcoffset() or timedelta())
    raise LookupError(name)


def _in_members_zone(value: object, info: ValidationInfo) -> float:
    return epoch_seconds(value, str(info.context))


# The validation context is the member's zone.
Timestamp = Annotated[float, PlainValidator(_in_members_zone)]
