"""The days that words cover: "last week", "the past 30 days", "from the 3rd to the 10th"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from domain.refusal import Refusal
from domain.reminders import RepeatUnit
from domain.time import DAY
from domain.when.days import ALSO_NAMES, bounds
from domain.when.due_times import FARTHEST
from domain.when.lengths import day_after, reversed_length
from domain.when.phrase import one_day
from domain.when.pieces import (
    MONTH,
    ONE_DAY,
    ORDINAL,
    UNTIL,
    CalendarUnit,
    Duration,
    NamedDay,
    PartOfDay,
    Piece,
    Role,
)
from domain.when.scanning import (
    Run,
    all_of,
    check_around,
    check_rest,
    cut_out,
    days_ahead,
    folded,
    pieces_in,
    refuse_bad_times,
    tidied,
    with_lead,
    without,
)

Days = tuple[date, date]

MAX_CHARACTERS = 700
EARLIEST = date(2000, 1, 1)
TO = rf"(?:-|to|{UNTIL})"
_DAY_NUMBER = rf"\d\d?{ORDINAL}?"
_FULL_RANGES = (
    (
        rf"(?<![\d:.-])\b({_DAY_NUMBER}) ?(?:{TO}|and) ?(?:the )?({_DAY_NUMBER} (?:of )?({MONTH}"
        r"(?: 20\d\d)?|(?:last|this|next) month))\b",
        r"\1 \3 to \2",
    ),
    (
        rf"\b({MONTH}) ({_DAY_NUMBER}) ?{TO} ?(?:the )?({_DAY_NUMBER})\b(?![:.]\d| ?[ap]m| (?:of )?{MONTH})",
        r"\1 \2 to \1 \3",
    ),
    (r"\bat (?=\d\d? to \d)", "from "),  # not ten to twelve
    (r"(?<=\d \d\d:\d\d)-(?=\d\d:\d\d)", " to "),  # after a date, and yet no offset from UTC
    (r"\b1:1\b", "meeting"),
)
_PLAIN_PERIODS = (
    (r"(day|morrow|night|week|weekend|month|year|morning|afternoon|evening|ary|ber)['’]s\b", r"\1"),
    (r"\b(today|tomorrow|tonight|yesterday)s\b", r"\1"),
    (
        r"\b(?:my|(?:for|during|(?<!end )(?<!day )of) the) (week|month|year)\b(?! (?:of|before|after)\b)",
        r"this \1",
    ),
    (r"\bfor the day\b(?! (?:of|before|after)\b)", "today"),
    (r"(?:^|\b(?:for|about|was|all of) )(20\d\d)(?=\W*$)", r"in \1"),
)
_BEFORE_A_MONTH = rf"(?:^|\b(?:early|late|of|between|was|is|(?:how|what) about|{MONTH} (?:{TO}|and)) )$"

_ALL_TIME = (
    r"\b(?:(?:of |for )?all[ -]time|since (?:i|we) (?:started|began|joined)|since the (?:start|beginning)"
    r"(?! of))\b"
)


@dataclass(frozen=True)
class RangeMention:
    """A first and a last day, and the pieces that name them."""

    days: Days
    pieces: Run

    @property
    def is_yearly(self) -> bool:
        """Whether the words leave the year open."""
        has_year = any(re.search(r"\d{4}|year", piece.text) for piece in self.pieces)
        days = all_of(NamedDay, self.pieces)
        return not has_year and any(day.comes_every is RepeatUnit.YEAR for day in days)


@dataclass(frozen=True)
class Period:
    """The days that a question is about. `rest` is the question without the words that name them."""

    first: date
    last: date
    label: str
    rest: str


def period_in(text: str, today: date, *, ahead: bool = False) -> Period | None:
    """The period that a question names. A weekday or a month is the last, or with `ahead` the next."""
    typed = with_plain_periods(with_full_ranges(checked_text(text)))
    plain = folded(typed)
    if found := re.search(_ALL_TIME, plain):
        return Period(EARLIEST, today, "since you started", cut_out(typed, *found.span()))
    pieces = pieces_in(plain, today, repeats=False)
    refuse_bad_times(pieces)
    dated = day_pieces(plain, pieces, ahead=ahead)
    check_rest(plain, dated)
    if not dated:
        return None
    with within_the_calendar():
        named = list(_mentions_among(plain, dated, today, ahead))
    (first, last), *others = {mention.days for mention in named}
    if others:
        raise Refusal("That names more than one period. Ask about one at a time.")
    taken = [_as_one_piece(mention.pieces, plain) for mention in named]
    for piece in taken:
        check_around(plain, [piece], apart_from=pieces)
    if not (kept := _in_reach((first, last), today)):
        raise Refusal("That is beyond the calendar that I keep.")
    first, last = kept
    return Period(first, last, period_label(first, last, today), without(typed, taken))


def _as_one_piece(run: Sequence[Piece], text: str) -> Piece:
    """One piece that covers the run and a preposition before it."""
    return with_lead(replace(run[0], end=run[-1].end), r"\b(?:between|in|during|over) $", text)


def periods_in(text: str, today: date, *, ahead: bool = False) -> list[Days]:
    """Every period that can be read in a text. What cannot be read is passed over."""
    found = (_in_reach(mention.days, today) for mention in mentions_in(text, today, ahead=ahead))
    return list(filter(None, found))


def _in_reach(days: Days, today: date) -> Days | None:
    """The part of the range between the year 2000 and ten years from now."""
    first, last = max(days[0], EARLIEST), min(days[1], today + timedelta(days=FARTHEST // DAY))
    return (first, last) if first <= last else None


def period_label(first: date, last: date, today: date) -> str:
    """Words for a period that fit after a verb: "yesterday", "in March 2026", "from 3 May to 9 May"."""

    def written(day: date) -> str:
        return f"{day.day} {day:%B}{f' {day.year}' if day.year != today.year else ''}"

    if first == last:
        near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
        return near.get((first - today).days, f"on {first:%A} {written(first)}")
    if (first, last) == bounds(first, CalendarUnit.MONTH):
        return f"in {first:%B %Y}"
    if (first, last) == bounds(first, CalendarUnit.YEAR):
        return f"in {first.year}"
    dates = f"{written(first)} to {written(last)}"
    for weeks, name in ((-1, "last"), (0, "this"), (1, "next")):
        if (first, last) == bounds(today + timedelta(weeks=weeks), CalendarUnit.WEEK):
            return f"{name} week ({dates})"
    return f"from {dates}"


# Finding the ranges in a text


def mentions_in(text: str, today: date, *, ahead: bool = False) -> list[RangeMention]:
    """Every range of days that can be read in a text. What cannot be read is passed over."""
    plain = folded(with_full_ranges(tidied(text[:MAX_CHARACTERS])))
    dated = day_pieces(plain, pieces_in(plain, today, repeats=False), ahead=True)
    found: list[RangeMention] = []
    for group in _groups(plain, dated):
        with suppress(Refusal), within_the_calendar():
            found += _mentions_among(plain, group, today, ahead)
    return found


def checked_text(text: str) -> str:
    """The text, tidied. Refuses one that is too long to scan."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal("That is too long for me to find its time. Say it in one sentence.")
    return tidied(text)


