"""Notes what a member chooses, learns from it, and says what to offer next."""

import json
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

from bot.core import words
from bot.core.context import Context
from bot.core.documents import Lenient, Text, checked
from bot.habits.devices import When, past_instant
from bot.habits.points import context_at, context_now
from domain.habits.points import IDLE, OTHER, Power, Purpose, context_named
from domain.habits.preferences import (
    IN_MINUTES,
    OVERRIDES_KEPT,
    OWN_CONTROLS,
    WINDOW,
    Choice,
    Learned,
    beyond_caps,
    fitting,
    is_news,
    learn,
)
from domain.text import shortened, storable
from domain.time import MINUTE
from storage.habits import preferences

MAX_VALUE = 500
ContextName = Annotated[Text, Field(max_length=100)]


_POWER = {Power.AC: "plugged in", Power.BATTERY: "on battery", Power.LOW_BATTERY: "on a low battery"}
_INTENT = {Purpose.SPRINT: "in a sprint", Purpose.WORK: "in working hours", Purpose.OFF: "off duty"}


# -- Notes what a member chooses, learns from it, and says what to offer next.


def note_choice(ctx: Context, control: str, suggested: Any, chosen: Any) -> Learned | None:
    """For a choice that they stated, also the one suggested. Returns what it has newly taught."""
    before, after = _note(ctx, Choice(control, context_now(ctx), ctx.now, suggested, chosen))
    return after if after and is_news(before, after) and chosen != suggested else None


def revise_choice(ctx: Context, control: str, at: int, suggested: Any, chosen: Any) -> Learned | None:
    """As `note_choice`, in place of what they chose at that time, and in the circumstances just before it."""
    preferences.remove_choice_at(ctx.db, ctx.user_id, control, at)
    before, after = _note(ctx, Choice(control, context_at(ctx, at - 1).name, at, suggested, chosen))
    return after if after and is_news(before, after) and after.value == chosen else None


def learned(ctx: Context, control: str) -> Learned | None:
    """For the present context. Lengths are whole minutes, from one to a week's."""
    known = preferences.of_control(ctx.db, ctx.user_id, control)
    return fitting(known, context_at(ctx, ctx.now)) if known else None


def take_override(ctx: Context, read: Choice) -> dict[str, Any]:
    choice = replace(read, context=read.context or context_at(ctx, read.at).name)
    _, after = _note(ctx, choice)
    return {"accepted": 1, "context": choice.context, "learned": after and _as_json(after)}


def preferences_as_json(ctx: Context) -> dict[str, Any]:
    return {"preferences": [_as_json(each) for each in preferences.of_member(ctx.db, ctx.user_id)]}


def relearn(ctx: Context, control: str, context: str) -> tuple[Learned | None, Learned | None]:
    """Returns what held before, and what holds now."""
    before = preferences.get(ctx.db, ctx.user_id, control, context)
    after = learn(before, preferences.choices_since(ctx.db, ctx.user_id, control, context, ctx.now - WINDOW))
    if after and after is not before:
        preferences.save(ctx.db, ctx.user_id, after)
        if before is None:
            hold_caps(ctx)
    return before, after


def hold_caps(ctx: Context) -> None:
    preferences.remove(ctx.db, ctx.user_id, beyond_caps(preferences.of_member(ctx.db, ctx.user_id)))


def _note(ctx: Context, choice: Choice) -> tuple[Learned | None, Learned | None]:
    serial = preferences.next_serial(ctx.db, ctx.member.id, choice)
    preferences.add_choice(ctx.db, ctx.user_id, replace(choice, serial=serial))
    preferences.trim_choices(ctx.db, ctx.user_id, OVERRIDES_KEPT)
    return relearn(ctx, choice.control, choice.context)


def _as_json(known: Learned) -> dict[str, Any]:
    return {
        "control": known.control,
        "context": known.context,
        "value": known.value,
        "confidence": round(known.confidence, 4),
        "occurrences": known.occurrences,
    }


# -- The body of `POST /v1/overrides`.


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
    if length > MAX_VALUE:
        raise ValueError(f"is longer than the limit of {MAX_VALUE} characters, as JSON")
    return _cleaned(value)


def _name(name: str) -> str:
    if not name:
        raise ValueError("is empty")
    return name


Value = Annotated[Any, AfterValidator(_read_value)]
ControlName = Annotated[ContextName, AfterValidator(_name)]


class _Body(Lenient):
    control: ControlName
    suggested: Value = None  # null where nothing was
    chosen: Value
    context: ContextName = ""
    at: When = None


def read_override(document: object, zone: str, now: int) -> Choice:
    """Its context is empty where the sender named none."""
    body = checked(_Body, document, context=zone)
    return Choice(body.control, body.context, past_instant(body.at, now), body.suggested, body.chosen)


class OfferedLength(NamedTuple):
    minutes: int
    note: str  # why it was offered, or what has just been learned; often empty


def length_for(ctx: Context, control: str, chosen: int | None, default: int, longest: int) -> OfferedLength:
    known = learned(ctx, control)
    suggested = min(round(float(known.value)), longest) if known else default
    if chosen is None:
        return OfferedLength(suggested, offered(control, suggested, why(known)) if known else "")
    news = note_choice(ctx, control, suggested, chosen)
    return OfferedLength(chosen, will_offer(control, chosen, why(news)) if news else "")


# -- A learned preference in words.


_WORKLOADS = {
    "code": "coding",
    "office": "office work",
    "design": "design work",
    "study": "studying",
    "social": "social media",
    "productive": "other work",
    "distracting": "distractions",
}


def why(learned: Learned) -> str:
    """A clause: "you chose that 4 out of 5 times on battery in working hours"."""
    return f"you chose that {_how_often(learned)} {_circumstances(learned.context)}"


def line(learned: Learned) -> str:
    evidence = f"{_how_often(learned)} {_circumstances(learned.context)}"
    return (
        f"{control_name(learned.control)}: **{_value_in_words(learned)}**, {evidence} "
        f"({learned.confidence:.0%})"
    )


def control_name(control: str) -> str:
    return control.replace("_", " ").capitalize() if control in OWN_CONTROLS else _quoted(control)


def workload_name(workload: str) -> str:
    return _WORKLOADS.get(workload) or _quoted(workload)


def _how_often(learned: Learned) -> str:
    if learned.occurrences == learned.out_of:
        return words.counted(learned.occurrences, "time")
    return f"{learned.occurrences:,} out of {learned.out_of:,} times"


def _circumstances(name: str) -> str:
    context = context_named(name)
    if context is None:
        return f"in {_quoted(name)}"
    after = "" if context.workload in (IDLE, OTHER) else f", after {workload_name(context.workload)}"
    return f"{_POWER.get(context.power, '')} {_INTENT[context.intent]}{after}".strip()


def _value_in_words(learned: Learned) -> str:
    value = learned.value
    text = _quoted(
        value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
    )
    return f"{text} min" if learned.control in IN_MINUTES and type(value) in (int, float) else text


def _quoted(text: str) -> str:
    return words.plain(shortened(text, 40))


def offered(control: str, minutes: int, why: str) -> str:
    return f"-# {_length(control, minutes).capitalize()}, because {why}."


def will_offer(control: str, minutes: int, why: str) -> str:
    return f"-# From now on I'll offer {_length(control, minutes)}: {why}."


def _length(control: str, minutes: int) -> str:
    what = control.removesuffix("_length")
    return f"a {what} of {words.duration(minutes * MINUTE)}" if minutes else f"no {what}"
