"""Everyday talk: what kind it is, and how what was said just before changes the reply to it."""

from dataclasses import dataclass, replace

from domain.chat.intent import REQUESTS
from domain.chat.meaning import SUBJECTS, Attitude, Gravity, Intent, Meaning, Talk
from domain.chat.phrases import Phrases
from domain.chat.reading import Reading

_VAGUE = frozenset({Intent.OTHER, Intent.QUESTION, Intent.AGREE, Intent.DISAGREE})
# These have a reply that fits already, whatever else the message holds.
_SETTLED = frozenset({Intent.GOOD_NIGHT, Intent.GOODBYE, Intent.APOLOGY, Intent.JOKE, Intent.GOOD_NEWS})
_CHEERFUL = frozenset({Talk.PLEASED, Talk.FINE})
_DENIABLE = _CHEERFUL | {Talk.LONELY, Talk.NERVOUS, Talk.MISSING, Talk.WANTS_TO_TALK}
# The flow answers these from facts, if it can.
_NOT_WORDED = frozenset({Talk.CLOCK, Talk.MY_NAME, Talk.AGAIN, Talk.ORDER})


@dataclass(frozen=True)
class Lately:
    """The reply just before, where there was one."""

    talking: bool = False
    comforted: bool = False
    joked: bool = False
    asked: bool = False
    named: bool = False


def talk_of(reading: Reading, phrases: Phrases, intent: Intent) -> Talk | None:
    """`intent` is what the phrases found, before the weights have had their say."""
    matches = reading.find(phrases.small_talk)
    found = {m.label for m in matches if m.label not in _DENIABLE or not reading.is_negated(m)}
    if intent in REQUESTS:
        found &= {Talk.MY_NAME}
    elif intent in _SETTLED:
        found &= {Talk.BIRTHDAY}
    elif intent in (Intent.BAD_DAY, Intent.TIRED):  # "it was nice until I failed"
        found -= _CHEERFUL
    elif intent in (Intent.PRAISE, Intent.AFFECTION, Intent.LAUGHTER):
        found -= {Talk.PLEASED}
    return next((talk for talk in Talk if talk in found), None)


def is_pointed(talk: Talk | None) -> bool:
    """Whether it says more about the message than the weights could."""
    return talk is not None and talk not in SUBJECTS | {Talk.ORDER, Talk.FLAT, Talk.PLEASED}


def in_context(meaning: Meaning, lately: Lately) -> Meaning:
    if meaning.talk is Talk.AGAIN and lately.joked:
        return replace(meaning, intent=Intent.JOKE, talk=None)
    if meaning.talk is Talk.FLAT and lately.comforted:  # "whatever" is then a sigh
        return replace(meaning, intent=Intent.OTHER, attitude=Attitude.NEUTRAL, talk=None)
    return meaning


def situation_of(meaning: Meaning, lately: Lately) -> str:
    """Which of the voice's situations answers it."""
    intent, talk = meaning.intent, meaning.talk
    if intent in REQUESTS or intent is Intent.INSULT or meaning.gravity is not Gravity.NONE:
        return intent
    if talk and talk not in SUBJECTS | _NOT_WORDED:
        return talk
    if talk is Talk.ORDER or intent is Intent.QUESTION:
        return intent
    if lately.comforted and intent in _VAGUE:
        return "told_sadly"
    if talk in SUBJECTS and intent in (Intent.OTHER, Intent.PLANS):
        return str(talk)
    if intent is not Intent.OTHER:
        return intent
    if lately.asked:
        return "answered"
    return "told" if meaning.is_english else intent
