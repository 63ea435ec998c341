"""The `/mood` commands and their chat actions, and the snapshots that are taken automatically."""

import asyncio
import contextlib
from dataclasses import replace
from typing import Any

from bot.core import hooks, words
from bot.core.actions import MAX_NAME, ChatRequest, Reading, ReplyPlan, action, confirm, intent, simple
from bot.core.app import App
from bot.core.context import Context
from bot.core.messages import Message
from bot.mood import messages
from bot.mood.feelings import DECAY_MOOD, MemberMood, excused_time
from domain.chat.phrasing import name_given, name_in_request
from domain.mood import Mood, MoodSnapshot, emotions_at
from domain.ranges import mask
from domain.refusal import Refusal
from domain.time import DAY, local
from domain.when.periods import periods_in
from storage import jobs, mood
from storage.errors import SaveFailed
from storage.focus import intervals
from storage.jobs import Job
from storage.session import Session
from storage.writer import Priority

AUTOMATIC_KEPT = 200
MAX_MANUAL = 25
LOG_KEPT = 20_000
MAX_MOOD_DAYS = 90
POINTS = 240  # on the chart of the history


def show_mood(ctx: Context) -> Message:
    feelings = MemberMood(ctx)
    latest = [*reversed(feelings.unsaved), *mood.newest_entries(ctx.db, ctx.user_id, 50)]
    return messages.overview(feelings.mood, feelings.speaker(""), latest, ctx.member.zone, ctx.now)


def mood_as_json(ctx: Context) -> dict[str, Any]:
    mood = MemberMood(ctx).mood
    return {"emotions": mood.emotions, "momentum": mood.momentum}


