"""Cleans up a text, finds the pieces of time in it, and refuses words of time that were left unread."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from functools import cache
from typing import TypeVar

from dateutil.relativedelta import relativedelta
from dateutil.relativedelta import weekday as relative_weekday

from domain.refusal import Refusal
from domain.reminders import RepeatUnit
from domain.text import shortened, storable
from domain.when import clocks, days, lengths
from domain.when.pieces import (
    MONTHS,
    SPELLED,
    UNTIL,
    WEEKDAY,
    WEEKDAYS,
    BadTime,
    Duration,
    FormReader,
    Match,
    NamedDay,
    PartOfDay,
    Piece,
    Recurrence,
    RepeatHours,
    Role,
)

M = TypeVar("M")
Run = list[Piece]  # pieces with no other word between them

BEYOND_THE_CALENDAR = "That is beyond the calendar that I keep, which reaches ten years ahead."
_CANNOT_READ = 'I can\'t work out what time "{}" means.'

# One character for one, so that a place in the folded text is the same place in what was typed.
_FOLDED = str.maketrans(string.ascii_uppercase + "–—−‑’：", string.ascii_lowercase + "----':")
_WORD_START = re.compile(r"(?<![\w$€£#'])(?<!\d[:.,/])[\w@<+]")
_LINK = re.compile(r"https?://\S+|<(?:[@#]|a?:)\S+>")
_WORD_END = r"(?![\w'])"
_WITHIN_A_RUN = re.compile(r"[ ,.(-]*(?:(?:and(?: then| again)?|&|starting|from|on|at) )?")
_SPACED_OUT = (
    r"(?i)(?<=\d) [:/] (?=\d)|(?<=\d) \. (?=\d\d)|(?:(?<=\d)|(?<=\d ))[ap] ?\. m\b(?: \.)?|\bo ' clock"
)
_REAL_WORDS = ("minuets", "mourning", "eventing")
_MIN_SIMILARITY = 0.86  # "sturdy" is 0.857 like "saturday"
_MIN_DAY_SIMILARITY = 0.8  # few other words end in "day"

_TIME_NOUNS = ("tomorrow", "tonight", "morning", "afternoon", "evening", "minute", "minutes")
_OFTEN_MISSPELT = (*WEEKDAYS, *MONTHS[:2], *MONTHS[8:], *_TIME_NOUNS)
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

# The patterns from here on find words of time that no form has read.
_UNITS = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week(?:end|day)?|fortnight|month|year|decade)s?"
_SEASONS = r"(?:spring|summer|autumn|fall|winter|quarter|term|semester|season|q[1-4])"
_SURE_MONTHS = "|".join(each for each in MONTHS if each not in days.ALSO_NAMES)
_NAMES = rf"(?:(?:{'|'.join(WEEKDAYS)})s?|{_SURE_MONTHS}|tomorrow|yesterday|tonight|today)"
_PLACING = (
    r"(?:next|last|previous|following|coming|upcoming|every|each|other|alternate|past|early|late|mid|same)"
)
_NTH = r"(?:first|second|third|fourth|fifth|\d\d?(?:st|nd|rd|th))"
_OF = r"(?: (?:of|in|on|the|a|an|this|that|to|at|from|or|and))*"
_ENDS_THE_OPENING = r"\b(?:to|about|that|for|i|we|if|when|because|so)\b"
_MAX_ODD_WORDS = 3
_SOON = r"\b(?:in a ?(?:little )?(?:bit|while|moment)|(?:right )?now|later(?: on)?|soon)(?=\W*$| to\b)"

# These speak of a time wherever they stand.
_TIME_WORDS = (
    rf"\b(?:{_NAMES}(?!')|ago|o'clock|[\d:.]+ ?[ap]m|(?:{_PLACING}|this) (?:\w+ )?(?:{_UNITS}|{_SEASONS})"
    rf"(?!')|(?:in|during|over) (?:the )?{_SEASONS}|(?:\d+|{SPELLED}|few|several|some|many) {_UNITS} "
    r"(?:after|before|later|earlier|from|prior|back|ahead))\b"
)
# These do so next to a time.
_TIME_WORDS_BEFORE = (
    rf"\b(?:(?:{_PLACING}|{_NTH}|{_NAMES}|half|quarter|eve|not|except|excluding|or|{UNTIL}|between|since"
    rf"|before|after|(?:end|start|beginning|middle|part) of|twice|\d+ times|weeks? of){_OF}"
    rf"|(?:{_UNITS}|\d+|{SPELLED}) (?:of|to|from|into|prior to|ahead of)(?: the)?"
    rf"|(?:at|in|around) (?:\d[\d:.]*|{SPELLED})(?: {_UNITS})?)[ ,-]*$"
)
_TIME_WORDS_AFTER = (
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
    r"|set|down)|dawn|dusk|twilight|nightfall|dark|daybreak)(?: ?time)?"
    r"|(?:after|before) (?:work|school|class)|when i (?:wake|get) (?:up|home))\b"
)
_HARMLESS = (
    r"\W+|please|pl[sz]|again|later|then|only|both|just|also|\w+ly|sharp|some|time|sometime|right|maybe|say|like"
    r"|once|more|real|quick|ok|okay|after|before|and|one|on|in|at|by|of|from|via|the|a|my|this|it|up|here"
    r"|dms?|channel|chat|discord|phone|work|home|starting|around|not|never"
    r"|bro|mate|bud|buddy|man|dude|bot|daykeeper|lol|too"
)
_GOES_WITH_TO = (
    r"go|head|get|walk|drive|run|come|ride|cycle|fly|travel|talk|speak|write|reply|respond|listen|submit|post"
    r"|push|upload|send|apply|return|switch|move|add|need|have|got|remember|try|reminder|back|off|trip|letter"
    r"|e?mail|message|text|call|\w+ing"
)


class UnreadTime(Refusal):
    """Words of time that no form could read. They are asked about, since they may change the meaning."""

    def __init__(self, text: str, start: int, end: int, question: str = _CANNOT_READ) -> None:
        super().__init__(question.format(shortened(text[start:end].strip(" ,-("), 80)))
        self.words = placeholder(start, end)


def tidied(message: str) -> str:
    """The message with single spaces, and with shorthand and slips such as "Satruday" put right."""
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
    enough = _MIN_DAY_SIMILARITY if word.endswith("day") else _MIN_SIMILARITY
    return next(iter(swapped or get_close_matches(word, alike, 1, enough)), match[0])


def folded(text: str) -> str:
    """The text in lower case and with plain punctuation. Every character keeps its position."""
    return re.sub(r"(?<=\d{4}-\d\d-\d\d)t(?=\d)", " ", text.translate(_FOLDED))


def pieces_in(text: str, today: date, *, repeats: bool = True, windows: bool = True) -> list[Piece]:
    """The pieces of a folded text with single spaces: from the left, the longest at each word.

    Without `repeats`, "every Friday" is just a Friday. With either flag off, "3 to 5" is two times.
    """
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
    forms = _compiled_forms(repeats)
    matches = [(match, read) for pattern, read in forms if (match := pattern.match(text, start))]
    for match, read in sorted(matches, key=lambda each: -each[0].end()):
        try:
            meaning = read(match, today)
        except (OverflowError, ValueError):
            meaning = BadTime(BEYOND_THE_CALENDAR)
        is_a_day_range = isinstance(meaning, Recurrence) and not meaning.repeats and " to " in match[0]
        if meaning and (windows or not (is_a_day_range or isinstance(meaning, RepeatHours))):
            return Piece(meaning, start, match.end(), match[0])
    return None


@cache
def _compiled_forms(repeats: bool) -> list[tuple[re.Pattern[str], FormReader]]:
    """Compiles the patterns at first use, which keeps that out of the bot's start."""
    forms = [*clocks.CLOCK_FORMS, *lengths.LENGTH_FORMS, *days.DAY_FORMS, *days.MONTH_FORMS]
    forms += [*days.DATE_FORMS, *days.HOLIDAY_FORMS, *(lengths.REPEAT_FORMS if repeats else [])]
    return [(re.compile(f"(?:{pattern}){_WORD_END}"), read) for pattern, read in forms]


