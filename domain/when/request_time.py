"""Chooses the words of a request that say when the reminder is due.

Other words of time may belong to its text: "remind me tomorrow about the exam on Monday".
"""

import re
from dataclasses import dataclass, replace
from datetime import date

from domain.refusal import Refusal
from domain.reminders import RepeatUnit
from domain.when.days import ALSO_NAMES
from domain.when.pieces import (
    ORDINAL,
    BadTime,
    CalendarUnit,
    Duration,
    NamedDay,
    NamedZone,
    PartOfDay,
    Piece,
    Recurrence,
    RepeatHours,
    Role,
    TimeOfDay,
)
from domain.when.request_text import ReminderKind, Trigger, trigger_in
from domain.when.scanning import (
    Run,
    UnreadTime,
    all_of,
    check_around,
    check_opening,
    check_rest,
    check_vague,
    has,
    has_only,
    masked,
    names_a_day,
    only,
    pieces_in,
    placeholder,
    runs_of,
)

_AFTER_A_TIME = (
    r"\)?(?:$|[,.:;!?]| - | (?:to|about|that|because|so|and|if|or|when|with|before|after|for|please|pls"
    r"|remind|in|on|at|i|called|named|titled|alarm|reminder|thanks)\b)"
)
_ALSO_OTHER_WORDS = r"(?:on |for |by |the )*(?:sun|sat|wed|mon|\d+(?:st|nd|rd|th)|\d+/\d+|weekend)"
_NUMBERED = (
    r"\b(?:room|chapter|page|number|no|episode|season|part|level|gate|bus|line|route|platform|unit|lesson"
    r"|question|exercise|step|task|item|issue|ticket|version|channel|table|floor|size|grade|week|day|module"
    r"|section|flat|apartment|buy|get|order|take|bring|of|for|the|all|top|another)\.? $"
)
_NUMBERED_THINGS = (
    r"\b(?:play|install|download|update|(?:pre-?)?order|buy|watch|charge|read|pay|send|transfer) "
    r"(?:my )?\S+ $|\d (?:and|&) $"
)
# What follows these is about something else, and so is a time there.
_ASIDE = r"\b(?:about|that|because|since|regarding|if|whether|(?:for|of) (?:the|my|our|his|her|their|a))\b"
_REPEATS = r"\b(?:every|each|daily|weekly|hourly)\b"
_RECURRING = r"\b(?:recurring|reoccurring|repeating)\b"
_FROM_NOW_ON = r"\b(?:always remind|from now on|for the rest of (?:the|this) (?:week|month))\b"
_PURPOSE = r"\b(?:to (?!\d)|for (?:my|the|our) |called|named|titled|so |because)"
_AN_OFFSET = r"\b(?:min(?:ute)?|h(?:ou)?r)s? $|\b(?:the|a) (?:day|week|night|evening|morning) $"
_CLAUSE_START = r"(?:^|[,.!?>]|\b(?:hey|hi|ok|okay|and|also|so|please)) ?$"
_QUOTED_NAME = r"(?:called|named|titled|labell?ed) (['\"“]).+?['\"”]"


@dataclass(frozen=True)
class ScannedRequest:
    """A request with its pieces of time and its trigger found."""

    text: str  # folded
    pieces: Run
    trigger: Trigger


def scan_request(text: str, today: date) -> ScannedRequest:
    pieces = [_with_its_lead(text, piece) for piece in _outside_quotes(text, pieces_in(text, today))]
    pieces = [piece for piece in pieces if not _counts_alarms(text, piece)]
    return ScannedRequest(text, pieces, trigger_in(masked(text, pieces)))


def _outside_quotes(text: str, pieces: Run) -> Run:
    quotes = [found.span() for found in re.finditer(_QUOTED_NAME, text)]
    return [piece for piece in pieces if not any(start < piece.start < end for start, end in quotes)]


def _with_its_lead(text: str, piece: Piece) -> Piece:
    """Takes in the word before a time: "after 4" is at 4, and "before 4" is asked about later."""
    lead = re.search(r"\b(?:after|before) $", text[: piece.start])
    if not (lead and isinstance(piece.meaning, TimeOfDay)) or re.search(_AN_OFFSET, text[: lead.start()]):
        return piece
    is_a_time = not piece.meaning.bare or re.match(_AFTER_A_TIME, text[piece.end :])
    meaning = replace(piece.meaning, bare=False)
    return Piece(meaning, lead.start(), piece.end, text[lead.start() : piece.end]) if is_a_time else piece


