"""The forms of days, months, years and holidays: "next Friday", "the last Monday in June", "13/4"."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import count, islice

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta
from dateutil.relativedelta import weekday as relative_weekday

from domain.reminders import LAST, RepeatUnit
from domain.time import SECOND, instant
from domain.when.pieces import (
    MONTH,
    MONTHS,
    ONE_DAY,
    ORDINAL,
    SPELLED,
    SPELLED_NTH,
    UNTIL,
    WEEKDAY,
    WHICH,
    YEAR,
    BadTime,
    CalendarUnit,
    Exact,
    Form,
    FormReader,
    Match,
    Meaning,
    NamedDay,
    Role,
    month,
    number,
    steps_ahead,
    weekday,
    year,
)

WEEK = timedelta(days=7)
TOMORROW = r"(?:to?mm?[oa]?rr?o?w|to?morr?o|tomm?oz|tmr|tmw|2mo?r+o?w?)"
_MONDAY, _THURSDAY, _FRIDAY, _SATURDAY = 0, 3, 4, 5
_ROLES = {"starting": Role.FROM, "beginning": Role.FROM, "from": Role.FROM, "since": Role.SINCE}
_COUNT = rf"(?P<count>\d\d?|{SPELLED})"

_BEYOND = r"(?P<beyond> after next| before last)?"
_A_WEEK_ON = r"(?P<week> week(?=\W*$| (?:at|to|about) ))?"

ALSO_NAMES = ("jan", "mar", "march", "april", "may", "june", "august")  # of people, or other words
_LEAP_YEARS_APART = 8  # at most
_MIDDLE = 15

_NAMED_MONTH = rf"(?P<month>{MONTH})(?:(?:,? |[/-])(?:of )?{YEAR})?"
_A_MONTH = rf"(?:the )?(?:(?P<which>{WHICH}) )?(?:month|{_NAMED_MONTH})"
_OF_EVERY = r"(?= of (?:every|each) (?:\w+ )?(?:month|quarter))"
_NTH = rf"(?P<nth>first|second|third|fourth|fifth|last|[1-5]{ORDINAL})"
_DAY = rf"(?P<day>\d\d?{ORDINAL}|{SPELLED_NTH})"
# "The second" is a date only where no noun follows.
_ALONE = r"(?= (?:at|to|about|until)\b| ?[,.!?]| ?$)"

_LEAD = (
    rf"(?:(?P<role>{UNTIL}|ending|starting|beginning|from|since) (?:on |from |in )?|(?P<lead>on|by|for"
    r"|around)(?: a(?= \w+day))? )?"
    r"(?P<week_of>(?:in |during )?the week of )?(?:the )?"
)


def bounds(day: date, span: CalendarUnit) -> tuple[date, date]:
    """The first and last day of the week, month or year that holds the day."""
    return {
        CalendarUnit.DAY: (day, day),
        CalendarUnit.WEEKEND: (in_week_of(day, _SATURDAY), in_week_of(day, 6)),
        CalendarUnit.WEEK: (in_week_of(day, 0), in_week_of(day, 6)),
        CalendarUnit.MONTH: (day.replace(day=1), day + relativedelta(day=31)),
        CalendarUnit.YEAR: (date(day.year, 1, 1), date(day.year, 12, 31)),
    }[span]


def in_week_of(day: date, which: int) -> date:
    """That weekday in the day's week, which begins on Monday."""
    return day + timedelta(days=which - day.weekday())


def _named_period(day: date, span: CalendarUnit, today: date) -> NamedDay:
    """The week, month or year that holds the day. One that has begun is taken from today."""
    first, last = bounds(day, span)
    on = today if first <= today <= last else first
    return NamedDay(on, days=(last - on).days + 1, covers=span)


def _nearest_day(
    days: list[date], today: date, comes_every: RepeatUnit | None, covers: CalendarUnit = CalendarUnit.DAY
) -> NamedDay:
    """Picks the next of the days that some words may mean. The past tense gets `earlier`."""
    ahead = [day for day in days if bounds(day, covers)[1] >= today]
    return replace(
        _named_period(ahead[0] if ahead else days[-1], covers, today),
        later=ahead[1] if ahead[1:] and comes_every is RepeatUnit.MONTH else None,
        earlier=max((day for day in days if day <= today), default=None),
        comes_every=comes_every if days[1:] else None,
    )


