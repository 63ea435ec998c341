"""Records what a member chooses, learns preferences from it, and offers them next time."""

import json
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

from bot.core.context import Context
from bot.core.documents import LenientModel, Text, validate
from bot.habits import messages
from bot.habits.devices import OptionalTimestamp, past_instant
from bot.habits.points import context_at
from domain.habits.preferences import (
    OVERRIDES_KEPT,
    WINDOW,
    Choice,
    Learned,
    best_match,
    beyond_caps,
    has_changed,
    learn,
)
from domain.text import storable
from storage.habits import preferences

MAX_VALUE_LENGTH = 500
ContextName = Annotated[Text, Field(max_length=100)]


class OfferedLength(NamedTuple):
    minutes: int
    note: str  # why it was offered, or what has just been learned; often empty


def pick_length(ctx: Context, control: str, chosen: int | None, default: int, longest: int) -> OfferedLength:
    """Records and returns the chosen length. Without one, it returns the learned length or the default."""
    known = current(ctx, control)
    suggested = min(round(float(known.value)), longest) if known else default
    if chosen is None:
        return OfferedLength(suggested, messages.offered(suggested, known) if known else "")
    learned = record_choice(ctx, control, suggested, chosen)
    return OfferedLength(chosen, messages.will_offer(chosen, learned) if learned else "")


def current(ctx: Context, control: str) -> Learned | None:
    """The learned preference that applies now, if any. A length is in whole minutes, a week's at most."""
    known = preferences.of_control(ctx.db, ctx.user_id, control)
    return best_match(known, context_at(ctx, ctx.now)) if known else None


def record_choice(ctx: Context, control: str, suggested: Any, chosen: Any) -> Learned | None:
    """Records a stated choice, even if it is the suggested one. Returns a preference that it newly taught."""
    choice = Choice(control, context_at(ctx, ctx.now).name, ctx.now, suggested, chosen)
    before, after = _add_choice(ctx, choice)
    return after if after and has_changed(before, after) and chosen != suggested else None


def revise_choice(ctx: Context, control: str, at: int, suggested: Any, chosen: Any) -> Learned | None:
    """As `record_choice`, but replaces the choice made at `at`, in the context just before it."""
    preferences.remove_choice_at(ctx.db, ctx.user_id, control, at)
    before, after = _add_choice(ctx, Choice(control, context_at(ctx, at - 1).name, at, suggested, chosen))
    return after if after and has_changed(before, after) and after.value == chosen else None


def record_posted_choice(ctx: Context, posted: Choice) -> dict[str, Any]:
    """Records a choice that another program has posted, and returns the response's body."""
    choice = replace(posted, context=posted.context or context_at(ctx, posted.at).name)
    _, after = _add_choice(ctx, choice)
    return {"accepted": 1, "context": choice.context, "learned": after and _as_json(after)}


def preferences_as_json(ctx: Context) -> dict[str, Any]:
    return {"preferences": [_as_json(each) for each in preferences.of_member(ctx.db, ctx.user_id)]}


def _as_json(known: Learned) -> dict[str, Any]:
    return {
        "control": known.control,
        "context": known.context,
        "value": known.value,
        "confidence": round(known.confidence, 4),
        "occurrences": known.occurrences,
    }


def _add_choice(ctx: Context, choice: Choice) -> tuple[Learned | None, Learned | None]:
    serial = preferences.next_serial(ctx.db, ctx.member.id, choice)
    preferences.add_choice(ctx.db, ctx.user_id, replace(choice, serial=serial))
    preferences.trim_choices(ctx.db, ctx.user_id, OVERRIDES_KEPT)
    return relearn(ctx, choice.control, choice.context)


def relearn(ctx: Context, control: str, context: str) -> tuple[Learned | None, Learned | None]:
    """Learns again from the recent choices. Returns the preference before and after."""
    before = preferences.get(ctx.db, ctx.user_id, control, context)
    after = learn(before, preferences.choices_since(ctx.db, ctx.user_id, control, context, ctx.now - WINDOW))
    if after and after is not before:
        preferences.save(ctx.db, ctx.user_id, after)
        if before is None:
            enforce_caps(ctx)
    return before, after


def enforce_caps(ctx: Context) -> None:
    preferences.remove(ctx.db, ctx.user_id, beyond_caps(preferences.of_member(ctx.db, ctx.user_id)))


# The body of `POST /v1/overrides`


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def _read_value(value: Any) -> Any:
    try:
        length = len(json.dumps(value, allow_nan=False, ensure_ascii=False))
    except ValueError:
        raise ValueError("must hold only finite numbers") from None
    if length > MAX_VALUE_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_VALUE_LENGTH} characters, as JSON")
    return _cleaned(value)


def _check_not_empty(name: str) -> str:
    if not name:
        raise ValueError("is empty")
    return name


Value = Annotated[Any, AfterValidator(_read_value)]
ControlName = Annotated[ContextName, AfterValidator(_check_not_empty)]


class OverrideBody(LenientModel):
    control: ControlName
    suggested: Value = None  # null where nothing was
    chosen: Value
    context: ContextName = ""
    at: OptionalTimestamp = None


def read_override(document: object, zone: str, now: int) -> Choice:
    """Reads the posted choice. Its context is empty if the sender named none."""
    body = validate(OverrideBody, document, context=zone)
    return Choice(body.control, body.context, past_instant(body.at, now), body.suggested, body.chosen)
