"""Finds the pieces of time in a text."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from functools import cache
from typing import TypeVar

from dateutil.relativedelta import relativedelta, weekday

from domain.refusal import Refusal
from domain.reminders import RepeatUnit
from domain.text import shortened, storable
from domain.when import clocks, dates, days, lengths
from domain.when.pieces import (
    MONTHS,
    SPELLED,
    UNTIL,
    WEEKDAY,
    WEEKDAYS,
    BadTime,
    Duration,
    Match,
    Meaning,
    NamedDay,
    Piece,
    Recurrence,
    RepeatHours,
    Role,
)

M = TypeVar("M")

# One character for one, so that a place in the folded text is the same place in what was typed.
_FOLDED = str.maketrans(string.ascii_uppercase + "–—−‑’：", string.ascii_lowercase + "----':")
_WORD_START = re.compile(r"(?<![\w$€£#'])(?<!\d[:.,/])[\w@<+]")
_LINK = re.compile(r"https?://\S+|<(?:[@#]|a?:)\S+>")
_WORD_END = r"(?![\w'])"
_BETWEEN = re.compile(r"[ ,.(-]*(?:(?:and(?: then| again)?|&|starting|from|on|at) )?")
_SPACED_OUT = (
    r"(?i)(?<=\d) [:/] (?=\d)|(?<=\d) \. (?=\d\d)|(?:(?<=\d)|(?<=\d ))[ap] ?\. m\b(?: \.)?|\bo ' clock"
)
_REAL_WORDS = ("minuets", "mourning", "eventing")
_ALIKE = 0.86  # "sturdy" is 0.857 like "saturday"
_ALIKE_DAYS = 0.8  # few other words end in "day"


_UNITS = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week(?:end|day)?|fortnight|month|year|decade)s?"
_SEASONS = r"(?:spring|summer|autumn|fall|winter|quarter|term|semester|season|q[1-4])"
_NO_NAMES = "|".join(each for each in MONTHS if each not in ("march", "april", "may", "june", "august"))
_NAMES = rf"(?:(?:{'|'.join(WEEKDAYS)})s?|{_NO_NAMES}|tomorrow|yesterday|tonight|today)"
_PLACING = (
    r"(?:next|last|previous|following|coming|upcoming|every|each|other|alternate|past|early|late|mid|same)"
)
_NTH = r"(?:first|second|third|fourth|fifth|\d\d?(?:st|nd|rd|th))"
_OF = r"(?: (?:of|in|on|the|a|an|this|that|to|at|from|or|and))*"
_ENDS_THE_OPENING = r"\b(?:to|about|that|for|i|we|if|when|because|so)\b"
_MAX_ODD_WORDS = 3
_SOON = r"\b(?:in a ?(?:little )?(?:bit|while|moment)|(?:right )?now|later(?: on)?|soon)(?=\W*$| to\b)"

_OFTEN_MISSPELT = (
    *WEEKDAYS,
    *MONTHS[:2],
    *MONTHS[8:],
    "tomorrow",
    "tonight",
    "morning",
    "afternoon",
    "evening",
    "minute",
    "minutes",
)
_SHORTHAND = (
    (r"(?<=\d)[;,](?=[0-5]\d ?[ap]m\b)|(?<=\d);(?=[0-5]\d\b)", ":"),
    (r"\b2ni(?:te|ght)\b", "tonight"),
    (r"(?<!in )(?<!every )\b2day(?= at | ?@| to )|(?<=[ap]m )2day\b", "today"),
    (r"\bnxt\b", "next"),
    (r"\bevry\b", "every"),
    (r"\b(?:7|seven) days a week\b", "every day"),
    (r"\bfourty\b", "forty"),
    (r"\bninty\b", "ninety"),
    (r"\bm-f\b", "mon-fri"),
    (r"\beow\b", "end of the week"),
    (r"\beom\b", "end of the month"),
    (rf"\b({WEEKDAY}|tomorrow|this) eve\b", r"\1 evening"),
    (r"(?<=\d) (?:and )?1/2(?= ?(?:h(?:ou)?r|min|day|week))", ".5"),
    (r"(?<![^ ])\.(?=\d\d? ?h)", "0."),
    (rf"\b({WEEKDAY})['’]s(?= at )", r"\1s"),
)


def folded(text: str) -> str:
    return re.sub(r"(?<=\d{4}-\d\d-\d\d)t(?=\d)", " ", text.translate(_FOLDED))


@cache
def _forms(repeats: bool) -> list[tuple[re.Pattern[str], Callable[[Match, date], Meaning | None]]]:
    """Compiled at first use, which keeps it out of the bot's start."""
    forms = [*clocks.CLOCK_FORMS, *lengths.LENGTH_FORMS, *days.DAY_FORMS, *days.MONTH_FORMS]
    forms += [*dates.DATE_FORMS, *dates.HOLIDAY_FORMS, *(lengths.REPEAT_FORMS if repeats else [])]
    return [(re.compile(f"(?:{pattern}){_WORD_END}"), read) for pattern, read in forms]


