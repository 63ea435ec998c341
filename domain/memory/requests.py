"""Whether a chat message asks to keep, recall or forget something, or to be reminded."""

import functools
import re
from enum import Enum, auto
from typing import NamedTuple


class Wish(Enum):
    KEEP = auto()
    RECALL = auto()
    LIST = auto()
    FORGET = auto()
    REMIND = auto()
    REMIND_OR_KEEP = auto()  # "remember to…" is a reminder where it names a time
    LIST_REMINDERS = auto()
    CANCEL_REMINDER = auto()


class Request(NamedTuple):
    wish: Wish
    about: str = ""  # as they wrote it; empty for "that", the thing just said
    explicit: bool = True  # its form leaves no doubt that it is about what they told us


_OPENER = "hey|hi|hello|ok|okay|oh|so|also|and|btw|please|pls|plz|daykeeper|bot|just|thanks"
_POLITE = rf"(?:(?:{_OPENER})\b[\s,.!:-]*){{0,4}}"
_ASKING = r"(?:(?:can|could|would|will) (?:you|u) (?:please |pls )?|i (?:want|need|'d like) you to )?"
_YOU = "(?:you|u)"
_SAID = rf"(?:say|said|tell {_YOU}|told {_YOU}|mention(?:ed)?|write|wrote|note|save)"
_THAT = r"(?:that|this|it|what i (?:just )?(?:said|told you)|the last (?:one|thing|memory))"
_KEEP = (
    r"(?:remember|rember|remeber|memori[sz]e|keep in mind|bear in mind|do(?:n'?t| not) forget|never forget"
    r"|(?:make|take) a note(?: of)?|note down|write down|note to self|note(?= that\b|:)|save(?= this:"
    r"| that:))"
)
_REST = r"(?P<about>.+)"
# The first that fits decides.
_FORMS = (
    (Wish.LIST_REMINDERS, r"(?:what are|show(?: me)?|list) my reminders\W*|what reminders do i have\W*"),
    (
        Wish.CANCEL_REMINDER,
        r"(?:cancel|delete|remove|stop|turn off) (?:my|the) (?P<about>(?:\w+ ){1,3})reminders?\W*",
    ),
    (
        Wish.CANCEL_REMINDER,
        r"(?:(?:cancel|delete|remove|stop) (?:my|the) reminders?|stop reminding me) (?:to|about|for|of) "
        + _REST,
    ),
    (
        Wish.LIST_REMINDERS,
        r"(?:cancel|delete|remove|stop) (?:my|the|that|all(?: my)?) (?:\w+ )?reminders?\b.*",
    ),
    (Wish.LIST, rf"what (?:else )?do {_YOU} (?:remember(?: about me)?|know about me)\W*"),
    (Wish.LIST, rf"(?:show(?: me)?|list) (?:my|your) memories\W*|what have i told {_YOU}\W*"),
    (
        Wish.RECALL,
        rf"(?:remind me |tell me )?(?:what|when)(?: did| have|'d)? i {_SAID} (?:about |of |on |re )?{_REST}",
    ),
    (Wish.RECALL, rf"(?:did|have) i (?:ever )?{_SAID} (?:anything )?(?:about )?{_REST}"),
    (Wish.RECALL, rf"what do {_YOU} (?:remember|recall|know) (?:about|of) {_REST}"),
    (Wish.RECALL, rf"(?:do {_YOU}|{_YOU}) (?:still )?(?:remember|recall) {_REST}"),
    (
        Wish.RECALL,
        r"(?:remember|remind me) (?P<about>(?:what|where|who|which|when (?:i|we) (?:was|were|\w+ed"
        r"|went)) .+)",
    ),
    (
        Wish.REMIND,
        r"(?P<about>(?:.{0,40}?\b)?remind me\b.*"
        r"|(?:set|add|create|make) (?:me )?(?:an? )?(?:reminder|timer|alarm)\b.*)",
    ),
    (None, r"remember(?: me|,? (?:you|u)(?:'re| are)\b.*)\W*"),
    (Wish.REMIND_OR_KEEP, rf"(?:remember|do(?:n'?t| not) let me forget) to {_REST}"),
    (
        Wish.KEEP,
        rf"(?:{_KEEP}|save|note) {_THAT}(?: for me| for later| please| pls)?\W*|write {_THAT} down\W*",
    ),
    (
        Wish.KEEP,
        rf"(?:{_KEEP}|do(?:n'?t| not) let me forget|write this down)(?: that\b"
        rf"| this(?=\s*[:,-]))?[\s:,-]+{_REST}",
    ),
    (
        Wish.KEEP,
        r"(?P<about>.+?) ?[,.!;-] ?(?:please |pls )?(?:remember|do(?:n'?t| not) forget) (?:that|this|it)\W*",
    ),
    (None, r"forget (?:it|about it|you|u|me|this|i (?:asked|said anything))\W*"),  # figures of speech
    (Wish.FORGET, rf"forget (?:about )?{_THAT}(?: please| pls)?\W*"),
    (
        Wish.FORGET,
        rf"(?:forget|(?:delete|remove|erase) (?:the|my|your) (?:memory|note)) (?:(?:everything|all"
        rf"|anything|what|that|the thing) )?"
        rf"(?:(?:i {_SAID}|{_YOU} know) )?(?:about |of |that )?{_REST}",
    ),
)
_ANY_CUE = re.compile(
    r"rem[eib]|memori|forget|not(?:e|ing)|mind|recall|sa[iyv]|t[eo]l[ld]|mention|writ|wrote|know|timer|alarm",
    re.I,
)
# As in "those clouds remind me of home": a subject, and not a time or a plea, comes first.
_LEADS_A_REQUEST = re.compile(
    r"(?:^|[,.:;!?]|\d|\b(?:am|pm|please|pls|and|then|later|tonight|tomorrow|\w+days?|morning|afternoon|evening"
    r"|noon|midnight|weeks?|months?|hours?|min(?:ute)?s?|(?:can|could|will|would) (?:you|u)|\d\w+))\s*$",
    re.I,
)
_TAG = re.compile(r",? (?:please|pls|plz|thanks|thx)[.!?]*$|, (?:ok|okay|yeah|right|will you)[.!?]*$", re.I)
_STATES = re.compile(r"^(?:i|we)\b|\b(?:is|are|was|were|has|have)\b|\d", re.I)
_ASKS_WHAT = re.compile(r"(?:what|where|when|who|which|how|if|whether)\b", re.I)
_OF_WHAT_WAS_TOLD = re.compile(
    r"\b(?:remember|recall|remind|memory|note|i (?:just )?(?:said|told|wrote|mentioned)|you know about me)\b"
    r"|\b(?:what|when)(?: did| have|'d)? i\b|\bforget (?:that \w|everything about)",
    re.I,
)
_ABOUT_THEMSELVES = re.compile(
    r"(?:what|when|where|who|which|how old)(?:'?s| \w+){1,3}? my\b"
    r"|(?:what|where|who|when|how old) (?:am|was|did) i\b",
    re.I,
)
_A_QUESTION = re.compile(
    r"\W*(?:(?:what|when|where|who|how)'?s?|which|why|(?:do|did|can|have|are) (?:you|u|i))\b|.*\?\W*$",
    re.I | re.S,
)