def _counts_alarms(text: str, piece: Piece) -> bool:
    """Whether a number is a count, as in "two alarms, one for 3 and one for 5"."""
    if not piece.is_bare_number:
        return False
    following = text[piece.end :]
    if piece.text == "one":
        return not re.match(r" in the |\W*$", following) and not text[: piece.start].endswith("for ")
    return bool(re.match(r" (?:\w+ )?(?:alarms|reminders|timers|alerts)\b", following))


# Ranking the runs


def ranked_choices(scanned: ScannedRequest) -> list[list[Run]]:
    """Each set of runs that may say when the reminder is due, the likeliest first."""
    text, trigger = scanned.text, scanned.trigger
    runs = [kept for run in runs_of(text, scanned.pieces) if (kept := _trimmed(text, run, trigger))]
    return _rank_runs(text, runs, trigger)


def _rank_runs(text: str, runs: list[Run], trigger: Trigger) -> list[list[Run]]:
    """A time next to "remind me" beats one in the text."""
    if not runs:
        return []
    near = [run for run in runs if _is_by_trigger(text, run, trigger)]
    earlier = [run for run in runs if run not in near and run[0].start < trigger.start]
    later = [run for run in runs if run not in near and run not in earlier]
    if counted := list(filter(_counts_from_a_day, near or later)):  # the event's hour does not matter then
        days = [only(run, NamedDay) for run in runs if run not in counted]
        return [sorted([*counted, *filter(None, days)], key=lambda run: run[0].start), counted]
    if any(length.is_offset for run in runs for length in all_of(Duration, run)):
        return [runs, *([near] if near else [])]
    if near:
        own = [run for run in later if _completes(text, near, run, trigger)]
        if not names_a_day(near[0]) and not later and not re.search(r"\w", text[near[-1][-1].end :]):
            own = [run for run in earlier if not has(run, TimeOfDay)]
        return [sorted(near + own, key=lambda run: run[0].start), near]
    if not later:
        return [earlier, earlier[-1:]]
    later = [run for run in later if not re.search(r"\b(?:if|whether) $", text[: run[0].start])] or later
    aside = re.compile(_ASIDE).search(text, later[0][-1].end)
    own = [run for run in later if not aside or run[0].start < aside.start()]
    # In "about the exam on Monday tomorrow at 5" only the end says when.
    last = own[-1]
    ends = [last[skip:] for skip in range(1, len(last)) if text[last[skip - 1].end : last[skip].start] == " "]
    return [own, *([[last]] if own[1:] else []), *([end] for end in ends if end[0].text.startswith("to"))]


def _is_by_trigger(text: str, run: Run, trigger: Trigger) -> bool:
    """Whether only small words stand between the run and "remind me"."""
    if run[-1].end <= trigger.start:
        starts_a_clause = re.search(_CLAUSE_START, text[: run[0].start])
        return bool(starts_a_clause and re.fullmatch(r"[ ,:]*", text[run[-1].end : trigger.start]))
    gap = text[trigger.end : run[0].start]
    return bool(re.fullmatch(r"[ ,:(!]*(?:(?:for|of|to|on|at|from) )?(?:both |only |exactly )?", gap))


def _counts_from_a_day(run: Run) -> bool:
    """True of "the night before" and "the day before at 6"."""
    if any(part.days_before is not None for part in all_of(PartOfDay, run)):
        return True
    is_by_days = any(each.is_offset and not each.time for each in all_of(Duration, run))
    return is_by_days and has(run, TimeOfDay, PartOfDay)


def _completes(text: str, near: list[Run], run: Run, trigger: Trigger) -> bool:
    """Whether a later run adds to the time that stands by the trigger.

    "Tomorrow to call mum at 6" is at 6, but "tomorrow about the meeting at 3" should come before the meeting.
    """
    lead = [piece for each in near for piece in each]
    if not has(lead, Recurrence) and any(each.time for each in all_of(Duration, lead)):
        return False
    if not trigger.is_reminder or (has(lead, Recurrence) and not has(lead, TimeOfDay)):
        return True
    between = text[max(lead[-1].end, trigger.end) : run[0].start]
    if re.search(_ASIDE, between) or re.match(r" ?of\b", between) or _is_an_object(text, between, run):
        return False
    repeats_the_time = has(lead, TimeOfDay) and has(run, TimeOfDay)
    return not (repeats_the_time or (names_a_day(lead) and has(run, NamedDay)))


