"""`/start` and `/settings`."""

import calendar
from dataclasses import replace
from typing import Any

from bot.core import words
from bot.core.context import Context
from bot.core.messages import GREEN, Button, Field, Menu, Message
from bot.core.replies import what_goes_to_the_model
from bot.habits import preferences
from bot.help.guide import SET_HOURS, WAYS_IN, WHICH_WAY
from bot.members.membership import destination_of, save_settings
from bot.text.zones import COMMON
from domain.members import (
    NEVER,
    Hours,
    Member,
    ModelTerms,
    Updates,
    day_start_for,
    is_cut_by_day_start,
    sleeps_at_day_start,
    works_in_quiet_hours,
)
from domain.refusal import Refusal
from domain.time import MINUTE
from domain.voice import Persona
from storage import coach, members, outbox
from storage.focus import days

JUST_TALKING = Message(
    "Then we just talk: no meter, and no prompts to track. Write to me in a DM, mention me, or use `/chat`. "
    "`/settings just_talk:False` changes your mind."
)


def ask_zone(ctx: Context, day_start: int | None) -> Message:
    if member := members.get(ctx.db, ctx.user_id):
        return welcome(member, ctx.now, again=True)
    return _zone_question(ctx.now, day_start)


def start(ctx: Context, zone: str | None, day_start: int | None, *, told: bool = False) -> Message:
    """Opts in. For somebody who is in already, it changes only what was given."""
    known = members.get(ctx.db, ctx.user_id)
    member = known or (Member(ctx.user_id, ctx.now, zone) if zone else ctx.member)
    member = replace(
        member, zone=zone or member.zone, day_start=member.day_start if day_start is None else day_start
    )
    if known:
        save_settings(ctx, member)
    else:
        members.save(ctx.db, member)
    return welcome(member, ctx.now, again=known is not None, told=told)


def show_settings(ctx: Context) -> Message:
    return settings(ctx.member, ctx.persona, ctx.installation.model)


def apply_settings(ctx: Context, changes: dict[str, Any]) -> Message:
    old, terms, changes = ctx.member, ctx.installation.model, dict(changes)
    if "persona" in changes:
        changes["persona"] = _persona_id(ctx, changes["persona"])
    if "shares_titles" in changes:
        changes["titles_may_go_to"] = terms.host if changes.pop("shares_titles") and terms else ""
    new = replace(old, **changes)
    if "channel_id" in changes:
        new = replace(new, unreachable=False)
        if new.channel_id != old.channel_id:  # they may be leaving that place because others read it
            outbox.remove_all(ctx.db, old.id, destination_of(old))
    save_settings(ctx, new)
    return settings(new, ctx.installation.personas.get(new.persona), terms, _saved_note(ctx, old, new))


def set_hours(ctx: Context, working: Hours, sleep: Hours, rest_days: frozenset[int]) -> Message:
    """Works out the start of their day, which few would think of changing."""
    old = ctx.member
    new = replace(old, working_hours=working, quiet_hours=sleep, rest_days=rest_days)
    sleep_has_moved = sleep not in (old.quiet_hours, NEVER)
    if is_cut_by_day_start(new) or (sleep_has_moved and not sleeps_at_day_start(new)):
        new = replace(new, day_start=day_start_for(sleep))
    save_settings(ctx, new)
    return hours_set(new, _saved_note(ctx, old, new))


def _saved_note(ctx: Context, old: Member, new: Member) -> str:
    today = days.last_begun_by(ctx.db, ctx.user_id, ctx.now)
    return saved_note(old, new, today_is_scored=today is not None and today.end > ctx.now)


def choose_to_just_talk(ctx: Context) -> Message:
    save_settings(ctx, replace(ctx.member, just_talk=True))
    return JUST_TALKING


def _persona_id(ctx: Context, typed: str) -> str:
    personas = ctx.installation.personas.by_id
    for persona in personas.values():
        if typed.strip().lower() in (persona.id, persona.name.lower()):
            return persona.id
    raise Refusal(f'There is no persona "{typed}". There are: {", ".join(personas)}.')


def change_settings(ctx: Context, changes: dict[str, Any]) -> Message:
    if "tone" in changes:
        preferences.note_choice(ctx, "tone", ctx.member.tone.value, changes["tone"].value)
        coach.save_arbiter(
            ctx.db, ctx.user_id, replace(coach.get_arbiter(ctx.db, ctx.user_id), tone_chosen_at=ctx.now)
        )
    return apply_settings(ctx, changes)


UPDATES = {
    Updates.NOTABLE: "a card, a summary, and a word when it matters",
    Updates.EVERY: "a card, a summary, and every quarter hour",
    Updates.CARD: "only the card and the summary",
    Updates.OFF: "nothing unless I ask",
}


