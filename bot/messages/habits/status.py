"""`/status`."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.messages import words
from bot.messages.model import Field, Message
from domain.habits.points import POINTS_KEPT
from domain.habits.totals import Totals, summed
from domain.time import DAY, HOUR, local


class Stored(NamedTuple):
    points: int
    preferences: int
    choices: int
    size: int


def of_member(parts: Sequence[Totals], stored: Stored, zone: str, running_for: int) -> Message:
    """The first part was counted here, and the others were imported."""
    total = summed(parts)
    began = local(total.first_start, zone)
    rate = f" ({100 * total.actions / total.cycles:.0f} in 100 checks)" if total.cycles else ""
    figures = {
        "Times I checked on you": f"{total.cycles:,}",
        "Nudges sent": f"{total.actions:,}{rate}",
        "Times I had several things to say": f"{total.conflicts:,}",
        "Together since": f"{began.day} {began:%B %Y}",
        "Time online since then": _long(total.uptime),
        "Quarter hours that I learn from": f"{stored.points:,} of at most {POINTS_KEPT:,}",
        "Learned preferences": f"{stored.preferences:,}, from {words.counted(stored.choices, 'choice')}",
        "Your stored data": f"About {words.size(stored.size)}",
    }
    imported = sum(part.cycles for part in parts[1:])
    return Message(
        title="Status",
        body=_running(running_for) + (f" {imported:,} of the checks came by import." if imported else ""),
        fields=tuple(Field(name, value, inline=True) for name, value in figures.items()),
        footer="I check after each quarter hour and each battery report. With several things to say, I send "
        "only the most urgent.",
    )


def of_stranger(uptime: int, running_for: int) -> Message:
    return Message(
        title="Status",
        body=f"{_running(running_for)} In all I have been up for {_long(uptime)}.\n"
        "I keep nothing about you. After `/start`, this shows your own totals and how much I store.",
    )


def _running(time: int) -> str:
    return f"I'm up, and have been for {_long(time)}."


def _long(time: int) -> str:
    """Never rounded up to days, so that no figure seems to go back."""
    days, rest = divmod(time, DAY)
    return f"{words.counted(days, 'day')} {rest // HOUR} h" if days else words.duration(max(time, 1))
