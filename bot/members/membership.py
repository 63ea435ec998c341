"""Saving a member's settings, and sending them a message that they did not ask for."""

from dataclasses import replace

from bot.core import hooks
from bot.core.context import Context
from bot.core.messages import Message, to_json
from domain.members import Member, Speech, may_speak
from domain.time import DAY, QUARTER
from storage import coach, facts, members, outbox
from storage import mood as stored_mood
from storage.facts import RESTORED_AT

# The next quarter hour makes a word about this one untrue, and what they asked for is owed.
_FRESH_FOR = {Speech.NUDGE: QUARTER, Speech.REPORT: QUARTER, Speech.ASKED_FOR: 30 * DAY}


def has_started(ctx: Context) -> bool:
    return members.exists(ctx.db, ctx.user_id)


def present(ctx: Context) -> Member:
    return ctx.member


def save_settings(ctx: Context, new: Member) -> None:
    hooks.before_settings_change.run(ctx, new)
    members.record_privacy_choices(ctx.db, ctx.now, ctx.member, new)
    members.save(ctx.db, new)


# -- The one way for a personal message that nobody asked for.


def destination_of(member: Member) -> str:
    return f"{outbox.CHANNEL}:{member.channel_id}" if member.channel_id else f"{outbox.DM}:{member.id}"


def serious_until(ctx: Context) -> int:
    mood = stored_mood.get(ctx.db, ctx.user_id)
    return mood.serious_until if mood else 0


def hushed_until(ctx: Context) -> int:
    return max(serious_until(ctx), coach.snoozed_until(ctx.db, ctx.user_id))


def is_welcome(ctx: Context, speech: Speech, nudges_today: int = 0) -> bool:
    def may_if(hushed: int) -> bool:
        return may_speak(ctx.member, speech, ctx.now, nudges_today, hushed)

    # The mood is read only where a hush would change the answer.
    return may_if(0) and (may_if(ctx.now + 1) or may_if(hushed_until(ctx)))


def speak(
    ctx: Context,
    speech: Speech,
    message: Message,
    due_at: int,
    *,
    nudges_today: int = 0,
    slot: str = "",
    subject: str = "",
) -> bool:
    """`due_at` is when it could first have been said."""
    member = ctx.member
    if not is_welcome(ctx, speech, nudges_today):
        return False
    # What fell due before a restore was said by the database that it replaced.
    if due_at <= int(facts.get(ctx.db, RESTORED_AT) or 0) or members.is_blocked(ctx.db, member.id):
        return False
    if member.channel_id:  # several members may share it
        message = replace(message, text=f"<@{member.id}> {message.text}".strip())
        if speech is Speech.ASKED_FOR:  # a reminder that notifies nobody is of no use
            message = replace(message, ping_users=(member.id,))
    stale_at, can_wait = ctx.now + _FRESH_FOR.get(speech, DAY), speech is Speech.CARD_EDIT
    destination, body = destination_of(member), to_json(message)
    outbox.add(ctx.db, member.id, destination, body, stale_at, slot=slot, subject=subject, can_wait=can_wait)
    return True