def pieces_in(text: str, today: date, *, repeats: bool = True, windows: bool = True) -> list[Piece]:
    """From the left, the longest at each word. The text is folded, with single spaces."""
    found: list[Piece] = []
    position = 0
    while word := _WORD_START.search(text, position):
        start = word.start()
        if link := _LINK.match(text, start):
            position = link.end()
            continue
        piece = _longest_at(text, start, today, repeats, windows)
        position = piece.end if piece else start + 1
        if piece and found and (counted := _counted_day(found[-1], piece, text)):
            found[-1] = counted
        elif piece:
            found.append(piece)
    return found


def _longest_at(text: str, start: int, today: date, repeats: bool, windows: bool) -> Piece | None:
    matches = [(match, read) for pattern, read in _forms(repeats) if (match := pattern.match(text, start))]
    for match, read in sorted(matches, key=lambda each: -each[0].end()):
        meaning = _meaning(read, match, today)
        is_a_range = isinstance(meaning, RepeatHours) or (
            isinstance(meaning, Recurrence) and not meaning.repeats and " to " in match[0]
        )
        if meaning and (windows or not is_a_range):
            return Piece(meaning, start, match.end(), match[0])
    return None


def _meaning(read: Callable[[Match, date], Meaning | None], match: Match, today: date) -> Meaning | None:
    try:
        return read(match, today)
    except (OverflowError, ValueError):
        return BadTime("That is beyond the calendar that I keep, which reaches ten years ahead.")


def _counted_day(first: Piece, second: Piece, text: str) -> Piece | None:
    """ "2 days after next Friday" and "the Monday before Easter" are each one day."""
    count, day, gap = first.meaning, second.meaning, text[first.end : second.start]
    if not isinstance(day, NamedDay) or text.startswith(" of e", second.end):  # "of every month" is a repeat
        return None
    if (
        isinstance(count, Duration)
        and count.role in (Role.BEFORE, Role.AFTER)
        and not count.time
        and gap == " "
    ):
        sign = 1 if count.role is Role.AFTER else -1
        step = relativedelta(months=count.months, days=count.days) * sign
    elif (
        isinstance(count, NamedDay)
        and count.comes_every is RepeatUnit.WEEK
        and gap in (" after ", " before ")
        and "the " in first.text
    ):
        sign = 1 if gap == " after " else -1
        step = relativedelta(days=sign, weekday=weekday(count.on.weekday(), sign))
    else:
        return None
    try:
        moved = NamedDay(
            day.on + step, later=day.later and day.later + step, earlier=day.earlier and day.earlier + step
        )
    except (OverflowError, ValueError):
        return None
    return Piece(replace(moved, note=day.note), first.start, second.end, text[first.start : second.end])


