"""The wording of reminders: how a time was read, receipts, the reminder itself, and the list."""

from collections.abc import Sequence
from itertools import pairwise

from bot.core import words
from bot.core.messages import Button, Field, Message, Style
from domain.members import Member
from domain.reminders import LAST, LATE_AFTER, Reminder, Repeat, RepeatUnit
from domain.text import shortened
from domain.time import DAY, MINUTE, SECOND, local
from domain.when.pieces import WEEKDAYS

_NTH = {1: "first", 2: "second", 3: "third", 4: "fourth", LAST: "last"}
_NAMED_DAYS: dict[tuple[int, ...], str] = {(0, 1, 2, 3, 4): "weekday", (0, 1, 2, 3, 4, 5, 6): "day"}
_SHORTEST_MONTH = 28


TOMORROW = "tomorrow"
SNOOZES = {"10": "Snooze 10 min", "60": "1 hour", TOMORROW: "Tomorrow"}


# Five whole texts fit one embed, however much of them must be escaped.
PAGE = 5
_MAX_HEADING = 170


# -- Says back, in full, how a time or a repeat was read.


def day_and_time(at: int, zone: str, now: int) -> str:
    on, today = local(at, zone).date(), local(now, zone).date()
    near = {-1: "yesterday, ", 0: "today, ", 1: "tomorrow, "}.get((on - today).days, "")
    return f"{near}{words.long_date(on, today.year)} at {words.clock_time(at, zone)}"


def roughly(time: int) -> str:
    return words.duration(time) if time < 2 * DAY else words.counted(round(time / DAY), "day")


def how_often(repeat: Repeat, zone: str, now: int) -> str:
    if repeat.unit is RepeatUnit.MINUTE:
        said = "every hour" if repeat.every == 60 else f"every {words.duration(repeat.every * MINUTE)}"
    elif repeat.until == repeat.start and repeat.times[1:]:
        return f"on {words.long_date(repeat.start, local(now, zone).year)} only{_times(repeat.times)}"
    else:
        said = f"{_days(repeat)}{_times(repeat.times)}{f' {zone_name(zone)}' if repeat.own_zone else ''}"
    return f"{said}, until {words.long_date(repeat.until, local(now, zone).year)}" if repeat.until else said


def zone_name(zone: str) -> str:
    """Etc/GMT-2 is two hours ahead."""
    offset = zone.removeprefix("Etc/GMT")
    return f"UTC{-int(offset):+}" if offset != zone and offset else zone.replace("_", " ")


def _days(repeat: Repeat) -> str:
    every = {1: f"every {repeat.unit}", 2: f"every other {repeat.unit}"}.get(
        repeat.every, f"every {repeat.every} {repeat.unit}s"
    )
    names = _listed([WEEKDAYS[day].title() for day in repeat.weekdays])
    if repeat.unit is RepeatUnit.DAY:
        return every
    if repeat.unit is RepeatUnit.WEEK:
        return (
            f"every {_NAMED_DAYS.get(repeat.weekdays, names)}" if repeat.every == 1 else f"{every} on {names}"
        )
    of_month = f" of {repeat.start:%B}" if repeat.unit is RepeatUnit.YEAR else ""
    if repeat.nth:
        return f"{every} on the {_NTH[repeat.nth]} {names}{of_month}"
    if repeat.month_day == LAST:
        return f"{every} on the last day{of_month}"
    if repeat.unit is RepeatUnit.YEAR:
        return f"{every} on {repeat.month_day} {repeat.start:%B}"
    short = " (or a shorter month's last day)" if repeat.month_day > _SHORTEST_MONTH else ""
    return f"{every} on the {_ordinal(repeat.month_day)}{short}"


def _times(minutes: Sequence[int]) -> str:
    shown = [f"{minute // 60:02}:{minute % 60:02}" for minute in minutes]
    steps = {later - minute for minute, later in pairwise(minutes)}
    if len(shown) > 3 and len(steps) == 1:
        return f", every {words.duration(steps.pop() * MINUTE)} from {shown[0]} to {shown[-1]}"
    return f" at {_listed(shown)}" if len(shown) <= 8 else f", {len(shown)} times"


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 11 <= day <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


# -- What is said when a reminder is set, goes off, or is answered.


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


# -- The pages of /reminders.


def empty(note: str) -> Message:
    return Message(f"{note}\nYou have no reminders. `/remind` sets one.".strip())


def listing(
    shown: Sequence[Reminder], member: Member, now: int, page: int, counts: tuple[int, int], note: str
) -> Message:
    waiting, finished = counts
    pages = -(-(waiting + finished) // PAGE)
    numbered = list(enumerate(shown, page * PAGE + 1))
    removing = tuple(
        Button(
            f"{'Cancel' if each.next_at else 'Clear'} {number}", f"remind.remove:{member.id}:{each.id}:{page}"
        )
        for number, each in numbered
    )
    paging = (
        Button("◀", f"remind.list:{member.id}:{page - 1}", disabled=page == 0),
        Button("▶", f"remind.list:{member.id}:{page + 1}", disabled=page + 1 == pages),
    )
    footer = (
        f"Page {page + 1} of {pages}" if pages > 1 else "",
        f"{waiting} to come",
        f"{finished} went off and not marked done" if finished else "",
        zone_name(member.zone),
    )
    return Message(
        text=note,
        title="Your reminders",
        fields=tuple(
            Field(
                shortened(f"{number}. {_heading(each, member.zone, now)}", _MAX_HEADING),
                words.plain(each.text),
            )
            for number, each in numbered
        ),
        footer=" · ".join(filter(None, footer)),
        rows=tuple(row for row in (removing, paging if pages > 1 else ()) if row),
    )


def _heading(reminder: Reminder, zone: str, now: int) -> str:
    if reminder.next_at is None:
        return f"Went off {day_and_time(reminder.rang_at or now, zone, now)}"
    when = day_and_time(reminder.next_at, zone, now)
    parts = (
        f"Snoozed until {when}" if reminder.next_at == reminder.snoozed_until else when[0].upper() + when[1:],
        how_often(reminder.repeat, reminder.zone, now) if reminder.repeat else "",
        f"last went off at {words.moment(reminder.rang_at, zone, now)}" if reminder.rang_at else "",
    )
    return " · ".join(filter(None, parts))
