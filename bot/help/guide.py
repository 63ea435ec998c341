"""`/help`: a member's next step, and every command by topic."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.core import words
from bot.core.actions import Reading, Request, action, intent
from bot.core.context import Context
from bot.core.messages import GET_STARTED, Button, Control, Field, Menu, Message, Style
from bot.focus import corrections
from bot.sources.recipes import GET_THE_FORWARDER
from domain.focus.categories import Category
from domain.refusal import Refusal
from domain.sources import Source, SourceKind
from domain.time import QUARTER, quarter_of
from storage import members, rooms, sources, sprints
from storage.focus import days, intervals

# What these send proves no minutes.
_NEVER_SCORED = (SourceKind.GITHUB,)
_DAYS_LOOKED_AT = 3

_INTRO = "I'm a bot that scores each quarter hour of your day and tells you how it is going."
_BACK = Button("◀ My next step", "help.next")
_LOG = Button("Log what I just did", "help.log_form", Style.PRIMARY)
_SPRINT = Button("Start a sprint", "sprint.start:")
_NO_INSTALL = Button("Only Discord", "help.discord")
_TODAY = Button("See my day", "focus.day:today", Style.PRIMARY)

_LOOPBACK = "⚠️ My address works only on my own machine, until my operator gives me a public one."

SET_HOURS = Button("Set my hours", "settings.hours_form")
WHICH_WAY = (
    "A **computer** reports its windows, and a **phone** the apps that you choose. With **only Discord** "
    "there is nothing to install, and your first score is a minute away."
)


# -- Works out where a member stands on the way to a first score.


def next_step(ctx: Context, server_id: int | None = None) -> Message:
    member = members.get(ctx.db, ctx.user_id)
    if member is None:
        return FOR_STRANGERS
    if member.just_talk:
        return FOR_TALKERS
    own = [each for each in sources.of_member(ctx.db, member.id) if each.kind not in _NEVER_SCORED]
    heard = any(source.heard_at for source in own)
    if _has_a_score(ctx) and (heard or not own):
        return under_way(rooms.of_server(ctx.db, server_id) if server_id else [], has_source=heard)
    if own and not heard:
        newest = max(own, key=lambda source: source.created_at)
        return waiting_for(newest, loopback=ctx.installation.loopback)
    if sprint := sprints.running(ctx.db, member.id):
        return in_a_first_sprint(sprint.end, member.zone)
    if heard or rooms.get_stay(ctx.db, member.id):
        because = "Your activity reaches me." if heard else "Your time in the study room counts."
        return score_is_coming(because, quarter_of(ctx.now) + QUARTER, member.zone)
    return CHOOSE_A_WAY


def only_discord(ctx: Context, server_id: int | None) -> Message:
    return _only_discord_message(rooms.of_server(ctx.db, server_id) if server_id else None)


def topic(ctx: Context, key: str, commands: Mapping[str, str]) -> Message:
    if key not in TOPICS:
        raise Refusal("That menu is from another version of me. Run `/help` again.")
    member = members.get(ctx.db, ctx.user_id)
    return topic_page(key, commands, just_talk=member is not None and member.just_talk)


def _has_a_score(ctx: Context) -> bool:
    """Somebody with several days of data is no newcomer, whatever the last of them hold."""
    last = days.last_begun_by(ctx.db, ctx.user_id, ctx.now)
    recent = days.newest(ctx.db, ctx.user_id, last.date, _DAYS_LOOKED_AT) if last else []
    return len(recent) == _DAYS_LOOKED_AT or any(
        each.score for day in recent for each in intervals.between(ctx.db, ctx.user_id, day.start, day.end)
    )


# -- The form that gets a newcomer a first score.


def log_time(ctx: Context, activity: str, length: int) -> Message:
    return with_the_way_to_the_day(
        corrections.log_time(ctx, activity, length, Category.PRODUCTIVE, None, None)
    )


# -- `/help`: a member's next step, and every command by topic.


class HelpTopic(NamedTuple):
    name: str
    commands: str  # whole groups or single commands; the longer name decides
    intro: str = ""
    tracks: bool = False


TOPICS = {
    "day": HelpTopic(
        "Your day and its scores",
        "focus, rule",
        "A quarter hour with at least 7.5 active minutes gets 1 to 10: productive time raises it, and "
        "distracting time lowers it. No data is never a bad score. The meter starts each day at 50 and heads "
        "for ten times your recent scores. Outside your working hours it can only rise.",
        tracks=True,
    ),
    "work": HelpTopic("Sprints, tasks and nudges", "focus sprint, task, snooze, habits", tracks=True),
    "together": HelpTopic(
        "Study rooms and leaderboards",
        "focus room, focus leaderboard, server rooms",
        "Time in a study room counts as focus. `/focus sprint shared:True` lets a channel sprint with you.",
        tracks=True,
    ),
    "sources": HelpTopic("Computers, phones and editors", "source, battery", tracks=True),
    "talk": HelpTopic("Talking, and my mood", "chat, newchat, mood", "Write to me in a DM, or mention me."),
    "memory": HelpTopic(
        "Memories and reminders",
        "memory, remind, reminders",
        "Saying “remember that…” or “remind me…” works too, and so does **Remember this** "
        "in a message's menu.",
    ),
    "world": HelpTopic("Your world", "world, checkpoint", "An island that grows as you do."),
    "you": HelpTopic("Settings and your data", "start, help, settings, status, data"),
    "deals": HelpTopic("For managers: sponsorships", "campaign, deal, server deals, server token"),
    "running": HelpTopic("For moderators and my owner", "server, admin"),
}
_TOPIC_OF = {name: key for key, topic in TOPICS.items() for name in topic.commands.split(", ")}
_STEPS_OF = {
    SourceKind.ACTIVITYWATCH: f"{GET_THE_FORWARDER}\n"
    "3. Run the `daykeeper forward` line that I showed you.\n"
    "Without step 2, export your data in ActivityWatch and give the file to `/data import`.",
    SourceKind.PHONE: "Make the two automations that I showed you, then open the app that they watch.",
}
WAYS_IN = (
    Button("Connect my computer", "source.connect", Style.PRIMARY),
    Button("Connect my phone", "source.connect:phone", Style.PRIMARY),
    replace(_NO_INSTALL, style=Style.PRIMARY),
)


def _menu(*, just_talk: bool) -> tuple[Control, ...]:
    options = tuple((topic.name, key) for key, topic in TOPICS.items() if not (just_talk and topic.tracks))
    return (Menu("All commands, by topic…", "help.topic", options),)


def _step(body: str, *buttons: Button, just_talk: bool = False) -> Message:
    return Message(title="Daykeeper", body=body, rows=(buttons, _menu(just_talk=just_talk)))


FOR_STRANGERS = _step(
    f"{_INTRO} I also run sprints and study rooms, keep reminders, and chat.\n\n"
    "**Start here:** press the button, or run `/start`. Until then I store nothing about you.",
    GET_STARTED,
)
FOR_TALKERS = _step(
    "I'm a bot with moods, and we just talk: write to me in a DM, mention me, or use `/chat`. Say "
    "“remember that…” or “remind me…”, and I will.\n\n`/settings` has my persona and your nickname, and "
    "`/data` shows, exports or erases what I store.",
    Button("See my world", "world.show"),
    just_talk=True,
)
CHOOSE_A_WAY = _step(f"{_INTRO}\n\n**Next:** choose how I see your day. {WHICH_WAY}", *WAYS_IN)


def waiting_for(source: Source, *, loopback: bool) -> Message:
    problem = f"I haven't heard from **{words.plain(source.name)}** yet."
    if source.failure:
        problem = f"**{words.plain(source.name)}** reached me, but `/source list` shows an error."
    lines = [
        f"**Next:** finish connecting. {problem}",
        _STEPS_OF.get(source.kind, "Follow the steps that I showed you."),
        _LOOPBACK if loopback and source.kind is not SourceKind.CHANNEL else "",
        "\nMeanwhile, **Only Discord** gets you scores with no set-up. `/source revoke` gives this up.",
    ]
    again = Button("Show the steps, with a new token", f"source.renew:{source.id}", Style.PRIMARY)
    return _step("\n".join(filter(None, lines)), again, _NO_INSTALL)


def score_is_coming(because: str, due_at: int, zone: str) -> Message:
    return _step(
        f"**Next:** carry on. {because} A quarter hour gets a score once it has ended, if I saw half of it. "
        f"This one ends at {words.clock_time(due_at, zone)}.",
        _TODAY,
        replace(_LOG, style=Style.PLAIN),
    )


def in_a_first_sprint(end: int, zone: str) -> Message:
    return _step(
        f"**Next:** carry on. Your sprint ends at {words.clock_time(end, zone)}. I'll ask how it went, and "
        "your answer becomes your first score.",
        Button("My sprint", "sprint.mine"),
    )


def under_way(rooms: Sequence[int], *, has_source: bool) -> Message:
    more = (
        ""
        if has_source
        else " `/source add` connects a computer or a phone, which then report by themselves."
    )
    more += f"\n\n📚 {_join(rooms)}" if rooms else ""
    return _step(
        f"{_INTRO}\n\n**You're set up.** `/focus today` has your meter and timeline, and `/focus week` your "
        f"week. `/settings` changes your goal and how much I say.{more}",
        _TODAY,
        _SPRINT,
        replace(_LOG, style=Style.PLAIN),
        SET_HOURS,
    )


def _join(rooms: Sequence[int]) -> str:
    return f"Join {' or '.join(f'<#{each}>' for each in rooms[:3])}, and your time there counts as focus."


def _only_discord_message(rooms: Sequence[int] | None) -> Message:
    """`rooms` are those of the server in which they ask; None in a DM."""
    if rooms:
        room = _join(rooms)
    else:
        where = "`/help` in a server names its rooms." if rooms is None else "This server has none yet."
        room = f"Time in one counts as focus. {where} A manager makes one with `/server rooms`."
    return Message(
        title="With only Discord",
        fields=(
            Field(
                "Log it afterwards", "Reading, a lecture, a shift. It is scored at once. Also `/focus log`."
            ),
            Field("Sprint", "Work against the clock, then tell me how it went. Also `/focus sprint`."),
            Field("Sit in a study room", room),
        ),
        rows=((_LOG, _SPRINT),),
    )


def with_the_way_to_the_day(logged: Message) -> Message:
    return replace(logged, rows=((_TODAY, *(control for row in logged.rows for control in row)),))


def topic_page(key: str, commands: Mapping[str, str], *, just_talk: bool) -> Message:
    """`commands` are the bot's own, with their descriptions, so that no list here can fall behind."""
    topic = TOPICS[key]
    lines = [
        f"`/{name}` {description}"
        for name, description in commands.items()
        if (_TOPIC_OF.get(name) or _TOPIC_OF.get(name.split()[0], "you")) == key
    ]
    body = "\n".join([topic.intro, "", *lines]).strip()
    return Message(title=topic.name, body=body, rows=((_BACK,), _menu(just_talk=just_talk)))


def things_to_say(*, just_talk: bool) -> str:
    tracked = "" if just_talk else " “start a 25 minute sprint”, “how long did I focus last week?”,"
    return (
        f"Say what you'd like: “remind me at 5 to call mum”, “add a task: email my tutor”,{tracked} "
        "“remember that my locker code is 4417”, or “cancel that”."
    )


@action("help", changes=False)
def show_help(ctx: Context, public: bool = False, server_id: int | None = None) -> Message:
    examples = things_to_say(just_talk=ctx.member.just_talk and not public)
    return (
        Message(f"{examples} `/help` has more.")
        if public
        else replace(next_step(ctx, server_id), text=examples)
    )


@intent("help", "Help", r"help|what can you do", public=True)
def _help(ctx: Context, request: Request) -> Reading:
    return show_help(request.public, request.server_id)