def phrases(text: str, pieces: Sequence[Piece]) -> list[list[Piece]]:
    """Pieces that follow one another with no other word between them."""
    runs: list[list[Piece]] = []
    for piece in pieces:
        if runs and _BETWEEN.fullmatch(text, runs[-1][-1].end, piece.start):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def tidied(message: str) -> str:
    """With single spaces, and slips such as "Satruday" put right."""
    text = re.sub(_SPACED_OUT, lambda match: match[0].replace(" ", ""), " ".join(storable(message).split()))
    for pattern, plain in _SHORTHAND:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return re.sub(r"\b[A-Za-z]{5,11}\b", _respelled, text)


def _respelled(match: Match) -> str:
    word = match[0].lower()
    alike = [each for each in _OFTEN_MISSPELT if each[0] == word[0]]
    if not alike or word.removesuffix("s") in alike or word in (*alike, *_REAL_WORDS):
        return match[0]
    swapped = [each for each in alike if sorted(each) == sorted(word)]
    enough = _ALIKE_DAYS if word.endswith("day") else _ALIKE
    return next(iter(swapped or get_close_matches(word, alike, 1, enough)), match[0])


def without(text: str, pieces: Sequence[Piece]) -> str:
    for run in reversed(phrases(folded(text), sorted(pieces, key=lambda piece: piece.start))):
        text = text[: run[0].start].rstrip(" ,") + text[run[-1].end :]
    return text.strip(" ,")


def every(kind: type[M], pieces: Sequence[Piece]) -> list[M]:
    return [piece.meaning for piece in pieces if isinstance(piece.meaning, kind)]


def has(pieces: Sequence[Piece], *kinds: type) -> bool:
    return any(isinstance(piece.meaning, kinds) for piece in pieces)


# -- Finds words of time that no form has read. They are asked about, since they may change the meaning.


# These speak of a time wherever they stand.
_ANYWHERE = (
    rf"\b(?:{_NAMES}(?!')|ago|o'clock|[\d:.]+ ?[ap]m|(?:{_PLACING}|this) (?:\w+ )?(?:{_UNITS}|{_SEASONS})"
    r"(?!')"
    rf"|(?:in|during|over) (?:the )?{_SEASONS}|(?:\d+|{SPELLED}|few|several|some|many) {_UNITS} "
    r"(?:after|before|later|earlier|from|prior|back|ahead))\b"
)
# These do so next to a time.
_IN_FRONT = (
    rf"\b(?:(?:{_PLACING}|{_NTH}|{_NAMES}|half|quarter|eve|not|except|excluding|or|{UNTIL}|between|since"
    rf"|before|after|(?:end|start|beginning|middle|part) of|twice|\d+ times|weeks? of){_OF}"
    rf"|(?:{_UNITS}|\d+|{SPELLED}) (?:of|to|from|into|prior to|ahead of)(?: the)?"
    rf"|(?:at|in|around) (?:\d[\d:.]*|{SPELLED})(?: {_UNITS})?)[ ,-]*$"
)
_BEHIND = (
    rf"[ ,(-]*(?:(?:(?:of|in|on|the|a|an|this|that|at|from|or|and|plus|minus) )*"
    rf"(?:{_NAMES}(?!')|{_UNITS}|{_SEASONS}|{_PLACING} (?:\w+ )?(?:{_UNITS}|{_NAMES})|half|ago|[ap]m)"
    rf"|(?:or|at|plus|minus|{UNTIL}) (?:\d+|{SPELLED})(?! [a-z]+ (?:street|st|road|rd|avenue|ave))"
    rf"|(?:after|before) (?:next|last|that|this)(?! [a-z])|except|excluding|but not|apart from|other than"
    r"|instead of \d[\d:]*(?: ?[ap]m)?|unless|at :\d\d"
    rf"|{UNTIL}|(?!(?:on|in|to|the|my|a|this|that|about|its|for|is|of|next|last)\b)[a-z/_]+ time"
    r"(?= (?:to|for|about)\b|\W*$)"
    r"|(?:\d+|two|three|four|five) times|twice)\b(?!-)"
)
_VAGUE = (
    r"\b(?:(?:after|before|at|around|during) (?:my |the )?(?:breakfast|lunch|dinner|supper|bed|sun(?:rise"
    r"|set|down)"
    r"|dawn|dusk|twilight|nightfall|dark|daybreak)(?: ?time)?"
    r"|(?:after|before) (?:work|school|class)|when i (?:wake|get) "
    r"(?:up|home))\b"
)
_HARMLESS = (
    r"\W+|please|pl[sz]|again|later|then|only|both|just|also|\w+ly|sharp|some|time|sometime|right|maybe|say|like"
    r"|once|more|real|quick|ok|okay|after|before|and|one|on|in|at|by|of|from|via|the|a|my|this|it|up|here|dms?|channel|chat|discord|phone|work|home"
    r"|starting|around|not|never|bro|mate|bud|buddy|man|dude|bot|daykeeper|lol|too"
)
_GOES_WITH_TO = (
    r"go|head|get|walk|drive|run|come|ride|cycle|fly|travel|talk|speak|write|reply|respond|listen|submit|post"
    r"|push|upload|send|apply|return|switch|move|add|need|have|got|remember|try|reminder|back|off|trip|letter"
    r"|e?mail|message|text|call|\w+ing"
)


