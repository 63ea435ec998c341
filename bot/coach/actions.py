"""Chat's actions for snoozes and learned habits."""

import math
from dataclasses import replace

from bot.coach import feedback, messages
from bot.core import follow_ups, words
from bot.core.actions import Reading, ReplyPlan, Request, action, confirm, intent, simple
from bot.core.context import Context
from bot.core.messages import Message
from bot.focus.actions import A_LENGTH, amended_length
from bot.habits import views as habit_views
from bot.reminders import matching
from domain.chat.phrasing import has, telling_words
from domain.chat.turns import Expectation, Option
from domain.time import MINUTE
from domain.when.periods import length_in
from storage import coach


@action("snooze")
def snooze(ctx: Context, minutes: int | None) -> ReplyPlan:
    """0 minutes end it."""
    undo = restore_snooze(coach.snoozed_until(ctx.db, ctx.member.id))
    message = feedback.wake(ctx) if minutes == 0 else feedback.snooze(ctx, minutes)
    return ReplyPlan(message, undo=(undo,), expects=Expectation("snooze"))


@action("snooze restore", overwrites=lambda ctx, _: coach.snoozed_until(ctx.db, ctx.user_id))
def restore_snooze(ctx: Context, until: int) -> Message:
    feedback.snooze_until(ctx, until)
    if until <= ctx.now:
        return messages.AWAKE
    return messages.snoozed(round((until - ctx.now) / MINUTE), ctx.member.zone, ctx.now)


@intent("snooze", "Snooze nudges", rf"snooze{A_LENGTH}|be quiet (?:for|until|till) [\w :.]+")
def _snooze(ctx: Context, request: Request) -> Reading:
    if request.known is not None:
        return snooze(math.ceil(length / MINUTE)) if (length := amended_length(ctx, request.text)) else None
    means_it = has("snooze", request.text) and not has("nudges?|messages|you", request.text)
    if means_it and (rung := matching.just_rang(ctx)):
        return follow_ups.read(ctx, "reminder_move", replace(request, known={"id": rung.id}))
    found = length_in(request.text, ctx.member.zone, ctx.now)
    return snooze(math.ceil(found.length / MINUTE) if found else None)


intent("snooze_off", "End the snooze", r"snooze off|(?:end|cancel) (?:my|the) snooze")(lambda *_: snooze(0))

simple("habits_show", "habits show", feedback.show_habits, "Show my habits", r"show (?:me )?my habits")


@action("habits reset")
def reset_habits(ctx: Context, control: str | None, device: str | None) -> Message:
    return feedback.reset_habits(ctx, control, device)


@intent("habits_reset", "Reset what you have learned", r"reset my habits")
def _reset_habits(ctx: Context, request: Request) -> Reading:
    said = telling_words(request.text)
    for control in habit_views.controls(ctx):
        if telling_words(name := control.replace("_", " ")) <= said:
            return confirm(
                f"I would forget your usual {words.plain(name)}.", "Forget it", reset_habits(control, None)
            )
    for device in habit_views.device_names(ctx):
        if telling_words(device) and telling_words(device) <= said:
            return confirm(
                f"I would forget {words.plain(device)} and its reports.",
                "Forget it",
                reset_habits(None, device),
            )
    return ReplyPlan(habit_views.confirm_reset(ctx), options=(Option("", reset_habits(None, None)),))