def with_full_ranges(text: str) -> str:
    """Writes out both ends of each range: "3-10 August" becomes "3 August to 10 August"."""
    for pattern, plain in _FULL_RANGES:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def with_plain_periods(text: str) -> str:
    """Rewrites a question's periods: "my week" is this week, and "for 2025" no time of day."""
    for pattern, plain in _PLAIN_PERIODS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def day_pieces(text: str, pieces: Sequence[Piece], *, ahead: bool) -> Run:
    """The pieces that name days."""
    return [piece for piece in pieces if _names_days(text, piece, ahead)]


def _names_days(text: str, piece: Piece, ahead: bool) -> bool:
    match piece.meaning:
        case NamedDay(bare=True, covers=CalendarUnit.MONTH):
            before, after = text[: piece.start], text[piece.end :]
            if piece.text.split()[-1] not in ALSO_NAMES or re.match(rf" ?{TO} ?{MONTH}\b", after):
                return True
            is_led = re.search(_BEFORE_A_MONTH, before) or piece.text.startswith("for ")
            return bool(is_led and re.match(rf"\W*$| (?:and {MONTH}|like|so far)\b", after))
        case NamedDay(bare=bare):
            return not bare or piece.text == text
        case PartOfDay(days_ahead=days):
            return days is not None
        case Duration(role=role, time=time):
            is_coming = "next" in piece.text or (ahead and role is Role.IN)
            return role in (Role.AGO, Role.PAST) or (is_coming and not time)
    return False


