"""Asking whether somebody is still studying."""

from dataclasses import replace

from bot.messages.model import to_json
from bot.messages.rooms import rooms as messages
from bot.services.call import Call
from bot.services.speaking import speak
from domain.rooms.stays import Stay
from domain.speaking import Speech
from domain.time import HOUR
from storage import outbox
from storage.rooms import rooms


def welcome_once(call: Call, stay: Stay) -> None:
    choice = rooms.choice(call.db, call.user_id)
    if not choice.welcomed and speak(call, Speech.NOTICE, messages.welcome(stay), call.now):
        rooms.save_choice(call.db, call.user_id, choice._replace(welcomed=True))


def ask_if_due(call: Call, stay: Stay) -> Stay:
    if stay.next_ask_at is None or call.now < stay.next_ask_at:
        return stay
    if stay.asks == 0:
        speak(call, Speech.ASKED_FOR, messages.check_in(stay, call.member.zone, call.now), call.now)
    elif call.member.unreachable:
        in_the_room = to_json(messages.check_in_in_the_room(stay))
        outbox.add(call.db, call.user_id, f"{outbox.CHANNEL}:{stay.channel_id}", in_the_room, call.now + HOUR)
    return replace(stay, asks=stay.asks + 1)
