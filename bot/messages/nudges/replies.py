"""Replies to a snooze and to a nudge's buttons, and what has been learned about nudges."""

from collections.abc import Sequence
from datetime import date

from bot.messages import words
from bot.messages.model import Button, Field, Message
from domain.focus.days import Day
from domain.members import Member
from domain.nudges.experience import FEWER_MUTES_AT, Experience
from domain.nudges.model import Kind, Nudge, Outcome
from domain.time import MINUTE

OTHER_SNOOZES = (30, 60, 120, 240)
AWAKE = Message("🔔 The snooze is over.")
NAMES = {
    Kind.BATTERY: "Battery warnings",
    Kind.DRIFT: "Words about drifting",
    Kind.BREAK: "Suggestions of a break",
    Kind.SLUMP: "Warnings of a slump",
    Kind.CHECK_IN: "Check-ins",
    Kind.PRAISE: "Words of praise",
    Kind.SILENT_SOURCE: "Notes on a silent source",
}


def snoozed(minutes: int, zone: str, now: int) -> Message:
    others = [Button(words.duration(m * MINUTE), f"nudge.snooze:{m}") for m in OTHER_SNOOZES if m != minutes]
    return Message(
        f"🔕 No nudges for {words.duration(minutes * MINUTE)}, until "
        f"{words.moment(now + minutes * MINUTE, zone, now)}. "
        "Scoring, reminders and sprints go on.",
        rows=((*others, Button("End the snooze", "nudge.wake")),),
    )


def offered(control: str, minutes: int, why: str) -> str:
    return f"-# {_length(control, minutes).capitalize()}, because {why}."


def will_offer(control: str, minutes: int, why: str) -> str:
    return f"-# From now on I'll offer {_length(control, minutes)}: {why}."


def will_leave(gap: int, why: str) -> str:
    return f"-# From now on I'll leave {words.duration(gap)} between nudges: {why}."


def _length(control: str, minutes: int) -> str:
    what = control.removesuffix("_length")
    return f"a {what} of {words.duration(minutes * MINUTE)}" if minutes else f"no {what}"


def not_now(until: int, zone: str, now: int) -> Message:
    return Message(f"All right. Nothing more before {words.moment(until, zone, now)}.")


def day_off(member: Member, day: Day, at: int) -> Message:
    """One of their usual rest days has nothing to offer, and no undo must make it a working day."""
    buttons = (
        Button(f"Every {day.date:%A}", f"rest.weekly:{member.id}:{at}"),
        Button("Undo", f"rest.undo:{member.id}:{at}"),
    )
    return Message(
        f"🌴 Enjoy it. {day.date:%A} is a rest day now: the meter is at {day.meter} and can only rise, it "
        "breaks no streak, and I won't nag.",
        rows=() if day.date.weekday() in member.rest_days else (buttons,),
    )


def back_on_duty(day: Day) -> Message:
    return Message(f"{day.date:%A} is a working day again, with the meter at {day.meter}.")


def off_every_week(on: date) -> Message:
    return Message(f"🌴 {on:%A}s are rest days from now on. `/settings rest_days` changes that.")


def fewer(kind: Kind, presses: int) -> Message:
    how_often = "stop" if kind.is_news or presses >= FEWER_MUTES_AT else "will come half as often"
    return Message(f"Understood. {NAMES[kind]} {how_often}. `/habits reset control:nudge_gap` undoes that.")


def learned_fields(recent: Sequence[Nudge], experience: Experience, *, ignored: bool) -> tuple[Field, ...]:
    lines = []
    for kind in Kind:
        judged = [
            n.outcome is Outcome.HELPED
            for n in recent
            if n.kind is kind and n.outcome in (Outcome.HELPED, Outcome.NO_HELP)
        ]
        if judged or kind in experience.fewer:
            evidence = f"{sum(judged)} of {len(judged)} went well" if judged else "you asked for fewer"
            if judged and experience.tallies:
                evidence += f", against {experience.unaided(kind, None):.0%} when I say nothing"
            lines.append(f"{NAMES[kind]}: {evidence}; **{_sent(experience.share(kind, None))}**")
    if ignored:
        lines.append("Five in a row went unheeded, so I was keeping quiet until you spoke.")
    return (Field("Nudges, in the last 30 days", "\n".join(lines)),) if lines else ()


def _sent(share: float) -> str:
    return "sent as usual" if share >= 0.95 else f"about {share:.0%} are sent" if share else "stopped"
