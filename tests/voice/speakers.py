"""Speakers to start from, and a conversation to hear them in."""

from dataclasses import replace

from bot.voice.compose import compose
from bot.voice.lines import Speaker, all_lines
from bot.voice.personas import load_mood_rules
from domain.mood import Emotion
from domain.voice import BUILT_IN, style_of

RULES = load_mood_rules()
MANNERS = list(BUILT_IN.by_id)
FEELINGS = [None, *Emotion]
FACTS = "**FACTS** {as} _given_."
WITH_FACTS = [
    "report_good",
    "report_middling",
    "report_poor",
    "report_neutral",
    "recalled",
    "quoted",
]
NO_SITUATIONS = {"welcome", "remark", "mood", "nudge", "chat", "report"}
SITUATIONS = sorted({part.partition(" ")[0] for part in all_lines()} - NO_SITUATIONS)


def speaker(manner="balanced", feeling=None, voice=(), **changes):
    persona = BUILT_IN.get(manner)
    emotions = {emotion: 0.9 if emotion is feeling else 0.5 for emotion in Emotion}
    style = replace(style_of(emotions, persona, RULES), **dict(voice))
    return replace(Speaker(style, persona, "seed", nickname="Sam", feeling=feeling), **changes)


def conversation(situation, who, turns=10):
    """The same message again and again, with the lines of the replies remembered."""
    replies = []
    for turn in range(turns):
        recent = tuple(line for said in replies[::-1][:40] for line in said.lines)
        facts = FACTS if situation in WITH_FACTS else ""
        replies.append(compose(situation, replace(who, seed=f"{who.seed} {turn}", recent=recent), facts))
    return replies


def texts(situation, who, turns=10):
    return [said.text for said in conversation(situation, who, turns)]
