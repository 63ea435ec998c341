"""Replies to the commands that change a day."""

from bot.messages import words
from bot.messages.focus.rules import handle_of
from bot.messages.model import Button, Message
from domain.categories.model import Rule
from domain.focus.breaks import UNTIL_RESUMED
from domain.focus.days import Day
from domain.focus.spans import Span
from domain.text import shortened
from domain.time import MINUTE, QUARTER

_RESUME = ((Button("Resume", "focus.resume"),),)


def corrected(start: int, score: int, before: Day, after: Day, now: int, rule: Rule | None) -> Message:
    """`rule` is one that would have given such a score by itself."""
    quarter = f"{words.clock_time(start, after.zone)} to {words.moment(start + QUARTER, after.zone, now)}"
    moved = (
        f"stays at {after.meter}"
        if before.meter == after.meter
        else f"goes from {before.meter} to {after.meter}"
    )
    whose = "today's" if now < after.end else "that day's"
    text = f"{quarter} now scores **{score}/10**, and {whose} meter {moved}."
    if rule is None:
        return Message(
            f"{text}\n-# Focused minutes stay as they were: they go by category, which `/rule add` sets."
        )
    label = f"Always count {shortened(rule.pattern, 40)} as {rule.category}"
    return Message(
        f"{text}\n-# That changes this score only. A rule changes your focused minutes too, "
        "and holds for good.",
        rows=((Button(label, f"rule.always:{handle_of(rule.pattern)}:{rule.category}"),),),
    )


def logged(span: Span, handle: str, zone: str, now: int) -> Message:
    content = span.content
    return Message(
        f"Logged **{words.plain(content.label)}** as {content.category}: "
        f"{words.duration(span.end - span.start)}, "
        f"{words.clock_time(span.start, zone)} to {words.moment(span.end, zone, now)}.",
        rows=((Button("Undo", f"focus.unlog:{span.start // MINUTE}:{span.end // MINUTE}:{handle}"),),),
    )


def unlogged(start: int, end: int, zone: str, now: int) -> Message:
    return Message(
        f"Removed what you logged from {words.clock_time(start, zone)} to {words.moment(end, zone, now)}."
    )


def paused(until: int, zone: str, now: int) -> Message:
    end = "you resume" if until == UNTIL_RESUMED else words.moment(until, zone, now)
    return Message(f"⏸️ Paused until {end}. Nothing is scored meanwhile, and I'll keep quiet.", rows=_RESUME)


def done(day: Day) -> Message:
    return Message(
        f"🏁 Done for today, at meter {day.meter} with {words.duration(day.focused)} focused. "
        "Until your next day the meter can only rise, and I won't nag.",
        rows=_RESUME,
    )


RESUMED = Message("▶️ Resumed. Scoring goes on from now.")
