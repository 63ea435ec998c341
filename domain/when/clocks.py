"""The forms of times of day, parts of the day and zones: "9:30pm", "quarter to six", "tonight", "CET"."""

import re
from dataclasses import replace
from datetime import date

from domain.time import MINUTE
from domain.when.pieces import (
    MIDNIGHT,
    NOON,
    SPELLED,
    SPELLED_HOUR,
    BadTime,
    Form,
    Match,
    NamedZone,
    PartOfDay,
    SameTime,
    TimeOfDay,
    number,
)

_AT = (
    r"(?P<at>(?:at|by|around|about|approximately) (?:about |around |like |exactly |approx(?:imately)? )?"
    r"|@ ?)?"
)
_SUFFIX = (
    r"(?P<oclock> ?o'? ?clock)?(?:(?: in the | ?)(?P<half>[ap]\.m\.?|[ap]m|(?<=\d)[ap]|[ap] m))?"
    r"(?P<sharp> ?-?ish| sharp| on the dot| (?:my|local) time|(?<=\d\d[:\d]\d\d) ?(?:hrs|hours)|"
    r"(?<=at \d{4}) ?(?:hrs|hours)|(?<=at \d\d[:.]\d\d) ?h)?"
)
_NO_UNIT = r"(?! (?:(?:min(?:ute)?|h(?:ou)?r|sec|week|month|year)s?|seconds|days)\b)"  # "by 5 minutes"
_HOUR = rf"(?P<hour>\d\d?|{SPELLED_HOUR}|noon|midnight)"
_NAMED_TIMES = {"noon": NOON, "midday": NOON, "midnight": MIDNIGHT} | dict.fromkeys(
    ("lunchtime", "lunch time", "mid-day", "mid day", "noontime"), NOON
)
_END_OF_WORK = 17 * 60
_PARTS = {
    "morning": PartOfDay(0, 9 * 60, NOON),
    "afternoon": PartOfDay(NOON, 15 * 60, 18 * 60),
    "evening": PartOfDay(17 * 60, 18 * 60, MIDNIGHT),
    "night": PartOfDay(17 * 60, 20 * 60, MIDNIGHT + 5 * 60),
}
NIGHT = _PARTS["night"]
_PART_SYNONYMS = {
    "arvo": "afternoon",
    "morn": "morning",
    "nite": "night",
    "am": "morning",
    "pm": "afternoon",
    "tonight": "night",
    "tonite": "night",
}
_NO_NOUN = r"(?:(?<=before)|(?=\W*$|,| (?:at|to|about)\b))"  # not "that evening classes begin"
_PART = "|".join(_PARTS)
_ZONES = {
    abbreviation: zone
    for zone, abbreviations in {
        "UTC": "utc gmt",
        "Europe/London": "bst",
        "Europe/Berlin": "cet cest",
        "Europe/Athens": "eet eest",
        "America/New_York": "est edt et eastern",
        "America/Chicago": "cdt ct",
        "America/Denver": "mst mdt",
        "America/Los_Angeles": "pst pdt pt pacific",
        "Asia/Tokyo": "jst",
        "Australia/Sydney": "aest aedt",
    }.items()
    for abbreviation in abbreviations.split()
}
# Nobody who says "at 3" means the night, and nobody who says "at 9" tomorrow means the evening.
_DAY_BEGINS = 7 * 60
_NEAR_MINUTES = 4 * 60

_DIGITS = rf"{_AT}(?P<hour>\d\d?){_NO_UNIT}(?:(?P<mark>[:.h]?)(?P<minute>\d\d)(?::\d\d)?|(?P<h>h))?{_SUFFIX}"


def named_clock(text: str) -> TimeOfDay | None:
    """Reads a text that is one time of day and nothing else."""
    if text in _NAMED_TIMES:
        return TimeOfDay(_NAMED_TIMES[text])
    match = re.fullmatch(_DIGITS, text)
    found = match and _in_digits(match, date.min)
    return found if isinstance(found, TimeOfDay) else None


def halves(clock: TimeOfDay) -> list[int]:
    return [clock.minute % NOON, clock.minute % NOON + NOON] if clock.either_half else [clock.minute]


def likely_minutes(clock: TimeOfDay, part: PartOfDay | None = None) -> list[int]:
    """The minutes after midnight that a time may mean, the likelier first.

    The small hours of a night count on past 24:00.
    """
    early = clock.minute % NOON
    if part:
        both = halves(clock)
        fitting = [m for m in (*both, both[0] + MIDNIGHT) if part.start - 60 <= m <= part.end + 60]
        return fitting[:1] or both[-1:]
    if not clock.either_half:
        return [clock.minute]
    return [early + NOON] if early < _DAY_BEGINS else [early, early + NOON]