def _mentions_among(text: str, dated: Sequence[Piece], today: date, ahead: bool) -> Iterator[RangeMention]:
    """The ranges in the pieces. A weekday or a month is the last one, or with `ahead` the next."""
    for group in _groups(text, dated):
        cuts = [
            n for n, (a, b) in enumerate(pairwise(group), 1) if _separates_the_ends(text[a.end : b.start], b)
        ]
        if not cuts:
            yield RangeMention(_open_ended(group, today, ahead), group)
            continue
        left, right = group[: cuts[0]], group[cuts[0] :]
        start, end = days_of(left, today, ahead), days_of(right, today, ahead)
        if "and" in text[left[-1].end : right[0].start] and "between" not in text:
            if ONE_DAY not in (end[0] - start[1], start[0] - end[1]):
                yield from (RangeMention(start, left), RangeMention(end, right))
                continue
        elif end[1] < start[0]:
            start, end = _in_order(left, right, start, end, today, ahead)
        yield RangeMention((min(start[0], end[0]), max(start[1], end[1])), group)


def _groups(text: str, dated: Sequence[Piece]) -> list[Run]:
    """Groups neighbouring pieces, and the two ends of a range."""
    groups: list[Run] = []
    for piece in dated:
        if groups and re.fullmatch(rf"[ ,]*(?:{TO}|and|of)? ?", text[groups[-1][-1].end : piece.start]):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _separates_the_ends(gap: str, second: Piece) -> bool:
    return bool(re.search(rf"{TO}|and", gap) or re.match(UNTIL, second.text))


def _in_order(left: Run, right: Run, start: Days, end: Days, today: date, ahead: bool) -> tuple[Days, Days]:
    """Reads one end of a backward range again, counted from the other.

    "Monday to Friday", said on Wednesday, is this week's. "The 3rd to the 10th" then is last month's.
    """
    is_this_week = all(day.comes_every is RepeatUnit.WEEK for day in all_of(NamedDay, left + right))
    left_recurs, right_recurs = (any(day.comes_every for day in all_of(NamedDay, x)) for x in (left, right))
    if right_recurs and (ahead or is_this_week or not left_recurs):
        return start, days_of(_counted_from(start[0], right), start[0], ahead=True)
    if left_recurs:
        return days_of(_counted_from(end[1], left), end[1], ahead=False), end
    return start, end


def _counted_from(day: date, pieces: Sequence[Piece]) -> Run:
    return pieces_in(", ".join(piece.text for piece in pieces), day, repeats=False)


def _open_ended(pieces: Sequence[Piece], today: date, ahead: bool) -> Days:
    """The days of one mention, which "since" or "until" leaves open at one end."""
    roles = {day.role for day in all_of(NamedDay, pieces)}
    if Role.SINCE in roles:
        return min(days_of(pieces, today, ahead=False)[0], today), today
    first, last = days_of(pieces, today, ahead)
    return (min(today if ahead else EARLIEST, last), last) if Role.UNTIL in roles else (first, last)


def days_of(pieces: Sequence[Piece], today: date, ahead: bool) -> Days:
    """The first and last day that the pieces name together."""
    days = all_of(NamedDay, pieces)
    day = one_day(days if ahead else [replace(each, on=each.earlier or each.on) for each in days], today)
    on = day.on if day else today + timedelta(days=days_ahead(pieces) or 0)
    for length in all_of(Duration, pieces):
        back = reversed_length(length)
        if length.role is Role.PAST:  # today is one of them, but 24 hours reach into yesterday
            whole_days = timedelta(days=length.days + length.time // DAY)
            first = today - whole_days if length.time else day_after(today, back) + ONE_DAY
            return min(first, today), today
        if length.role is Role.FOR:
            return on, max(on, day_after(on, length) - ONE_DAY)
        on = day_after(on, back if length.role is Role.AGO else length) - timedelta(days=length.time // DAY)
        if not day and length.role is Role.AGO:  # "3 weeks ago" is that week
            units = (CalendarUnit.YEAR, CalendarUnit.MONTH, CalendarUnit.WEEK)
            named = [unit for unit in units if unit.name.lower() in pieces[0].text]
            return bounds(on, named[0] if named else CalendarUnit.DAY)
    return bounds(on, day.covers if day else CalendarUnit.DAY)


@contextmanager
def within_the_calendar() -> Iterator[None]:
    """Turns a date's overflow into a refusal."""
    try:
        yield
    except (OverflowError, ValueError):
        raise Refusal("That is beyond the calendar that I keep.") from None
