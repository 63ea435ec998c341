import calendar
from dataclasses import replace

from bot.formats.zones import COMMON
from bot.messages import words
from bot.messages.chat.notices import what_goes_to_the_model
from bot.messages.help import SET_HOURS, WAYS_IN, WHICH_WAY
from bot.messages.model import GREEN, Button, ChannelMenu, Field, Menu, Message
from domain.language_model import ModelTerms
from domain.members import Member, Updates
from domain.personas import Persona
from domain.shifts import is_cut_by_day_start, works_in_quiet_hours
from domain.time import MINUTE

UPDATES = {
    Updates.NOTABLE: "a card, a summary, and a word when it matters",
    Updates.EVERY: "a card, a summary, and every quarter hour",
    Updates.CARD: "only the card and the summary",
    Updates.OFF: "nothing unless I ask",
}


JUST_TALKING = Message(
    "Then we just talk: no meter, and no prompts to track. Write to me in a DM, mention me, or use `/chat`. "
    "`/settings just_talk:False` changes your mind."
)


def _what_is_stored(title_days: int = 30) -> Field:
    return Field(
        "What I store",
        "Your Discord id and settings, your scores with the names of apps and sites, your time in study "
        "rooms, what you ask me to keep, what I learn of your habits, and my mood towards you. "
        f"Window titles and addresses stay for {title_days} days, and our chat for 30. "
        "Private windows and sites about health, money, dating or passwords lose their titles first. "
        "**The operator of this bot can read all of it.** `/data` exports or erases it.",
    )


def ask_zone(now: int, day_start: int | None) -> Message:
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


def with_unreachable_notice(message: Message, member: Member, *, in_server: bool) -> Message:
    problem = (
        f"I can't post in <#{member.channel_id}>. Let me view it, send messages and embed links there"
        if member.channel_id
        else "I can't send you DMs. Open them in this server's privacy settings"
    )
    other_ways = "your DMs (`/settings dm`), another channel" if member.channel_id else "a channel"
    notice = f"⚠️ {problem}, or have my messages go to {other_ways} or a private thread (`/settings channel`)."
    menu = ((ChannelMenu("Send my messages to…", "settings.channel"),),) if in_server else ()
    return replace(message, text=f"{notice}\n\n{message.text}".strip(), rows=(*message.rows, *menu)[:5])