def span_between(first: TimeOfDay, last: TimeOfDay, part: PartOfDay | None = None) -> tuple[int, int]:
    """A range's first minute and its length. Each end settles the other's half of the day."""
    starts = likely_minutes(first, part)[:1]
    if first.either_half and not last.either_half:
        on_24_hours = last.minute - first.minute > NOON and last.bare  # "6 to 22"
        starts = [first.minute] if on_24_hours else halves(first)
    spans = [(start, (end - start - 1) % MIDNIGHT + 1) for start in starts for end in halves(last)]
    return min(spans, key=lambda span: span[1])


def nearest_half(clock: TimeOfDay, minute: int) -> TimeOfDay:
    """Settles am or pm by an old time, if either is near it: "make it 6" after 17:30 is 18:00."""
    nearest = min(halves(clock), key=lambda each: abs(each - minute))
    is_too_early = nearest < 6 * 60 and minute > 8 * 60  # after 09:00, "at 5" is not before dawn
    return TimeOfDay(nearest) if abs(nearest - minute) <= _NEAR_MINUTES and not is_too_early else clock


# The readers of CLOCK_FORMS


def _in_digits(match: Match, _: date) -> TimeOfDay | BadTime | None:
    clock = _clock(match["hour"], int(match["minute"] or 0), match["half"])
    marked = _is_marked(match)
    if isinstance(clock, BadTime):
        return clock if marked or match["mark"] == ":" else None
    if match["mark"] == "h" or match["h"]:
        is_length = not marked and (match["h"] or (clock.minute < _DAY_BEGINS and match["hour"][0] != "0"))
        return TimeOfDay(clock.minute, or_delay=clock.minute * MINUTE if is_length else 0)
    return replace(clock, bare=not marked and match["mark"] != ":")


def _in_words(match: Match, _: date) -> TimeOfDay | BadTime:
    clock = _clock(match["hour"], number(match["minute"]) if match["minute"] else 0, match["half"])
    return clock if _is_marked(match) or isinstance(clock, BadTime) else replace(clock, bare=True)


def _past_or_to(match: Match, _: date) -> TimeOfDay | BadTime | None:
    count, back = match["count"], match["way"] not in (None, "past", "after")
    if back and not _is_counted_back(match):
        return None
    is_plain_after = match["way"] == "after" and not match["unit"] and count != "quarter"
    if is_plain_after and (count == "half" or number(count) % 5):
        return None  # "read chapter 3 after 5"
    minutes = {"half": 30, "quarter": 15}.get(count) or number(count)
    clock = _clock(match["hour"], 0, match["half"])
    if isinstance(clock, BadTime) or (not match["way"] and count != "half"):
        return clock if match["way"] else None
    return replace(clock, minute=(clock.minute + (-minutes if back else minutes)) % MIDNIGHT)


def _is_counted_back(match: Match) -> bool:
    """Whether "N to H" is minutes before the hour. "10 to 12" is a range, and "at 5 to 12" is not."""
    count, hour = match["count"], match["hour"]
    if count == "quarter" or (match["unit"] and match["way"] == "to"):
        return True
    if match["way"] != "to" or count == "half" or number(count) not in (5, 10, 20, 25):
        return False
    if match["at"]:
        return count.isdecimal() == hour.isdecimal()
    begins_a_range = match.string.endswith(("from ", "between "), 0, match.start())
    return not (count.isdecimal() or hour.isdecimal() or begins_a_range)


def _is_marked(match: Match) -> bool:
    return any(match[name] for name in ("at", "half", "oclock", "sharp"))


def _clock(hour: str, minute: int, half: str | None) -> TimeOfDay | BadTime:
    if hour in _NAMED_TIMES:
        return TimeOfDay(_NAMED_TIMES[hour])
    value = number(hour)
    if half and value > 12 and half[0] == "p":  # "15:00 pm"
        half = None
    found = (value % 12 + 12 * (half[0] == "p") if half else value) * 60 + minute
    if minute > 59 or found > MIDNIGHT or (half and not 1 <= value <= 12):
        return BadTime(f"There is no such time of day as {value}:{minute:02}{half or ''}.")
    return TimeOfDay(found, either_half=not half and 1 <= value <= 12 and not hour.startswith("0"))


