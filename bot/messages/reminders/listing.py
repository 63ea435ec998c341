"""The pages of /reminders."""

from collections.abc import Sequence

from bot.messages import words
from bot.messages.model import Button, Field, Message
from bot.messages.reminders.times import day_and_time, how_often, zone_name
from domain.members import Member
from domain.reminders.model import Reminder
from domain.text import shortened

# Five whole texts fit one embed, however much of them must be escaped.
PAGE = 5
_LONGEST_HEADING = 170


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
                shortened(f"{number}. {_heading(each, member.zone, now)}", _LONGEST_HEADING),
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