def _is_an_object(text: str, before: str, run: Run) -> bool:
    """Whether the run is what the task is about: "pack for tomorrow", "move my 3pm"."""
    if re.search(r"\b(?:to|for|my|the|due) $|\b(?:tell|ask|say)\b.*\b(?:i|we|he|she|they)\b", before):
        return True
    if days := all_of(NamedDay, run):
        is_vague = days[0].covers not in (CalendarUnit.DAY, CalendarUnit.WEEKEND) and not run[1:]
        is_a_subject = re.match(r" (?:is|was|will)\b", text[run[-1].end :])
        return bool(is_vague or is_a_subject) or run[0].text.startswith("for ")
    return False


# Trimming a run


def _trimmed(text: str, run: Run, trigger: Trigger) -> Run:
    """The run without ends that may be the text's: the 2 of "buy 2 tomorrow", the PT of "at 4 PT work"."""
    is_near = _is_by_trigger(text, run, trigger)
    while run and _is_weak_start(text, run, trigger, is_near):
        run = run[1:]
    while run and _is_weak_end(text, run, trigger):
        run = run[:-1]
    return run


def _is_weak_start(text: str, run: Run, trigger: Trigger, is_near: bool) -> bool:
    """Whether the run's first piece more likely belongs to the reminder's text."""
    piece, following, before = run[0], run[1:], text[: run[0].start]
    if isinstance(piece.meaning, NamedZone):
        return True
    if is_near or (not trigger.is_reminder and before.endswith(("for ", "to ", "at "))):
        return False
    match piece.meaning:
        case TimeOfDay(bare=True):
            is_the_object = re.fullmatch(r"[ ,:]*(?:to )?\S+ ", text[trigger.end : piece.start])
            is_placed = has(following[:1], NamedDay, PartOfDay, Recurrence, NamedZone)
            is_small = piece.text.isdecimal() and len(piece.text) < 3
            is_numbered = re.search(_NUMBERED, before) or (is_small and re.search(_NUMBERED_THINGS, before))
            return not is_placed or bool(is_the_object or is_numbered)
        case TimeOfDay():
            return bool(piece.meaning.or_delay) and trigger.kind is not ReminderKind.TIMER
        case RepeatHours(first=None) | NamedDay(role=Role.UNTIL):
            return not re.search(_REPEATS, text)
        case RepeatHours():
            return not has(run, Recurrence) and not re.search(r"between|from|[ap]m|:", piece.text)
        case Duration(role=Role.PLAIN | Role.FOR):
            repeats = re.search(_REPEATS, text) and not piece.meaning.time
            return trigger.is_reminder and not repeats and bool(trigger.end or following)
        case PartOfDay():
            is_led = re.search(r"\b(?:for|by) the $", before) and _ends_a_clause(text, [piece])
            is_alone = " " not in piece.text and piece.text not in ("early", "late")
            return is_alone and piece.meaning.days_ahead is None and not is_led
    return has([piece], NamedDay, Recurrence, BadTime) and _is_another_word(text, run)


def _is_another_word(text: str, run: Run) -> bool:
    """Whether the first piece only looks like a day: "phone April", "sit in the sun"."""
    piece, following, before = run[0], run[1:], text[: run[0].start]
    if isinstance(piece.meaning, NamedDay) and piece.meaning.bare:
        is_a_name = piece.text.split()[-1] in ALSO_NAMES or re.search(r"\b(?:about|for|of|the) $", before)
        return bool(is_a_name) or piece.text.startswith(("for ", "the ")) or not _ends_a_clause(text, run)
    if piece.text == "weekend":
        return not following
    is_placed = piece.text.startswith("on ") or following
    is_a_word = re.fullmatch(_ALSO_OTHER_WORDS, piece.text) and not is_placed
    ends = re.match(r"\W*$", text[piece.end :]) and not re.search(r"\b[1-3]/[2-4]$", piece.text)
    return bool(is_a_word and not ends) or piece.text.endswith(("the sun", "the sat"))