def _what_is_stored(title_days: int = 30) -> Field:
    return Field(
        "What I store",
        "Your Discord id and settings, your scores with the names of apps and sites, your time in study "
        "rooms, what you ask me to keep, what I learn of your habits, and my mood towards you. "
        f"Window titles and addresses stay for {title_days} days, and our chat for 30. "
        "Private windows and sites about health, money, dating or passwords lose their titles first. "
        "**The operator of this bot can read all of it.** `/data` exports or erases it.",
    )


def _zone_question(now: int, day_start: int | None) -> Message:
    start = "" if day_start is None else day_start
    options = tuple((f"{words.clock_time(now, zone)} · {words.city(zone)}", zone) for zone in COMMON)
    return Message(
        title="Which time zone are you in?",
        body="I need it to know when your day begins. Choosing one opts you in; until then I store nothing.",
        fields=(_what_is_stored(),),
        rows=(
            (Menu("Pick a city that shares your time", f"start.pick:{start}", options),),
            (Button("Type another city", f"start.form:{start}"),),
        ),
    )


def welcome(member: Member, now: int, *, again: bool, told: bool = False) -> Message:
    """`told` where they have just read what is stored."""
    return Message(
        title="You're already in" if again else "You're in",
        body=(
            f"It is {words.clock_time(now, member.zone)} for you ({words.plain(member.zone)}), and your day "
            f"starts at {member.day_start:02}:00. I score each quarter hour from 1 to 10, "
            "and a meter follows those scores through the day."
        ),
        fields=(
            *(() if told else (_what_is_stored(member.title_days),)),
            Field("Your hours", _hours(member)),
            Field("Next: how do I see your day?", WHICH_WAY),
        ),
        colour=GREEN,
        rows=(WAYS_IN, (SET_HOURS, Button("I just want to talk", "settings.just_talk"))),
    )


def rest_days(member: Member) -> str:
    return ", ".join(calendar.day_abbr[day] for day in sorted(member.rest_days)) or "none"


def _hours(member: Member) -> str:
    return (
        f"The meter can fall in your working hours: **{words.hours(member.working_hours)}**\n"
        f"Quiet hours: **{words.hours(member.quiet_hours)}**\nRest days: **{rest_days(member)}**"
    )


def hours_set(member: Member, note: str) -> Message:
    text = f"{note}\n{_hours(member)}"
    if member.day_start:
        text += (
            f"\nYour day starts at **{member.day_start:02}:00**, so a night belongs to the "
            "day on which it began."
        )
    return Message(text, rows=((SET_HOURS,),) if is_cut_by_day_start(member) else ())


def settings(member: Member, persona: Persona, model: ModelTerms | None, note: str = "") -> Message:
    shown = {
        "Time zone": words.plain(member.zone),
        "Day starts": f"{member.day_start:02}:00",
        "Daily goal": words.duration(member.goal_minutes * MINUTE) if member.goal_minutes else "none",
        "Working hours": words.hours(member.working_hours),
        "Rest days": rest_days(member),
        "Quiet hours": words.hours(member.quiet_hours),
        "Persona": words.plain(persona.name),
        "Tone": member.tone.value,
        "Nickname": words.plain(member.nickname) or "none",
        "Messages go to": f"<#{member.channel_id}>" if member.channel_id else "your DMs",
        "Daily cap": words.counted(member.daily_cap, "nudge"),
    }
    return Message(
        text=note,
        title="Your settings",
        fields=(
            *(Field(name, value, inline=True) for name, value in shown.items()),
            Field("Messages", "none: we just talk" if member.just_talk else UPDATES[member.updates]),
            Field("Language model", what_goes_to_the_model(model, member) if model else "This bot has none."),
        ),
        footer="Change any of these with the options of /settings. What I store is under /data privacy.",
        rows=() if member.just_talk else ((SET_HOURS,),),
    )


def saved_note(old: Member, new: Member, *, today_is_scored: bool) -> str:
    def shape_of_day(member: Member) -> tuple[object, ...]:
        return (
            member.zone,
            member.day_start,
            member.goal_minutes,
            member.working_hours,
            member.rest_days,
            member.persona,
        )

    note = "Saved."
    if today_is_scored and shape_of_day(old) != shape_of_day(new):
        note += (
            " Today keeps the hours, goal and scoring that it began with; the new ones apply "
            "from your next day."
        )
    if is_cut_by_day_start(new) and not is_cut_by_day_start(old):
        note += (
            f"\n⚠️ Your day starts at {new.day_start:02}:00, which cuts each shift in two. **Set my hours** "
            "moves that into your sleep."
        )
    if works_in_quiet_hours(new) and not works_in_quiet_hours(old):
        note += (
            f"\n⚠️ You mostly work in your quiet hours, {words.hours(new.quiet_hours)}, when I send nothing."
        )
    if new.channel_id and new.channel_id != old.channel_id:
        note += f" Everyone who can read <#{new.channel_id}> will see your meter and the names of your apps."
    return note
