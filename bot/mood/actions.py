"""Chat's actions for the mood."""

from bot.core import words
from bot.core.actions import (
    MAX_NAME,
    Reading,
    ReplyPlan,
    Request,
    action,
    confirm,
    intent,
    name_in_request,
    simple,
)
from bot.core.context import Context
from bot.core.messages import Message
from bot.mood import snapshots
from domain.chat.phrasing import name_given
from domain.time import local
from domain.when.periods import periods_in
from storage import mood

MAX_MOOD_DAYS = 90

simple("mood_show", "mood show", snapshots.show_mood, "Show your mood", r"show (?:me )?your mood")


@action("mood history", changes=False)
def mood_history(ctx: Context, days: int) -> Message:
    return snapshots.show_history(ctx, days, "", 0)


@intent("mood_history", "Show your mood's history", r"mood history")
def _mood_history(ctx: Context, request: Request) -> Reading:
    today = local(ctx.now, ctx.member.zone).date()
    days = [(today - first).days + 1 for first, _ in periods_in(request.text, today)]
    return mood_history(max(1, min(days[0], MAX_MOOD_DAYS)) if days else 7)


@action("mood snapshot")
def snapshot(ctx: Context, name: str) -> ReplyPlan:
    undo = () if _has_snapshot(ctx, name) else (remove_snapshot(ctx.now),)  # the one replaced is gone
    return ReplyPlan(snapshots.take_manual(ctx, name), undo=undo)


def _has_snapshot(ctx: Context, name: str) -> bool:
    return any(
        name and each.name.casefold() == name.casefold() for each in mood.snapshots(ctx.db, ctx.user_id)
    )


@action("mood snapshot remove")
def remove_snapshot(ctx: Context, at: int) -> Message:
    for taken in mood.snapshots(ctx.db, ctx.member.id):
        if (taken.at, taken.kind) == (at, "manual"):
            mood.remove_snapshot(ctx.db, ctx.user_id, taken)
    return Message("That snapshot is gone.")


@intent("mood_snapshot", "Save your mood", r"save your mood")
def _snapshot(ctx: Context, request: Request) -> Reading:
    name = name_given(request.text)[:MAX_NAME]
    if _has_snapshot(ctx, name):
        return confirm(
            f"That would replace the snapshot “{words.plain(name)}”.", "Replace it", snapshot(name)
        )
    return snapshot(name)


@action("mood restore")
def restore_mood(ctx: Context, name: str) -> ReplyPlan:
    return ReplyPlan(snapshots.restore(ctx, name), undo=(restore_mood(f"before restore {ctx.now}"),))


@intent("mood_restore", "Restore an earlier mood", r"restore your mood")
def _restore_mood(ctx: Context, request: Request) -> Reading:
    return restore_mood(
        name_in_request(request.text, [each.name for each in mood.snapshots(ctx.db, ctx.member.id)])
    )
