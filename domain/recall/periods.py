"""The day, month or year that a query names, in English or as an ISO date."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from domain.time import instant

_MONTHS = "january february march april may june july august september october november december"
_MONTH = rf"(?P<month>{_MONTHS.replace(' ', '|')}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_SPELLINGS = (
    rf"\b{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
    rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH},? (?:of )?{_YEAR}",
    rf"\b(?:in|of|during|last|this|early|late|mid)[ -]{_MONTH}",  # alone it may be a name or a verb
    rf"\b(?:in|of|during|summer|winter|spring|autumn|fall) {_YEAR}",
)
# The first day, counted back from today, and how many days.
_RELATIVE = {"today": (0, 1), "yesterday": (1, 1), "this week": (6, 7), "last week": (13, 13)}


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    words: str  # that named it


def named_in(folded: str, today: date, zone: str) -> list[Period]:
    """Without a year, a date stands for that of each recent year."""

    def period(first: date, after: date, words: str) -> Period:
        start, end = (instant(datetime.combine(day, time(), ZoneInfo(zone))) for day in (first, after))
        return Period(start, end, words)

    for spelling in _SPELLINGS:
        if found := re.search(spelling, folded):
            parts = found.groupdict()
            years = [int(parts["year"])] if parts.get("year") else range(today.year - 10, today.year + 1)
            spans = (_span(year, parts.get("month"), parts.get("day")) for year in years)
            return [period(*span, found[0]) for span in spans if span]
    for words, (back, days) in _RELATIVE.items():
        if re.search(rf"\b{words}\b", folded):
            return [period(today - timedelta(back), today - timedelta(back - days), words)]
    return []


def _span(year: int, month: str | None, day: str | None) -> tuple[date, date] | None:
    if not month:
        return date(year, 1, 1), date(year + 1, 1, 1)
    number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS.split()].index(month[:3]) + 1
    try:
        first = date(year, number, int(day or 1))
    except ValueError:
        return None
    return first, first + timedelta(1) if day else (first + timedelta(31)).replace(day=1)
