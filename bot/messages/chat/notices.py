"""Fixed sentences around chat."""

import re

from bot.messages import words
from bot.messages.chat.compose import help_pointer
from bot.messages.model import Button, Message
from domain.chat.audience import Audience
from domain.chat.meaning import Gravity
from domain.language_model import ModelTerms
from domain.members import Member

NOT_SAVED = "-# ⚠️ Not saved: I can't write to my database right now, so I won't remember this."
CANNOT_SAVE = "I can't save anything right now, so nothing was changed."
TOO_LATE = "You wrote that while I was offline, so I changed nothing. Say it again if you still want it."
NEW_CHAT = Message(
    "Fresh start: what we said so far is no longer part of the conversation. My mood stays as it is."
)


HELP_IN_BRIEF = (
    "If you are in danger, or have taken something, call your emergency number now. "
    "https://findahelpline.com has somebody to talk to at any hour."
)

# Wishes that chat does not carry out, with the command that does, and whether it concerns the meter.
_COMMANDS = (
    (
        r"\b(stop|quit|fewer|less|no more) (nudg|nagg|ping|remind|messaging)",
        "`/settings messages` sets how much I say unasked.",
        True,
    ),
    (r"\b(set|change|lower|raise|make) my (daily )?goal\b", "`/settings goal` changes your goal.", True),
    (r"\bthat (wasn'?t|was not|isn'?t) work\b", "`/focus correct` sets a quarter hour's score.", True),
    (
        r"\bcan i pause\b",
        "`/focus pause` pauses from the moment that you use it, for as long as you say.",
        True,
    ),
    (
        r"^(please |you can )?call me (?!later|back)\w+\W*$",
        "`/settings nickname` sets what I call you.",
        False,
    ),
    (
        r"\b(delete|erase|wipe) (all )?(of )?my (data|account)\b",
        "`/data erase` erases everything that I store.",
        False,
    ),
)


def command_for(text: str, *, talker: bool) -> str:
    plain = text.lower().replace("’", "'")
    fitting = (
        how for wish, how, of_meter in _COMMANDS if not (talker and of_meter) and re.search(wish, plain)
    )
    return next((f"Chat can't change that. {how}" for how in fitting), "")


def will_call(name: str) -> Message:
    return Message(f"{words.plain(name)} it is.\n-# `/settings nickname` changes it.")


def offer_to_call(member: Member, name: str) -> Message:
    button = Button(f"Call me {name}", f"chat.name:{member.id}:{name}")
    return Message("Good to know. If that's your name, I can use it.", rows=((button,),))


def to_a_stranger(gravity: Gravity) -> str:
    how = "I'm a bot, and I store nothing of yours, this message included, until you run `/start`."
    if gravity is Gravity.SELF_HARM:
        return f"{help_pointer()}\n-# {how}"
    if gravity is Gravity.SERIOUS:
        return f"I'm sorry; that sounds hard. {how}"
    return f"Hello! {how} After that we can talk."


def what_goes_to_the_model(terms: ModelTerms, member: Member | None) -> str:
    where = "on this bot's own machine" if terms.local else f"at {words.plain(terms.host)}"
    if member and not member.uses_model:
        return f"There is a language model {where}, and nothing of yours goes to it."
    titles = (
        "your window titles and the memories that fit too"
        if terms.local or (member and terms.sees_titles(member))
        else "no window titles or memories unless you opt in"
    )
    return (
        f"A language model {where} gets your chat with me, your nickname, today's figures and "
        "the names of your "
        f"apps and sites; it gets {titles}. `/settings model` changes that."
    )


def audience(shown: Audience, *, saved: bool) -> Message:
    where = " ".join(f"<#{channel}>" for channel in sorted(shown.channels)) or "every channel"
    whom = " ".join(f"<@&{role}>" for role in sorted(shown.roles)) or "everyone"
    state = (
        f"I answer mentions in {where}, from {whom}." if shown.on else "I answer no mentions in this server."
    )
    return Message(
        f"{'Saved. ' * saved}{state}\n-# In a channel I never use anyone's figures or DMs. "
        "`/chat` stays private."
    )
