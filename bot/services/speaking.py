"""The one way for a personal message that nobody asked for."""

from dataclasses import replace

from bot.messages.model import Message, to_json
from bot.services.call import Call
from domain.members import Member
from domain.speaking import Speech, may_speak
from domain.time import DAY, QUARTER
from storage import blocked, facts, outbox
from storage.facts import RESTORED_AT
from storage.mood import states
from storage.nudges import arbiters

# The next quarter hour makes a word about this one untrue, and what they asked for is owed.
_FRESH_FOR = {Speech.NUDGE: QUARTER, Speech.REPORT: QUARTER, Speech.ASKED_FOR: 30 * DAY}


def destination_of(member: Member) -> str:
    return f"{outbox.CHANNEL}:{member.channel_id}" if member.channel_id else f"{outbox.DM}:{member.id}"


def serious_until(call: Call) -> int:
    mood = states.get(call.db, call.user_id)
    return mood.serious_until if mood else 0


def hushed_until(call: Call) -> int:
    return max(serious_until(call), arbiters.snoozed_until(call.db, call.user_id))


def is_welcome(call: Call, speech: Speech, nudges_today: int = 0) -> bool:
    def may_if(hushed: int) -> bool:
        return may_speak(call.member, speech, call.now, nudges_today, hushed)

    # The mood is read only where a hush would change the answer.
    return may_if(0) and (may_if(call.now + 1) or may_if(hushed_until(call)))


def speak(
    call: Call,
    speech: Speech,
    message: Message,
    due_at: int,
    *,
    nudges_today: int = 0,
    slot: str = "",
    subject: str = "",
) -> bool:
    """`due_at` is when it could first have been said."""
    member = call.member
    if not is_welcome(call, speech, nudges_today):
        return False
    # What fell due before a restore was said by the database that it replaced.
    if due_at <= int(facts.get(call.db, RESTORED_AT) or 0) or blocked.contains(call.db, member.id):
        return False
    if member.channel_id:  # several members may share it
        message = replace(message, text=f"<@{member.id}> {message.text}".strip())
        if speech is Speech.ASKED_FOR:  # a reminder that notifies nobody is of no use
            message = replace(message, ping_users=(member.id,))
    stale_at, can_wait = call.now + _FRESH_FOR.get(speech, DAY), speech is Speech.CARD_EDIT
    destination, body = destination_of(member), to_json(message)
    outbox.add(call.db, member.id, destination, body, stale_at, slot=slot, subject=subject, can_wait=can_wait)
    return True
