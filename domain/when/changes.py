"""Which reminder a message means, and the time that it is moved to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from domain.refusal import Refusal
from domain.reminders import Repeat, RepeatUnit, counted_from, first_after
from domain.time import MINUTE, local
from domain.when.asking import without_denied
from domain.when.clocks import halves, nearest_half, readings, span_between
from domain.when.days import bounds
from domain.when.lengths import LENGTH, reversed_length
from domain.when.phrase import TimeReading, shifted
from domain.when.pieces import (
    MIDNIGHT,
    NOON,
    SPELLED,
    CalendarUnit,
    Duration,
    Exact,
    NamedDay,
    NamedZone,
    PartOfDay,
    Piece,
    Recurrence,
    RepeatHours,
    Role,
    TimeOfDay,
)
from domain.when.ranges import (
    MAX_CHARACTERS,
    dated_among,
    mentions_in,
    own_periods,
    spelled_out,
    within_the_calendar,
)
from domain.when.reading import checked, read_pieces, whole_phrase
from domain.when.scanning import every, folded, has, phrases, pieces_in, tidied, without

_SOONER = (
    r"\b(?:earlier|sooner|forward|less|shorter|off|minus|subtract|remove|take|cut|reduce|shorten|decrease"
    r"|deduct|delete|prepone|knock|shave|(?:move|bring|bump)\b.* up)\b"
)
_LATER = (
    r"\b(?:later|back|more|longer|extra|additional|another|silence|plus|add|extend|increase|delay|postpone"
    r"|push|put off|by)\b"
)
_NEXT_DAY = r"the (?:next|following) day"
_BARE_MINUTES = rf"\b(?:another (?:\d\d?|{SPELLED})|(?:\d\d?|{SPELLED}) more)(?=\W*$|,? (?:please|pls)\b)"
_SHIFT = r"(?P<amount>.+) (?P<way>earlier|later)"
_NAMES_THE_OLD_TIME = r"\b(?:instead of|rather than|not|from)(?: on| at)? $"
_LEADS_TO_THE_NEW = r"\b(?:to|for|until|till|til|into)(?: (?:be|go off|ring|start))? $"
_NO_PART_OF_A_NAME = (
    r"\b(?:actually|no|wait|sorry|oh|oops|ok|okay|please|pls|thanks|(?:can|could|would|will) you|i(?:'d)? "
    r"(?:want|need|like|meant)(?: you)?(?: to)?|let's|change|move|make|reschedule|update|modify|edit"
    r"|switch|shift"
    r"|adjust|reset|set|push|bring|bump|put|snooze|delay|postpone|prepone|extend|add|subtract|remove|take"
    r"|cut|reduce"
    r"|shorten|increase|decrease|remind me(?: again)?(?: about| of| to)?|instead(?: of)?|rather than"
    r"|earlier|later"
    r"|sooner|forward|back|away|off|another|more|again|it|that|this)\b"
)
_DANGLING = (
    r"^(?:\W|(?:to|from|for|by|on|at|of|up|not)\b)+|(?:[ ,.!?]|\b(?:to|from|for|by|on|at|up|not|until|be"
    r"|go))+$"
)


@dataclass(frozen=True)
class TimeChange:
    which: str
    to: str  # a shift is written "10 minutes later" or "an hour earlier"


@dataclass(frozen=True)
class Selection:
    rest: str
    named: bool
    matches: Callable[[int], bool]


def move_in(message: str, zone: str, now: int) -> TimeChange:
    today = local(now, zone).date()
    typed = spelled_out(without_denied(tidied(message[:MAX_CHARACTERS]), today))
    typed = re.sub(_BARE_MINUTES, r"\g<0> minutes", typed, flags=re.IGNORECASE)
    text = folded(typed)
    runs = phrases(text, pieces_in(text, today, windows=False))
    runs = [part for run in runs for part in _split_at_from(text, run) if not _is_a_word(text, part)]
    new = [run for run in runs if not _is_old(text, run)]
    led = [run for run in new if re.search(_LEADS_TO_THE_NEW, text[: run[0].start])]
    lengths = [[piece] for run in new for piece in run if _amount(piece) and not _names_a_timer(text, piece)]
    last = [run for run in new[-1:] if _can_be_new(text, run)]
    to_led = [run for run in led if not text[: run[0].start].endswith("for ")]
    chosen = next(iter(to_led[-1:] or lengths[-1:] or led[-1:] or last), None)
    if not chosen and (day := re.search(f"to ({_NEXT_DAY})", text)):
        return TimeChange(_name(typed[: day.start()] + typed[day.end() :]), day[1])
    if not chosen:
        return TimeChange(_name(typed), "")
    start, end = chosen[0].start, chosen[-1].end
    end += len(next(iter(re.findall(f"^ {_NEXT_DAY}", text[end:])), ""))
    to, others = typed[start:end], f"{text[:start]} {text[end:]}"
    if len(chosen) == 1 and (amount := _amount(chosen[0])) and chosen not in to_led:
        to = _as_a_shift(amount, chosen[0].text, others) or to
    return TimeChange(_name(f"{re.sub(_LEADS_TO_THE_NEW, '', typed[:start])} {typed[end:]}"), to)


def _split_at_from(text: str, run: list[Piece]) -> list[list[Piece]]:
    cuts = [n for n in range(1, len(run)) if text[: run[n].start].endswith("from ")]
    return [run[: cuts[0]], run[cuts[0] :]] if cuts else [run]


def _is_a_word(text: str, run: Sequence[Piece]) -> bool:
    """The 2 of "chapter 2 reminder"."""
    meaning = run[0].meaning
    is_bare = isinstance(meaning, NamedZone) or (isinstance(meaning, TimeOfDay | NamedDay) and meaning.bare)
    ends = re.match(r"\W*$|,? (?:instead|please|pls|not|then|to|rather)\b", text[run[-1].end :])
    return len(run) == 1 and is_bare and not ends


def _is_old(text: str, run: Sequence[Piece]) -> bool:
    before = text[: run[0].start]
    # "Edit my alarm on Monday" says which, unlike "reschedule my alarm for Monday".
    says_which = re.search(r"\b(?:update|modify|edit|change)\b.* (?:alarm|reminder)s? $", before)
    if says_which and all(isinstance(piece.meaning, NamedDay) for piece in run) and "instead" not in text:
        return True
    return bool(re.search(_NAMES_THE_OLD_TIME, before)) or run[0].text.startswith("from ")


def _names_a_timer(text: str, piece: Piece) -> bool:
    return bool(re.match(r" (?:\w+ )?(?:timer|alarm|reminder)", text[piece.end :])) and bool(
        re.search(r"\b(?:my|the|that|this) $", text[: piece.start])
    )


def _can_be_new(text: str, run: Sequence[Piece]) -> bool:
    """Not the time in "change my 6 pm alarm"."""
    return not re.match(r"(?:'s)? (?:\w+ )?(?:alarm|reminder|timer|one)s?\b", text[run[-1].end :])


def _amount(piece: Piece) -> str:
    if isinstance(piece.meaning, TimeOfDay) and piece.meaning.or_delay:
        return piece.text
    found = re.search(LENGTH, piece.text) if isinstance(piece.meaning, Duration) else None
    return found[0] if found else ""


def _as_a_shift(amount: str, words: str, others: str) -> str:
    if re.search(r"^in |from now", words):
        return words
    if "snooze" in others:
        return f"{amount} later"
    around = f"{others} {words}"
    if re.search(r"\b(?:earlier|sooner|early|before)\b", around):
        return f"{amount} earlier"
    if re.search(_LATER.replace("|by)", ")"), around):
        return f"{amount} later"
    if re.search(_SOONER, around.replace("go off", "")):
        return f"{amount} earlier"
    return f"{amount} later" if re.search(_LATER, around) else ""


def _name(words: str) -> str:
    words = " ".join(re.sub(_NO_PART_OF_A_NAME, " ", words, flags=re.IGNORECASE).split())
    return re.sub(_DANGLING, "", words, flags=re.IGNORECASE)


def moved(
    to: str, at: int, repeat: Repeat | None, zone: str, now: int, *, timer: bool = False
) -> TimeReading:
    """What the words leave out stays as it was. `at` is in the past if the reminder has just rung."""
    text, old = folded(tidied(to[:MAX_CHARACTERS])), local(at, zone)
    if timer and re.fullmatch(rf"\d{{1,3}}|{SPELLED}", text):
        text = f"{text} minutes"
    shift = re.fullmatch(_SHIFT, text)
    text = re.sub(_NEXT_DAY, f"{old.date() + timedelta(days=1)}", text)
    pieces = whole_phrase(shift["amount"] if shift else text.removeprefix("for "), zone, now)
    with within_the_calendar():
        if shift and len(pieces) == 1 and (length := _length_of(pieces[0])):
            sooner = shift["way"] == "earlier"
            # What has rung is put off from now, but keeps its time of day when put off by days.
            start = max(at, now) if length.time and not sooner else at
            new = shifted(start, reversed_length(length) if sooner else length, zone)
            return checked(_with_rule(new, at, repeat, zone, now), now)
        if has(pieces, Recurrence, Duration, Exact) or _length_of(pieces[0]):
            reading = read_pieces(_repeating_from(at, pieces, zone, now), zone, now)
            return reading if reading.repeat else _with_rule(reading.at, at, repeat, zone, now)
        reading = read_pieces(_completed(pieces, at, repeat, zone, now), zone, now)
        return replace(_with_rule(reading.at, at, repeat, zone, now), notes=reading.notes)


def _repeating_from(at: int, pieces: list[Piece], zone: str, now: int) -> list[Piece]:
    """ "Make it weekly" keeps the day and the time."""
    old, rules = local(at, zone), every(Recurrence, pieces)
    if all(rule.unit is RepeatUnit.MINUTE for rule in rules):
        return pieces
    kept = [] if has(pieces, TimeOfDay, PartOfDay, RepeatHours) else [f"{old:%I:%M%p}"]
    has_days = any(rule.weekdays for rule in rules) or any(
        day.role is not Role.UNTIL for day in every(NamedDay, pieces)
    )
    if not has_days and old.date() != local(now, zone).date():
        kept.append(f"starting {old.date()}")
    return pieces + [piece for words in kept for piece in whole_phrase(words, zone, now)]


def _length_of(piece: Piece) -> Duration | None:
    if isinstance(piece.meaning, TimeOfDay) and piece.meaning.or_delay:
        return Duration(0, 0, piece.meaning.or_delay, Role.IN)
    return piece.meaning if isinstance(piece.meaning, Duration) else None


def _completed(pieces: list[Piece], at: int, repeat: Repeat | None, zone: str, now: int) -> list[Piece]:
    old = local(at, zone)
    minute, parts = old.hour * 60 + old.minute, every(PartOfDay, pieces)
    if not parts:
        pieces = [
            replace(piece, meaning=nearest_half(piece.meaning, minute))
            if isinstance(piece.meaning, TimeOfDay)
            else piece
            for piece in pieces
        ]
        if not every(TimeOfDay, pieces):
            pieces = [*pieces, Piece(TimeOfDay(minute), 0, 0, f"{old:%I:%M%p}".lower())]
    has_day = every(NamedDay, pieces) or any(part.days_ahead is not None for part in parts)
    if has_day or at <= now or (repeat and repeat.unit is RepeatUnit.DAY):
        return pieces
    day = NamedDay(old.date(), later=old.date() + timedelta(days=1) if repeat else None)
    return [*pieces, Piece(day, 0, 0, f"{old.date()}")]


def _with_rule(new: int, at: int, repeat: Repeat | None, zone: str, now: int) -> TimeReading:
    """The same repeat, with the turn at `at` now at `new`."""
    if repeat is None:
        return TimeReading(new, zone)
    if repeat.unit is RepeatUnit.MINUTE:
        return TimeReading(new, zone, counted_from(repeat, new, zone))
    was, due = local(at, zone), local(new, zone)
    minute, old = due.hour * 60 + due.minute, was.hour * 60 + was.minute
    times = {minute} | (set(repeat.times) - {min(repeat.times, key=lambda each: abs(each - old))})
    repeat = replace(repeat, times=tuple(sorted(times)), start=due.date())
    if due.date() != was.date() and at > now:
        if repeat.nth:
            repeat = replace(repeat, weekdays=(due.weekday(),), nth=min((due.day + 6) // 7, 4))
        elif repeat.month_day:
            repeat = replace(repeat, month_day=due.day)
        elif len(repeat.weekdays) == 1:
            repeat = replace(repeat, weekdays=(due.weekday(),))
    first = first_after(repeat, zone, max(now, new - MINUTE))
    if repeat.until and local(first, zone).date() > repeat.until:
        raise Refusal("That is after the repeat ends.")
    return TimeReading(first, zone, counted_from(repeat, first, zone))


def selection_in(text: str, zone: str, now: int) -> Selection:
    """The times that "my 5pm alarm" or "tomorrow's reminders" picks out."""
    typed, today = own_periods(spelled_out(tidied(text[:MAX_CHARACTERS]))), local(now, zone).date()
    plain = folded(typed)
    found = pieces_in(plain, today)
    dated = [piece for piece in dated_among(plain, found, ahead=True) if not _names_an_event(plain, piece)]
    pieces = [piece for piece in found if piece in dated or _selects(plain, piece)]
    days = [mention.days for mention in mentions_in(plain, today, ahead=True)] if dated else []
    weekdays = {day for rule in every(Recurrence, pieces) for day in rule.weekdays}
    # A plain "Friday" said on a Friday may be either.
    days += [
        bounds(day.later, CalendarUnit.DAY)
        for day in every(NamedDay, dated)
        if day.later and day.on == today and day.weekday is not None
    ]
    minutes = _minutes_picked(plain, pieces)
    latest = next((now + each.time for each in every(Duration, pieces) if each.time), None)

    def matches(at: int) -> bool:
        due = local(at, zone)
        on: date = due.date()
        if (weekdays and on.weekday() not in weekdays) or (latest and at > latest):
            return False
        in_the_days = not days or any(first <= on <= last for first, last in days)
        return in_the_days and (minutes is None or due.hour * 60 + due.minute in minutes)

    led = [
        replace(piece, start=lead.start())
        if (lead := re.search(r"\b(?:for|after|before|from) $", plain[: piece.start]))
        else piece
        for piece in pieces
    ]
    return Selection(without(typed, led), bool(days or weekdays or latest or minutes is not None), matches)


def _names_an_event(text: str, piece: Piece) -> bool:
    """As in "the ski weekend"."""
    return piece.text == "weekend" and not re.match(r" (?:\w+ )?(?:alarm|reminder)", text[piece.end :])


def _selects(text: str, piece: Piece) -> bool:
    match piece.meaning:
        case TimeOfDay(bare=True):
            led = re.search(r"\b(?:for|after|before|my|the|day|tomorrow) $", text[: piece.start])
            ends = re.match(
                r"\W*$| (?:alarm|reminder|one|and|on|in|to|this|today|tomorrow|tonight)\b", text[piece.end :]
            )
            return bool(led and ends)
        case TimeOfDay(or_delay=or_delay):
            return not or_delay
        case Recurrence(weekdays=weekdays):
            return bool(weekdays)
        case PartOfDay():
            return not text[: piece.start].endswith("good ")
        case Duration(time=time):
            return bool(time) and "next" in piece.text
        case RepeatHours():
            return True
    return False


def _minutes_picked(text: str, pieces: Sequence[Piece]) -> set[int] | None:
    part = next(iter(every(PartOfDay, pieces)), None)
    picked: set[int] = set()
    for piece in pieces:
        before = text[: piece.start]
        if isinstance(window := piece.meaning, RepeatHours):
            start, length = span_between(window.first or TimeOfDay(0), window.last, part)
            picked |= set(range(start, start + length + 1))
        elif isinstance(clock := piece.meaning, TimeOfDay):
            minute = readings(clock, part)[0]
            if before.endswith("after "):
                picked |= set(range(minute + 1, MIDNIGHT))
            elif before.endswith("before ") or piece.text.startswith("by "):
                picked |= set(range(minute))
            else:
                picked |= {minute} if part else set(halves(clock))
    if part and not picked:
        picked = set(range(part.start, min(part.end + (part.end != NOON), MIDNIGHT)))
    return {minute % MIDNIGHT for minute in picked} if picked else None