def _next_or_last(days: list[date], today: date, step: int) -> date:
    return min(day for day in days if day > today) if step > 0 else max(day for day in days if day < today)


def _find_weekday(first: date, nth: int, which: int) -> date:
    """The nth such weekday of the month that begins on `first`. A fifth may fall in the next month."""
    return first + relativedelta(day=31 if nth == LAST else 1, weekday=relative_weekday(which, nth))


def _years_meant(named: str | None, today: date) -> list[int]:
    """The year that was named, or else enough years around this one to hold a 29 February."""
    if named:
        return [year(named, today.year)]
    return list(range(today.year - _LEAP_YEARS_APART // 2, today.year + _LEAP_YEARS_APART + 1))


def _day_form(pattern: str, read: FormReader) -> Form:
    """A form that also accepts the words that may stand before any day, such as "on" and "until"."""

    def with_role(match: Match, today: date) -> Meaning | None:
        day, word = read(match, today), match["role"]
        if match["week_of"] and isinstance(day, NamedDay):
            day = replace(_named_period(day.on, CalendarUnit.WEEK, today), earlier=day.earlier)
        if not (word and isinstance(day, NamedDay)):
            return day
        return replace(day, role=_ROLES.get(word, Role.UNTIL))

    return f"{_LEAD}(?:{pattern})", with_role


# Days counted from today: "tomorrow", "next Friday", "the end of the week"


def _near_day(match: Match, today: date) -> NamedDay:
    ahead = 1 if match["tomorrow"] else -1 if match["yesterday"] else 0
    return NamedDay(today + timedelta(days=ahead) + WEEK * _weeks_on(match))


def _weeks_on(match: Match) -> int:
    """The weeks that "two weeks tomorrow" and "Friday week" add."""
    return number(match["weeks"]) if match["weeks"] else int(bool(match["week"]))


def _coming(which: int, today: date) -> date:
    return today + timedelta(days=(which - today.weekday()) % 7)


def _weekday(match: Match, today: date) -> NamedDay:
    which, word = weekday(match["name"]), match["which"]
    coming = _coming(which, today)
    if weeks := _weeks_on(match):
        return NamedDay(coming + WEEK * weeks, weekday=which)
    if week := match["before"] or match["after"]:
        return NamedDay(in_week_of(today, which) + WEEK * steps_ahead(week), weekday=which)
    if match["beyond"]:
        on = in_week_of(today, which) + 2 * WEEK if "next" in match["beyond"] else coming - 2 * WEEK
        return NamedDay(on, weekday=which)
    if steps_ahead(word) < 0:
        return NamedDay(coming - WEEK, weekday=which)
    if word in ("next", "following"):
        on = in_week_of(today, which) + WEEK
        note = f"I took next {on:%A} as the one in next week." if today < coming < on else ""
        return NamedDay(on, weekday=which, note=note)
    if steps_ahead(word) > 0 and coming == today:
        return NamedDay(coming + WEEK, weekday=which)
    earlier = coming if coming == today else coming - WEEK
    return NamedDay(coming, later=coming + WEEK, earlier=earlier, weekday=which, comes_every=RepeatUnit.WEEK)


def _counted_weekday(match: Match, today: date) -> NamedDay:
    """Reads "in 2 Fridays" and "3 Mondays ago". Today is not counted."""
    which, count = weekday(match["name"]), number(match["count"])
    if match[0].endswith("ago"):
        return NamedDay(_coming(which, today) - WEEK * count, weekday=which)
    return NamedDay(_coming(which, today + ONE_DAY) + WEEK * (count - 1), weekday=which)


def _working_days_on(match: Match, today: date) -> NamedDay:
    days = (today + timedelta(days=ahead) for ahead in count(1))
    working = (day for day in days if day.weekday() < _SATURDAY)
    return NamedDay(next(islice(working, max(number(match["count"] or "1") - 1, 0), None)))


def _period(match: Match, today: date) -> NamedDay | None:
    span, which = CalendarUnit[match["period"].upper()], match["which"]
    if not (which or match["part"] or match["beyond"] or match["edge"] or span is CalendarUnit.WEEKEND):
        return None
    ahead = steps_ahead(which) if not match["beyond"] else 2 if "next" in match["beyond"] else -2
    if span is CalendarUnit.WEEKEND and which and "coming" in which:
        ahead = today.weekday() >= _SATURDAY
    step = {CalendarUnit.MONTH: relativedelta(months=1), CalendarUnit.YEAR: relativedelta(years=1)}.get(span)
    day = _named_period(today + (step or relativedelta(weeks=1)) * ahead, span, today)
    if match["edge"]:
        return _period_edge(match["edge"], day)
    if span is not CalendarUnit.WEEKEND or ahead:
        return day
    later = day.on + timedelta(days=1 if day.on.weekday() == _SATURDAY else 6)
    return replace(day, later=later, earlier=day.on - WEEK if day.on > today else None)


def _period_edge(edge: str, period: NamedDay) -> NamedDay | None:
    """The start, middle or end of a week or year. A working week ends on Friday."""
    first, last = bounds(period.on, period.covers)
    if period.covers is CalendarUnit.MONTH:
        return None  # months have forms of their own, which can repeat
    if edge.startswith("mid"):
        return NamedDay(first + timedelta(days=2)) if period.covers is CalendarUnit.WEEK else None
    if edge not in ("end", "last day"):
        return NamedDay(first)
    is_a_week = period.covers is CalendarUnit.WEEK
    return NamedDay(max(period.on, in_week_of(first, _FRIDAY)) if is_a_week else last)


DAY_FORMS: tuple[Form, ...] = (
    _day_form(
        rf"(?:(?P<weeks>a|[2-9]|two|three) weeks? )?"
        rf"(?:(?:later |sometime )?today|(?P<tomorrow>{TOMORROW})|(?P<yesterday>yesterday)){_A_WEEK_ON}",
        _near_day,
    ),
    _day_form(
        rf"(?:(?P<weeks>a) week on |(?P<before>{WHICH}) week(?:'s|,? on|,)? |(?P<which>{WHICH}) )?"
        rf"(?P<name>{WEEKDAY})(?:,? (?:of |in )?(?:the )?(?P<after>{WHICH}) week|{_BEYOND}){_A_WEEK_ON}",
        _weekday,
    ),
    _day_form(rf"in {_COUNT} (?P<name>{WEEKDAY})s", _counted_weekday),
    _day_form(rf"(?:in )?{_COUNT} (?P<name>{WEEKDAY})s? (?:from (?:now|today)|ago)", _counted_weekday),
    _day_form(rf"(?:in {_COUNT}|next) (?:business|working|work|week) ?days?", _working_days_on),
    _day_form(
        r"(?:(?:at |around )?(?:the )?(?P<edge>end|last day|start|beginning|first day|middle) of (?:the )?"
        r"|early (?=next week)"
        r"|(?P<part>all |rest of (?:the )?|(?:at|over|during) the (?=weekend))|some ?time |during )?"
        rf"(?:(?P<which>{WHICH}) )?(?P<period>weekend|week|month|year){_BEYOND}",
        _period,
    ),
)


# Months and years, and days in them: "the 18th of next month", "the last Monday in June"


def _months_meant(match: Match, today: date) -> list[date]:
    """The first day of each month that the match may mean."""
    this, step = today.replace(day=1), steps_ahead(match["which"])
    if not match["month"]:
        return [this + relativedelta(months=ahead) for ahead in ([step] if match["which"] else range(-2, 5))]
    firsts = [date(each, month(match["month"]), 1) for each in _years_meant(match["year"], today)]
    if match["year"] or not step:
        return firsts
    return [_next_or_last(firsts, this, step)]


def _in_a_month(
    match: Match, today: date, place: Callable[[date], date], covers: CalendarUnit = CalendarUnit.DAY
) -> NamedDay | None:
    """The nearest day that `place` gives in a month that may be meant. None if no such month has it."""
    days = [day for first in _months_meant(match, today) if (day := place(first)).month == first.month]
    comes_every = RepeatUnit.YEAR if match["month"] else RepeatUnit.MONTH
    return _nearest_day(days, today, comes_every, covers) if days else None


def _day_of_month(match: Match, today: date) -> NamedDay | BadTime:
    day = number(match["day"])
    found = 1 <= day <= 31 and _in_a_month(match, today, lambda first: first + relativedelta(days=day - 1))
    if found:
        return replace(found, month_day=day)
    if match["month"]:
        named = MONTHS[month(match["month"]) - 1].title()
        in_year = f" in {year(match['year'], today.year)}" if match["year"] else ""
        return BadTime(f"There is no {day} {named}{in_year}.")
    return BadTime(f"{'That month has no' if match['which'] else 'No month has a'} day {day}.")


def _nth_weekday(match: Match, today: date) -> NamedDay | BadTime:
    nth, which = number(match["nth"]), weekday(match["name"])
    if not (found := _in_a_month(match, today, lambda first: _find_weekday(first, nth, which))):
        return BadTime(f"That month has no {match['nth']} {match['name'].title()}.")
    # Not every month has a fifth, so it cannot repeat.
    return replace(found, nth=nth, weekday=which) if nth < 5 else NamedDay(found.on, earlier=found.earlier)


def _nth_week(match: Match, today: date) -> NamedDay | None:
    """A week is in the month of its Thursday, as in ISO 8601, and a weekend in that of its Saturday."""
    covers = CalendarUnit[match["span"].upper()]
    which = _THURSDAY if covers is CalendarUnit.WEEK else _SATURDAY
    found = _in_a_month(match, today, lambda first: _find_weekday(first, number(match["nth"]), which), covers)
    if found and covers is CalendarUnit.WEEK:  # it may begin in the month before
        return replace(found, on=max(found.on, in_week_of(found.on, which).replace(day=1)))
    return found


def _month_edge(match: Match, today: date) -> NamedDay | None:
    day = LAST if match["end"] else _MIDDLE if match["middle"] else 1
    found = _in_a_month(match, today, lambda first: first + relativedelta(day=31 if day == LAST else day))
    return found and replace(found, month_day=day)


def _whole_month(match: Match, today: date) -> NamedDay | None:
    is_marked = match["within"] or match["which"] or match["year"] or match["lead"] == "on"
    is_led = (match["role"] or match["lead"]) and match["month"] not in ALSO_NAMES
    found = _in_a_month(match, today, lambda first: first, CalendarUnit.MONTH)
    return found and replace(found, bare=not (is_marked or is_led or match["role"] not in (None, "from")))


def _whole_year(match: Match, today: date) -> NamedDay:
    return _named_period(date(int(match["year"]), 1, 1), CalendarUnit.YEAR, today)


MONTH_FORMS: tuple[Form, ...] = (
    _day_form(rf"{_DAY}(?: day)?(?:(?: of| in|,)? ?(?!month){_A_MONTH}|{_OF_EVERY})", _day_of_month),
    _day_form(rf"(?P<day>\d\d?{ORDINAL}|(?<=the ){SPELLED_NTH}{_ALONE})(?: of {_A_MONTH})?", _day_of_month),
    _day_form(rf"(?P<day>\d\d?)(?: of |(?:\. ?|[ /-])?(?={MONTH})){_A_MONTH}", _day_of_month),
    _day_form(
        rf"(?:(?P<which>{WHICH}) )?(?P<month>{MONTH})\.?[ -]?(?:the )?(?P<day>\d\d?{ORDINAL}?|{SPELLED_NTH})"
        rf"(?![:.]\d| ?[ap]\.?m\b| o'?clock)(?:(?:,? |,|-)(?:of )?{YEAR})?",
        _day_of_month,
    ),
    _day_form(
        rf"{MONTH} \d\d?-\d\d?(?![:.]\d| ?[ap]m)|\d\d?(?: ?- ?|(?<=\d) to )\d\d? {MONTH}",
        lambda *_: BadTime("That is a range of days. Give one day."),
    ),
    _day_form(rf"{_NTH} (?P<name>{WEEKDAY})(?: (?:of|in) {_A_MONTH}|{_OF_EVERY})", _nth_weekday),
    (rf"on the {_NTH} (?P<name>{WEEKDAY})(?: (?:of|in) {_A_MONTH})?", _nth_weekday),
    _day_form(rf"(?:(?:in|during) the )?{_NTH} (?P<span>weekend|week) (?:of|in) {_A_MONTH}", _nth_week),
    _day_form(
        r"(?:(?:at|in|around) (?:the )?)?(?:(?P<end>end|last(?: day)?)|(?P<middle>middle|mid)|start"
        rf"|beginning)(?:(?: of |(?<=day) in |(?<=mid)[ -]){_A_MONTH}|{_OF_EVERY}|(?<=on the last day))",
        _month_edge,
    ),
    _day_form(
        r"(?P<within>(?:some ?time )?(?:in|during) (?:the month of )?|month of )?"
        rf"(?:(?P<which>{WHICH}) (?!may [a-z]))?{_NAMED_MONTH}",
        _whole_month,
    ),
    _day_form(
        r"(?:(?:in|during) (?:the year )?|(?<=since ))(?P<year>(?:19|20)\d\d)(?![:./-]\d)", _whole_year
    ),
)


# Dates and instants in digits: "13/4", ISO 8601, Discord's <t:…>


def _existing(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _calendar_date(day: int, month: int, year: str | None, today: date) -> NamedDay | BadTime:
    if not 1 <= month <= 12:
        return BadTime(f"There is no month {month}.")
    years = _years_meant(year, today)
    dates = [found for each in years if (found := _existing(each, month, day))]
    if not dates:
        return BadTime(f"There is no {day} {MONTHS[month - 1].title()}{f' in {years[0]}' if year else ''}.")
    return replace(_nearest_day(dates, today, RepeatUnit.YEAR), month_day=day, comes_every=RepeatUnit.YEAR)


def _with_month_name(match: Match, today: date) -> NamedDay | BadTime:
    return _calendar_date(int(match["day"]), month(match["month"]), match["year"], today)


def _in_order(match: Match, today: date) -> NamedDay | BadTime:
    return _calendar_date(int(match["day"]), int(match["month"]), match["year"], today)


def _in_either_order(match: Match, today: date) -> NamedDay | BadTime:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        suffix = f" {'20' * (len(year) == 2)}{year}" if year else ""
        both = tuple(f"{d} {MONTHS[m - 1].title()}{suffix}" for d, m in ((first, second), (second, first)))
        return BadTime(f"{first}/{second} could be {both[0]} or {both[1]}. Write the month's name.", both)
    if second > 12 >= first:
        first, second = second, first
    return _calendar_date(first, second, year, today)


def _year_and_month(match: Match, today: date) -> NamedDay:
    return _nearest_day([date(int(match["year"]), int(match["month"]), 1)], today, None, CalendarUnit.MONTH)


def _with_offset(match: Match, _: date) -> Exact | BadTime:
    try:
        return Exact(instant(datetime.fromisoformat(match["stamp"].upper())))
    except ValueError:
        return BadTime("There is no such date and time.")


DATE_FORMS: tuple[Form, ...] = (
    _day_form(rf"(?P<year>20\d\d),?[ -](?P<month>{MONTH})[ -](?P<day>\d\d?){ORDINAL}?", _with_month_name),
    _day_form(r"(?:in )?(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])(?![-:.]\d)", _year_and_month),
    _day_form(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _in_order),
    _day_form(r"(?P<year>20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)", _in_order),
    # Wherever dates are written with dots, the day comes first.
    _day_form(r"(?P<day>\d\d?)\.(?P<month>0?[1-9]|1[0-2])\.(?P<year>\d{4}|\d\d(?!:))", _in_order),
    _day_form(r"(?<!at )(?P<day>\d\d?)\.(?P<month>0?[1-9]|1[0-2])\.(?: (?P<year>2\d{3}))?", _in_order),
    _day_form(r"(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<year>\d{4}|\d\d))?", _in_either_order),
    _day_form(
        r"(?P<first>\d\d?)(?:-|\.(?=1[3-9]|[23]\d))(?P<second>\d\d?)[-.](?P<year>\d{4})", _in_either_order
    ),
    (
        r"(?:at |on )?(?P<stamp>\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d))",
        _with_offset,
    ),
    (r"(?:at |on )?<t:(\d{1,11})(?::[a-z])?>", lambda match, _: Exact(int(match[1]) * SECOND)),
)


# Holidays. One whose date depends on the country or on another calendar is asked about.


_FIXED_HOLIDAYS = {
    r"(?:christmas|xmas) eve": (12, 24),
    r"(?:christmas|xmas)(?: day)?": (12, 25),
    r"boxing day": (12, 26),
    r"new year'?s? eve|nye": (12, 31),
    r"new year'?s?(?: day)?": (1, 1),
    r"(?:st\.? )?valentine'?s?(?: day)?": (2, 14),
    r"(?:st\.?|saint) (?:patrick|paddy)'?s(?: day)?": (3, 17),
    r"april fool'?s?'?(?: day)?": (4, 1),
    r"hallowe'?en": (10, 31),
}
_MOVING_HOLIDAYS: dict[str, Callable[[int], date]] = {
    r"good friday": lambda year: easter(year) - timedelta(days=2),
    r"easter monday": lambda year: easter(year) + ONE_DAY,
    r"easter(?: sunday)?": easter,
    r"black friday": lambda year: _find_weekday(date(year, 11, 1), 4, _THURSDAY) + ONE_DAY,
}
_US_HOLIDAYS = {
    r"thanksgiving(?: day)?": (11, 4, _THURSDAY),
    r"memorial day": (5, LAST, _MONDAY),
    r"labor day": (9, 1, _MONDAY),
    r"(?:mlk|martin luther king)(?: jr\.?)? day": (1, 3, _MONDAY),
}
_AMBIGUOUS_HOLIDAYS = (
    r"(?:mother|father|veteran|president)'?s?'? day|(?:labour|independence) day"
    r"|(?:chinese|lunar) new year'?s?|orthodox (?:easter|christmas)|diwali|hanukk?ah|passover|ramadan|eid"
)
_HOLIDAY_NAMES = "|".join((_AMBIGUOUS_HOLIDAYS, *_FIXED_HOLIDAYS, *_MOVING_HOLIDAYS, *_US_HOLIDAYS))


def _holiday(match: Match, today: date) -> NamedDay | BadTime | None:
    name, years = match["name"], _years_meant(match["year"], today)
    is_marked = any(match.group("role", "which", "year", "at")) or match["lead"] in ("on", "by")
    if re.fullmatch(_AMBIGUOUS_HOLIDAYS, name):
        return BadTime(f"I don't know which date you mean by {name}. Give the date.") if is_marked else None
    fixed = next((each for words, each in _FIXED_HOLIDAYS.items() if re.fullmatch(words, name)), None)
    american = next((each for words, each in _US_HOLIDAYS.items() if re.fullmatch(words, name)), None)
    if fixed:
        days = [date(year, *fixed) for year in years]
    elif american:
        days = [_find_weekday(date(year, american[0], 1), *american[1:]) for year in years]
    else:
        in_year = next(each for words, each in _MOVING_HOLIDAYS.items() if re.fullmatch(words, name))
        days = [in_year(year) for year in years]
    if (step := steps_ahead(match["which"])) and not match["year"]:
        days = [_next_or_last(days, today, step)]
    return replace(
        _nearest_day(days, today, RepeatUnit.YEAR),
        month_day=fixed[1] if fixed else 0,
        note="I took the date that it has in the United States." if american else "",
        bare=not is_marked,  # as in "buy Christmas cards"
    )


HOLIDAY_FORMS: tuple[Form, ...] = (
    _day_form(
        rf"(?P<at>at )?(?:(?P<which>this|next|last) )?(?P<name>{_HOLIDAY_NAMES})(?:,? {YEAR})?", _holiday
    ),
)
