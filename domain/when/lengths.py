"""The forms of lengths of time and of repeats: "in 1h30", "for two weeks", "every other Friday"."""

import re
from collections.abc import Callable
from datetime import date

from dateutil.relativedelta import relativedelta

from domain.reminders import RepeatUnit
from domain.time import DAY, HOUR, MINUTE, SECOND
from domain.when.clocks import named_clock
from domain.when.pieces import (
    MONTH,
    ORDINAL,
    SPELLED,
    UNTIL,
    WEEKDAY,
    WHICH,
    BadTime,
    Duration,
    Form,
    Match,
    Recurrence,
    RepeatHours,
    Role,
    number,
    weekdays_in,
)

_COUNT = (
    rf"(?:\d{{1,5}}(?:[.,]\d\d?)?[ -]?|(?:{SPELLED}|(?:a )?couple(?: of)?|(?:a )?few|an?|another)[ -])(?:"
    r"(?:more|extra) )?"
)
_UNIT = (
    r"(?:years?|yrs?|y|months?|mos?|mths?|fortnights?|weeks?|wks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|mn|m"
    r"|seconds?|secs?|s)(?![a-z])"
)
_AND_A_HALF = "and (?:a )?half"
_FRACTION = (
    r"(?:(?:an? )?(?:half|1/2)(?: of)?(?: an?)?[ -]?|(?:(?:a |three[ -])?quarters?|[13]/4) ?(?:of )?(?:an )?)"
    r"(?:hour|hr|h)"
)
_TERM = rf"{_COUNT}(?:{_AND_A_HALF} )?{_UNIT}(?: {_AND_A_HALF})?"
_MONTHS_IN = {"y": 12, "mo": 1, "mt": 1}
_TIME_IN = {"f": 14 * DAY, "w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
_DAYS_IN_A_MONTH = 30  # for "a month and a half" only

# The minutes of "1h30" and "1 hour 30" need no unit.
_MINUTES = (
    r"(?:(?:(?<=h)|(?<=h )|(?<=hour )|(?<=hours )|(?<=hr )|(?<=hrs )|(?<=hrs)|(?<=hr))"
    r"(?:and (?=\d\d(?:$| to )))?[0-5]\d(?![:.]\d| ?[ap]m))"
)
LENGTH = rf"(?P<length>{_FRACTION}|{_TERM}(?:,? ?(?:and )?{_TERM}){{0,3}}(?: ?{_MINUTES})?)"

_ABOUT = r"(?:a?bout |abt |around |approx(?:imately)? |~ ?|like |roughly |exactly |just |another )?"

_OR_ONE = rf"(?:{LENGTH}|(?P<one>hour|day|week|fortnight|month|year))"
_COUNTED = rf"(?:in |on )?{_ABOUT}(?:the (?=day|week))?(?:{LENGTH}|(?P<one>day|week))"
# Not the "from" of "take 10 minutes from my timer".
_AN_ANCHOR = (
    rf"(?= (?:the )?(?:\d|to(?:day|m|night)|tmr|yesterday|{WHICH} (?!timer|alarm|rem|one)|{WEEKDAY}\b"
    rf"|{MONTH}\b|noon|christmas))"
)

_EVERY = r"(?:(?:repeat(?:ing|s)?|and then|then|of|on) )?(?:every|each)"
_STEP = rf"(?:(?P<step>other|alternate|second|third|fourth|[2-9]{ORDINAL}) )?"
_DAYS = rf"(?:{WEEKDAY}|week ?(?:day|night)|work(?:ing)? ?day|(?:business|school) day|weekend)s?"
_LIST = rf"(?P<days>{_DAYS}(?:(?:,? and |, ?| ?[-/&+] ?| to | {UNTIL} | ){_DAYS}){{0,6}})"
_TIME = r"\d\d?(?:[:.h]\d\d)?(?: ?[ap]\.?m)?|noon|midnight"
_NO_DATE = rf"(?![-/.:]\d| (?:of )?{MONTH}\b)"  # as in "at 8 until 3 May"

_INTERVALS = {
    "minute": Recurrence(RepeatUnit.MINUTE),
    "half hour": Recurrence(RepeatUnit.MINUTE, 30),
    "hour": Recurrence(RepeatUnit.MINUTE, 60),
    "day": Recurrence(RepeatUnit.DAY),
    "week": Recurrence(RepeatUnit.WEEK),
    "fortnight": Recurrence(RepeatUnit.WEEK, 2),
    "month": Recurrence(RepeatUnit.MONTH),
    "quarter": Recurrence(RepeatUnit.MONTH, 3),
    "year": Recurrence(RepeatUnit.YEAR),
}
_ADVERBS = {f"{name}ly": rule for name, rule in _INTERVALS.items() if name != "day"} | {
    "daily": _INTERVALS["day"],
    "everyday": _INTERVALS["day"],
    "annually": _INTERVALS["year"],
    "annual": _INTERVALS["year"],
    "nightly": Recurrence(RepeatUnit.DAY, at_night=True),
}


def length_of(text: str, role: Role) -> Duration:
    """The length in a text that matches LENGTH."""
    if re.fullmatch(_FRACTION, text):
        minutes = 30 if re.search("half|/2", text) else 45 if re.search("three|3", text) else 15
        return Duration(0, 0, minutes * MINUTE, role)
    months = days = time = 0.0
    term = rf"({_COUNT})({_AND_A_HALF} )?({_UNIT}|$)( {_AND_A_HALF})?"
    for count, half, unit, half_after in re.findall(term, text):
        digits = re.sub(r"[^\d.]", "", count.replace(",", "."))
        amount = (float(digits) if count[0].isdecimal() else number(count)) + 0.5 * bool(half or half_after)
        if in_months := _MONTHS_IN.get(unit[:1]) or _MONTHS_IN.get(unit[:2]):
            months += amount * in_months
        elif (each := _TIME_IN[unit[:1] or "m"]) >= DAY:
            days += amount * each / DAY
        else:
            time += amount * each
    days += round(months % 1 * _DAYS_IN_A_MONTH)
    return Duration(int(months), int(days), round(time + days % 1 * DAY), role)


def day_after(day: date, length: Duration) -> date:
    """The day that many months and days later. Raises OverflowError or ValueError beyond the calendar."""
    return day + relativedelta(months=length.months, days=length.days)


def reversed_length(length: Duration) -> Duration:
    return Duration(-length.months, -length.days, -length.time, length.role)


# Lengths: "in 1h30", "for two weeks", "10 minutes before"


def _length(match: Match, _: date) -> Duration | BadTime | None:
    if match["length"] == "a second" and not match["lead"]:  # "a second alarm"
        return None
    spelled = re.findall(rf"{_COUNT}({_UNIT})", match["length"])
    units = ["mo" if unit[:2] in _MONTHS_IN else unit[0] for unit in spelled]
    if len(set(units)) < len(units):
        return BadTime("That names two lengths. Give one at a time.")
    lead, tail = match["lead"] or "", match["tail"]
    if lead.startswith("for") and not tail:
        return length_of(match["length"], Role.FOR)
    return length_of(match["length"], Role.IN if lead or tail else Role.PLAIN)


def _length_as(role: Role) -> Callable[[Match, date], Duration]:
    return lambda match, _: length_of(match["length"] or f"1 {match['one']}", role)


LENGTH_FORMS: tuple[Form, ...] = (
    (
        rf"(?P<lead>(?:in|after|within)(?: (?:the )?next)? {_ABOUT}|for {_ABOUT}|\+ ?)?{LENGTH}"
        r"(?P<tail> from (?:right )?now| later| hence|'?s?'? time)?(?: or so)?",
        _length,
    ),
    (r"in (\d{1,3})(?![:.,/]\d)", lambda match, _: Duration(0, 0, int(match[1]) * MINUTE, Role.IN)),
    (rf"in ({SPELLED})(?=$| to )", lambda match, _: Duration(0, 0, number(match[1]) * MINUTE, Role.IN)),
    (
        r"(?<=me )(\d?[05]) (?:before|earl(?:y|ier))(?=\W*$| to )",
        lambda match, _: Duration(0, 0, int(match[1]) * MINUTE, Role.BEFORE),
    ),
    (r"in (0?\d|1[0-2]):([0-5]\d)", lambda match, _: length_of(f"{match[1]}h{match[2]}", Role.IN)),
    (
        r"(?:(?:for|over|during) (?:the next|next(?! week| month| year))|the next(?= \d"
        rf"| {SPELLED})) {_OR_ONE}",
        _length_as(Role.FOR),
    ),
    (rf"next (?=\d|{SPELLED}){_OR_ONE}", _length_as(Role.FOR)),
    (
        rf"(?:when|once) {LENGTH} (?:ha(?:s|ve) (?:passed|elapsed|gone by)|(?:is|are) (?:up|over))",
        _length_as(Role.IN),
    ),
    (rf"{_ABOUT}{_OR_ONE} ago", _length_as(Role.AGO)),
    (
        r"(?:(?:in|over|for|during|from|within) )?"
        r"(?:(?:the|this|these) (?:past|last)|past|(?:the )?(?:last|previous)(?! (?:day|week|month"
        rf"|year))) {_OR_ONE}",
        _length_as(Role.PAST),
    ),
    (
        rf"(?:for )?{_COUNTED} (?:before(?:hand)?|prior(?: to)?|ahead(?: of(?: time)?)?|in advance(?: of)?"
        r"|earl(?:y|ier))",
        _length_as(Role.BEFORE),
    ),
    (rf"{_COUNTED} (?:after(?:wards)?|from{_AN_ANCHOR})", _length_as(Role.AFTER)),
)


# Repeats: "daily", "every other Friday", "on weekdays from 9 to 5"


def _every_unit(match: Match, _: date) -> Recurrence:
    rule = _INTERVALS[match["unit"]]
    return Recurrence(rule.unit, rule.every * number(match["step"] or "1"))


def _every_length(match: Match, _: date) -> Recurrence | BadTime:
    length = length_of(match["length"], Role.PLAIN)
    months, days = length.months, length.days
    if months and (days or length.time):
        return BadTime("A repeat can be in months or in days, not in both.")
    if months % 12:
        return Recurrence(RepeatUnit.MONTH, months)
    if months:
        return Recurrence(RepeatUnit.YEAR, months // 12)
    if length.time or not days:
        return Recurrence(RepeatUnit.MINUTE, days * 24 * 60 + length.time // MINUTE)
    return Recurrence(RepeatUnit.DAY, days) if days % 7 else Recurrence(RepeatUnit.WEEK, days // 7)


def _on_weekdays(match: Match, _: date) -> Recurrence | None:
    days = tuple(sorted(weekdays_in(match["days"])))
    is_plural = re.search(
        r"days|ends|week ?(?:day|night)|work|business|-|/.*/|thr|^mon\w* to ", match["days"]
    )
    repeats = bool(match["every"] or match["step"] or is_plural)
    if not repeats and (len(days) == 1 or match["days"] == "weekend"):
        return None
    return Recurrence(None, number(match["step"] or "1"), days, repeats, at_night="night" in match["days"])


def _between_hours(match: Match, _: date) -> RepeatHours | None:
    first, last = named_clock(match["first"]), named_clock(match["last"])
    return RepeatHours(first, last) if first and last else None


def _until_hour(match: Match, _: date) -> RepeatHours | None:
    last = named_clock(match["last"])
    return RepeatHours(None, last) if last else None


REPEAT_FORMS: tuple[Form, ...] = (
    (
        rf"(?:{_EVERY}|once an?|once per) (?:single )?{_STEP}(?P<unit>{'|'.join(_INTERVALS)})"
        r"(?: of the week)?",
        _every_unit,
    ),
    (
        rf"(?:except|excluding|but not|but|apart from|other than|not)(?: on| for| at)?(?: the)? {_LIST}",
        lambda match, _: Recurrence(repeats=False, excepted=tuple(sorted(weekdays_in(match["days"])))),
    ),
    (rf"{_EVERY} {LENGTH}", _every_length),
    (r"(?:on )?alternate days", lambda *_: Recurrence(RepeatUnit.DAY, 2)),
    (
        r"(?:every hour|hourly),? on the hour|(?:at )?the (?:start|top|beginning) of (?:every|each) hour",
        lambda *_: Recurrence(RepeatUnit.MINUTE, 60, on_the_hour=True),
    ),
    (rf"{UNTIL} (?:cancell?ed|further notice|i cancel it)", lambda *_: Recurrence()),
    (rf"(?:repeat(?:ing)? )?(?P<word>{'|'.join(_ADVERBS)})", lambda match, _: _ADVERBS[match["word"]]),
    (
        rf"(?:(?P<every>{_EVERY}) {_STEP}|(?:on|for) (?:the (?=\w+(?:days|ends)))?)?{_LIST}(?! of (?:the"
        r"|every|each) )",
        _on_weekdays,
    ),
    (
        rf"{_EVERY}(?: (?P<step>other))?(?= (?:morning|afternoon|evening|night|[ap]m\b))",
        lambda match, _: Recurrence(RepeatUnit.DAY, number(match["step"] or "1")),
    ),
    (
        rf"{_EVERY}(?= (?:\d\d?(?:{ORDINAL}| {MONTH})|{MONTH} \d|first|second|third|fourth|last|christmas"
        r"|hallowe|new year))",
        lambda *_: Recurrence(),
    ),
    (
        r"(?:bi|semi)[ -]*(?:weekly|monthly|yearly|annually)|(?:twice|\w{1,5} times) (?:an?|per) (?:hour"
        r"|day|week|month)|twice daily",
        lambda *_: BadTime("Say exactly when, such as every other Friday, or every day at 8am and 8pm."),
    ),
    (
        rf"(?:from |between )?(?P<first>{_TIME})(?: ?- ?| (?:to|{UNTIL}) )(?P<last>{_TIME}){_NO_DATE}",
        _between_hours,
    ),
    (rf"between (?P<first>{_TIME}) and (?P<last>{_TIME})", _between_hours),
    (rf"{UNTIL} (?P<last>{_TIME}){_NO_DATE}", _until_hour),
)
