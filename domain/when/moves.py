"""Reads the new time of a reminder: "make it 6", "push it back an hour", "move it to Friday"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from domain.refusal import Refusal
from domain.reminders import Repeat, RepeatUnit, counted_from, first_after
from domain.time import MINUTE, local
from domain.when.clocks import nearest_half
from domain.when.corrections import without_denied
from domain.when.due_times import read_pieces, whole_phrase, within_reach
from domain.when.lengths import LENGTH, reversed_length
from domain.when.periods import MAX_CHARACTERS, with_full_ranges, within_the_calendar
from domain.when.phrase import TimeReading, shifted
from domain.when.pieces import (
    ONE_DAY,
    SPELLED,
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
    minute_of,
)
from domain.when.scanning import Run, all_of, days_ahead, folded, has, has_only, pieces_in, runs_of, tidied

_SOONER = (
    r"\b(?:earlier|sooner|forward|less|shorter|off|minus|subtract|remove|take|cut|reduce|shorten|decrease"
    r"|deduct|delete|prepone|knock|shave|(?:move|bring|bump)\b.* up)\b"
)
_LATER = (
    r"\b(?:later|back|more|longer|extra|additional|another|silence|plus|add|extend|increase|delay|postpone"
    r"|push|put off)\b"
)
_NEXT_DAY = r"the (?:next|following) day"
_BARE_MINUTES = rf"\b(?:another (?:\d\d?|{SPELLED})|(?:\d\d?|{SPELLED}) more)(?=\W*$|,? (?:please|pls)\b)"
_SHIFT = r"(?P<amount>.+) (?P<way>earlier|later)"
_NAMES_THE_OLD_TIME = r"\b(?:instead of|rather than|not|from)(?: on| at)? $"
_LEADS_TO_THE_NEW = r"\b(?:to|for|until|till|til|into)(?: (?:be|go off|ring|start))? $"
_NO_PART_OF_A_NAME = (
    r"\b(?:actually|no|wait|sorry|oh|oops|ok|okay|please|pls|thanks|(?:can|could|would|will) you|i(?:'d)? "
    r"(?:want|need|like|meant)(?: you)?(?: to)?|let's|change|move|make|reschedule|update|modify|edit|switch"
    r"|shift|adjust|reset|set|push|bring|bump|put|snooze|delay|postpone|prepone|extend|add|subtract|remove"
    r"|take|cut|reduce|shorten|increase|decrease|remind me(?: again)?(?: about| of| to)?|instead(?: of)?"
    r"|rather than|earlier|later|sooner|forward|back|away|off|another|more|again|it|that|this)\b"
)
_DANGLING = (
    r"^(?:\W|(?:to|from|for|by|on|at|of|up|not)\b)+|(?:[ ,.!?]|\b(?:to|from|for|by|on|at|up|not|until|be"
    r"|go))+$"
)


@dataclass(frozen=True)
class MoveRequest:
    """A message about a reminder, split into the words that say which one and those of its new time."""

    which: str
    to: str  # a shift is written "10 minutes later" or "an hour earlier"


def move_in(message: str, zone: str, now: int) -> MoveRequest:
    """Splits a message such as "push the dentist back an hour". `to` is empty if it names no new time."""
    today = local(now, zone).date()
    typed = with_full_ranges(without_denied(tidied(message[:MAX_CHARACTERS]), today))
    typed = re.sub(_BARE_MINUTES, r"\g<0> minutes", typed, flags=re.IGNORECASE)
    text = folded(typed)
    runs = runs_of(text, pieces_in(text, today, windows=False))
    runs = [part for run in runs for part in _split_at_from(text, run) if not _is_a_word(text, part)]
    new = [run for run in runs if not _is_the_old_time(text, run)]
    led = [run for run in new if re.search(_LEADS_TO_THE_NEW, text[: run[0].start])]
    lengths = [[piece] for run in new for piece in run if _amount(piece) and not _names_a_timer(text, piece)]
    last = [run for run in new[-1:] if _can_be_new(text, run)]
    to_led = [run for run in led if not text[: run[0].start].endswith("for ")]
    # The likeliest new time follows "to"; then come a length, what follows "for", and the last time named.
    chosen = next(iter(to_led[-1:] or lengths[-1:] or led[-1:] or last), None)
    if not chosen and (day := re.search(f"to ({_NEXT_DAY})", text)):
        return MoveRequest(_reminder_name(typed[: day.start()] + typed[day.end() :]), day[1])
    if not chosen:
        return MoveRequest(_reminder_name(typed), "")
    start, end = chosen[0].start, chosen[-1].end
    if day := re.match(f" {_NEXT_DAY}", text[end:]):
        end += day.end()
    to, others = typed[start:end], f"{text[:start]} {text[end:]}"
    if len(chosen) == 1 and (amount := _amount(chosen[0])) and chosen not in to_led:
        to = _as_a_shift(amount, chosen[0].text, others) or to
    return MoveRequest(_reminder_name(f"{re.sub(_LEADS_TO_THE_NEW, '', typed[:start])} {typed[end:]}"), to)


def _split_at_from(text: str, run: Run) -> list[Run]:
    cuts = [n for n in range(1, len(run)) if text[: run[n].start].endswith("from ")]
    return [run[: cuts[0]], run[cuts[0] :]] if cuts else [run]


def _is_a_word(text: str, run: Sequence[Piece]) -> bool:
    """Whether the run only looks like a time, as the 2 of "chapter 2 reminder" does."""
    meaning = run[0].meaning
    is_bare = isinstance(meaning, NamedZone) or (isinstance(meaning, TimeOfDay | NamedDay) and meaning.bare)
    ends = re.match(r"\W*$|,? (?:instead|please|pls|not|then|to|rather)\b", text[run[-1].end :])
    return len(run) == 1 and is_bare and not ends


def _is_the_old_time(text: str, run: Sequence[Piece]) -> bool:
    before = text[: run[0].start]
    # "Edit my alarm on Monday" says which, unlike "reschedule my alarm for Monday".
    says_which = re.search(r"\b(?:update|modify|edit|change)\b.* (?:alarm|reminder)s? $", before)
    if says_which and has_only(run, NamedDay) and "instead" not in text:
        return True
    return bool(re.search(_NAMES_THE_OLD_TIME, before)) or run[0].text.startswith("from ")


def _names_a_timer(text: str, piece: Piece) -> bool:
    is_led = re.search(r"\b(?:my|the|that|this) $", text[: piece.start])
    return bool(is_led and re.match(r" (?:\w+ )?(?:timer|alarm|reminder)", text[piece.end :]))


def _can_be_new(text: str, run: Sequence[Piece]) -> bool:
    """False for a time that says which reminder is meant, as in "change my 6 pm alarm"."""
    return not re.match(r"(?:'s)? (?:\w+ )?(?:alarm|reminder|timer|one)s?\b", text[run[-1].end :])


def _amount(piece: Piece) -> str:
    if isinstance(piece.meaning, TimeOfDay) and piece.meaning.or_delay:
        return piece.text
    found = re.search(LENGTH, piece.text) if isinstance(piece.meaning, Duration) else None
    return found[0] if found else ""


def _as_a_shift(amount: str, words: str, others: str) -> str:
    """The amount with "earlier" or "later" after it. Empty if the other words say neither."""
    if re.search(r"^in |from now", words):
        return words
    if "snooze" in others:
        return f"{amount} later"
    around = f"{others} {words}"
    if re.search(r"\b(?:earlier|sooner|early|before)\b", around):
        return f"{amount} earlier"
    if re.search(_LATER, around):
        return f"{amount} later"
    if re.search(_SOONER, around.replace("go off", "")):
        return f"{amount} earlier"
    return f"{amount} later" if re.search(r"\bby\b", around) else ""


def _reminder_name(words: str) -> str:
    words = " ".join(re.sub(_NO_PART_OF_A_NAME, " ", words, flags=re.IGNORECASE).split())
    return re.sub(_DANGLING, "", words, flags=re.IGNORECASE)


def read_move(
    to: str, at: int, repeat: Repeat | None, zone: str, now: int, *, timer: bool = False
) -> TimeReading:
    """The new time of a reminder that was due `at`. What the words leave out stays as it was.

    `at` is in the past if the reminder has just rung.
    """
    text, old = folded(tidied(to[:MAX_CHARACTERS])), local(at, zone)
    if timer and re.fullmatch(rf"\d{{1,3}}|{SPELLED}", text):
        text = f"{text} minutes"
    shift = re.fullmatch(_SHIFT, text)
    text = re.sub(_NEXT_DAY, f"{old.date() + ONE_DAY}", text)
    pieces = whole_phrase(shift["amount"] if shift else text.removeprefix("for "), zone, now)
    with within_the_calendar():
        if shift and len(pieces) == 1 and (length := _length_of(pieces[0])):
            sooner = shift["way"] == "earlier"
            # What has rung is put off from now, but keeps its time of day when put off by days.
            start = max(at, now) if length.time and not sooner else at
            new = shifted(start, reversed_length(length) if sooner else length, zone)
            return within_reach(_with_moved_repeat(new, at, repeat, zone, now), now)
        if has(pieces, Recurrence, Duration, Exact) or _length_of(pieces[0]):
            reading = read_pieces(_repeating_from(at, pieces, zone, now), zone, now)
            return reading if reading.repeat else _with_moved_repeat(reading.at, at, repeat, zone, now)
        reading = read_pieces(_with_old_parts(pieces, at, repeat, zone, now), zone, now)
        return replace(_with_moved_repeat(reading.at, at, repeat, zone, now), notes=reading.notes)


def _repeating_from(at: int, pieces: Run, zone: str, now: int) -> Run:
    """Adds the old day and time to a new repeat that names none, as in "make it weekly"."""
    old, rules = local(at, zone), all_of(Recurrence, pieces)
    if all(rule.unit is RepeatUnit.MINUTE for rule in rules):
        return pieces
    kept = [] if has(pieces, TimeOfDay, PartOfDay, RepeatHours) else [f"{old:%I:%M%p}"]
    has_start = any(day.role is not Role.UNTIL for day in all_of(NamedDay, pieces))
    has_days = has_start or any(rule.weekdays for rule in rules)
    if not has_days and old.date() != local(now, zone).date():
        kept.append(f"starting {old.date()}")
    return pieces + [piece for words in kept for piece in whole_phrase(words, zone, now)]


def _length_of(piece: Piece) -> Duration | None:
    if isinstance(piece.meaning, TimeOfDay) and piece.meaning.or_delay:
        return Duration(0, 0, piece.meaning.or_delay, Role.IN)
    return piece.meaning if isinstance(piece.meaning, Duration) else None


def _with_old_parts(pieces: Run, at: int, repeat: Repeat | None, zone: str, now: int) -> Run:
    """Adds the old day, time or half of the day where the pieces name none."""
    old = local(at, zone)
    minute = minute_of(old)
    if not has(pieces, PartOfDay):
        pieces = [
            replace(piece, meaning=nearest_half(piece.meaning, minute))
            if isinstance(piece.meaning, TimeOfDay)
            else piece
            for piece in pieces
        ]
        if not has(pieces, TimeOfDay):
            pieces = [*pieces, Piece(TimeOfDay(minute), 0, 0, f"{old:%I:%M%p}".lower())]
    has_day = has(pieces, NamedDay) or days_ahead(pieces) is not None
    if has_day or at <= now or (repeat and repeat.unit is RepeatUnit.DAY):
        return pieces
    day = NamedDay(old.date(), later=old.date() + ONE_DAY if repeat else None)
    return [*pieces, Piece(day, 0, 0, f"{old.date()}")]


def _with_moved_repeat(new: int, at: int, repeat: Repeat | None, zone: str, now: int) -> TimeReading:
    """The same repeat, with the occurrence at `at` moved to `new`."""
    if repeat is None:
        return TimeReading(new, zone)
    if repeat.unit is RepeatUnit.MINUTE:
        return TimeReading(new, zone, counted_from(repeat, new, zone))
    was, due = local(at, zone), local(new, zone)
    minute, old = minute_of(due), minute_of(was)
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
