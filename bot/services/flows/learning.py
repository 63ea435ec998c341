"""Learned preferences, applied: the bot offers what a member usually chooses, and says why."""

from dataclasses import replace
from typing import Any, NamedTuple

from bot.messages.focus.voice import Voice
from bot.messages.habits.preferences import why
from bot.messages.model import Field, Message
from bot.messages.nudges import replies
from bot.services import members
from bot.services.call import Call
from bot.services.habits import preferences
from bot.services.mood.feelings import Feelings
from domain.members import Tone
from domain.nudges.arbiter import DEFAULT_GAP, LONGEST_GAP, is_ignored
from domain.nudges.experience import Experience
from domain.time import DAY, HOUR, MINUTE
from storage import chat
from storage.nudges import arbiters, sent

# What they have just set outranks what they usually choose.
SETTING_HOLDS_FOR = 12 * HOUR


class Length(NamedTuple):
    minutes: int
    note: str  # why it was offered, or what has just been learned; often empty


def length_for(call: Call, control: str, chosen: int | None, default: int, longest: int) -> Length:
    known = preferences.learned(call, control)
    suggested = min(round(float(known.value)), longest) if known else default
    if chosen is None:
        return Length(suggested, replies.offered(control, suggested, why(known)) if known else "")
    news = preferences.note_choice(call, control, suggested, chosen)
    return Length(chosen, replies.will_offer(control, chosen, why(news)) if news else "")


def gap(call: Call) -> int:
    known = preferences.learned(call, "nudge_gap")
    return round(float(known.value) * MINUTE) if known else DEFAULT_GAP


def lengthen_gap(call: Call) -> tuple[int, str]:
    """What "not now" asks for: twice the gap."""
    usual = gap(call)
    longer = min(2 * usual, max(usual, LONGEST_GAP))
    news = preferences.note_choice(call, "nudge_gap", usual // MINUTE, longer // MINUTE)
    return longer, replies.will_leave(longer, why(news)) if news else ""


def change_settings(call: Call, changes: dict[str, Any]) -> Message:
    if "tone" in changes:
        preferences.note_choice(call, "tone", call.member.tone.value, changes["tone"].value)
        arbiters.save(
            call.db, call.user_id, replace(arbiters.get(call.db, call.user_id), tone_chosen_at=call.now)
        )
    return members.change_settings(call, changes)


def voice_for_nudges(call: Call, feelings: Feelings, seed: str, *, remarks: bool) -> tuple[Voice, str]:
    """With the reason, where its tone is not the one in their settings. Only a remark needs the mood."""
    member, known = call.member, preferences.learned(call, "tone")
    speaker = feelings.speaker(seed) if remarks else None
    differs = known and str(known.value) in set(Tone) - {member.tone}
    if known and differs and call.now - arbiters.get(call.db, member.id).tone_chosen_at > SETTING_HOLDS_FOR:
        speaker = None if known.value == Tone.PLAIN else speaker
        voice = Voice(replace(member, tone=Tone(known.value)), call.persona, speaker)
        return voice, f"-# In the {known.value} tone, because {why(known)}."
    return Voice(member, call.persona, speaker), ""


def nudge_fields(call: Call) -> tuple[Field, ...]:
    recent = sent.between(call.db, call.user_id, call.now - 30 * DAY, call.now + 1)
    ignored = is_ignored(recent[::-1], chat.seen_at(call.db, call.user_id))
    return replies.learned_fields(recent, arbiters.get(call.db, call.user_id).experience, ignored=ignored)


def reset_nudges(call: Call) -> None:
    sent.forget_outcomes(call.db, call.member.id)
    arbiters.save(
        call.db, call.user_id, replace(arbiters.get(call.db, call.user_id), experience=Experience())
    )
