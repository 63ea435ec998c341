"""`/help`: a member's next step, and every command by topic."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.messages import words
from bot.messages.model import Button, Control, Field, Menu, Message, Style
from bot.messages.senders.recipes import GET_THE_FORWARDER
from domain.sources import Source, SourceKind


class Topic(NamedTuple):
    name: str
    commands: str  # whole groups or single commands; the longer name decides
    intro: str = ""
    tracks: bool = False


TOPICS = {
    "day": Topic(
        "Your day and its scores",
        "focus, rule",
        "A quarter hour with at least 7.5 active minutes gets 1 to 10: productive time raises it, and "
        "distracting time lowers it. No data is never a bad score. The meter starts each day at 50 and heads "
        "for ten times your recent scores. Outside your working hours it can only rise.",
        tracks=True,
    ),
    "work": Topic("Sprints, tasks and nudges", "focus sprint, task, snooze, habits", tracks=True),
    "together": Topic(
        "Study rooms and leaderboards",
        "focus room, focus leaderboard, server rooms",
        "Time in a study room counts as focus. `/focus sprint shared:True` lets a channel sprint with you.",
        tracks=True,
    ),
    "sources": Topic("Computers, phones and editors", "source, battery", tracks=True),
    "talk": Topic("Talking, and my mood", "chat, newchat, mood", "Write to me in a DM, or mention me."),
    "memory": Topic(
        "Memories and reminders",
        "memory, remind, reminders",
        "Saying “remember that…” or “remind me…” works too, and so does **Remember this** "
        "in a message's menu.",
    ),
    "world": Topic("Your world", "world, checkpoint", "An island that grows as you do."),
    "you": Topic("Settings and your data", "start, help, settings, status, data"),
    "deals": Topic("For managers: sponsorships", "campaign, deal, server deals, server token"),
    "running": Topic("For moderators and my owner", "server, admin"),
}
_TOPIC_OF = {name: key for key, topic in TOPICS.items() for name in topic.commands.split(", ")}
_INTRO = "I'm a bot that scores each quarter hour of your day and tells you how it is going."
_BACK = Button("◀ My next step", "help.next")
_LOG = Button("Log what I just did", "help.log_form", Style.PRIMARY)
_SPRINT = Button("Start a sprint", "sprint.start:")
_NO_INSTALL = Button("Only Discord", "help.discord")
_TODAY = Button("See my day", "focus.day:today", Style.PRIMARY)
_STEPS_OF = {
    SourceKind.ACTIVITYWATCH: f"{GET_THE_FORWARDER}\n"
    "3. Run the `daykeeper forward` line that I showed you.\n"
    "Without step 2, export your data in ActivityWatch and give the file to `/data import`.",
    SourceKind.PHONE: "Make the two automations that I showed you, then open the app that they watch.",
}

_LOOPBACK = "⚠️ My address works only on my own machine, until my operator gives me a public one."

SET_HOURS = Button("Set my hours", "settings.hours_form")
GET_STARTED = Button("Get started", "start.ask", Style.PRIMARY)
WAYS_IN = (
    Button("Connect my computer", "source.connect", Style.PRIMARY),
    Button("Connect my phone", "source.connect:phone", Style.PRIMARY),
    replace(_NO_INSTALL, style=Style.PRIMARY),
)
WHICH_WAY = (
    "A **computer** reports its windows, and a **phone** the apps that you choose. With **only Discord** "
    "there is nothing to install, and your first score is a minute away."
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


def only_discord(rooms: Sequence[int] | None) -> Message:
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