class Unread(Refusal):
    def __init__(
        self, text: str, start: int, end: int, asks: str = 'I can\'t work out what time "{}" means.'
    ) -> None:
        super().__init__(asks.format(shortened(text[start:end].strip(" ,-("), 80)))
        self.words = placeholder(start, end)


def placeholder(start: int, end: int) -> Piece:
    """For words that are to be masked or cut out like a time."""
    return Piece(BadTime(""), start, end, "")


def check_around(text: str, run: Sequence[Piece], apart_from: Sequence[Piece] = ()) -> None:
    """The words on either side of a phrase that was read."""
    start, end, others = run[0].start, run[-1].end, masked(text, apart_from)
    in_front, behind = re.search(_IN_FRONT, others[:start]), re.match(_BEHIND, others[end:])
    if in_front or behind:
        raise Unread(text, in_front.start() if in_front else start, end + (behind.end() if behind else 0))


def check_opening(text: str, start: int, pieces: Sequence[Piece]) -> None:
    """Between "remind me" and "to" people say when, so an odd word there may be a day: "at 3 on payday"."""
    opening = re.compile(r"([^,.:;]*?(?::\d\d)?) to (?=[a-z])").match(masked(text, pieces), start)
    if not opening or "\0" not in opening[1] or re.search(_ENDS_THE_OPENING, opening[1]):
        return
    for gap in re.finditer(r"[^\0]+", opening[1]):
        words, span = gap[0].split(), (start + gap.start(), start + gap.end())
        if all(re.fullmatch(_HARMLESS, word) for word in words) or len(words) > _MAX_ODD_WORDS:
            continue
        if gap.end() < len(opening[1]) or re.match(r" ?(?:(?:on|in|at|all|from|of)\b|-?\d)", gap[0]):
            raise Unread(text, *span)
        if not words[1:] and not re.fullmatch(_GOES_WITH_TO, words[0]):  # it stays in the text
            raise Refusal(f'Does "{shortened(words[0], 80)}" say when? Give the day and the time.')


def check_vague(text: str, pieces: Sequence[Piece]) -> None:
    """For a phrase with no time of day: "after work" gives one that only the member knows."""
    if found := re.search(_VAGUE if pieces else f"{_VAGUE}|{_SOON}", masked(text, pieces)):
        raise Unread(text, *found.span(), 'What time is "{}"?')


def check_rest(text: str, pieces: Sequence[Piece]) -> None:
    """The words outside all these pieces."""
    if found := re.search(_ANYWHERE, masked(text, pieces)):
        raise Unread(text, *found.span())


def masked(text: str, pieces: Sequence[Piece]) -> str:
    """Each piece becomes as many NULs, which no stored text holds, so places stay the same."""
    for piece in pieces:
        text = text[: piece.start] + "\0" * (piece.end - piece.start) + text[piece.end :]
    return text
