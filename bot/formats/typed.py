"""What members type into a command's options: times of day, lengths, days."""

import re
from datetime import date, timedelta

from bot.formats.timestamps import epoch_seconds
from domain.members import ALWAYS, NEVER, Hours
from domain.refusal import Refusal
from domain.text import shortened, storable
from domain.time import DAY, HOUR, MINUTE, SECOND, local

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_NOTHING = {"none", "off", "never", "no", "-"}
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?(\d{2})|h)?\s*(?:([ap])\.?m?\.?)?")
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_DASH = re.compile(r"\s*(?:[-–—]|\bto\b|\buntil\b)\s*")
_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "": MINUTE}
_LENGTH = re.compile(
    r"(\d{1,6}(?:[.,]\d{1,2})?)(?!\d)\s*(weeks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|m|)\s*"
)


def _cannot_read(text: str, as_what: str, examples: str) -> Refusal:
    return Refusal(f'I can\'t read "{shortened(storable(text), 60)}" as {as_what}. Try {examples}.')


def minute_of_day(text: str) -> int:
    plain = text.strip().lower()
    if match := _CLOCK.fullmatch(_NAMED_TIMES.get(plain, plain)):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if half and 1 <= hour <= 12 and minute < 60:
            return (hour % 12 + (12 if half == "p" else 0)) * 60 + minute
        if not half and minute < 60 and hour * 60 + minute <= 24 * 60:
            return hour * 60 + minute
    raise _cannot_read(text, "a time of day", "14:30 or 2:30pm")


def hours(text: str) -> Hours:
    plain = text.strip().lower()
    if plain in _NOTHING:
        return NEVER
    if plain in ("always", "all day", "all"):
        return ALWAYS
    ends = _DASH.split(plain)
    if len(ends) != 2:
        raise _cannot_read(text, "a range of hours", "09:00-17:30, 10pm-7am or none")
    readings = [
        Hours(start % (24 * 60), end) for start in readings_of(ends[0]) for end in readings_of(ends[1])
    ]
    as_written = readings[0]
    if as_written.start == as_written.end and not re.search("[ap]", plain):
        raise Refusal("Those hours start and end at the same time. Write always or none.")
    if re.search("[ap]", plain):  # 1-5pm, 9am-5: the shortest is meant
        return min(readings, key=lambda each: (each.end - each.start - 1) % (24 * 60))
    # 9-5 means an office day to most, and a 20-hour night to a clock.
    if len(readings) > 1 and not ends[1].startswith("0") and as_written.end < as_written.start <= 12 * 60:
        raise Refusal(f'"{plain}" can be read two ways. Use the 24-hour clock (09:00-17:00), or am and pm.')
    return as_written


def readings_of(text: str) -> list[int]:
    """As written, and 12 hours on where nothing rules that out."""
    minute = minute_of_day(text)
    open_ended = text[-1].isdigit() and not text.startswith("0") and 60 <= minute < 13 * 60
    return [minute, (minute + 12 * 60) % (24 * 60)] if open_ended else [minute]


def length(text: str) -> int:
    """A bare number is minutes."""
    plain = re.sub(r"\band\b|,(?!\d)", " ", text.lower()).strip().replace("half an hour", "30m")
    plain = re.sub(r"^an? ", "1 ", re.sub(r"^(\d{1,3}):(\d\d)$", r"\1h\2", plain))
    if not plain or _LENGTH.sub("", plain):
        raise _cannot_read(text, "a length of time", "45, 1h30 or 2 days")
    total = sum(float(number.replace(",", ".")) * _UNITS[unit[:1]] for number, unit in _LENGTH.findall(plain))
    if total < MINUTE:
        raise Refusal("That is less than a minute.")
    return round(total)


def minutes(text: str | None) -> int | None:
    """A length that may be left out, or be none at all."""
    if text is None:
        return None
    return 0 if text.strip().lower() in _NOTHING | {"0"} else round(length(text) / MINUTE)


def weekdays(text: str) -> frozenset[int]:
    plain = re.sub(r"weekends?", "sat-sun", text.strip().lower())
    if plain in _NOTHING:
        return frozenset()
    found: set[int] = set()
    for part in re.findall(r"[^\s,;/&+]+", re.sub(r"\band\b", " ", _DASH.sub("-", plain))):
        ends = [_weekday(name) for name in part.split("-")]
        first, last = ends[0], ends[-1]
        if first is None or last is None:
            raise _cannot_read(text, "days of the week", "sat sun, fri-sun or none")
        found |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return frozenset(found)


def past_date(text: str, today: date) -> date:
    plain = text.strip().lower()
    if plain in ("today", "yesterday"):
        return today - timedelta(days=plain == "yesterday")
    if ago := re.fullmatch(
        r"(\d{1,4}) days? ago", plain.replace("the ", "").replace("day before yesterday", "2 days ago")
    ):
        return today - timedelta(days=int(ago[1]))
    if (weekday := _weekday(plain.removeprefix("last "))) is not None:
        back = (today.weekday() - weekday) % 7
        return today - timedelta(days=back or 7 * plain.startswith("last "))
    for year in ("", f" {today.year}", f" {today.year - 1}"):
        try:
            found = local(round(epoch_seconds(plain + year, "UTC") * SECOND), "UTC").date()
        except (OverflowError, ValueError):
            continue
        if found.year >= 2000 and found <= today:
            return found
        if found.year >= 2000 and not year and not plain.isdigit():
            raise Refusal(f"{found} has not begun yet.")
    raise _cannot_read(text, "a day", f"yesterday, monday or {today.isoformat()}")


def _weekday(name: str) -> int | None:
    stems = {name, name.removesuffix("s")}
    matches = [n for n, day in enumerate(WEEKDAYS) if any(len(s) > 1 and day.startswith(s) for s in stems)]
    return matches[0] if len(matches) == 1 else None
