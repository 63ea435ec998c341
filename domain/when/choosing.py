"""Which words of a request for a reminder say when. Others may belong to its text: "the exam on Monday"."""

import re
from dataclasses import dataclass, replace
from datetime import date

from domain.refusal import Refusal
from domain.reminders import RepeatUnit
from domain.when.asking import Asking, ReminderKind, asking_in, names_a_day
from domain.when.days import ALSO_NAMES
from domain.when.pieces import (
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
from domain.when.scanning import (
    Unread,
    check_around,
    check_opening,
    check_rest,
    check_vague,
    every,
    has,
    masked,
    phrases,
    pieces_in,
    placeholder,
)

Run = list[Piece]

_AFTER_A_TIME = (
    r"\)?(?:$|[,.:;!?]| - | (?:to|about|that|because|so|and|if|or|when|with|before|after|for|please|pls"
    r"|remind"
    r"|in|on|at|i|called|named|titled|alarm|reminder|thanks)\b)"
)
_ALSO_OTHER_WORDS = r"(?:on |for |by |the )*(?:sun|sat|wed|mon|\d+(?:st|nd|rd|th)|\d+/\d+|weekend)"
_NUMBERED = (
    r"\b(?:room|chapter|page|number|no|episode|season|part|level|gate|bus|line|route|platform|unit|lesson"
    r"|question"
    r"|exercise|step|task|item|issue|ticket|version|channel|table|floor|size|grade|week|day|module|section"
    r"|flat"
    r"|apartment|buy|get|order|take|bring|of|for|the|all|top|another)\.? $"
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


@dataclass(frozen=True)
class TimeWords:
    text: str  # folded
    pieces: Run
    asking: Asking


def wording_of(text: str, today: date) -> TimeWords:
    pieces = [_with_its_lead(text, piece) for piece in _outside_quotes(text, pieces_in(text, today))]
    pieces = [piece for piece in pieces if not _counts_alarms(text, piece)]
    return TimeWords(text, pieces, asking_in(masked(text, pieces)))


def choices(wording: TimeWords) -> list[list[Run]]:
    """The phrases that may say when, the likeliest first."""
    text, asking = wording.text, wording.asking
    runs = [kept for run in phrases(text, wording.pieces) if (kept := _trimmed(text, run, asking))]
    return _ranked(text, runs, asking)


def check_choice(wording: TimeWords, choice: list[Run], today: date) -> None:
    """Refuses where the choice leaves something open, or words outside it may change its meaning."""
    text, asking, chosen = wording.text, wording.asking, [piece for run in choice for piece in run]
    _check_other_words(wording, choice, chosen)
    for piece in chosen:
        if isinstance(piece.meaning, TimeOfDay) and piece.text.startswith("before "):
            raise Refusal(f"At what time {piece.text}?")
        if re.fullmatch(r"\d\d ?(?:hours|hrs)", piece.text) and text.endswith("me at ", 0, piece.start):
            raise Unread(text, piece.start, piece.end)
        if re.fullmatch(r"(?:5|10|20) to \d\d?", piece.text) and not every(Recurrence, chosen):
            raise Unread(text, piece.start, piece.end)
    is_timed = has(chosen, TimeOfDay, RepeatHours) or any(each.time for each in every(Duration, chosen))
    if not is_timed and (chosen or asking.kind is not ReminderKind.TIMER):  # a timer may well start "now"
        check_vague(text, chosen)
    is_recurring = re.search(_RECURRING, text[asking.start : asking.end]) or re.search(_FROM_NOW_ON, text)
    if chosen and not every(Recurrence, chosen) and is_recurring:
        raise Refusal("How often? Such as every day, or every weekday.")
    if chosen and all(isinstance(piece.meaning, TimeOfDay) for piece in chosen):
        for piece in wording.pieces:  # "the vet is on Friday, remind me at 5"
            day = piece.meaning
            if piece.end <= asking.start and isinstance(day, NamedDay) and not day.bare and day.on > today:
                raise Refusal(f'Is that today, or "{piece.text}"?')


def _check_other_words(wording: TimeWords, choice: list[Run], chosen: Run) -> None:
    text, asking = wording.text, wording.asking
    known = wording.pieces if any(map(_counts_from_a_day, choice)) else chosen
    for run in choice:
        # In "about the exam on Monday tomorrow" the first day is known to be the text's.
        own = [
            each for each in wording.pieces if each.text.startswith("on ") and each.end + 1 == run[0].start
        ]
        check_around(text, run, apart_from=[*known, *own, placeholder(asking.start, asking.end)])
    if asking.end and asking.kind is ReminderKind.REMINDER and chosen:
        check_opening(text, asking.end, wording.pieces)
    if (
        asking.kind is not ReminderKind.REMINDER
    ):  # with so little text, any other time is likely meant for it too
        purpose = re.compile(_PURPOSE).search(text, asking.end)
        check_rest(text[: purpose.start() if purpose else None], [*chosen, placeholder(0, asking.end)])
    if not any(_is_next_to(text, run, asking) for run in choice):
        check_rest(_without_asides(text, chosen), wording.pieces)


def _with_its_lead(text: str, piece: Piece) -> Piece:
    """ "After 4" is at 4. "Before 4" is asked about."""
    lead = re.search(r"\b(?:after|before) $", text[: piece.start])
    if not (lead and isinstance(piece.meaning, TimeOfDay)) or re.search(
        r"\b(?:min(?:ute)?|h(?:ou)?r)s? $|\b(?:the|a) (?:day|week|night|evening|morning) $",
        text[: lead.start()],
    ):
        return piece
    is_a_time = not piece.meaning.bare or re.match(_AFTER_A_TIME, text[piece.end :])
    meaning = replace(piece.meaning, bare=False)
    return Piece(meaning, lead.start(), piece.end, text[lead.start() : piece.end]) if is_a_time else piece


def _counts_alarms(text: str, piece: Piece) -> bool:
    """As in "two alarms, one for 3 and one for 5"."""
    if not (isinstance(piece.meaning, TimeOfDay) and piece.meaning.bare):
        return False
    following = text[piece.end :]
    if piece.text == "one":
        return not re.match(r" in the |\W*$", following) and not text[: piece.start].endswith("for ")
    return bool(re.match(r" (?:\w+ )?(?:alarms|reminders|timers|alerts)\b", following))


def _outside_quotes(text: str, pieces: Run) -> Run:
    quotes = [
        found.span() for found in re.finditer(r"(?:called|named|titled|labell?ed) (['\"“]).+?['\"”]", text)
    ]
    return [piece for piece in pieces if not any(start < piece.start < end for start, end in quotes)]


def _without_asides(text: str, chosen: Run) -> str:
    aside = re.compile(_ASIDE).search(text, chosen[-1].end if chosen else 0)
    return text[: aside.start()] if aside else text


def _is_next_to(text: str, run: Run, asking: Asking) -> bool:
    """Whether only small words part the time from "remind me"."""
    if run[-1].end <= asking.start:
        starts_a_clause = re.search(
            r"(?:^|[,.!?>]|\b(?:hey|hi|ok|okay|and|also|so|please)) ?$", text[: run[0].start]
        )
        return bool(starts_a_clause and re.fullmatch(r"[ ,:]*", text[run[-1].end : asking.start]))
    gap = text[asking.end : run[0].start]
    return bool(re.fullmatch(r"[ ,:(!]*(?:(?:for|of|to|on|at|from) )?(?:both |only |exactly )?", gap))


def _ranked(text: str, runs: list[Run], asking: Asking) -> list[list[Run]]:
    """A time next to "remind me" beats one in the text."""
    if not runs:
        return []
    near = [run for run in runs if _is_next_to(text, run, asking)]
    earlier = [run for run in runs if run not in near and run[0].start < asking.start]
    later = [run for run in runs if run not in near and run not in earlier]
    if counted := list(filter(_counts_from_a_day, near or later)):  # the event's hour does not matter then
        days = [[piece for piece in run if has([piece], NamedDay)] for run in runs if run not in counted]
        return [sorted([*counted, *filter(None, days)], key=lambda run: run[0].start), counted]
    if any(length.role in (Role.BEFORE, Role.AFTER) for run in runs for length in every(Duration, run)):
        return [runs, *([near] if near else [])]
    if near:
        own = [run for run in later if _completes(text, near, run, asking)]
        if not names_a_day(near[0]) and not later and not re.search(r"\w", text[near[-1][-1].end :]):
            own = [run for run in earlier if not every(TimeOfDay, run)]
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


def _counts_from_a_day(run: Run) -> bool:
    """As in "the night before" and "the day before at 6"."""
    if any(part.days_before is not None for part in every(PartOfDay, run)):
        return True
    is_by_days = any(
        each.role in (Role.BEFORE, Role.AFTER) and not each.time for each in every(Duration, run)
    )
    return is_by_days and has(run, TimeOfDay, PartOfDay)


def _completes(text: str, near: list[Run], run: Run, asking: Asking) -> bool:
    """ "Tomorrow to call mum at 6" is at 6, but "tomorrow about the meeting at 3" should come before it."""
    lead = [piece for each in near for piece in each]
    if (
        every(Duration, lead)
        and not every(Recurrence, lead)
        and any(each.time for each in every(Duration, lead))
    ):
        return False
    if asking.kind is not ReminderKind.REMINDER or (every(Recurrence, lead) and not every(TimeOfDay, lead)):
        return True
    between = text[max(lead[-1].end, asking.end) : run[0].start]
    if re.search(_ASIDE, between) or re.match(r" ?of\b", between):
        return False
    if _is_an_object(text, between, run):
        return False
    return not (every(TimeOfDay, lead) and every(TimeOfDay, run)) and not (
        names_a_day(lead) and every(NamedDay, run)
    )


def _is_an_object(text: str, before: str, run: Run) -> bool:
    """What the task is about: "pack for tomorrow", "move my 3pm", "plan next week"."""
    if re.search(r"\b(?:to|for|my|the|due) $|\b(?:tell|ask|say)\b.*\b(?:i|we|he|she|they)\b", before):
        return True
    if days := every(NamedDay, run):
        is_vague = (
            days[0].covers in (CalendarUnit.WEEK, CalendarUnit.MONTH, CalendarUnit.YEAR) and not run[1:]
        )
        is_a_subject = re.match(r" (?:is|was|will)\b", text[run[-1].end :])
        return bool(is_vague or is_a_subject) or run[0].text.startswith("for ")
    return False


def _trimmed(text: str, run: Run, asking: Asking) -> Run:
    """Without what may be the text's: the 2 of "buy 2 tomorrow", the PT of "at 4 PT exercises"."""
    is_near = _is_next_to(text, run, asking)
    while run and _is_weak_start(text, run, asking, is_near):
        run = run[1:]
    while run and _is_weak_end(text, run, asking):
        run = run[:-1]
    return run


def _is_weak_start(text: str, run: Run, asking: Asking, is_near: bool) -> bool:
    piece, following, before = run[0], run[1:], text[: run[0].start]
    if isinstance(piece.meaning, NamedZone):
        return True
    if is_near or (asking.kind is not ReminderKind.REMINDER and before.endswith(("for ", "to ", "at "))):
        return False
    match piece.meaning:
        case TimeOfDay(bare=True):
            is_the_object = re.fullmatch(r"[ ,:]*(?:to )?\S+ ", text[asking.end : piece.start])
            is_placed = has(following[:1], NamedDay, PartOfDay, Recurrence, NamedZone)
            is_numbered = re.search(_NUMBERED, before) or (
                piece.text.isdecimal() and len(piece.text) < 3 and re.search(_NUMBERED_THINGS, before)
            )
            return not is_placed or bool(is_the_object or is_numbered)
        case TimeOfDay():
            return bool(piece.meaning.or_delay) and asking.kind is not ReminderKind.TIMER
        case RepeatHours(first=None) | NamedDay(role=Role.UNTIL):
            return not re.search(_REPEATS, text)
        case RepeatHours():
            return not every(Recurrence, run) and not re.search(r"between|from|[ap]m|:", piece.text)
        case Duration(role=Role.PLAIN | Role.FOR):
            repeats = re.search(_REPEATS, text) and not piece.meaning.time
            return asking.kind is ReminderKind.REMINDER and not repeats and bool(asking.end or following)
        case PartOfDay():
            is_led = re.search(r"\b(?:for|by) the $", before) and _ends_a_clause(text, [piece])
            is_alone = " " not in piece.text and piece.text not in ("early", "late")
            return is_alone and piece.meaning.days_ahead is None and not is_led
    return has([piece], NamedDay, Recurrence, BadTime) and _is_another_word(text, run)


def _is_another_word(text: str, run: Run) -> bool:
    """As in "phone April", "sit in the sun" and "the ski weekend"."""
    piece, following, before = run[0], run[1:], text[: run[0].start]
    if isinstance(piece.meaning, NamedDay) and piece.meaning.bare:
        is_a_name = piece.text.split()[-1] in ALSO_NAMES or re.search(r"\b(?:about|for|of|the) $", before)
        return bool(is_a_name) or piece.text.startswith(("for ", "the ")) or not _ends_a_clause(text, run)
    if piece.text == "weekend":
        return not following
    is_a_word = re.fullmatch(_ALSO_OTHER_WORDS, piece.text) and not (
        piece.text.startswith("on ") or following
    )
    ends = re.match(r"\W*$", text[piece.end :]) and not re.search(r"\b[1-3]/[2-4]$", piece.text)
    return bool(is_a_word and not ends) or piece.text.endswith(("the sun", "the sat"))


def _ends_a_clause(text: str, run: Run) -> bool:
    return re.match(_AFTER_A_TIME, text[run[-1].end :]) is not None


def _is_weak_end(text: str, run: Run, asking: Asking) -> bool:
    piece = run[-1]
    if (
        isinstance(piece.meaning, Duration) and piece.meaning.role is Role.FOR and run[1:]
    ):  # "run at 6 for an hour"
        is_the_text = asking.kind is ReminderKind.REMINDER and not _is_next_to(text, run, asking)
        return is_the_text and not every(Recurrence, run) and "next" not in piece.text
    if _ends_a_clause(text, run) or piece.end <= asking.end:
        return False
    match piece.meaning:
        case NamedZone():
            return len(piece.text) <= 2
        case TimeOfDay(bare=True):
            return True
        case TimeOfDay() | Duration():  # "look at 3 flats"
            is_number = piece.text[-1].isdigit() and ":" not in piece.text
            is_near = _is_next_to(text, run, asking) and not piece.text.startswith("about")
            return is_number and len(run) == 1 and not is_near
        case Recurrence():  # "the weekly report", "Fridays meeting"
            is_an_adjective = re.fullmatch(r"(?:for )?\w+(?:ly|days|annual)|annual", piece.text)
            return bool(is_an_adjective) and len(run) == 1 and not _is_next_to(text, run, asking)
        case NamedDay(bare=True):
            return True
        case NamedDay(comes_every=RepeatUnit.YEAR) if re.fullmatch(r"(?:\w+ )?the \D+", piece.text):
            return len(run) == 1 and not _is_next_to(text, run, asking)  # "the Easter order"
        case NamedDay():  # "the 2nd floor"
            is_an_ordinal = re.fullmatch(r"(?:on |for |by )?(?:the )?\w+(?:st|nd|rd|th)", piece.text)
            return bool(is_an_ordinal) and len(run) == 1 and not _is_next_to(text, run, asking)
    return False
