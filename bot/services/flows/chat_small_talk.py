"""Small talk that needs a fact: what was said just before, the time, or the member's name."""

import re

from bot.messages import words
from bot.messages.chat import notices
from bot.messages.chat.compose import lately_of
from bot.services.call import Call
from bot.services.chat import settings
from bot.services.chat.grounds import Grounds, Setting
from domain.chat.meaning import Intent, Meaning, Talk
from domain.chat.names import introduction_in
from domain.chat.small_talk import Lately, situation_of
from domain.chat.turns import Turn
from domain.memory.requests import asks_about_themselves
from domain.time import DAY, MINUTE, local
from storage import chat

JUST_NOW = 30 * MINUTE
_TOO_LIGHT = ("told", "answered", "on_", Talk.FINE, Talk.PLEASED, Talk.FLAT, Talk.CHOICE, Talk.GUESS_WHAT)
_EITHER_OR = re.compile(r"\w+(?: \w+)? or \w+(?: \w+)?\?+")


def last_turn(call: Call, place: int) -> Turn | None:
    turns = chat.context(call.db, call.user_id, place, call.now - JUST_NOW, call.now + DAY, 1)
    conversation = chat.conversation(call.db, call.user_id) if turns else None
    return turns[0] if conversation and turns[0].at >= conversation.context_since else None


def lately(call: Call, place: int) -> Lately:
    turn = last_turn(call, place)
    return lately_of(turn.reply, turn.lines, call.member.nickname) if turn else Lately()


def from_facts(call: Call, text: str, meaning: Meaning, setting: Setting) -> Grounds | None:
    member = call.member
    if setting.public:  # their clock would tell where they live
        return None
    if meaning.talk is Talk.CLOCK:
        today = words.long_date(local(call.now, member.zone).date())
        return Grounds("", f"It's {words.clock_time(call.now, member.zone)} on {today}.", final=True)
    if meaning.talk is Talk.MY_NAME and member.nickname:
        return Grounds("", f"You're {words.plain(member.nickname)}.", final=True)
    introduced = None if setting.may_not_change else introduction_in(text)
    if introduced is None:
        return None
    if introduced.sure:
        return Grounds.alone(settings.call_me(call, introduced.name))
    if meaning.intent in (Intent.OTHER, Intent.GREETING) and not (meaning.talk or member.nickname):
        return Grounds.alone(notices.offer_to_call(member, introduced.name))
    return None


def worded(text: str, meaning: Meaning, setting: Setting) -> Grounds:
    situation = situation_of(meaning, setting.lately)
    if situation == Intent.QUESTION and _EITHER_OR.fullmatch(text):
        situation = Talk.CHOICE
    if setting.serious and situation.startswith(_TOO_LIGHT):
        return Grounds(Intent.OTHER)  # whose serious lines listen, and ask nothing
    if situation == Intent.QUESTION and asks_about_themselves(text) and not setting.public:
        return Grounds("not_told")
    return Grounds(situation)