def show_history(ctx: Context, days: int, kind: str, page: int) -> Message:
    """A chart of the last days, and one page of the log. `kind` lists only that kind of event."""
    db, member, feelings = ctx.db, ctx.member, MemberMood(ctx)
    start = ctx.now - days * DAY
    entries = [*mood.entries_between(db, member.id, start, ctx.now + 1), *feelings.unsaved]
    # A scored quarter hour is contact too, and leaves no entry.
    scored = [(i.start, i.end) for i in intervals.stream(db, member.id, start, ctx.now) if i.score]
    contact = mask([*scored, *((layer.start, layer.end) for layer in excused_time(ctx, start))])
    earlier = mood.newest_entries(db, member.id, 1, before=start)
    begin = start if earlier else max(start, min([member.started_at, *(entry.at for entry in entries[:1])]))
    times = sorted(
        {begin + (ctx.now - begin) * n // POINTS for n in range(POINTS)} | {e.at for e in entries[-150:]}
    )
    first = replace(Mood(begin, begin), missed_them=True)
    levels = [
        *emotions_at(first, [*earlier, *entries], times, contact, ctx.installation.mood_rules),
        feelings.mood.emotions,
    ]
    listed = [entry for entry in reversed(entries) if (entry.type == kind if kind else entry.change)]
    picture = messages.history_picture([*times, ctx.now], levels, listed, begin, days, member.zone)
    return messages.history(listed, picture, days, kind, page, member.zone, ctx.now)


def save_snapshot(ctx: Context, name: str) -> Message:
    """Saves the present mood under a name, replacing a snapshot of the same name."""
    manual = [snapshot for snapshot in mood.snapshots(ctx.db, ctx.member.id) if snapshot.kind == "manual"]
    replaced = [
        old for old in manual if old.at == ctx.now or (name and old.name.casefold() == name.casefold())
    ]
    if len(manual) - len(replaced) >= MAX_MANUAL:
        raise Refusal(
            f"You have {MAX_MANUAL} snapshots, which is the limit. Give the name of one to replace it."
        )
    for old in replaced:
        mood.remove_snapshot(ctx.db, ctx.user_id, old)
    taken = {snapshot.name for snapshot in manual}
    name = name or next(
        free for number in range(1, MAX_MANUAL + 2) if (free := f"snapshot {number}") not in taken
    )
    feeling = messages.describe_mood(_take_snapshot(ctx, "manual", name).mood)
    return Message(
        f"{'Replaced' if replaced else 'Saved'} **{words.escape(name)}**, in which I'm {feeling}. "
        "`/mood restore` brings it back."
    )


def restore_snapshot(ctx: Context, typed: str) -> Message:
    """Brings back a snapshot's mood. Without a name, the newest manual one, or else the newest of all."""
    found = _manual_first(ctx)
    fitting = [
        s for s in found if not typed or typed.casefold() in (s.name.casefold(), s.kind, f"{s.kind} {s.at}")
    ]
    if not found:
        raise Refusal("There is no snapshot yet; `/mood snapshot` takes one.")
    if not fitting:
        raise Refusal(f'There is no snapshot "{typed}".')
    _take_snapshot(ctx, "before restore")
    feelings = MemberMood(ctx)
    feelings.restore_from(fitting[0].mood)
    feelings.save()
    then = words.moment(fitting[0].at, ctx.member.zone, ctx.now)
    return Message(
        f"I'm {messages.describe_mood(fitting[0].mood)} again, as I was at {then}. "
        "The mood that I had until now is among the snapshots, as “before restore”."
    )


def snapshot_choices(ctx: Context) -> list[tuple[str, str]]:
    """Each snapshot's label, and the name by which `restore_snapshot` finds it."""

    def label(snapshot: MoodSnapshot) -> str:
        then = words.moment(snapshot.at, ctx.member.zone, ctx.now)
        return f"{snapshot.name or snapshot.kind} · {then} · {messages.describe_mood(snapshot.mood)}"

    return [(label(each), f"{each.kind} {each.at}") for each in _manual_first(ctx)]


@hooks.job(DECAY_MOOD)
def _take_hourly(ctx: Context, _: Job) -> None:
    _take_snapshot(ctx, "hourly")


async def take_owed_snapshots(app: App, kind: str) -> None:
    """Takes the hourly snapshots early, at start-up and shutdown. One that cannot be saved stays owed."""

    def take(db: Session, member_id: int) -> None:
        for job in jobs.of_kind(db, DECAY_MOOD, member_id):
            jobs.cancel(db, job)
            _take_snapshot(app.context(db, member_id), kind)

    with contextlib.suppress(SaveFailed):
        owed = filter(app.db.peers.share.includes, await app.db.read(jobs.members_with, DECAY_MOOD))
        taking = [app.db.transact(each, take, each, priority=Priority.BACKGROUND) for each in owed]
        await asyncio.gather(*taking, return_exceptions=True)


def _take_snapshot(ctx: Context, kind: str, name: str = "") -> MoodSnapshot:
    feelings = MemberMood(ctx)
    feelings.save(snapshot_follows=False)
    mood.add_snapshot(ctx.db, ctx.user_id, snapshot := MoodSnapshot(ctx.now, kind, feelings.mood, name))
    mood.trim_snapshots(ctx.db, ctx.user_id, AUTOMATIC_KEPT)
    mood.trim_log(ctx.db, ctx.user_id, LOG_KEPT)
    return snapshot


def _manual_first(ctx: Context) -> list[MoodSnapshot]:
    return sorted(mood.snapshots(ctx.db, ctx.member.id), key=lambda snapshot: snapshot.kind != "manual")


# Chat actions

simple("mood_show", "mood show", show_mood, "Show your mood", r"show (?:me )?your mood")


@action("mood history", changes=False)
def mood_history(ctx: Context, days: int) -> Message:
    return show_history(ctx, days, "", 0)


@intent("mood_history", "Show your mood's history", r"mood history")
def _read_history(ctx: Context, request: ChatRequest) -> Reading:
    today = local(ctx.now, ctx.member.zone).date()
    days = [(today - first).days + 1 for first, _ in periods_in(request.text, today)]
    return mood_history(max(1, min(days[0], MAX_MOOD_DAYS)) if days else 7)


@action("mood snapshot")
def save_mood(ctx: Context, name: str) -> ReplyPlan:
    undo = () if _has_snapshot(ctx, name) else (remove_snapshot(ctx.now),)  # the one replaced is gone
    return ReplyPlan(save_snapshot(ctx, name), undo=undo)


@action("mood snapshot remove")
def remove_snapshot(ctx: Context, at: int) -> Message:
    for taken in mood.snapshots(ctx.db, ctx.member.id):
        if (taken.at, taken.kind) == (at, "manual"):
            mood.remove_snapshot(ctx.db, ctx.user_id, taken)
    return Message("That snapshot is gone.")


@intent("mood_snapshot", "Save your mood", r"save your mood")
def _read_snapshot(ctx: Context, request: ChatRequest) -> Reading:
    name = name_given(request.text)[:MAX_NAME]
    if _has_snapshot(ctx, name):
        return confirm(
            f"That would replace the snapshot “{words.escape(name)}”.", "Replace it", save_mood(name)
        )
    return save_mood(name)


@action("mood restore")
def restore_mood(ctx: Context, name: str) -> ReplyPlan:
    return ReplyPlan(restore_snapshot(ctx, name), undo=(restore_mood(f"before restore {ctx.now}"),))


@intent("mood_restore", "Restore an earlier mood", r"restore your mood")
def _read_restore(ctx: Context, request: ChatRequest) -> Reading:
    names = [each.name for each in mood.snapshots(ctx.db, ctx.member.id)]
    return restore_mood(name_in_request(request.text, names))


def _has_snapshot(ctx: Context, name: str) -> bool:
    taken = mood.snapshots(ctx.db, ctx.user_id)
    return bool(name) and any(each.name.casefold() == name.casefold() for each in taken)