def _is_weak_end(text: str, run: Run, trigger: Trigger) -> bool:
    """Whether the run's last piece more likely belongs to the reminder's text."""
    piece, is_near = run[-1], _is_by_trigger(text, run, trigger)
    # In "run at 6 for an hour" the length is the task's.
    if isinstance(piece.meaning, Duration) and piece.meaning.role is Role.FOR and run[1:]:
        return trigger.is_reminder and not is_near and not has(run, Recurrence) and "next" not in piece.text
    if _ends_a_clause(text, run) or piece.end <= trigger.end:
        return False
    is_stray = len(run) == 1 and not is_near
    match piece.meaning:
        case NamedZone():
            return len(piece.text) <= 2
        case TimeOfDay(bare=True) | NamedDay(bare=True):
            return True
        case TimeOfDay() | Duration():  # "look at 3 flats"
            is_a_number = piece.text[-1].isdigit() and ":" not in piece.text
            return is_a_number and len(run) == 1 and (not is_near or piece.text.startswith("about"))
        case Recurrence():  # "the weekly report", "Fridays meeting"
            return is_stray and bool(re.fullmatch(r"(?:for )?\w+(?:ly|days|annual)|annual", piece.text))
        case NamedDay(comes_every=RepeatUnit.YEAR) if re.fullmatch(r"(?:\w+ )?the \D+", piece.text):
            return is_stray  # "the Easter order"
        case NamedDay():  # "the 2nd floor"
            return is_stray and bool(re.fullmatch(rf"(?:on |for |by )?(?:the )?\w+{ORDINAL}", piece.text))
    return False


def _ends_a_clause(text: str, run: Run) -> bool:
    return re.match(_AFTER_A_TIME, text[run[-1].end :]) is not None


# Checking a choice


def check_choice(scanned: ScannedRequest, choice: list[Run], today: date) -> None:
    """Refuses if the choice leaves something open, or if words outside it may change its meaning."""
    text, trigger, chosen = scanned.text, scanned.trigger, [piece for run in choice for piece in run]
    _check_other_words(scanned, choice, chosen)
    for piece in chosen:
        if isinstance(piece.meaning, TimeOfDay) and piece.text.startswith("before "):
            raise Refusal(f"At what time {piece.text}?")
        if re.fullmatch(r"\d\d ?(?:hours|hrs)", piece.text) and text.endswith("me at ", 0, piece.start):
            raise UnreadTime(text, piece.start, piece.end)
        if re.fullmatch(r"(?:5|10|20) to \d\d?", piece.text) and not has(chosen, Recurrence):
            raise UnreadTime(text, piece.start, piece.end)
    is_timed = has(chosen, TimeOfDay, RepeatHours) or any(each.time for each in all_of(Duration, chosen))
    if not is_timed and (chosen or trigger.kind is not ReminderKind.TIMER):  # a timer may well start "now"
        check_vague(text, chosen)
    is_recurring = re.search(_RECURRING, text[trigger.start : trigger.end]) or re.search(_FROM_NOW_ON, text)
    if chosen and not has(chosen, Recurrence) and is_recurring:
        raise Refusal("How often? Such as every day, or every weekday.")
    if chosen and has_only(chosen, TimeOfDay):
        for piece in scanned.pieces:  # "the vet is on Friday, remind me at 5"
            day = piece.meaning
            if piece.end <= trigger.start and isinstance(day, NamedDay) and not day.bare and day.on > today:
                raise Refusal(f'Is that today, or "{piece.text}"?')


def _check_other_words(scanned: ScannedRequest, choice: list[Run], chosen: Run) -> None:
    text, trigger = scanned.text, scanned.trigger
    known = scanned.pieces if any(map(_counts_from_a_day, choice)) else chosen
    for run in choice:
        # In "about the exam on Monday tomorrow" the first day is known to be the text's.
        before = [each for each in scanned.pieces if each.end + 1 == run[0].start]
        own = [each for each in before if each.text.startswith("on ")]
        check_around(text, run, apart_from=[*known, *own, placeholder(trigger.start, trigger.end)])
    if trigger.end and trigger.is_reminder and chosen:
        check_opening(text, trigger.end, scanned.pieces)
    if not trigger.is_reminder:  # with so little text, any other time is likely meant for it too
        purpose = re.compile(_PURPOSE).search(text, trigger.end)
        check_rest(text[: purpose.start() if purpose else None], [*chosen, placeholder(0, trigger.end)])
    if not any(_is_by_trigger(text, run, trigger) for run in choice):
        check_rest(_without_asides(text, chosen), scanned.pieces)


def _without_asides(text: str, chosen: Run) -> str:
    aside = re.compile(_ASIDE).search(text, chosen[-1].end if chosen else 0)
    return text[: aside.start()] if aside else text
