"""Finds the trigger of a request ("remind me", "set a timer"), and the text that is left without it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from domain.when.pieces import Duration, Piece, TimeOfDay
from domain.when.scanning import folded, masked, placeholder, runs_of

_DETERMINER = (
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
_POLITE = (
    r"(?:(?:hey|hi|ok|okay|also|and|so|just|now|please|pls|plz|kindly|(?:can|could|will|would) (?:you|u|i|we)"
    r"|i(?:'d| would| will|'ll|'m gonna| am going to|'m going to)?(?: really| also| just)? "
    r"(?:like|love|want|need|have to|must|said|wanna)(?: for)?(?: you)?(?: to)?|(?:need|want)(?: to)?"
    r"|help me(?: to)?|let'?s|go ahead and|(?:make|be) sure (?:to|you)|remember to|how about"
    r"|is it possible to|do you mind|you(?= rem))[ ,]+)*"
)
_MAKE = (
    r"(?:(?:set|setup|setting|make|add|create|give|send|start|begin|put|schedule|get|have|program|open"
    r"|turn|generate|sound|run|activate|arrange|organi[sz]e|repeat|do|need|want)(?: (?:up|me|on|in|us))* )?"
)
_NOUN = (
    rf"{_MAKE}(?:{_DETERMINER},? )*(?P<name>(?:{_NAME} ){{1,3}}?)??(?:\0+ )*"
    r"(?:(?P<timer>timers?|count ?down|stopwatch)|(?P<alarm>alarms?(?: clock)?)|reminders?|alerts?"
    r"|notifications?)(?: (?:alarm|timer|reminder))?"
)
_VERB = (
    rf"(?:(?:start|keep) reminding me|(?:{_REMIND}|ping|nudge|alert|notify|buzz|poke|warn) ?(?:me|us|myself)|"
    r"give me a (?:shout|nudge|ping|buzz|poke|heads[ -]up)|hit me up|hmu|lmk|"
    r"(?:be|get) (?:reminded|notified|alerted)"
    r"|(?:don'?t|do not) (?:let me |want to |wanna )?forget|i (?:don'?t want to|can'?t|mustn'?t) forget"
    r"|let me know|(?P<wake>wake (?:me|us)(?: up)?|(?:be )?(?:woken|awoken|awakened|waken)(?: up)?|get me up"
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
    r"(?: later| again)?|(?:at a |for )?later(?: time| on)?|me|myself|made|new|you|soon|the|time"
)


class ReminderKind(Enum):
    """What is asked for. Each value is the plainest way to ask for it."""

    REMINDER = "remind me"
    TIMER = "timer"
    ALARM = "alarm"
    WAKING = "wake me"
    CHECKING = "check on me"


@dataclass(frozen=True)
class Trigger:
    """The words that ask for a reminder, such as "could you remind me" or "set a timer"."""

    kind: ReminderKind
    start: int
    end: int  # 0 where the text has none
    name: tuple[int, int] = (0, 0)  # the "pasta" of "a pasta timer"
    person: tuple[int, int] = (0, 0)  # the "mom" of "remind mom"

    @property
    def is_reminder(self) -> bool:
        """False for a timer, an alarm and the like, which need no text."""
        return self.kind is ReminderKind.REMINDER


_DEFAULT_TEXTS = {
    ReminderKind.TIMER: "Timer",
    ReminderKind.ALARM: "Alarm",
    ReminderKind.WAKING: "Wake up",
    ReminderKind.CHECKING: "Checking in",
}

_KIND_OF_GROUP = {
    "timer": ReminderKind.TIMER,
    "count": ReminderKind.TIMER,
    "alarm": ReminderKind.ALARM,
    "wake": ReminderKind.WAKING,
    "check": ReminderKind.CHECKING,
}


def trigger_in(text: str) -> Trigger:
    """Finds the trigger in a folded text, whose times may be masked."""
    patterns = (rf"(?<![\w']){_POLITE}(?:{words})\b(?!'){_GOING_OFF}(?!\w)" for words in (_VERB, _NOUN))
    found = [match for pattern in patterns if (match := re.search(pattern, text))]
    match = min(found, key=lambda each: (each.start(), -each.end()), default=None)
    if len(found) == 2 and match is found[1] and match["name"] and found[0].start() < match.end():
        match = found[0]
    match = match or re.search(rf"(?<![\w']){_POLITE}{_WEAKER_VERB}", text)
    if match is None:
        return Trigger(ReminderKind.REMINDER, 0, 0)
    groups = {name: match.span(name) for name, words in match.groupdict().items() if words}
    kind = next((kind for name, kind in _KIND_OF_GROUP.items() if name in groups), ReminderKind.REMINDER)
    return Trigger(kind, *match.span(), groups.get("name", (0, 0)), groups.get("person", (0, 0)))


def reminder_text(typed: str, chosen: Sequence[Piece]) -> str:
    """What to be reminded of: the message without its trigger and the chosen words of time."""
    trigger = trigger_in(masked(folded(typed), chosen))
    typed = _with_times_masked(typed, chosen, trigger)
    before, after, name = typed[: trigger.start], typed[trigger.end :], typed[slice(*trigger.name)]
    if not trigger.end and re.search(_CALENDAR, after, flags=re.IGNORECASE):
        after = _removed(rf"^[\0 ,]*{_POLITE}{_MAKE}", _removed(_CALENDAR, after))
    named = re.search(rf"{_NAMING}(.+)", after, flags=re.IGNORECASE)
    if named and (not trigger.is_reminder or not _trimmed(after[: named.start()])):
        return _trimmed(named[1]).strip("'\"“”‘’ ") or _DEFAULT_TEXTS.get(trigger.kind, "")
    what = _text_after(after, trigger)
    if not what and re.search(r"(?i)\b(?:wake|get) me\b", after):
        return _DEFAULT_TEXTS[ReminderKind.WAKING]
    if person := typed[slice(*trigger.person)].strip("\0 "):
        text = f"Remind {person}"
        return _removed(_POLITE_END, text + _without_masks(after)) if what else text
    if not what and (trigger.is_reminder or re.search(r"[,.;] ?$", before)):
        what = _text_before(before)
    name = _removed(r".*\b(?:an?|the|my|this|that|your|our)\b", name)  # "play an alarm" has no name
    return what or _trimmed(name).strip("'\" ") or _DEFAULT_TEXTS.get(trigger.kind, "")


def _with_times_masked(typed: str, chosen: Sequence[Piece], trigger: Trigger) -> str:
    """Masks each chosen run, with the small words and brackets that go with it."""
    for run in runs_of(folded(typed), chosen):
        start, end = run[0].start, run[-1].end
        if event := re.match(_THE_EVENT, typed[end:]):
            end += event.end()
        elif _is_part_of_the_text(typed, run, trigger):
            continue
        if lead := re.search(r"(?i)(?:\b(?:for|on|at|by|from|starting) |\()$", typed[:start]):
            start = lead.start()
            end += lead[0] == "(" and typed[end : end + 1] == ")"
        typed = masked(typed, [placeholder(start, end)])
    return typed


def _is_part_of_the_text(typed: str, run: Sequence[Piece], trigger: Trigger) -> bool:
    """Whether the text needs the run: "that Friday is payday", "pack a day before my flight"."""
    last, following = run[-1].meaning, typed[run[-1].end :]
    if isinstance(last, Duration) and last.is_offset:
        return run[0].start > trigger.end + len(" for ") and bool(re.match(r" (?!to\b)\w", following))
    if isinstance(last, TimeOfDay) and trigger.is_reminder and re.match(r" [a-z]", following):
        return bool(re.search(r"\b(?:the|my|our) $", typed[trigger.end : run[0].start]))  # "the 7:45 train"
    return following.startswith(" is ") and typed[: run[0].start].endswith("that ")


def _text_after(after: str, trigger: Trigger) -> str:
    """A timer or an alarm has a text only where a word such as "to" or "for" leads to one."""
    if not (trigger.is_reminder or re.match(r"(?i)[\0 ,]*(?:to|for|about|that|so|because|[:'\"-])", after)):
        return ""
    what = _trimmed(_removed(rf"^{_GOING_OFF}(?!\w)", _without_masks(_removed(_LEADS_TO_THE_TIME, after))))
    is_filler = re.fullmatch(r"(?i)(?:wake|get) me(?: up)?|both|.*\b(?:go(?:es)? off|rings?)", what)
    return "" if is_filler and not trigger.is_reminder else what


def _text_before(before: str) -> str:
    """The task in "I have to call mum, remind me at 6". The name in "Daykeeper, remind me" is none."""
    what = _trimmed(_removed(rf"^{_POLITE}|(?:[ ,]+(?:so|and|but))+ ?$", before))
    what = _removed(r" (?:is|are)$", _removed(_OWN_NEED, what))
    return what if " " in what or not re.search(r"\w, ?$", before) else ""


def _removed(pattern: str, text: str) -> str:
    return re.sub(pattern, "", text, flags=re.IGNORECASE)


def _without_masks(words: str) -> str:
    return re.sub(" +", " ", re.sub(r"[ ,]*\0+", "", words))


def _trimmed(words: str) -> str:
    """The words without a leading "to" or a closing "please". Empty if they say nothing."""
    words = _removed(_POLITE_END, _removed(_LINK, _without_masks(words))).strip(" ,")
    return "" if re.fullmatch(_NO_TEXT, words, flags=re.IGNORECASE) else words