def _counted_day(first: Piece, second: Piece, text: str) -> Piece | None:
    """Joins two pieces that name one day: "2 days after next Friday", "the Monday before Easter"."""
    count, day, gap = first.meaning, second.meaning, text[first.end : second.start]
    if not isinstance(day, NamedDay) or text.startswith(" of e", second.end):  # "of every month" is a repeat
        return None
    is_relative = gap in (" after ", " before ") and "the " in first.text
    if isinstance(count, Duration) and count.is_offset and not count.time and gap == " ":
        sign = 1 if count.role is Role.AFTER else -1
        step = relativedelta(months=count.months, days=count.days) * sign
    elif isinstance(count, NamedDay) and count.comes_every is RepeatUnit.WEEK and is_relative:
        sign = 1 if gap == " after " else -1
        step = relativedelta(days=sign, weekday=relative_weekday(count.on.weekday(), sign))
    else:
        return None
    try:
        later, earlier = day.later and day.later + step, day.earlier and day.earlier + step
        moved = NamedDay(day.on + step, later=later, earlier=earlier, note=day.note)
    except (OverflowError, ValueError):
        return None
    return Piece(moved, first.start, second.end, text[first.start : second.end])


# Working with the pieces


def runs_of(text: str, pieces: Sequence[Piece]) -> list[Run]:
    """Groups the pieces that follow one another with no other word between them."""
    runs: list[Run] = []
    for piece in pieces:
        if runs and _WITHIN_A_RUN.fullmatch(text, runs[-1][-1].end, piece.start):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return runs


