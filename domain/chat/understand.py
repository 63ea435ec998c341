"""Understands a message without a language model: phrases decide, and learned weights fill their gaps."""

from domain.chat.attitude import attitude_of
from domain.chat.gravity import gravity_of
from domain.chat.intent import REQUESTS, intent_of, settled
from domain.chat.leaning import Kind, features, leaning_of
from domain.chat.meaning import ASKS_FOR_DATA, Attitude, Gravity, Intent, Meaning
from domain.chat.patterns import outermost
from domain.chat.phrases import Phrases
from domain.chat.reading import Reading, read
from domain.chat.second_opinion import second_opinion
from domain.chat.small_talk import is_pointed, talk_of
from domain.chat.spelling import fold
from domain.chat.when import day_named, pause_span

_LONGEST_TEXT = 8000  # folding can turn one character into eighteen
_COMPLAINT_FROM = 0.45


def understand(text: str, phrases: Phrases) -> Meaning:
    folded = fold(text)[:_LONGEST_TEXT]
    reading = read(folded, phrases)
    judgements = outermost(reading.find(phrases.attitudes))
    leaning = leaning_of(features(reading, judgements), phrases.weights)
    gravity = gravity_of(folded, reading, phrases, leaning)
    is_serious = gravity is not Gravity.NONE
    is_question = "?" in folded
    intent = intent_of(reading, phrases, is_serious=is_serious, is_question=is_question)
    talk = None if is_serious else talk_of(reading, phrases, intent)

    attitude, confidence = attitude_of(reading, judgements)
    if intent not in REQUESTS and not is_serious and not is_pointed(talk):
        attitude, confidence = second_opinion(attitude, intent, reading, leaning) or (attitude, confidence)
    if is_serious and attitude is Attitude.HOSTILE:
        attitude, confidence = Attitude.NEUTRAL, 0.5
    is_complaint = leaning[Kind.COMPLAINT] >= _COMPLAINT_FROM and not is_pointed(talk)
    if not is_serious and not _is_only_cheerful(intent, attitude, reading):
        intent = settled(intent, attitude, is_complaint=is_complaint, is_question=is_question)

    length, until = pause_span(reading.words) if intent is Intent.PAUSE else ("", "")
    day = day_named(reading.words) if intent in ASKS_FOR_DATA else ""
    if day and intent is Intent.HOW_AM_I_DOING:
        intent = Intent.DAY_REPORT
    is_english = "@number" in reading.all_classes or any(map(phrases.speller.knows, reading.words))
    return Meaning(intent, attitude, gravity, confidence, length, until, day, talk, is_english)


def _is_only_cheerful(intent: Intent, attitude: Attitude, reading: Reading) -> bool:
    """As "👍" and "ok I'll do it" are, which are no praise of the bot."""
    is_brief_yes = intent is Intent.AGREE and len(reading.words) <= 2
    is_about_them = reading.words[0] == "ok" or "my" in reading.words
    return attitude is Attitude.FRIENDLY and not reading.names_the_bot and (is_brief_yes or is_about_them)
