"""Days, months and years as people name them: "tomorrow", "next Friday", "the last Monday in June"."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, islice

from dateutil.relativedelta import FR, MO, SA, SU, TH, TU, WE, relativedelta

from domain.reminders import LAST, RepeatUnit
from domain.when.pieces import (
    MONTH,
    MONTHS,
    ORDINAL,
    SPELLED,
    SPELLED_NTH,
    UNTIL,
    WEEKDAY,
    WHICH,
    YEAR,
    BadTime,
    CalendarUnit,
    Form,
    Match,
    Meaning,
    NamedDay,
    Role,
    month,
    number,
    steps,
    weekday,
    year,
)

WEEK = timedelta(days=7)
TOMORROW = r"(?:to?mm?[oa]?rr?o?w|to?morr?o|tomm?oz|tmr|tmw|2mo?r+o?w?)"
_FRIDAY, _SATURDAY = 4, 5
_ROLES = {"starting": Role.FROM, "beginning": Role.FROM, "from": Role.FROM, "since": Role.SINCE}
_COUNT = rf"(?P<count>\d\d?|{SPELLED})"


_BEYOND = r"(?P<beyond> after next| before last)?"
_A_WEEK_ON = r"(?P<week> week(?=\W*$| (?:at|to|about) ))?"


ALSO_NAMES = ("jan", "mar", "march", "april", "may", "june", "august")
_LEAP_YEARS_APART = 8  # at most
_MIDDLE = 15


_NAMED = rf"(?P<month>{MONTH})(?:(?:,? |[/-])(?:of )?{YEAR})?"
_A_MONTH = rf"(?:the )?(?:(?P<which>{WHICH}) )?(?:month|{_NAMED})"
_OF_EVERY = r"(?= of (?:every|each) (?:\w+ )?(?:month|quarter))"
_NTH = rf"(?P<nth>first|second|third|fourth|fifth|last|[1-5]{ORDINAL})"
_DAY = rf"(?P<day>\d\d?{ORDINAL}|{SPELLED_NTH})"
# "The second" is a date only where no noun follows.
_ALONE = r"(?= (?:at|to|about|until)\b| ?[,.!?]| ?$)"


# -- Days that are named from today: "tomorrow", "next Friday", "the end of the month".


_LEAD = (
    rf"(?:(?P<role>{UNTIL}|ending|starting|beginning|from|since) (?:on |from |in )?|(?P<lead>on|by|for"
    r"|around)(?: a(?= \w+day))? )?"
    r"(?P<week_of>(?:in |during )?the week of )?(?:the )?"
)


def day_form(pattern: str, read: Callable[[Match, date], Meaning | None]) -> Form:
    """Adds the words that may stand before any day."""

    def with_role(match: Match, today: date) -> Meaning | None:
        day, word = read(match, today), match["role"]
        if match["week_of"] and isinstance(day, NamedDay):
            day = replace(stretch(day.on, CalendarUnit.WEEK, today), earlier=day.earlier)
        if not (word and isinstance(day, NamedDay)):
            return day
        return replace(day, role=_ROLES.get(word, Role.UNTIL))

    return f"{_LEAD}(?:{pattern})", with_role


def in_week_of(day: date, which: int) -> date:
    return day + timedelta(days=which - day.weekday())


def bounds(day: date, span: CalendarUnit) -> tuple[date, date]:
    """The first and last day of the week, month or year that holds the day."""
    return {
        CalendarUnit.DAY: (day, day),
        CalendarUnit.WEEKEND: (in_week_of(day, _SATURDAY), in_week_of(day, 6)),
        CalendarUnit.WEEK: (in_week_of(day, 0), in_week_of(day, 6)),
        CalendarUnit.MONTH: (day.replace(day=1), day + relativedelta(day=31)),
        CalendarUnit.YEAR: (date(day.year, 1, 1), date(day.year, 12, 31)),
    }[span]


def stretch(day: date, span: CalendarUnit, today: date) -> NamedDay:
    """The week, month or year that holds the day. One that has begun is taken from today."""
    first, last = bounds(day, span)
    on = today if first <= today <= last else first
    return NamedDay(on, days=(last - on).days + 1, covers=span)


def _near(match: Match, today: date) -> NamedDay:
    ahead = 1 if match["tomorrow"] else -1 if match["yesterday"] else 0
    return NamedDay(today + timedelta(days=ahead) + WEEK * _weeks_on(match))


def _weeks_on(match: Match) -> int:
    """ "Two weeks tomorrow" and "Friday week"."""
    return number(match["weeks"]) if match["weeks"] else int(bool(match["week"]))


def _coming(which: int, today: date) -> date:
    return today + timedelta(days=(which - today.weekday()) % 7)


def _weekday(match: Match, today: date) -> NamedDay:
    which, word = weekday(match["name"]), match["which"]
    coming = _coming(which, today)
    if weeks := _weeks_on(match):
        return NamedDay(coming + WEEK * weeks, weekday=which)
    if week := match["before"] or match["after"]:
        return NamedDay(in_week_of(today, which) + WEEK * steps(week), weekday=which)
    if match["beyond"]:
        on = in_week_of(today, which) + 2 * WEEK if "next" in match["beyond"] else coming - 2 * WEEK
        return NamedDay(on, weekday=which)
    if steps(word) < 0:
        return NamedDay(coming - WEEK, weekday=which)
    if word in ("next", "following"):
        on = in_week_of(today, which) + WEEK
        note = f"I took next {on:%A} as the one in next week." if today < coming < on else ""
        return NamedDay(on, weekday=which, note=note)
    if steps(word) > 0 and coming == today:
        return NamedDay(coming + WEEK, weekday=which)
    earlier = coming if coming == today else coming - WEEK
    return NamedDay(coming, later=coming + WEEK, earlier=earlier, weekday=which, comes_every=RepeatUnit.WEEK)


def _counted_weekday(match: Match, today: date) -> NamedDay:
    """Today is not counted."""
    which, count = weekday(match["name"]), number(match["count"])
    if match[0].endswith("ago"):
        return NamedDay(_coming(which, today) - WEEK * count, weekday=which)
    return NamedDay(_coming(which, today + timedelta(days=1)) + WEEK * (count - 1), weekday=which)


def _working_days_on(match: Match, today: date) -> NamedDay:
    days = (today + timedelta(days=ahead) for ahead in count(1))
    working = (day for day in days if day.weekday() < _SATURDAY)
    return NamedDay(next(islice(working, max(number(match["count"] or "1") - 1, 0), None)))


def _period(match: Match, today: date) -> NamedDay | None:
    span, which = CalendarUnit[match["period"].upper()], match["which"]
    if not (which or match["part"] or match["beyond"] or match["edge"] or span is CalendarUnit.WEEKEND):
        return None
    ahead = steps(which) if not match["beyond"] else 2 if "next" in match["beyond"] else -2
    if span is CalendarUnit.WEEKEND and which and "coming" in which:
        ahead = today.weekday() >= _SATURDAY
    step = {CalendarUnit.MONTH: relativedelta(months=1), CalendarUnit.YEAR: relativedelta(years=1)}.get(span)
    day = stretch(today + (step or relativedelta(weeks=1)) * ahead, span, today)
    if match["edge"]:
        return _edge(match["edge"], day, today)
    if span is not CalendarUnit.WEEKEND or ahead:
        return day
    later = day.on + timedelta(days=1 if day.on.weekday() == _SATURDAY else 6)
    return replace(day, later=later, earlier=day.on - WEEK if day.on > today else None)


def _edge(edge: str, period: NamedDay, today: date) -> NamedDay | None:
    """A working week ends on Friday."""
    first, last = bounds(period.on, period.covers)
    if period.covers is CalendarUnit.MONTH:
        return None  # months have forms of their own, which can repeat
    if edge.startswith("mid"):
        return NamedDay(first + timedelta(days=2)) if period.covers is CalendarUnit.WEEK else None
    if edge not in ("end", "last day"):
        return NamedDay(first)
    return NamedDay(
        max(period.on, in_week_of(first, _FRIDAY)) if period.covers is CalendarUnit.WEEK else last
    )


DAY_FORMS: tuple[Form, ...] = (
    day_form(
        rf"(?:(?P<weeks>a|[2-9]|two|three) weeks? )?"
        rf"(?:(?:later |sometime )?today|(?P<tomorrow>{TOMORROW})|(?P<yesterday>yesterday)){_A_WEEK_ON}",
        _near,
    ),
    day_form(
        rf"(?:(?P<weeks>a) week on |(?P<before>{WHICH}) week(?:'s|,? on|,)? |(?P<which>{WHICH}) )?"
        rf"(?P<name>{WEEKDAY})(?:,? (?:of |in )?(?:the )?(?P<after>{WHICH}) week|{_BEYOND}){_A_WEEK_ON}",
        _weekday,
    ),
    day_form(rf"in {_COUNT} (?P<name>{WEEKDAY})s", _counted_weekday),
    day_form(rf"(?:in )?{_COUNT} (?P<name>{WEEKDAY})s? (?:from (?:now|today)|ago)", _counted_weekday),
    day_form(rf"(?:in {_COUNT}|next) (?:business|working|work|week) ?days?", _working_days_on),
    day_form(
        r"(?:(?:at |around )?(?:the )?(?P<edge>end|last day|start|beginning|first day|middle) of (?:the )?"
        r"|early (?=next week)"
        r"|(?P<part>all |rest of (?:the )?|(?:at|over|during) the (?=weekend))|some ?time |during )?"
        rf"(?:(?P<which>{WHICH}) )?(?P<period>weekend|week|month|year){_BEYOND}",
        _period,
    ),
)


# -- Months and years, and places in them: "the 18th of next month", "the last Monday in June".


def nth_weekday(first: date, nth: int, which: int) -> date:
    """Of the month that begins on `first`. A fifth may fall in the next one."""
    return first + relativedelta(
        day=31 if nth == LAST else 1, weekday=(MO, TU, WE, TH, FR, SA, SU)[which](nth)
    )


def nearest(
    days: list[date], today: date, comes_every: RepeatUnit | None, covers: CalendarUnit = CalendarUnit.DAY
) -> NamedDay:
    """Of the days that some words may mean, in order: the next, and the latest for the past tense."""
    ahead = [day for day in days if bounds(day, covers)[1] >= today]
    return replace(
        stretch(ahead[0] if ahead else days[-1], covers, today),
        later=ahead[1] if ahead[1:] and comes_every is RepeatUnit.MONTH else None,
        earlier=max((day for day in days if day <= today), default=None),
        comes_every=comes_every if days[1:] else None,
    )


def years_meant(said: str | None, today: date) -> list[int]:
    if said:
        return [year(said, today.year)]
    return list(range(today.year - _LEAP_YEARS_APART // 2, today.year + _LEAP_YEARS_APART + 1))


def _months_meant(match: Match, today: date) -> list[date]:
    """The first day of each."""
    this, step = today.replace(day=1), steps(match["which"])
    if not match["month"]:
        return [this + relativedelta(months=ahead) for ahead in ([step] if match["which"] else range(-2, 5))]
    firsts = [date(each, month(match["month"]), 1) for each in years_meant(match["year"], today)]
    if match["year"] or not step:
        return firsts
    return [
        min(day for day in firsts if day > this) if step > 0 else max(day for day in firsts if day < this)
    ]


def _placed(
    match: Match, today: date, place: Callable[[date], date], covers: CalendarUnit = CalendarUnit.DAY
) -> NamedDay | None:
    """None where no month that may be meant has that place."""
    days = [day for first in _months_meant(match, today) if (day := place(first)).month == first.month]
    return (
        nearest(days, today, RepeatUnit.YEAR if match["month"] else RepeatUnit.MONTH, covers)
        if days
        else None
    )


def _day_of_month(match: Match, today: date) -> NamedDay | BadTime:
    day = number(match["day"])
    found = 1 <= day <= 31 and _placed(match, today, lambda first: first + relativedelta(days=day - 1))
    if found:
        return replace(found, month_day=day)
    if match["month"]:
        named = MONTHS[month(match["month"]) - 1].title()
        in_year = f" in {year(match['year'], today.year)}" if match["year"] else ""
        return BadTime(f"There is no {day} {named}{in_year}.")
    return BadTime(f"{'That month has no' if match['which'] else 'No month has a'} day {day}.")


def _nth_weekday(match: Match, today: date) -> NamedDay | BadTime:
    nth, which = number(match["nth"]), weekday(match["name"])
    if not (found := _placed(match, today, lambda first: nth_weekday(first, nth, which))):
        return BadTime(f"That month has no {match['nth']} {match['name'].title()}.")
    # Not every month has a fifth, so it cannot repeat.
    return replace(found, nth=nth, weekday=which) if nth < 5 else NamedDay(found.on, earlier=found.earlier)


def _nth_week(match: Match, today: date) -> NamedDay | None:
    """A week is in the month of its Thursday, as in ISO 8601, and a weekend in that of its Saturday."""
    covers = CalendarUnit[match["span"].upper()]
    which = weekday("thursday" if covers is CalendarUnit.WEEK else "saturday")
    found = _placed(match, today, lambda first: nth_weekday(first, number(match["nth"]), which), covers)
    if found and covers is CalendarUnit.WEEK:  # it may begin in the month before
        return replace(found, on=max(found.on, in_week_of(found.on, which).replace(day=1)))
    return found


def _month_edge(match: Match, today: date) -> NamedDay | None:
    day = LAST if match["end"] else _MIDDLE if match["middle"] else 1
    found = _placed(match, today, lambda first: first + relativedelta(day=31 if day == LAST else day))
    return found and replace(found, month_day=day)


def _whole_month(match: Match, today: date) -> NamedDay | None:
    is_marked = match["within"] or match["which"] or match["year"] or match["lead"] == "on"
    is_led = (match["role"] or match["lead"]) and match["month"] not in ALSO_NAMES
    found = _placed(match, today, lambda first: first, CalendarUnit.MONTH)
    return found and replace(found, bare=not (is_marked or is_led or match["role"] not in (None, "from")))


def _whole_year(match: Match, today: date) -> NamedDay:
    return stretch(date(int(match["year"]), 1, 1), CalendarUnit.YEAR, today)


MONTH_FORMS: tuple[Form, ...] = (
    day_form(rf"{_DAY}(?: day)?(?:(?: of| in|,)? ?(?!month){_A_MONTH}|{_OF_EVERY})", _day_of_month),
    day_form(rf"(?P<day>\d\d?{ORDINAL}|(?<=the ){SPELLED_NTH}{_ALONE})(?: of {_A_MONTH})?", _day_of_month),
    day_form(rf"(?P<day>\d\d?)(?: of |(?:\. ?|[ /-])?(?={MONTH})){_A_MONTH}", _day_of_month),
    day_form(
        rf"(?:(?P<which>{WHICH}) )?(?P<month>{MONTH})\.?[ -]?(?:the )?(?P<day>\d\d?{ORDINAL}?|{SPELLED_NTH})"
        rf"(?![:.]\d| ?[ap]\.?m\b| o'?clock)(?:(?:,? |,|-)(?:of )?{YEAR})?",
        _day_of_month,
    ),
    day_form(
        rf"{MONTH} \d\d?-\d\d?(?![:.]\d| ?[ap]m)|\d\d?(?: ?- ?|(?<=\d) to )\d\d? {MONTH}",
        lambda *_: BadTime("That is a range of days. Give one day."),
    ),
    day_form(rf"{_NTH} (?P<name>{WEEKDAY})(?: (?:of|in) {_A_MONTH}|{_OF_EVERY})", _nth_weekday),
    (rf"on the {_NTH} (?P<name>{WEEKDAY})(?: (?:of|in) {_A_MONTH})?", _nth_weekday),
    day_form(rf"(?:(?:in|during) the )?{_NTH} (?P<span>weekend|week) (?:of|in) {_A_MONTH}", _nth_week),
    day_form(
        r"(?:(?:at|in|around) (?:the )?)?(?:(?P<end>end|last(?: day)?)|(?P<middle>middle|mid)|start"
        r"|beginning)"
        rf"(?:(?: of |(?<=day) in |(?<=mid)[ -]){_A_MONTH}|{_OF_EVERY}|(?<=on the last day))",
        _month_edge,
    ),
    day_form(
        r"(?P<within>(?:some ?time )?(?:in|during) (?:the month of )?|month of )?"
        rf"(?:(?P<which>{WHICH}) (?!may [a-z]))?{_NAMED}",
        _whole_month,
    ),
    day_form(
        r"(?:(?:in|during) (?:the year )?|(?<=since ))(?P<year>(?:19|20)\d\d)(?![:./-]\d)",
        _whole_year,
    ),
)
