from bot.messages.model import Field, Message

_REMEMBERING = Field(
    "Memory and world",
    "`/memory add`, `search`, `list`, `edit`, `forget`, or just say “remember that…”\n"
    "`/remind`, `/reminders` in your own words\n"
    "`/world show`, `explore`, `discoveries` a world that you make grow\n"
    "`/checkpoint save`, `list`, `restore`, `delete` my mood and that world",
)
_TALKING = Field(
    "Talking",
    "Write to me in a DM, mention me, or use `/chat`; `/newchat` starts afresh\n"
    "`/mood show`, `history`, `snapshot`, `restore` how I feel, and why",
)
FOR_TALKERS = Message(
    title="Daykeeper",
    body="I'm a bot with moods, and we just talk.",
    fields=(
        _TALKING,
        _REMEMBERING,
        Field(
            "Your choices", "`/settings` persona, tone, nickname\n`/data` see, export or erase what I store"
        ),
    ),
)
_COMMANDS = (
    Field(
        "Your day",
        "`/focus today` the meter and timeline\n`/focus history`, `week` a calendar, and the weekly review\n"
        "`/focus log` time away from a screen\n`/focus correct` a score that I got wrong\n"
        "`/focus pause`, `resume`, `done` when it should not count",
    ),
    Field(
        "Getting things done",
        "`/focus sprint` work against the clock, alone or shared\n`/task add`, `list`, `done` a short list\n"
        "`/snooze` no nudges for a while\n`/habits show`, `reset` what I have learned\n`/battery`, `/status`",
    ),
    Field(
        "What counts",
        "`/rule review` sort the apps that I don't know\n`/rule add`, `list`, `remove` your own categories",
    ),
    Field(
        "Set-up",
        "`/source add`, `list`, `revoke` computers, editors, phones, GitHub\n`/settings` goal, "
        "hours, persona, messages",
    ),
    _TALKING,
    _REMEMBERING,
    Field(
        "In a server",
        "`/focus room` whether study rooms count; `/focus leaderboard` if you opt in\n"
        "`/server` for its moderators; `/campaign` and `/deal` for sponsorships",
    ),
    Field("Your data", "`/data privacy` what I store\n`/data export`, `import`, `erase`"),
    Field(
        "How scoring works",
        "A quarter hour with at least 7.5 active minutes gets 1 to 10: productive time raises "
        "it and distracting "
        "time lowers it. No data is never a bad score. The meter starts at 50 and heads for ten times your "
        "recent scores. Outside your working hours it can only rise.",
    ),
)


def guide(*, started: bool, has_source: bool, has_days: bool) -> Message:
    if not started:
        step = "**Start here:** run `/start`. Until then I store nothing about you."
    elif has_days:
        step = "**Next:** `/focus today` shows how it is going."
    elif has_source:
        step = "**Next:** run the recipe from `/source add`. Your first score comes when a quarter hour ends."
    else:
        step = (
            "**Next:** `/source add` connects your computer, or `/focus log` gets you a "
            "first score right now."
        )
    return Message(
        title="Daykeeper",
        body=f"I'm a bot that scores each quarter hour of your day and tells you how it is going.\n\n{step}",
        fields=_COMMANDS,
    )
