"""Dates in digits, and holidays."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta

from dateutil.easter import easter

from domain.reminders import LAST, RepeatUnit
from domain.time import SECOND, instant
from domain.when.days import day_form, nearest, nth_weekday, years_meant
from domain.when.pieces import (
    MONTH,
    MONTHS,
    ORDINAL,
    YEAR,
    BadTime,
    CalendarUnit,
    Exact,
    Form,
    Match,
    NamedDay,
    month,
    steps,
)

_ISO_DATE = r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"


_MONDAY, _THURSDAY = 0, 3


# -- Dates and instants in digits: "13/4", ISO 8601, Discord's <t:…>.


def _existing(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _date(day: int, month: int, year: str | None, today: date) -> NamedDay | BadTime:
    if not 1 <= month <= 12:
        return BadTime(f"There is no month {month}.")
    years = years_meant(year, today)
    dates = [found for each in years if (found := _existing(each, month, day))]
    if not dates:
        return BadTime(f"There is no {day} {MONTHS[month - 1].title()}{f' in {years[0]}' if year else ''}.")
    return replace(nearest(dates, today, RepeatUnit.YEAR), month_day=day, comes_every=RepeatUnit.YEAR)


def _with_month_name(match: Match, today: date) -> NamedDay | BadTime:
    return _date(int(match["day"]), month(match["month"]), match["year"], today)


def _in_order(match: Match, today: date) -> NamedDay | BadTime:
    return _date(int(match["day"]), int(match["month"]), match["year"], today)


def _in_either_order(match: Match, today: date) -> NamedDay | BadTime:
    first, second, year = int(match["first"]), int(match["second"]), match["year"]
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        suffix = f" {'20' * (len(year) == 2)}{year}" if year else ""
        both = tuple(f"{d} {MONTHS[m - 1].title()}{suffix}" for d, m in ((first, second), (second, first)))
        return BadTime(f"{first}/{second} could be {both[0]} or {both[1]}. Write the month's name.", both)
    return _date(second, first, year, today) if second > 12 >= first else _date(first, second, year, today)


def _year_and_month(match: Match, today: date) -> NamedDay:
    return nearest([date(int(match["year"]), int(match["month"]), 1)], today, None, CalendarUnit.MONTH)


def _with_offset(match: Match, _: date) -> Exact | BadTime:
    try:
        return Exact(instant(datetime.fromisoformat(match["stamp"].upper())))
    except ValueError:
        return BadTime("There is no such date and time.")


DATE_FORMS: tuple[Form, ...] = (
    day_form(rf"(?P<year>20\d\d),?[ -](?P<month>{MONTH})[ -](?P<day>\d\d?){ORDINAL}?", _with_month_name),
    day_form(r"(?:in )?(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])(?![-:.]\d)", _year_and_month),
    day_form(_ISO_DATE, _in_order),
    day_form(r"(?P<year>20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)", _in_order),
    # Wherever dates are written with dots, the day comes first.
    day_form(r"(?P<day>\d\d?)\.(?P<month>0?[1-9]|1[0-2])\.(?P<year>\d{4}|\d\d(?!:))", _in_order),
    day_form(r"(?<!at )(?P<day>\d\d?)\.(?P<month>0?[1-9]|1[0-2])\.(?: (?P<year>2\d{3}))?", _in_order),
    day_form(r"(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<year>\d{4}|\d\d))?", _in_either_order),
    day_form(
        r"(?P<first>\d\d?)(?:-|\.(?=1[3-9]|[23]\d))(?P<second>\d\d?)[-.](?P<year>\d{4})", _in_either_order
    ),
    (
        r"(?:at |on )?(?P<stamp>\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d))",
        _with_offset,
    ),
    (r"(?:at |on )?<t:(\d{1,11})(?::[a-z])?>", lambda match, _: Exact(int(match[1]) * SECOND)),
)


# -- Holidays whose date is the same wherever they are kept. The others are asked about.


_FIXED = {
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
_MOVING: dict[str, Callable[[int], date]] = {
    r"good friday": lambda year: easter(year) - timedelta(days=2),
    r"easter monday": lambda year: easter(year) + timedelta(days=1),
    r"easter(?: sunday)?": easter,
    r"black friday": lambda year: nth_weekday(date(year, 11, 1), 4, _THURSDAY) + timedelta(days=1),
}
_AMERICAN = {
    r"thanksgiving(?: day)?": (11, 4, _THURSDAY),
    r"memorial day": (5, LAST, _MONDAY),
    r"labor day": (9, 1, _MONDAY),
    r"(?:mlk|martin luther king)(?: jr\.?)? day": (1, 3, _MONDAY),
}
_UNSETTLED = (
    r"(?:mother|father|veteran|president)'?s?'? day|(?:labour|independence) day|(?:chinese"
    r"|lunar) new year'?s?"
    r"|orthodox (?:easter|christmas)|diwali|hanukk?ah|passover|ramadan|eid"
)


def _holiday(match: Match, today: date) -> NamedDay | BadTime | None:
    name, years = match["name"], years_meant(match["year"], today)
    is_marked = (
        match["role"] or match["which"] or match["year"] or match["at"] or match["lead"] in ("on", "by")
    )
    if re.fullmatch(_UNSETTLED, name):
        return BadTime(f"I don't know which date you mean by {name}. Give the date.") if is_marked else None
    fixed = next((each for words, each in _FIXED.items() if re.fullmatch(words, name)), None)
    american = next((each for words, each in _AMERICAN.items() if re.fullmatch(words, name)), None)
    if fixed:
        days = [date(year, *fixed) for year in years]
    elif american:
        days = [nth_weekday(date(year, american[0], 1), *american[1:]) for year in years]
    else:
        days = [each(year) for words, each in _MOVING.items() if re.fullmatch(words, name) for year in years]
    if (step := steps(match["which"])) and not match["year"]:
        days = [
            min(day for day in days if day > today) if step > 0 else max(day for day in days if day < today)
        ]
    return replace(
        nearest(days, today, RepeatUnit.YEAR),
        month_day=fixed[1] if fixed else 0,
        note="I took the date that it has in the United States." if american else "",
        bare=not is_marked,  # as in "buy Christmas cards"
    )


_NAMES = "|".join((_UNSETTLED, *_FIXED, *_MOVING, *_AMERICAN))
HOLIDAY_FORMS: tuple[Form, ...] = (
    day_form(rf"(?P<at>at )?(?:(?P<which>this|next|last) )?(?P<name>{_NAMES})(?:,? {YEAR})?", _holiday),
)
