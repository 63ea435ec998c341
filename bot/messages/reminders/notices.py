"""What is said when a reminder is set, goes off, or is answered."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Message, Style
from bot.messages.reminders.times import day_and_time, how_often, roughly, zone_name
from domain.members import Member
from domain.reminders.model import LATE_AFTER, Reminder
from domain.time import SECOND

TOMORROW = "tomorrow"
SNOOZES = {"10": "Snooze 10 min", "60": "1 hour", TOMORROW: "Tomorrow"}


def _text(reminder: Reminder, shared: bool) -> str:
    """Others may read the channel that a member has chosen for their messages."""
    return "Your reminder" if shared else words.plain(reminder.text)


def _cancel(label: str, member: Member, reminder: Reminder) -> Button:
    return Button(label, f"remind.cancel:{member.id}:{reminder.id}")


def was_set(reminder: Reminder, member: Member, now: int, notes: Sequence[str]) -> Message:
    at = reminder.wakes_at
    when = f"**{day_and_time(at, member.zone, now)}** ({zone_name(member.zone)}, in {roughly(at - now)})"
    if reminder.repeat:
        when = f"**{how_often(reminder.repeat, reminder.zone, now)}**, starting {when.replace('**', '')}"
    lines = [f"I'll remind you {when}:", f"> {words.plain(reminder.text)}", *(f"-# {note}" for note in notes)]
    return Message("\n".join(lines), rows=((_cancel("Cancel", member, reminder),),))


def ringing(reminder: Reminder, member: Member, due_at: int, now: int, *, missed_more: bool) -> Message:
    """`reminder` has already moved on to its next time."""
    shared = bool(member.channel_id)
    lines = [f"⏰ {_text(reminder, shared)}"]
    if now - due_at >= LATE_AFTER:
        lines.append(
            f"This is {roughly(now - due_at)} late: it was due {day_and_time(due_at, member.zone, now)}."
            + " It stands for the later ones that were missed too." * missed_more
        )
    # Discord works out this time as it is read, so it also tells of a delay on the way there.
    small = f"-# Reminder, due <t:{due_at // SECOND}:R>"
    if reminder.due_at:
        small += f" · next: {day_and_time(reminder.due_at, member.zone, now)}"
    ring = f"{member.id}:{reminder.id}:{reminder.rang_at}"
    buttons = [Button("Done", f"remind.done:{ring}", Style.GOOD)]
    buttons += [Button(label, f"remind.snooze:{ring}:{length}") for length, label in SNOOZES.items()]
    if reminder.repeat:
        buttons[-1] = _cancel("Stop repeating", member, reminder)
    if shared:
        buttons.insert(0, Button("Show", f"remind.show:{member.id}:{reminder.id}", Style.PRIMARY))
    return Message("\n".join([*lines, small]), rows=(tuple(buttons),))


def in_full(reminder: Reminder) -> Message:
    return Message(f"⏰ {words.plain(reminder.text)}")


def done(reminder: Reminder, member: Member, now: int, shared: bool) -> Message:
    text = f"✅ {_text(reminder, shared)}"
    if reminder.next_at is None:
        return Message(text)
    return Message(f"{text}\n-# Next: {day_and_time(reminder.next_at, member.zone, now)}")


def snoozed(reminder: Reminder, member: Member, until: int, now: int, shared: bool) -> Message:
    return Message(f"💤 {_text(reminder, shared)}\n-# Snoozed until {day_and_time(until, member.zone, now)}")


def cancelled(reminder: Reminder, shared: bool = False) -> str:
    """With the whole text, so that a slip of the finger loses nothing."""
    return f"{'Cancelled' if reminder.next_at else 'Cleared'}: {_text(reminder, shared)}"


def import_cut_short(left_out: int, most: int) -> Message:
    return Message(
        f"The import left out {words.counted(left_out, 'reminder')}, because you now have {most}. "
        "Cancel some with `/reminders`, then import the same file again."
    )
