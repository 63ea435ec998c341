"""Later words that correct or complete a time: "at 8, no sorry, at 9", or the answer to "when?"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from domain.refusal import Refusal
from domain.reminders import MAX_TEXT
from domain.time import local
from domain.when.clocks import nearest_half
from domain.when.due_times import read_pieces, whole_phrase
from domain.when.phrase import TimeReading
from domain.when.pieces import (
    NOON,
    SPELLED,
    BadTime,
    Duration,
    NamedDay,
    PartOfDay,
    Piece,
    Recurrence,
    RepeatHours,
    Role,
    TimeOfDay,
)
from domain.when.scanning import (
    Run,
    all_of,
    check_around,
    check_rest,
    excluding,
    folded,
    has,
    has_only,
    names_a_day,
    only,
    pieces_in,
    runs_of,
    tidied,
)

_SECOND_THOUGHT = (
    r"[ ,.;!(-]*(?:\b(?:no+|nope|sorry|wait|oops|oh|actually|i meant?|(?:or )?rather|or better|correction"
    r"|(?:scratch|make) (?:that|it))\b[ ,.!:-]*)+$|(?<=\w) \*$"
)
# With no comma before them these are the task's: "say sorry tomorrow", "catch bus no 5".
_NO_CORRECTION = r" (?:no|sorry|wait|rather|correction|make it|make that)\.? "
_AFTER_THE_NEW = r"(?: instead)?\)?(?=\W*$|[,.;!]| (?:to|about|that|please|pls|thanks|sorry)\b)"
_REPEATS = r"\b(?:every|each|daily|\w+days)\b"
_POLITENESS = (
    r"^(?:(?:ok(?:ay)?|yes|yeah|no|um+|uh+|hm+|oh|well|actually|sorry|maybe|please|just|let'?s (?:say|do)"
    r"|say|how about"
    r"|what about|make (?:it|that)|i meant?|(?:set|do) it(?: for| to)?|remind me|it'?s|try)\b[ ,.]*)+"
    r"|(?:[ ,.]+(?:please|pls|plz|thanks|thank you|thx|then|instead|i guess|i think|(?:is|would be) "
    r"(?:fine|good|great)|works|will do))+[ .!?]*$"
)


def apply_corrections(typed: str, today: date) -> str:
    """Rewrites "at 8, no sorry, at 9" as if the right time had been given at first."""
    typed = without_denied(typed, today)
    text = folded(typed)
    pieces = pieces_in(text, today)
    for run in runs_of(text, pieces)[1:]:
        thought = re.search(_SECOND_THOUGHT, text[: run[0].start])
        end = re.match(_AFTER_THE_NEW, text[run[-1].end :])
        if not (thought and end):
            continue
        earlier = [piece for piece in pieces if piece.end <= thought.start() and not piece.is_bare_number]
        if not earlier or (earlier[-1].end < thought.start() and re.fullmatch(_NO_CORRECTION, thought[0])):
            continue
        words = _completed_correction(run, earlier[-1], text)
        new = pieces_in(words, today)
        # Only the last phrase that says such a thing is taken back.
        replaced = ([each for each in old if _is_replaced(each, new)] for old in runs_of(text, earlier)[::-1])
        old = next(filter(None, replaced), [])
        typed = typed[: thought.start()] + typed[run[-1].end + end.end() :]
        for piece in reversed(old[1:]):
            typed = typed[: piece.start] + typed[piece.end :]
        start, stop = (old[0].start, old[0].end) if old else (earlier[-1].end, earlier[-1].end)
        return apply_corrections(" ".join(f"{typed[:start]} {words}{typed[stop:]}".split()), today)
    return typed


def _completed_correction(run: Sequence[Piece], last: Piece, text: str) -> str:
    """Fills in a short correction: the 15 of "in 10 min, or rather 15", the 9 of "8pm, no, 9"."""
    words, new, old = text[run[0].start : run[-1].end], run[0].meaning, last.meaning
    if run[1:] or not isinstance(new, TimeOfDay):
        return words
    if words.isdecimal() and isinstance(old, Duration) and len(re.findall(r"\d+", last.text)) == 1:
        return re.sub(r"\d+", words, last.text)
    if new.either_half and isinstance(old, TimeOfDay) and not old.either_half:
        new = nearest_half(new, old.minute)
        if not new.either_half:
            return f"at {(new.minute // 60 - 1) % 12 + 1}:{new.minute % 60:02}{'ap'[new.minute >= 720]}m"
    return f"at {words}" if new.bare else words


def without_denied(typed: str, today: date) -> str:
    """Drops "not Thursday" where another day is named. In a repeat it is an exception, and stays."""
    text = folded(typed)
    if re.search(_REPEATS, text):
        return typed
    pieces = pieces_in(text, today, repeats=False)
    for denied in pieces:
        lead = re.search(r"(?:,? (?:and|but)|,)? ?\bnot $", text[: denied.start])
        alike = [each for each in pieces if each != denied and type(each.meaning) is type(denied.meaning)]
        if not (lead and alike):
            continue
        gap = re.match(r",? (?:but )?", text[denied.end :])
        new = next((each for each in alike if gap and each.start == denied.end + gap.end()), None)
        if new:
            at = "at " * new.is_bare_number
            return f"{typed[: lead.start()]} {at}{typed[new.start :]}".strip()
        if any(each.end == lead.start() for each in pieces):
            return typed[: lead.start()] + typed[denied.end :]
    return typed


def read_answer(earlier_when: str, answer: str, zone: str, now: int, *, timer: bool = False) -> TimeReading:
    """Reads the answer to "when?", and keeps as much of the earlier words as it does not replace."""
    text = re.sub(_POLITENESS, "", folded(tidied(answer[:MAX_TEXT]))).strip(" ,!?")
    earlier_text = folded(tidied(earlier_when[:MAX_TEXT]))
    earlier = pieces_in(earlier_text, local(now, zone).date())
    unread, earlier = only(earlier, BadTime), excluding(earlier, BadTime)
    if half := re.fullmatch(r"(?:in the )?([ap])\.?m\.?", text):
        text = "in the morning" if half[1] == "a" else "in the afternoon"
        earlier = [_in_half(piece, half[1] == "p") for piece in earlier]
        if has(earlier, TimeOfDay):
            return read_pieces(excluding(earlier, PartOfDay), zone, now)
    if re.fullmatch(rf"\d{{1,3}}|{SPELLED}", text):
        is_an_hour = has(pieces_in(text, local(now, zone).date()), TimeOfDay)
        text = f"at {text}" if is_an_hour and not timer else f"{text} minutes"
    new = [_as_a_delay(piece) for piece in whole_phrase(text.removeprefix("for "), zone, now)]
    if any(part.days_before is not None for part in all_of(PartOfDay, earlier)) and has(new, NamedDay):
        new = excluding(new, TimeOfDay, PartOfDay)  # they are the event's
    kept = [piece for piece in earlier if not _is_replaced(piece, new)]
    if has_only(new, TimeOfDay, PartOfDay) and not names_a_day(new):
        _check_the_day(earlier_text, earlier, unread)
    try:
        return read_pieces([*kept, *new], zone, now)
    except Refusal:
        # Without the earlier day it would be set for another one.
        if not kept or (has(kept, NamedDay) and not has(new, NamedDay)):
            raise
        return read_pieces(new, zone, now)


def _in_half(piece: Piece, is_pm: bool) -> Piece:
    if not isinstance(piece.meaning, TimeOfDay):
        return piece
    return replace(piece, meaning=TimeOfDay(piece.meaning.minute % NOON + NOON * is_pm))


def _as_a_delay(piece: Piece) -> Piece:
    """As an answer, "for 10 minutes" means "in 10 minutes"."""
    if isinstance(length := piece.meaning, Duration) and length.role is Role.FOR and length.time:
        return replace(piece, meaning=replace(length, role=Role.IN))
    return piece


def _check_the_day(text: str, earlier: Run, unread: Run) -> None:
    """Refuses if the earlier words left the day unclear, since a time of day does not settle that."""
    for piece in unread:
        if isinstance(piece.meaning, BadTime) and not re.search(r":|[ap]m$|^at |st$", piece.text):
            raise Refusal(piece.meaning.why)
    for piece in only(earlier, NamedDay):
        check_around(text, [piece], apart_from=earlier)
    check_rest(text, earlier)


def _is_replaced(piece: Piece, new: Sequence[Piece]) -> bool:
    """Whether later words about the same time leave no room for this piece."""
    meaning = piece.meaning
    if isinstance(meaning, Duration) and meaning.is_offset:
        return has(new, Duration)
    if any(length.time for length in all_of(Duration, new)):
        return True
    if isinstance(meaning, Duration) and meaning.time and not has(new, Recurrence):
        return True
    if isinstance(meaning, NamedDay | Duration):
        return names_a_day(new)
    if isinstance(meaning, PartOfDay):
        if meaning.days_ahead is not None and names_a_day(new):
            return True
        return has(new, PartOfDay) or any(not clock.either_half for clock in all_of(TimeOfDay, new))
    if isinstance(meaning, TimeOfDay) and not meaning.either_half and has(new, PartOfDay):
        return True
    if isinstance(meaning, RepeatHours) and has(new, TimeOfDay):
        return True
    return has(new, type(meaning))