def _part_of_day(match: Match, _: date) -> PartOfDay:
    word, groups = match["part"].replace(".", ""), match.groupdict()
    part = _PARTS[_PART_SYNONYMS.get(word, word)]
    days_ahead = 0 if word.startswith("toni") else {"this": 0, "last": -1}.get(groups.get("which", ""))
    usual = part.usual + {"early": -2 * 60, "late": 2 * 60}.get(match["shade"], 0)
    return replace(part, usual=max(usual, part.start), days_ahead=days_ahead, plural=match[0].endswith("s"))


def _part_of_an_event(match: Match, _: date) -> PartOfDay:
    return replace(_PARTS[match["part"]], days_before=int(bool(match["before"])))


def _utc_offset(match: Match, _: date) -> NamedZone | BadTime:
    hours = int(match["hours"])
    if match["minutes"] not in (None, "00") or not -12 <= hours <= 14:
        return BadTime("I can take only whole hours from UTC. Give the time on your own clock.")
    return NamedZone(f"Etc/GMT{-hours:+}")  # these names count the other way


CLOCK_FORMS: tuple[Form, ...] = (
    (_DIGITS + r"(?![:.,/]\d|%)", _in_digits),
    (
        rf"{_AT}(?P<hour>{SPELLED_HOUR}){_NO_UNIT}(?:[ -](?P<minute>(?:oh? |zero |(?=ten|fift|twen|thir"
        rf"|fort|\w+teen)){SPELLED}))?{_SUFFIX}",
        _in_words,
    ),
    (
        rf"{_AT}(?:a )?(?P<count>half|quarter|{SPELLED}|[1-5]?\d)"
        r"(?P<unit> min(?:ute)?s?)?[ -](?:(?P<way>past|after|to|till?|before"
        rf"|of)[ -])?{_HOUR}{_NO_UNIT}{_SUFFIX}(?![:.]\d)",
        _past_or_to,
    ),
    (rf"{_AT}(?P<hour>\d\d?)(?P<mark> )(?P<minute>[0-5]\d)(?P<h>)(?= ?[ap]\.?m\b){_SUFFIX}", _in_digits),
    (rf"(?=at ){_AT}(?P<hour>\d\d?)(?P<mark> )(?P<minute>[0-5][05])(?P<h>)(?=$| to ){_SUFFIX}", _in_digits),
    (
        rf"{_AT}(?:(?:12(?::00)?|twelve) ?(?:o'clock )?)?(?P<name>{'|'.join(_NAMED_TIMES)})",
        lambda match, _: TimeOfDay(_NAMED_TIMES[match["name"]]),
    ),
    (
        rf"{_AT}(?:eod|cob|close of business|(?:the )?end of (?:the )?(?:work(?:ing)? ?)?day)",
        lambda *_: TimeOfDay(_END_OF_WORK),
    ),
    (
        r"(?:later |by |sometime |first thing )?(?:(?:in|during) the (?=early|late))?(?:(?P<shade>early"
        r"|late|mid)[ -])?"
        r"(?:(?P<which>this|last) |(?:in|during) the |at |all )?"
        rf"(?P<part>{_PART}|arvo|morn|nite|tonight|tonite"
        r"|(?:(?<=in the )|(?<=every )|(?<=day )|(?<=morrow ))[ap]\.?m)s?",
        _part_of_day,
    ),
    (rf"(?:on |in )?the (?:(?P<shade>early|late) )?(?P<part>{_PART}) of", _part_of_day),
    (rf"(?P<shade>early|late)(?= (?:on |next |this )?\w+ (?P<part>{_PART}))", _part_of_day),
    (
        rf"(?:on )?(?:the (?=\w+ before)|that )(?P<part>{_PART})(?P<before> before)?{_NO_NOUN}",
        _part_of_an_event,
    ),
    (r"first thing|early(?= tomorrow(?:$| to | about ))", lambda *_: _PARTS["morning"]),
    (r"at lunch|(?<=morrow )lunch(?=$| to )", lambda *_: TimeOfDay(NOON)),
    (r"(?:at |around )?(?:this|the same|same|the current) time", lambda *_: SameTime()),
    (
        rf"(?P<name>{'|'.join(_ZONES)})(?: standard| daylight)?(?: time)?\)?",
        lambda match, _: NamedZone(_ZONES[match["name"]]),
    ),
    (r"(?:uk|london|british) time\)?", lambda *_: NamedZone("Europe/London")),
    (r"(?:utc|gmt) ?(?P<hours>[+-]\d\d?)(?::?(?P<minutes>\d\d))?", _utc_offset),
    (r"ist|cst", lambda *_: BadTime("Several zones go by that name. Give the time on your own clock.")),
)
