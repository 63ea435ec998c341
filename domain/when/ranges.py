"""The days that words cover: "December", "the past 30 days", "from the 3rd to the 10th"."""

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
from domain.when.lengths import day_after, reversed_length
from domain.when.phrase import one_day
from domain.when.pieces import MONTH, ORDINAL, UNTIL, CalendarUnit, Duration, NamedDay, PartOfDay, Piece, Role
from domain.when.scanning import every, folded, pieces_in, tidied

Days = tuple[date, date]

MAX_CHARACTERS = 700
EARLIEST = date(2000, 1, 1)
TO = rf"(?:-|to|{UNTIL})"
_ONE_DAY = timedelta(days=1)
_DAY_NUMBER = rf"\d\d?{ORDINAL}?"
_SPELLED_OUT = (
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
_IN_A_QUESTION = (
    (r"(day|morrow|night|week|weekend|month|year|morning|afternoon|evening|ary|ber)['’]s\b", r"\1"),
    (r"\b(today|tomorrow|tonight|yesterday)s\b", r"\1"),
    (
        r"\b(?:my|(?:for|during|(?<!end )(?<!day )of) the) (week|month|year)\b(?! (?:of|before|after)\b)",
        r"this \1",
    ),
    (r"\bfor the day\b(?! (?:of|before|after)\b)", "today"),
    (r"(?:^|\b(?:for|about|was|all of) )(20\d\d)(?=\W*$)", r"in \1"),
)
_BEFORE_A_MONTH = (
    r"(?:^|\b(?:early|late|of|between|was|is|(?:how|what) about|" + MONTH + rf" (?:{TO}|and)) )$"
)


@dataclass(frozen=True)
class RangeMention:
    days: Days
    pieces: list[Piece]

    @property
    def is_yearly(self) -> bool:
        """Whether the words leave the year open."""
        days = every(NamedDay, self.pieces)
        return any(day.comes_every is RepeatUnit.YEAR for day in days) and not re.search(
            r"\d{4}|year", " ".join(piece.text for piece in self.pieces)
        )


def spelled_out(text: str) -> str:
    """With both ends of a range in full: "3 August to 10 August"."""
    for pattern, plain in _SPELLED_OUT:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def own_periods(text: str) -> str:
    """In a question, "my week" is this week, "today's" is today and "for 2025" is no time of day."""
    for pattern, plain in _IN_A_QUESTION:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def mentions_in(text: str, today: date, *, ahead: bool = False) -> list[RangeMention]:
    """All that can be read, with no complaint about the rest."""
    plain = folded(spelled_out(tidied(text[:MAX_CHARACTERS])))
    dated = dated_among(plain, pieces_in(plain, today, repeats=False), ahead=True)
    found: list[RangeMention] = []
    for group in _groups(plain, dated):
        with suppress(Refusal), within_the_calendar():
            found += mentions_among(plain, group, today, ahead)
    return found


def dated_among(text: str, pieces: Sequence[Piece], *, ahead: bool) -> list[Piece]:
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
        case PartOfDay(days_ahead=days_ahead):
            return days_ahead is not None
        case Duration(role=role, time=time):
            return role in (Role.AGO, Role.PAST) or (
                not time and ("next" in piece.text or (ahead and role is Role.IN))
            )
    return False


@contextmanager
def within_the_calendar() -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError):
        raise Refusal("That is beyond the calendar that I keep.") from None


def _groups(text: str, dated: Sequence[Piece]) -> list[list[Piece]]:
    """Neighbours, and the two ends of a range."""
    groups: list[list[Piece]] = []
    for piece in dated:
        if groups and re.fullmatch(rf"[ ,]*(?:{TO}|and|of)? ?", text[groups[-1][-1].end : piece.start]):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def mentions_among(text: str, dated: Sequence[Piece], today: date, ahead: bool) -> Iterator[RangeMention]:
    """A weekday or a month is the last one, or with `ahead` the next."""
    for group in _groups(text, dated):
        cuts = [n for n, (a, b) in enumerate(pairwise(group), 1) if _parts_the_ends(text[a.end : b.start], b)]
        if not cuts:
            yield RangeMention(_open_ended(group, today, ahead), group)
            continue
        left, right = group[: cuts[0]], group[cuts[0] :]
        start, end = days_of(left, today, ahead), days_of(right, today, ahead)
        if "and" in text[left[-1].end : right[0].start] and "between" not in text:
            if _ONE_DAY not in (end[0] - start[1], start[0] - end[1]):
                yield from (RangeMention(start, left), RangeMention(end, right))
                continue
        elif end[1] < start[0]:
            start, end = _in_order(left, right, start, end, today, ahead)
        yield RangeMention((min(start[0], end[0]), max(start[1], end[1])), group)


def _in_order(
    left: list[Piece], right: list[Piece], start: Days, end: Days, today: date, ahead: bool
) -> tuple[Days, Days]:
    """ "Monday to Friday", said on Wednesday, is this week's. "The 3rd to the 10th" then is last month's."""
    is_this_week = all(day.comes_every is RepeatUnit.WEEK for day in every(NamedDay, left + right))
    if any(day.comes_every for day in every(NamedDay, right)) and (
        ahead or is_this_week or not any(day.comes_every for day in every(NamedDay, left))
    ):
        return start, days_of(_counted_from(start[0], right), start[0], ahead=True)
    if any(day.comes_every for day in every(NamedDay, left)):
        return days_of(_counted_from(end[1], left), end[1], ahead=False), end
    return start, end


def _counted_from(day: date, pieces: Sequence[Piece]) -> list[Piece]:
    return pieces_in(", ".join(piece.text for piece in pieces), day, repeats=False)


def _parts_the_ends(gap: str, second: Piece) -> bool:
    return bool(re.search(rf"{TO}|and", gap) or re.match(UNTIL, second.text))


def _open_ended(pieces: Sequence[Piece], today: date, ahead: bool) -> Days:
    roles = {day.role for day in every(NamedDay, pieces)}
    if Role.SINCE in roles:
        return min(days_of(pieces, today, ahead=False)[0], today), today
    first, last = days_of(pieces, today, ahead)
    return (min(today if ahead else EARLIEST, last), last) if Role.UNTIL in roles else (first, last)


def days_of(pieces: Sequence[Piece], today: date, ahead: bool) -> Days:
    days = [
        replace(day, on=day.earlier) if day.earlier and not ahead else day for day in every(NamedDay, pieces)
    ]
    day = one_day(days, today)
    near = [part.days_ahead for part in every(PartOfDay, pieces) if part.days_ahead is not None]
    on = day.on if day else today + timedelta(days=near[0] if near else 0)
    for length in every(Duration, pieces):
        back = reversed_length(length)
        if length.role is Role.PAST:  # today is one of them, but 24 hours reach into yesterday
            first = (
                day_after(today, back) + _ONE_DAY
                if not length.time
                else today - timedelta(days=length.days + length.time // DAY)
            )
            return min(first, today), today
        if length.role is Role.FOR:
            return on, max(on, day_after(on, length) - _ONE_DAY)
        on = day_after(on, back if length.role is Role.AGO else length) - timedelta(days=length.time // DAY)
        if not day and length.role is Role.AGO:  # "3 weeks ago" is that week
            units = (CalendarUnit.YEAR, CalendarUnit.MONTH, CalendarUnit.WEEK)
            return bounds(
                on, next((span for span in units if span.name.lower() in pieces[0].text), CalendarUnit.DAY)
            )
    return bounds(on, day.covers if day else CalendarUnit.DAY)
