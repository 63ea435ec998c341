"""Finds an appointment in a memory's text. It excuses intervals from scoring, so in doubt there is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice, pairwise

from domain.refusal import Refusal
from domain.reminders import wall_time
from domain.time import DAY, HOUR, local
from domain.when import appointments
from domain.when.appointments import Sentence, sentence_of, whole_days
from domain.when.clocks import readings, span_between
from domain.when.lengths import day_after
from domain.when.phrase import one_day
from domain.when.pieces import (
    MIDNIGHT,
    MONTHS,
    NOON,
    UNTIL,
    Duration,
    Exact,
    NamedDay,
    PartOfDay,
    Piece,
    Role,
    TimeOfDay,
)
from domain.when.ranges import mentions_in
from domain.when.scanning import every, folded

ASSUMED_LENGTH = HOUR
LONGEST = 60 * DAY
_FARTHEST = 2 * 366 * DAY
_MAX_SENTENCE = 240
# In sentences, so that a long text costs little more than a short one.
_MAX_LOOKED_AT, _MAX_READ = 12, 3
_SENTENCE_END = re.compile(r"[.!?;\n](?:(?<=[\n;])|(?<![ap]\.m\.)(?<!\bdr\.)(?=\s))")


Found = tuple[int, int | None]  # the end is None where the text gives none

_EVENING = PartOfDay(17 * 60, 18 * 60, MIDNIGHT)
_MAX_MINUTES, _MAX_BARE_MINUTES = 18 * 60, 9 * 60
_LATEST_GUESS = 20 * 60 + 30
_BARE_TIME = r"[1-9]\d?|0[1-9]|\d\d?\.\d\d|[012]\d\d[05]"  # not the 0 of a score, nor a telephone number
_BEFORE_A_BARE_RANGE = (
    rf"(?:^|\b(?:from|between|is|was)|[,:]|{appointments.EVENT}"
    r"|\b(?:with|at) (?:the |my )?[^\W\d]+) ?$"
)
_COUNTED_OR_SCORED = (
    r"\b(?:match|football|soccer|tennis|squash|badminton|\w+ball|golf|test|coffees|drinks|out|away) $"
)

# Every time that is read holds one of these. Plain substrings are found much faster than a pattern.
_CUES = (
    *"0123456789",
    *("day", "tomor", "tmr", "night", "noon", "morning", "evening", "week", "hour", "minute", "o'clock"),
    *("half ", "quarter ", "until ", " at one", " at two", " at three", " at four", " at five", " at six"),
    *(" at seven", " at eight", " at nine", " at ten", " at eleven", " at twelve", " from "),
)
_DAY_CUES = (*_CUES, *MONTHS, "month", "year", "christmas", "easter")


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int
    assumed_length: bool = False


def stretch_in(text: str, zone: str, now: int) -> Stretch | None:
    cued = islice(_sentences_with_a_cue(text.lower()), _MAX_LOOKED_AT)
    short = (folded(" ".join(each.split())) for each in cued if len(each) <= _MAX_SENTENCE)
    candidates = islice(filter(appointments.may_be_appointment, short), _MAX_READ)
    return next(filter(None, (_stretch(each, zone, now) for each in candidates)), None)


def days_named(text: str, zone: str, written_at: int) -> list[tuple[date, date]]:
    """The first and last day of each time that a note speaks of, counted from when it was written."""
    today = local(written_at, zone).date()
    cued = islice(_sentences_with_a_cue(text.lower(), _DAY_CUES), _MAX_LOOKED_AT)
    return [
        mention.days
        for sentence in cued
        for mention in mentions_in(sentence[:_MAX_SENTENCE], today, ahead=not appointments.is_past(sentence))
    ]


def _sentences_with_a_cue(text: str, possible: tuple[str, ...] = _CUES) -> Iterator[str]:
    cues = [cue for cue in possible if cue in text]
    start = 0
    for end in [*(mark.end() for mark in _SENTENCE_END.finditer(text)), len(text)] if cues else []:
        sentence, start = text[start:end], end
        if any(cue in sentence for cue in cues):
            yield sentence


def _stretch(words: str, zone: str, now: int) -> Stretch | None:
    try:
        sentence = sentence_of(words, zone, now)
        found = sentence and (by_the_clock(sentence) or whole_days(sentence))
    except (Refusal, OverflowError, ValueError):  # times that clash, or lie beyond the calendar
        return None
    if not found:
        return None
    start, end = found
    stretch = Stretch(start, end or start + ASSUMED_LENGTH, assumed_length=end is None)
    return stretch if 0 < stretch.end - start <= LONGEST and abs(start - now) <= _FARTHEST else None


# -- An appointment that has a time of day: "dentist 3 to 4 pm tomorrow", "gym at 6pm for 90 min".


# A number that any other word follows is counting something: "dinner with 4 to 5 friends".
_AFTER_A_TIME = (
    r"\s*(?:$|[,.;:!()-])"
    r"| (?:at|in|on|with|for|to|and|then|so|but|because|about|near|downtown|i|i'm|we)\b"
)


def by_the_clock(sentence: Sentence) -> Found | None:
    lengths = every(Duration, sentence.pieces)
    lasting = next((each.time for each in lengths if each.role in (Role.FOR, Role.PLAIN) and each.time), None)
    if exact := every(Exact, sentence.pieces):
        return exact[0].at, exact[1].at if exact[1:] else lasting and exact[0].at + lasting
    clocks = [piece for piece in sentence.pieces if isinstance(piece.meaning, TimeOfDay)]
    for first, last in pairwise(clocks):
        if found := _over_days(sentence, first, last):
            return found
        if sentence.joins(first, last):
            return _range(sentence, first, last)
    for piece in clocks:
        if re.search(rf"\b{UNTIL} $", sentence.text[: piece.start]) and _ends_well(sentence, piece):
            return _from_now_until(sentence, piece)
        if _is_a_start(sentence, piece):
            start = _start(sentence, _minutes(sentence, _clock(piece)), (lasting or HOUR) * 60 // HOUR)
            return start, lasting and start + lasting
    return None if every(NamedDay, sentence.pieces) else _counted_from_now(sentence, lengths, lasting)


def _clock(piece: Piece) -> TimeOfDay:
    assert isinstance(piece.meaning, TimeOfDay)
    return piece.meaning


def _part(sentence: Sentence) -> PartOfDay | None:
    parts = every(PartOfDay, sentence.pieces)
    return parts[0] if parts else _EVENING if appointments.is_after_dark(sentence.text) else None


def _minutes(sentence: Sentence, clock: TimeOfDay) -> list[int]:
    return readings(clock, _part(sentence))


def _ends_well(sentence: Sentence, piece: Piece) -> bool:
    rest = sentence.text[piece.end :]
    return (
        bool(re.search(r"(?:[ap]\.?m\.?|noon|night|clock|\d\d:\d\d)$", piece.text))
        or any(other.start == piece.end + 1 for other in sentence.pieces)
        or bool(re.match(_AFTER_A_TIME, rest))
    )


def _follows_a_day(sentence: Sentence, piece: Piece) -> bool:
    return any(
        isinstance(each.meaning, NamedDay | PartOfDay) and 0 < piece.start - each.end <= 2
        for each in sentence.pieces
    )


def _is_a_start(sentence: Sentence, piece: Piece) -> bool:
    clock, before = _clock(piece), sentence.text[: piece.start]
    if piece.text.startswith(("by", "about", "eod", "end", "the end")) or re.search(
        r"\b(?:in|of|to|before|after|since|than) $", before
    ):
        return False
    is_marked = piece.text.startswith(("at", "@", "around")) or not (
        clock.bare or clock.either_half or clock.or_delay
    )
    return (
        is_marked
        or (not clock.bare and bool(every(NamedDay, sentence.pieces)))
        or _follows_a_day(sentence, piece)
    ) and _ends_well(sentence, piece)


def _range(sentence: Sentence, first: Piece, last: Piece) -> Found | None:
    minute, length = span_between(_clock(first), _clock(last), _part(sentence))
    before, longest = sentence.text[: first.start], _MAX_MINUTES
    if _clock(first).bare and _clock(last).bare:
        placed = _follows_a_day(sentence, first) or re.search(_BEFORE_A_BARE_RANGE, before)
        plausible = all(re.fullmatch(_BARE_TIME, end.text) or end.text.isalpha() for end in (first, last))
        if not placed or re.search(_COUNTED_OR_SCORED, before) or not plausible:
            return None
        longest = _MAX_BARE_MINUTES
    if length > longest or not _ends_well(sentence, last):
        return None
    day = _day(sentence, minute, length)
    return wall_time(day, minute, sentence.zone), wall_time(day, minute + length, sentence.zone)


def _over_days(sentence: Sentence, first: Piece, last: Piece) -> Found | None:
    """ "Away Friday 3pm to Monday 9am"."""
    days = every(NamedDay, sentence.pieces)
    if (
        len(days) != 2
        or days[0].on == days[1].on
        or not any(
            sentence.joins(*pair)
            for pair in pairwise(sentence.pieces)
            if first.start <= pair[0].start < last.start
        )
    ):
        return None
    begins, ends = sentence.date_of(days[0]), sentence.date_of(days[1])
    ends = days[1].later if ends < begins and days[1].later else ends
    start, end = readings(_clock(first))[0], readings(_clock(last))[0]
    return wall_time(begins, start, sentence.zone), wall_time(ends, end, sentence.zone)


def _named_day(sentence: Sentence) -> date | None:
    if day := one_day(every(NamedDay, sentence.pieces), sentence.today):
        if day.days > 1:
            raise ValueError("a week is no day")
        return sentence.date_of(day)
    for length in every(Duration, sentence.pieces):
        if length.role is Role.IN and not length.time:
            return day_after(sentence.today, length)
    ahead = [part.days_ahead for part in every(PartOfDay, sentence.pieces) if part.days_ahead is not None]
    return sentence.today + timedelta(days=ahead[0]) if ahead else None


def _day(sentence: Sentence, minute: int, length: int) -> date:
    """With no day named it is today, unless it is told as past or has been going on since last night."""
    if named := _named_day(sentence):
        return named
    today, yesterday = sentence.today, sentence.today - timedelta(days=1)
    still_on = sentence.now < wall_time(yesterday, minute + length, sentence.zone) and minute < MIDNIGHT
    is_ahead = wall_time(today, minute, sentence.zone) > sentence.now
    return yesterday if still_on or (is_ahead and appointments.is_past(sentence.text)) else today


def _start(sentence: Sentence, minutes: list[int], length: int) -> int:
    day = _day(sentence, minutes[0], length)
    start = wall_time(day, minutes[0], sentence.zone)
    is_over = day == sentence.today and start + 2 * HOUR < sentence.now
    if is_over and NOON < minutes[-1] <= _LATEST_GUESS and not appointments.is_past(sentence.text):
        return wall_time(day, minutes[-1], sentence.zone)  # "gym at 7", said at noon
    return start


def _from_now_until(sentence: Sentence, piece: Piece) -> Found | None:
    day = _named_day(sentence) or sentence.today
    ends = [wall_time(day, minute, sentence.zone) for minute in _minutes(sentence, _clock(piece))]
    end = next((end for end in ends if end > sentence.now), None)
    is_now = day == sentence.today and not appointments.is_past(sentence.text)
    return (sentence.now, end) if end and is_now else None


def _counted_from_now(sentence: Sentence, lengths: list[Duration], lasting: int | None) -> Found | None:
    if appointments.is_past(sentence.text) or any(each.days or each.months for each in lengths):
        return None
    for piece in sentence.pieces:
        if (
            isinstance(piece.meaning, Duration)
            and piece.meaning.role is Role.IN
            and not piece.text[-1].isdigit()
        ):
            says_how_fast = re.search(r"\d|\b(?:can|did|ran|done)\b", sentence.words)
            start = sentence.now + piece.meaning.time
            return None if says_how_fast else (start, lasting and start + lasting)
    from_now = re.search(r"\bfor the next\b|\bnow\b|^(?:afk|away|out|busy|offline) for\b", sentence.text)
    return (sentence.now, sentence.now + lasting) if lasting and from_now else None