def all_of(kind: type[M], pieces: Sequence[Piece]) -> list[M]:
    """The meanings of that kind."""
    return [piece.meaning for piece in pieces if isinstance(piece.meaning, kind)]


def only(pieces: Sequence[Piece], *kinds: type) -> list[Piece]:
    return [piece for piece in pieces if isinstance(piece.meaning, kinds)]


def excluding(pieces: Sequence[Piece], *kinds: type) -> list[Piece]:
    return [piece for piece in pieces if not isinstance(piece.meaning, kinds)]


def has(pieces: Sequence[Piece], *kinds: type) -> bool:
    return any(isinstance(piece.meaning, kinds) for piece in pieces)


def has_only(pieces: Sequence[Piece], *kinds: type) -> bool:
    return all(isinstance(piece.meaning, kinds) for piece in pieces)


def days_ahead(pieces: Sequence[Piece]) -> int | None:
    """How far from today "tonight" or "last night" is, if the pieces hold such words."""
    return next((part.days_ahead for part in all_of(PartOfDay, pieces) if part.days_ahead is not None), None)


def names_a_day(pieces: Sequence[Piece]) -> bool:
    return days_ahead(pieces) is not None or has(pieces, NamedDay, Duration)


def with_lead(piece: Piece, pattern: str, text: str) -> Piece:
    """Widens the piece over the words before it, if they match a pattern that ends in `$`."""
    lead = re.search(pattern, text[: piece.start])
    return replace(piece, start=lead.start()) if lead else piece


def without(text: str, pieces: Sequence[Piece]) -> str:
    """The text with the pieces cut out."""
    for run in reversed(runs_of(folded(text), sorted(pieces, key=lambda piece: piece.start))):
        text = text[: run[0].start].rstrip(" ,") + text[run[-1].end :]
    return text.strip(" ,")


def cut_out(text: str, start: int, end: int) -> str:
    return (text[:start].rstrip(" ,") + text[end:]).strip(" ,")


def masked(text: str, pieces: Sequence[Piece]) -> str:
    """The text with each piece as so many NULs. No stored text holds one, and positions stay the same."""
    for piece in pieces:
        text = text[: piece.start] + "\0" * (piece.end - piece.start) + text[piece.end :]
    return text


def placeholder(start: int, end: int) -> Piece:
    """A piece for words that are to be masked or cut out like a time."""
    return Piece(BadTime(""), start, end, "")


# Checks on what was not read


def refuse_bad_times(pieces: Sequence[Piece]) -> None:
    if problems := all_of(BadTime, pieces):
        raise Refusal(problems[0].why)


def check_around(text: str, run: Sequence[Piece], apart_from: Sequence[Piece] = ()) -> None:
    """Refuses if the words on either side of a run speak of time too, as in "Friday at 3 or 4"."""
    start, end, others = run[0].start, run[-1].end, masked(text, apart_from)
    in_front = re.search(_TIME_WORDS_BEFORE, others[:start])
    behind = re.match(_TIME_WORDS_AFTER, others[end:])
    if in_front or behind:
        raise UnreadTime(text, in_front.start() if in_front else start, end + (behind.end() if behind else 0))


def check_opening(text: str, start: int, pieces: Sequence[Piece]) -> None:
    """Refuses an odd word between "remind me" and "to". It may be a day, as in "at 3 on payday"."""
    opening = re.compile(r"([^,.:;]*?(?::\d\d)?) to (?=[a-z])").match(masked(text, pieces), start)
    if not opening or "\0" not in opening[1] or re.search(_ENDS_THE_OPENING, opening[1]):
        return
    for gap in re.finditer(r"[^\0]+", opening[1]):
        words, span = gap[0].split(), (start + gap.start(), start + gap.end())
        if all(re.fullmatch(_HARMLESS, word) for word in words) or len(words) > _MAX_ODD_WORDS:
            continue
        if gap.end() < len(opening[1]) or re.match(r" ?(?:(?:on|in|at|all|from|of)\b|-?\d)", gap[0]):
            raise UnreadTime(text, *span)
        if not words[1:] and not re.fullmatch(_GOES_WITH_TO, words[0]):  # it stays in the text
            raise Refusal(f'Does "{shortened(words[0], 80)}" say when? Give the day and the time.')


def check_vague(text: str, pieces: Sequence[Piece]) -> None:
    """Refuses words such as "after work", whose time only the member knows."""
    if found := re.search(_VAGUE if pieces else f"{_VAGUE}|{_SOON}", masked(text, pieces)):
        raise UnreadTime(text, *found.span(), 'What time is "{}"?')


def check_rest(text: str, pieces: Sequence[Piece]) -> None:
    """Refuses if any words outside the pieces speak of time."""
    if found := re.search(_TIME_WORDS, masked(text, pieces)):
        raise UnreadTime(text, *found.span())