@functools.cache
def _patterns() -> list[tuple[Wish | None, re.Pattern[str]]]:
    return [(wish, re.compile(f"{_POLITE}{_ASKING}(?:{form})", re.I | re.S)) for wish, form in _FORMS]


def request_in(text: str) -> Request | None:
    if not _ANY_CUE.search(text):
        return None
    plain = text.strip().replace("’", "'")
    for wish, pattern in _patterns():
        if found := pattern.fullmatch(plain):
            about = text.strip()[slice(*found.span("about"))] if found.groupdict().get("about") else ""
            return _settled(wish, about, plain) if wish else None
    return None


def asks_about_themselves(text: str) -> bool:
    return bool(_ABOUT_THEMSELVES.search(text.replace("’", "'")))


def is_a_question(text: str) -> bool:
    return bool(_A_QUESTION.match(text))


def named_words(about: str) -> set[str]:
    return set(re.findall(r"\w+", about.casefold())) - {"my", "the", "a", "an", "that", "i"}


def _settled(wish: Wish, about: str, text: str) -> Request | None:
    if wish is Wish.REMIND:
        before, asked, _ = about.lower().partition("remind me")
        return Request(wish, about) if not asked or _LEADS_A_REQUEST.search(before) else None
    about = _TAG.sub("", about).rstrip("? ")
    # "Remember my sister?" asks, and "can you remember my locker is 12?" tells.
    is_question = text.endswith("?") or re.match(r"(?:can|could) (?:you|u) remember", text, re.I)
    tells = re.search(r"\b(?:that|note|this)\b", text, re.I) or (
        _STATES.search(about) and not _ASKS_WHAT.match(about)
    )
    if wish is Wish.KEEP and about and is_question and not tells:
        wish = Wish.RECALL
    loose = wish in (Wish.RECALL, Wish.FORGET) and about and not _OF_WHAT_WAS_TOLD.search(text)
    return Request(wish, about, explicit=not loose)
