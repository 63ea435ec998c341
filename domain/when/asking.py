"""The words that ask for a reminder, a timer or an alarm, and the text that is left without them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum

from domain.when.clocks import nearest_half
from domain.when.pieces import Duration, NamedDay, PartOfDay, Piece, Recurrence, RepeatHours, Role, TimeOfDay
from domain.when.scanning import every, folded, has, masked, phrases, pieces_in

_PLAIN = (
    r"(?:an?|the|my|another|one|two|three|[23]|second|some|new|brand|quick|recurring|reoccurring|repeating"
    r"|calendar|\0+)"
)
_NAME = r"(?!(?:to|for|at|and|me|you|i|it|is|of|about|remind|set|please|that|with|on)\b)[\w'\"-]+"
_REMIND = r"r[ei]?m[ie]{0,2}n?[ie]?d(?:er)?|remin|remaind|reminf|remmind|remember(?= me (?!as\b))"
_WEAKER_VERB = (
    r"(?:(?P<wake>wake|(?:wake|get|be) up)(?= \0)|(?:tell|message|text|dm|call|ring) (?:me|my phone)"
    r"|remember(?= to| that| \0))"
)
_CALENDAR = (
    r"(?:(?:needs? to be |should be )?(?:added|put) )?(?:to|on|in|into|onto) (?:my|the|our) (?:\0+ )?"
    r"(?:calendar|schedule|agenda|diary|reminders|reminder list)\b(?: for\b)?"
)
_LINK = (
    r"^(?:[ ,:;.?!-]|(?:for me|please|later|again)\b)*(?:(?:to|that|about|abt|of|for|saying|so(?: that)?)"
    r"(?: |$))?"
)
_NAMING = r"\b(?:called|named|titled|labell?ed|(?:and )?(?:call|name|label) it)\b:? "
_OWN_NEED = (
    r"^(?:i|we)(?:'ve| have)? (?:need|have|got|want|must|should|gotta)(?: to|(?<=must)|(?<=should)|"
    r"(?<=gotta)) "
)
_LEADS_TO_THE_TIME = r" (?:that |which )?(?:is|are)(?= \0+\W*$)"
_THE_EVENT = r"(?i) (?:it|that)(?:'s| is)? (?:starts|begins|due|happens|scheduled)\b"


_SECOND_THOUGHT = (
    r"[ ,.;!(-]*(?:\b(?:no+|nope|sorry|wait|oops|oh|actually|i meant?|(?:or )?rather|or better|correction"
    r"|(?:scratch|make) (?:that|it))\b[ ,.!:-]*)+$|(?<=\w) \*$"
)
# With no comma before them these are the task's: "say sorry tomorrow", "catch bus no 5".
_PLAIN_WORDS = r" (?:no|sorry|wait|rather|correction|make it|make that)\.? "
_AFTER_THE_NEW = r"(?: instead)?\)?(?=\W*$|[,.;!]| (?:to|about|that|please|pls|thanks|sorry)\b)"
_REPEATS = r"\b(?:every|each|daily|\w+days)\b"


class ReminderKind(Enum):
    """Each value is the plainest way to ask for it."""

    REMINDER = "remind me"
    TIMER = "timer"
    ALARM = "alarm"
    WAKING = "wake me"
    CHECKING = "check on me"


@dataclass(frozen=True)
class Asking:
    kind: ReminderKind
    start: int
    end: int  # 0 where no words ask
    name: tuple[int, int] = (0, 0)  # the "pasta" of "a pasta timer"
    person: tuple[int, int] = (0, 0)  # the "mom" of "remind mom"


_DEFAULT_TEXTS = {
    ReminderKind.TIMER: "Timer",
    ReminderKind.ALARM: "Alarm",
    ReminderKind.WAKING: "Wake up",
    ReminderKind.CHECKING: "Checking in",
}
_POLITE = (
    r"(?:(?:hey|hi|ok|okay|also|and|so|just|now|please|pls|plz|kindly|(?:can|could|will|would) (?:you|u|i|we)"
    r"|i(?:'d| would| will|'ll|'m gonna| am going to|'m going to)?(?: really| also| just)? "
    r"(?:like|love|want|need|have to|must|said|wanna)(?: for)?(?: you)?(?: to)?|(?:need|want)(?: to)?"
    r"|help me(?: to)?"
    r"|let'?s|go ahead and|(?:make|be) sure (?:to|you)|remember to|how about|is it possible to"
    r"|do you mind|you(?= rem))[ ,]+)*"
)
_MAKE = (
    r"(?:(?:set|setup|setting|make|add|create|give|send|start|begin|put|schedule|get|have|program|open"
    r"|turn|generate"
    r"|sound|run|activate|arrange|organi[sz]e|repeat|do|need|want)(?: (?:up|me|on|in|us))* )?"
)
_NOUN = (
    rf"{_MAKE}(?:{_PLAIN},? )*(?P<name>(?:{_NAME} ){{1,3}}?)??(?:\0+ )*"
    r"(?:(?P<timer>timers?|count ?down|stopwatch)|(?P<alarm>alarms?(?: clock)?)|reminders?|alerts?"
    r"|notifications?)"
    r"(?: (?:alarm|timer|reminder))?"
)
_VERB = (
    rf"(?:(?:start|keep) reminding me|(?:{_REMIND}|ping|nudge|alert|notify|buzz|poke|warn) ?(?:me|us|myself)|"
    r"give me a (?:shout|nudge|ping|buzz|poke|heads[ -]up)|hit me up|hmu|lmk|"
    r"(?:be|get) (?:reminded|notified|alerted)"
    r"|(?:don'?t|do not) (?:let me |want to |wanna )?forget|i (?:don'?t want to|can'?t|mustn'?t) forget"
    r"|let me know"
    r"|(?P<wake>wake (?:me|us)(?: up)?|(?:be )?(?:woken|awoken|awakened|waken)(?: up)?|get me up"
    r"|(?:an? )?wake[ -]?up call)|(?P<check>check (?:in |up |back )?(?:on|with) me)"
    r"|(?P<count>(?:start )?count(?:ing)? ?down(?: from)?(?! timer)|time me|set (?:the |my )?(?:\w+ )?time"
    r"(?= (?:for |to )?\0))"
    r"|remind(?: (?!(?:to|that|about|of)\b)(?P<person>(?:[\w']+ ){0,4}?[\w']+)(?= (?:to|that|about|of)\b"
    r"| \0))?)"
)
_GOING_OFF = (
    r"(?:,? (?:again|please|pls|for me|set(?: up)?|going|ready|to remind me|reminding me|that reminds me"
    r"|(?<! me )(?:to|that|which|that will|should) (?:be set|go(?:es)? off|"
    r"(?:rings?|sounds?|repeats?)(?=\W*$| \0| (?:to|for|at|on|in|and|me|when|so|only|\w+ly)\b)|"
    r"(?:start|run)(?= \0))))*"
)
_POLITE_END = (
    r"(?:(?:^|[ ,.!?;]+)(?:please|pls|plz|thx|ty|ok|okay|will you|would you|cheers"
    r"|(?:many )?thank(?:s| you| u)(?: (?:so|very) much| a (?:lot|bunch|million)| in advance)?"
    r"|for me))*[ ,.!?;:]*$"
)
_NO_TEXT = (
    r"(?:do |remember )?(?:something|anything|stuff|it|this|that|(?:that|the|this|a|some) things?)?"
    r"(?: later| again)?"
    r"|(?:at a |for )?later(?: time| on)?|me|myself|made|new|you|soon|the|time"
)


def asking_in(text: str) -> Asking:
    """The text is folded, and its times may be masked."""
    found = [
        match
        for words in (_VERB, _NOUN)
        if (match := re.search(rf"(?<![\w']){_POLITE}(?:{words})\b(?!'){_GOING_OFF}(?!\w)", text))
    ]
    match = min(found, key=lambda each: (each.start(), -each.end()), default=None)
    if len(found) == 2 and match is found[1] and match["name"] and found[0].start() < match.end():
        match = found[0]
    match = match or re.search(rf"(?<![\w']){_POLITE}{_WEAKER_VERB}", text)
    if match is None:
        return Asking(ReminderKind.REMINDER, 0, 0)
    groups = {name: match.span(name) for name, words in match.groupdict().items() if words}
    kinds = {
        "timer": ReminderKind.TIMER,
        "count": ReminderKind.TIMER,
        "alarm": ReminderKind.ALARM,
        "wake": ReminderKind.WAKING,
        "check": ReminderKind.CHECKING,
    }
    kind = next((kind for name, kind in kinds.items() if name in groups), ReminderKind.REMINDER)
    return Asking(kind, *match.span(), groups.get("name", (0, 0)), groups.get("person", (0, 0)))


def text_of(typed: str, chosen: Sequence[Piece]) -> str:
    """What to be reminded of: without the words that ask, and the chosen words of time."""
    asking = asking_in(masked(folded(typed), chosen))
    for run in phrases(folded(typed), chosen):
        if event := re.match(_THE_EVENT, typed[run[-1].end :]):
            run = [*run[:-1], replace(run[-1], end=run[-1].end + event.end())]
        elif _is_part_of_the_text(typed, run, asking):
            continue
        lead = re.search(r"(?i)(?:\b(?:for|on|at|by|from|starting) |\()$", typed[: run[0].start])
        start, end = lead.start() if lead else run[0].start, run[-1].end
        end += bool(lead) and typed[start] == "(" and typed[end : end + 1] == ")"
        typed = typed[:start] + "\0" * (end - start) + typed[end:]
    before, after, name = typed[: asking.start], typed[asking.end :], typed[slice(*asking.name)]
    if not asking.end and re.search(_CALENDAR, after, flags=re.IGNORECASE):
        after = _sub(rf"^[\0 ,]*{_POLITE}{_MAKE}", _sub(_CALENDAR, after))
    named = re.search(rf"{_NAMING}(.+)", after, flags=re.IGNORECASE)
    if named and (asking.kind is not ReminderKind.REMINDER or not _plain(after[: named.start()])):
        return _plain(named[1]).strip("'\"“”‘’ ") or _DEFAULT_TEXTS.get(asking.kind, "")
    is_linked = re.match(r"(?i)[\0 ,]*(?:to|for|about|that|so|because|[:'\"-])", after)
    what = _plain(
        _sub(rf"^{_GOING_OFF}(?!\w)", _joined(_sub(_LEADS_TO_THE_TIME, after)))
        if is_linked or asking.kind is ReminderKind.REMINDER
        else ""
    )
    what = (
        ""
        if re.fullmatch(r"(?i)(?:wake|get) me(?: up)?|both|.*\b(?:go(?:es)? off|rings?)", what)
        and asking.kind is not ReminderKind.REMINDER
        else what
    )
    if not what and re.search(r"(?i)\b(?:wake|get) me\b", after):
        return _DEFAULT_TEXTS[ReminderKind.WAKING]
    if person := typed[slice(*asking.person)].strip("\0 "):
        return _sub(_POLITE_END, f"Remind {person}{_joined(after)}") if what else f"Remind {person}"
    if not what and (asking.kind is ReminderKind.REMINDER or re.search(r"[,.;] ?$", before)):
        said = _sub(_OWN_NEED, _plain(_sub(rf"^{_POLITE}|(?:[ ,]+(?:so|and|but))+ ?$", before)))
        said = _sub(r" (?:is|are)$", said)
        what = said if " " in said or not re.search(r"\w, ?$", before) else ""  # "Daykeeper, remind me"
    name = _sub(r".*\b(?:an?|the|my|this|that|your|our)\b", name)  # "play an alarm" has no name
    return what or _plain(name).strip("'\" ") or _DEFAULT_TEXTS.get(asking.kind, "")


def _is_part_of_the_text(typed: str, run: Sequence[Piece], asking: Asking) -> bool:
    """It would not read without them: "that Friday is payday", "pack a day before my flight"."""
    last, following = run[-1].meaning, typed[run[-1].end :]
    if isinstance(last, Duration) and last.role in (Role.BEFORE, Role.AFTER):
        return run[0].start > asking.end + len(" for ") and bool(re.match(r" (?!to\b)\w", following))
    if (
        isinstance(last, TimeOfDay)
        and asking.kind is ReminderKind.REMINDER
        and re.match(r" [a-z]", following)
    ):
        return bool(re.search(r"\b(?:the|my|our) $", typed[asking.end : run[0].start]))  # "the 7:45 train"
    return following.startswith(" is ") and typed[: run[0].start].endswith("that ")


def _sub(pattern: str, text: str) -> str:
    return re.sub(pattern, "", text, flags=re.IGNORECASE)


def _joined(words: str) -> str:
    return re.sub(" +", " ", re.sub(r"[ ,]*\0+", "", words))


def _plain(words: str) -> str:
    words = _sub(_POLITE_END, _sub(_LINK, _joined(words))).strip(" ,")
    return "" if re.fullmatch(_NO_TEXT, words, flags=re.IGNORECASE) else words


# -- A time that its own message takes back: "at 8, no sorry, at 9" and "not Thursday, Friday".


def corrected(typed: str, today: date) -> str:
    """The message as if the right time had been given at first."""
    typed = without_denied(typed, today)
    text = folded(typed)
    pieces = pieces_in(text, today)
    for run in phrases(text, pieces)[1:]:
        thought = re.search(_SECOND_THOUGHT, text[: run[0].start])
        end = re.match(_AFTER_THE_NEW, text[run[-1].end :])
        if not (thought and end):
            continue
        said = [piece for piece in pieces if piece.end <= thought.start() and not _is_a_number(piece)]
        if not said or (said[-1].end < thought.start() and re.fullmatch(_PLAIN_WORDS, thought[0])):
            continue
        words = _in_full(run, said[-1], text)
        new = pieces_in(words, today)
        # Only the last phrase that says such a thing is taken back.
        replaced = (
            [piece for piece in each if is_replaced(piece, new)] for each in phrases(text, said)[::-1]
        )
        old = next(filter(None, replaced), [])
        typed = typed[: thought.start()] + typed[run[-1].end + end.end() :]
        for piece in reversed(old[1:]):
            typed = typed[: piece.start] + typed[piece.end :]
        start, stop = (old[0].start, old[0].end) if old else (said[-1].end, said[-1].end)
        return corrected(" ".join(f"{typed[:start]} {words}{typed[stop:]}".split()), today)
    return typed


def _is_a_number(piece: Piece) -> bool:
    return isinstance(piece.meaning, TimeOfDay) and piece.meaning.bare


def _in_full(run: Sequence[Piece], last: Piece, text: str) -> str:
    """The 15 of "in 10 min, or rather 15", and the 9 of "at 8pm, no, 9"."""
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
    """ "Not Thursday" goes where another day is named. In a repeat it is an exception, and stays."""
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
            at = "at " * _is_a_number(new)
            return f"{typed[: lead.start()]} {at}{typed[new.start :]}".strip()
        if any(each.end == lead.start() for each in pieces):
            return typed[: lead.start()] + typed[denied.end :]
    return typed


def names_a_day(pieces: Sequence[Piece]) -> bool:
    is_near = any(part.days_ahead is not None for part in every(PartOfDay, pieces))
    return is_near or has(pieces, NamedDay, Duration)


def is_replaced(piece: Piece, new: Sequence[Piece]) -> bool:
    """Whether later words about the same time leave no room for this piece."""
    meaning = piece.meaning
    if isinstance(meaning, Duration) and meaning.role in (Role.BEFORE, Role.AFTER):
        return bool(every(Duration, new))
    if any(length.time for length in every(Duration, new)):
        return True
    if isinstance(meaning, Duration) and meaning.time and not has(new, Recurrence):
        return True
    if isinstance(meaning, NamedDay | Duration):
        return names_a_day(new)
    if isinstance(meaning, PartOfDay):
        if meaning.days_ahead is not None and names_a_day(new):
            return True
        return bool(every(PartOfDay, new)) or any(not clock.either_half for clock in every(TimeOfDay, new))
    if isinstance(meaning, TimeOfDay) and not meaning.either_half and every(PartOfDay, new):
        return True
    if isinstance(meaning, RepeatHours) and every(TimeOfDay, new):
        return True
    return bool(every(type(meaning), new))
