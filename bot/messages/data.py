"""Messages about a member's data."""

from collections.abc import Mapping

from bot.messages import words
from bot.messages.chat.notices import what_goes_to_the_model
from bot.messages.model import RED, Button, Field, Message, Style
from domain.language_model import ModelTerms
from domain.members import Member

BACKUPS_HOLD_IT = "Backups still hold it for up to eight weeks, and restoring one erases it again."
ERASED = Message(
    f"Everything that I stored about you is erased, and your tokens no longer work. {BACKUPS_HOLD_IT}"
)
KEPT = Message("Nothing was erased.")

_SHOWN = {
    "days": "Days",
    "intervals": "Quarter hours, with names of apps and sites",
    "spans": "Spans of activity and notes, with titles and addresses",
    "rules": "Rules",
    "breaks": "Pauses",
    "sources": "Sources, with hashed tokens or signing secrets",
    "chat_turns": "Chat messages with my replies (30 days)",
    "mood_log": "Entries in the log of my mood",
    "mood_snapshots": "Snapshots of my mood",
    "memories": "Memories",
    "reminders": "Reminders",
    "tasks": "Tasks",
    "sprints": "Sprints",
    "nudges": "Nudges, and what came of them (90 days)",
    "behaviour_points": "Behaviour points",
    "overrides": "Choices that I learn from",
    "preferences": "Learned preferences",
    "device_reports": "Battery reports",
    "discoveries": "Discoveries",
    "checkpoints": "Checkpoints",
    "board_entries": "Leaderboards, with your name",
    "board_strikes": "Struck days",
    "audit": "Commands used, without their text (90 days)",
}


def _choices(member: Member, collecting: bool) -> tuple[Field, ...]:
    titles = "Stored" if member.stores_titles else "Not stored: only the app or site, and its category"
    return (
        Field("Titles and addresses", titles, inline=True),
        Field("Activity is kept", f"{words.counted(member.title_days, 'day')}; scores for good", inline=True),
        Field("Collection", "On" if collecting else "Paused: what happens now is never stored", inline=True),
    )


def privacy(
    member: Member, collecting: bool, sizes: Mapping[str, tuple[int, int]], model: ModelTerms | None
) -> Message:
    lines = [
        f"{name}: **{sizes[table][0]:,}** ({words.size(sizes[table][1])})"
        for table, name in _SHOWN.items()
        if table in sizes
    ]
    other = sum(size for table, (_, size) in sizes.items() if table not in _SHOWN)
    return Message(
        title=f"What I store about you: about {words.size(sum(size for _, size in sizes.values()))}",
        body="\n".join([*lines, f"Your id, settings and the rest: {words.size(other)}"])
        + "\n\nThe operator can read all of it. `/data export` gives you a copy; `/data erase` ends it.",
        fields=(
            *_choices(member, collecting),
            *([Field("Language model", what_goes_to_the_model(model, member))] if model else []),
        ),
        footer="Change these with the options of /data privacy.",
    )


def privacy_saved(member: Member, collecting: bool) -> Message:
    scrubbing = "" if member.stores_titles else " Titles that I had stored are being erased."
    return Message(f"Saved.{scrubbing}", title="Your privacy", fields=_choices(member, collecting))


def confirm_erasure(member_id: int, now: int) -> Message:
    return Message(
        title="Erase everything?",
        body=(
            "This removes your days, activity, chat, memories, world, habits, my mood, rules, "
            "sources and settings, and "
            "cannot be undone. "
            f"`/data export` gives you a copy first.\n\n{BACKUPS_HOLD_IT} Messages that I "
            "sent stay in Discord."
        ),
        colour=RED,
        rows=(
            (
                Button("Erase everything", f"data.erase:{member_id}:{now}", Style.DANGER),
                Button("Keep it", "data.keep"),
            ),
        ),
    )


def export_part(number: int, parts: int) -> Message:
    if parts == 1:
        return Message(
            "Here is everything that I store about you. The CSV files in it open in a spreadsheet."
        )
    return Message(f"Part {number} of {parts} of your data. Each part is whole; import them in any order.")
