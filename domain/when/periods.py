"""Stretches of time: the days that a question is about, the length of a pause, and time that was spent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from domain.refusal import Refusal
from domain.reminders import wall_time
from domain.time import DAY, MINUTE, local
from domain.when.clocks import halves, readings, span_between
from domain.when.days import bounds
from domain.when.lengths import reversed_length
from domain.when.phrase import one_day, shifted
from domain.when.pieces import (
    MIDNIGHT,
    UNTIL,
    BadTime,
    CalendarUnit,
    Duration,
    NamedDay,
    PartOfDay,
    Piece,
    Role,
    TimeOfDay,
)
from domain.when.ranges import (
    EARLIEST,
    MAX_CHARACTERS,
    TO,
    Days,
    dated_among,
    days_of,
    mentions_among,
    mentions_in,
    own_periods,
    spelled_out,
    within_the_calendar,
)
from domain.when.reading import FARTHEST
from domain.when.scanning import (
    Unread,
    check_around,
    check_rest,
    every,
    folded,
    phrases,
    pieces_in,
    tidied,
    without,
)

_ONE_DAY = timedelta(days=1)
_ALL_TIME = (
    r"\b(?:(?:of |for )?all[ -]time|since (?:i|we) (?:started|began|joined)|since the (?:start|beginning)"
    r"(?! of))\b"
)
_THE_WHOLE_DAY = (
    r"\b(?:(?:for )?(?:the )?(?:rest|remainder) of (?:the |my |this )?(?:day|today|night|tonight|evening)"
    r"|for (?:the )?(?:day|today|night|tonight|evening)|all (?:day|night)|(?:the day|today|tonight)"
    r"(?= off\b))\b"
)
_BEFORE_AN_END = rf"\b(?:{UNTIL}|before|up to|back(?: on| in the)?|resume|again) $"
_ASKS_FOR_A_LENGTH = r"\b(?:pause|snooze|stop|break|mute|quiet|sprint|brb|afk|pomodoro)\b"
_BEFORE_BARE_MINUTES = r"\b(?:for|pause|snooze|brb|afk|taking|take|sprint|another) (?:like |about )?$|^$"


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    label: str  # fits after a verb
    rest: str


@dataclass(frozen=True)
class FoundLength:
    length: int
    rest: str


@dataclass(frozen=True)
class PastSpan:
    length: int | None
    end: int | None
    day: date | None
    rest: str


def period_in(text: str, today: date, *, ahead: bool = False) -> Period | None:
    """A weekday or a month is the last one, or with `ahead` the next."""
    typed = own_periods(spelled_out(_limited(text)))
    plain = folded(typed)
    if found := re.search(_ALL_TIME, plain):
        return Period(EARLIEST, today, "since you started", _cut(typed, *found.span()))
    pieces = pieces_in(plain, today, repeats=False)
    _refuse_problems(pieces)
    dated = dated_among(plain, pieces, ahead=ahead)
    check_rest(plain, dated)
    if not dated:
        return None
    with within_the_calendar():
        named = list(mentions_among(plain, dated, today, ahead))
    (first, last), *others = {mention.days for mention in named}
    if others:
        raise Refusal("That names more than one period. Ask about one at a time.")
    taken = [_as_one(mention.pieces, plain) for mention in named]
    for piece in taken:
        check_around(plain, [piece], apart_from=pieces)
    if not (kept := _in_reach((first, last), today)):
        raise Refusal("That is beyond the calendar that I keep.")
    first, last = kept
    return Period(first, last, label_of(first, last, today), without(typed, taken))


def periods_in(text: str, today: date, *, ahead: bool = False) -> list[Days]:
    """All that can be read, with no complaint about the rest."""
    found = (_in_reach(mention.days, today) for mention in mentions_in(text, today, ahead=ahead))
    return list(filter(None, found))


def _in_reach(days: Days, today: date) -> Days | None:
    """The part of them that callers can count with."""
    first, last = max(days[0], EARLIEST), min(days[1], today + timedelta(days=FARTHEST // DAY))
    return (first, last) if first <= last else None


def label_of(first: date, last: date, today: date) -> str:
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


def length_in(text: str, zone: str, now: int) -> FoundLength | None:
    """How long something lasts that begins now."""
    typed, today = _limited(text), local(now, zone).date()
    plain = folded(typed)
    pieces = pieces_in(plain, today, repeats=False)
    _refuse_problems(pieces)
    if found := re.search(_THE_WHOLE_DAY, plain):
        check_rest(_cut(plain, *found.span()), [])
        return FoundLength(wall_time(today, MIDNIGHT, zone) - now, _cut(typed, *found.span()))
    # In "worked 3 hours, pause for 10 min" only what follows the request counts.
    asking = re.search(_ASKS_FOR_A_LENGTH, plain)
    runs = [run for run in phrases(plain, pieces) if not _is_a_count(plain, run)]
    clause = max(plain.rfind(mark, 0, asking.start()) for mark in (",", ". ", " so ")) if asking else -1
    runs = [run for run in runs if run[0].start > clause] or [
        run
        for run in runs
        if re.search(r"\b(?:back|for)\b|" + UNTIL, plain[: run[-1].end]) and not _is_told(plain)
    ]
    if not runs:
        check_rest(plain[clause + 1 :], [])
        if found := re.search(rf"\b{UNTIL} \S+", plain):
            raise Unread(plain, *found.span())
        return None
    with within_the_calendar():
        ends = [(_end_of(plain, run, zone, now), run) for run in runs]
    lasting = [(end, run) for end, run in ends if end is not None]
    for run in [run for end, run in ends if end is None and not _is_now(run, today)]:
        lengths = every(Duration, run)
        if lengths[1:] or (lengths and any(clock.bare for clock in every(TimeOfDay, run[:1]))):  # "20-30 min"
            raise Unread(plain, run[0].start, run[-1].end)
        if lasting and _is_the_subject(plain[lasting[0][1][-1].end : run[0].start], run):
            continue
        raise Refusal("I can only start that now. Tell me when it begins, or ask me to remind you then.")
    end, run = lasting[0] if lasting else (wall_time(today, MIDNIGHT, zone), runs[0])
    if end <= now:
        raise Refusal("That time has passed.")
    lead = re.search(rf"\b(?:{UNTIL}|for|before|up to) $", plain[: run[0].start])
    whole = replace(_as_one(run, plain), start=lead.start() if lead else run[0].start)
    check_around(plain.replace("start", "begin"), [whole])
    return FoundLength(end - now, without(typed, [whole]))


def _is_told(text: str) -> bool:
    return re.search(r"\b(?:\w{3,}ed|been|was|did|spent)\b", text) is not None


def _is_the_subject(before: str, run: Sequence[Piece]) -> bool:
    """No start is named in "25 min on the exam tomorrow", nor in "an hour, I have a call at 3"."""
    if re.search(r"\b(?:start|begin)", before):
        return False
    leads = r"because|since|i|we" if every(TimeOfDay, run) else r"because|since|i|we|on|about|to|for"
    return re.search(rf"\b(?:{leads})\b", before) is not None


def _is_now(run: Sequence[Piece], today: date) -> bool:
    return all(isinstance(piece.meaning, NamedDay) and piece.meaning.on == today for piece in run)


def _is_a_count(text: str, run: Sequence[Piece]) -> bool:
    """The 3 of "a sprint on chapter 3", and other words that only look like a time."""
    meaning, before = run[0].meaning, text[: run[0].start]
    if len(run) > 1 or re.search(_BEFORE_AN_END, before):
        return False
    if isinstance(meaning, TimeOfDay):
        return meaning.bare and not re.search(_BEFORE_BARE_MINUTES, before)
    if isinstance(meaning, PartOfDay):
        return " " not in run[0].text and meaning.days_ahead is None
    if re.match(r"\d(?:st|nd|rd|th) (?!for|to|please)[a-z]", text[max(run[0].end - 3, 0) :]):
        return True  # "the 2nd draft"
    return meaning.bare if isinstance(meaning, NamedDay) else not isinstance(meaning, Duration)


def _end_of(text: str, run: Sequence[Piece], zone: str, now: int) -> int | None:
    """None where the words name a start."""
    today, before = local(now, zone).date(), text[: run[0].start]
    day, clocks, parts = one_day(every(NamedDay, run), today), every(TimeOfDay, run), every(PartOfDay, run)
    is_an_end = re.search(_BEFORE_AN_END, before) or (day and day.role is Role.UNTIL)
    is_an_end = is_an_end or run[0].text.startswith("by ")
    if lengths := every(Duration, run):
        starts_later = lengths[0].role is Role.IN and not re.search(r"\b(?:back|brb|resume|again)\b", before)
        if starts_later or clocks or lengths[1:] or (day and day.on != today):
            return None
        return shifted(now, lengths[0], zone)
    if clocks and not is_an_end:
        minutes = re.fullmatch(r"\d{1,3}", run[0].text) if len(run) == 1 else None
        length = int(minutes[0]) * MINUTE if minutes else clocks[0].or_delay
        if not length and clocks[0].bare and len(run) == 1 and run[0].text.isalpha():
            length = clocks[0].minute // 60 * MINUTE  # "take five"
        return now + length if length else None
    part = parts[0] if parts else None
    if not is_an_end:
        if day and (day.covers is not CalendarUnit.DAY or run[0].text.startswith("for")):
            first, last = bounds(day.on, day.covers)
            is_near = day.covers is CalendarUnit.WEEKEND and first - today <= _ONE_DAY  # said on Friday
            return wall_time(last, MIDNIGHT, zone) if first <= today or is_near else None
        has_begun = part and not day and wall_time(today, part.start - 60, zone) <= now
        return wall_time(today, min(part.end, MIDNIGHT), zone) if part and has_begun else None
    minutes_of_day = readings(clocks[0], part) if clocks else [part.usual if part else 0]
    if day and not clocks and not part and re.match(r"thr|.*\bend of\b", run[0].text):
        minutes_of_day = [MIDNIGHT]
    days = [day.on, day.later or day.on] if day else [today, today + _ONE_DAY]
    ends = [wall_time(on, minute, zone) for on in days for minute in minutes_of_day]
    return next((end for end in ends if end > now), now)


def past_span_in(text: str, zone: str, now: int) -> PastSpan:
    """Time that was spent: how long, until when, and on which day, each as far as it is said."""
    typed, today = spelled_out(_limited(text)), local(now, zone).date()
    plain = folded(typed)
    pieces = pieces_in(plain, today, repeats=False)
    _refuse_problems(pieces)
    clocks = _clocks_among(plain, pieces)
    dated = [piece for piece in dated_among(plain, pieces, ahead=False) if not _lasts_hours(piece)]
    lengths = [piece for piece in pieces if isinstance(piece.meaning, Duration) and piece not in dated]
    lengths += [piece for piece in pieces if isinstance(piece.meaning, TimeOfDay) and piece.meaning.or_delay]
    parts = [piece for piece in pieces if isinstance(piece.meaning, PartOfDay) and " " in piece.text]
    parts += [
        piece for piece in pieces if isinstance(piece.meaning, PartOfDay) and (clocks or piece in dated)
    ]
    taken = list({piece.start: piece for piece in (*clocks, *dated, *lengths, *parts)}.values())
    check_rest(plain, taken)
    with within_the_calendar():
        day, last = days_of(dated, today, ahead=False) if dated else (None, None)
        if day != last or (day and day > today):
            raise Refusal("Name one day that has begun, such as yesterday or Monday.")
        length, end = _length_and_end(lengths, zone, now)
        if clocks:
            part = next(iter(every(PartOfDay, parts)), None)
            length, end = _by_the_clock(plain, clocks, part, length, day, zone, now)
    if end and end > now:
        raise Refusal("That time has not passed yet.")
    leading = r"\b(?:(?:ending|ended|finishing|starting|from|between|since|to|and|until|till|til) |- ?)$|-$"
    widened = [
        replace(piece, start=lead.start())
        if (lead := re.search(leading, plain[: piece.start])) and piece in clocks
        else piece
        for piece in taken
    ]
    return PastSpan(length, end, day, without(typed, widened))


def _lasts_hours(piece: Piece) -> bool:
    return isinstance(piece.meaning, Duration) and bool(piece.meaning.time)


def _clocks_among(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """A bare number is a time only as an end of a range."""
    clocks = [each for each in pieces if isinstance(each.meaning, TimeOfDay) and not each.meaning.or_delay]
    for first, last in pairwise(clocks):
        gap, before = text[first.end : last.start].strip(), text[: first.start]
        is_a_range = re.fullmatch(TO, gap) or (gap == "and" and before.endswith("between "))
        if is_a_range and not re.search(r"\b(?:chapter|page|question|exercise|episode|lesson)s? $", before):
            return [first, last]
    return [
        piece
        for piece, clock in zip(clocks, every(TimeOfDay, clocks), strict=True)
        if not clock.bare or re.search(rf"\b(?:since|from|{UNTIL}) $", text[: piece.start])
    ]


def _length_and_end(pieces: Sequence[Piece], zone: str, now: int) -> tuple[int | None, int | None]:
    length = end = None
    for piece in pieces:
        meaning = piece.meaning
        if isinstance(meaning, Duration) and meaning.role is Role.AGO:
            end = shifted(now, reversed_length(meaning), zone)
        elif length is not None:
            raise Refusal("That names more than one length. Tell me one at a time.")
        elif isinstance(meaning, Duration):
            length = shifted(now, meaning, zone) - now
            end = now if meaning.role is Role.PAST else end
        elif isinstance(meaning, TimeOfDay):
            length = meaning.or_delay
    return length, end


def _by_the_clock(
    text: str,
    pieces: Sequence[Piece],
    part: PartOfDay | None,
    length: int | None,
    day: date | None,
    zone: str,
    now: int,
) -> tuple[int | None, int]:
    clocks, before, today = every(TimeOfDay, pieces), text[: pieces[0].start], local(now, zone).date()
    if len(clocks) > 2 or (len(clocks) == 2 and pieces[1].start - pieces[0].end > len(" through ")):
        raise Refusal("That names more than one time. Tell me one at a time.")
    minute, minutes = span_between(clocks[0], clocks[1], part) if clocks[1:] else (None, 0)
    options = readings(clocks[0], part) if minute is None else [minute]
    if not day and not part and minute is None:  # the latest that has passed
        options = sorted({*options, *(each for each in halves(clocks[0]) if each >= 5 * 60)}, reverse=True)
    days = [day] if day else [today, today - _ONE_DAY]
    starts = [(on, each) for on in days for each in options]
    on, begins = next((start for start in starts if wall_time(*start, zone) <= now), starts[0])
    at = wall_time(on, begins, zone)
    if minutes:
        end = wall_time(on, begins + minutes, zone)
        return end - at, end
    if re.search(rf"\b(?:end\w*|finish\w*|stopp\w*|{UNTIL}|to) $", before):
        return length, at
    if length is None and re.search(r"\b(?:since|from) $", before):
        return now - at, now
    return length, at + (length or 0)


def _limited(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise Refusal("That is too long for me to find its time. Say it in one sentence.")
    return tidied(text)


def _refuse_problems(pieces: Sequence[Piece]) -> None:
    for problem in every(BadTime, pieces):
        raise Refusal(problem.why)


def _as_one(run: Sequence[Piece], text: str) -> Piece:
    lead = re.search(r"\b(?:between|in|during|over) $", text[: run[0].start])
    return replace(run[0], start=lead.start() if lead else run[0].start, end=run[-1].end)


def _cut(text: str, start: int, end: int) -> str:
    return (text[:start].rstrip(" ,") + text[end:]).strip(" ,")
