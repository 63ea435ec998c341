"""Notes what a member chooses, learns from it, and says what to offer next."""

from dataclasses import replace
from typing import Any

from bot.services.call import Call
from bot.services.habits.context import context_at, context_now
from domain.habits.preferences import (
    OVERRIDES_KEPT,
    WINDOW,
    Choice,
    Learned,
    beyond_caps,
    fitting,
    is_news,
    learn,
)
from storage.habits import overrides, preferences


def note_choice(call: Call, control: str, suggested: Any, chosen: Any) -> Learned | None:
    """For a choice that they stated, also the one suggested. Returns what it has newly taught."""
    before, after = _note(call, Choice(control, context_now(call), call.now, suggested, chosen))
    return after if after and is_news(before, after) and chosen != suggested else None


def revise_choice(call: Call, control: str, at: int, suggested: Any, chosen: Any) -> Learned | None:
    """As `note_choice`, in place of what they chose at that time, and in the circumstances just before it."""
    overrides.remove_at(call.db, call.user_id, control, at)
    before, after = _note(call, Choice(control, context_at(call, at - 1).name, at, suggested, chosen))
    return after if after and is_news(before, after) and after.value == chosen else None


def learned(call: Call, control: str) -> Learned | None:
    """For the present context. Lengths are whole minutes, from one to a week's."""
    known = preferences.of_control(call.db, call.user_id, control)
    return fitting(known, context_at(call, call.now)) if known else None


def take_override(call: Call, read: Choice) -> dict[str, Any]:
    choice = replace(read, context=read.context or context_at(call, read.at).name)
    _, after = _note(call, choice)
    return {"accepted": 1, "context": choice.context, "learned": after and _as_json(after)}


def preferences_as_json(call: Call) -> dict[str, Any]:
    return {"preferences": [_as_json(each) for each in preferences.of_member(call.db, call.user_id)]}


def relearn(call: Call, control: str, context: str) -> tuple[Learned | None, Learned | None]:
    """Returns what held before, and what holds now."""
    before = preferences.get(call.db, call.user_id, control, context)
    after = learn(before, overrides.since(call.db, call.user_id, control, context, call.now - WINDOW))
    if after and after is not before:
        preferences.save(call.db, call.user_id, after)
        if before is None:
            hold_caps(call)
    return before, after


def hold_caps(call: Call) -> None:
    preferences.remove(call.db, call.user_id, beyond_caps(preferences.of_member(call.db, call.user_id)))


def _note(call: Call, choice: Choice) -> tuple[Learned | None, Learned | None]:
    serial = overrides.next_serial(call.db, call.member.id, choice)
    overrides.add(call.db, call.user_id, replace(choice, serial=serial))
    overrides.trim(call.db, call.user_id, OVERRIDES_KEPT)
    return relearn(call, choice.control, choice.context)


def _as_json(known: Learned) -> dict[str, Any]:
    return {
        "control": known.control,
        "context": known.context,
        "value": known.value,
        "confidence": round(known.confidence, 4),
        "occurrences": known.occurrences,
    }
