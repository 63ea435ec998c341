"""The `/mood` commands, snapshots, and the job that lets a mood fade."""

import asyncio
import contextlib
from dataclasses import replace
from typing import Any

from bot.core import hooks
from bot.core.app import App
from bot.core.context import Context
from bot.core.messages import Message
from bot.mood import feelings, messages
from bot.mood.feelings import Feelings, excused
from domain.mood import Mood, Snapshot, course
from domain.ranges import mask
from domain.refusal import Refusal
from domain.time import DAY
from storage import jobs, mood
from storage.errors import SaveFailed
from storage.focus import intervals
from storage.jobs import Job
from storage.writer import Priority

AUTOMATIC_KEPT = 200
MAX_MANUAL = 25
LOG_KEPT = 20_000


PAGE = 8
POINTS = 240


# -- The decay job, and snapshots that are taken or asked for.


@hooks.job(feelings.DECAY_MOOD)
def decay(ctx: Context, _: Job) -> None:
    _take(ctx, "hourly")


def take_if_owed(ctx: Context, kind: str) -> None:
    """At start-up and shutdown, in place of the hourly one."""
    for job in jobs.of_kind(ctx.db, feelings.DECAY_MOOD, ctx.user_id):
        jobs.cancel(ctx.db, job)
        _take(ctx, kind)


def take_manual(ctx: Context, name: str) -> Message:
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
    return messages.snapshot_taken(_take(ctx, "manual", name), replaced=bool(replaced))


def restore(ctx: Context, typed: str) -> Message:
    """Without a name, the newest that was asked for, or else the newest of all."""
    found = _manual_first(ctx)
    fitting = [
        s for s in found if not typed or typed.casefold() in (s.name.casefold(), s.kind, f"{s.kind} {s.at}")
    ]
    if not found:
        raise Refusal("There is no snapshot yet; `/mood snapshot` takes one.")
    if not fitting:
        raise Refusal(f'There is no snapshot "{typed}".')
    _take(ctx, "before restore")
    feelings = Feelings(ctx)
    feelings.become(fitting[0].mood)
    feelings.save()
    return messages.restored(fitting[0], ctx.member.zone, ctx.now)


def choices(ctx: Context) -> list[tuple[str, str]]:
    found = _manual_first(ctx)
    return [(messages.snapshot_label(s, ctx.member.zone, ctx.now), f"{s.kind} {s.at}") for s in found]


def _manual_first(ctx: Context) -> list[Snapshot]:
    return sorted(mood.snapshots(ctx.db, ctx.member.id), key=lambda snapshot: snapshot.kind != "manual")


def _take(ctx: Context, kind: str, name: str = "") -> Snapshot:
    feelings = Feelings(ctx)
    feelings.save(snapshot_follows=False)
    mood.add_snapshot(ctx.db, ctx.user_id, snapshot := Snapshot(ctx.now, kind, feelings.mood, name))
    mood.trim_snapshots(ctx.db, ctx.user_id, AUTOMATIC_KEPT)
    mood.trim_log(ctx.db, ctx.user_id, LOG_KEPT)
    return snapshot


async def take_owed_snapshots(app: App, kind: str) -> None:
    """One that cannot be saved now stays owed, and the decay job takes it."""

    async def take(member_id: int) -> None:
        await app.db.transact(
            member_id,
            lambda db: take_if_owed(app.context(db, member_id), kind),
            priority=Priority.BACKGROUND,
        )

    with contextlib.suppress(SaveFailed):
        owed = filter(app.db.peers.share.includes, await app.db.read(jobs.members_with, feelings.DECAY_MOOD))
        await asyncio.gather(*map(take, owed), return_exceptions=True)


def mood_as_json(ctx: Context) -> dict[str, Any]:
    mood = Feelings(ctx).mood
    return {"emotions": mood.emotions, "momentum": mood.momentum}


def show_mood(ctx: Context) -> Message:
    feelings = Feelings(ctx)
    latest = [*reversed(feelings.unsaved), *mood.newest_entries(ctx.db, ctx.user_id, 50)]
    return messages.overview(feelings.mood, feelings.speaker(""), latest, ctx.member.zone, ctx.now)


def show_history(ctx: Context, days: int, kind: str, page: int) -> Message:
    db, member, feelings = ctx.db, ctx.member, Feelings(ctx)
    start = ctx.now - days * DAY
    entries = [*mood.entries_between(db, member.id, start, ctx.now + 1), *feelings.unsaved]
    # A scored quarter hour is contact too, and leaves no entry.
    scored = [(i.start, i.end) for i in intervals.stream(db, member.id, start, ctx.now) if i.score]
    contact = mask([*scored, *((layer.start, layer.end) for layer in excused(ctx, start))])
    earlier = mood.newest_entries(db, member.id, 1, before=start)
    begin = start if earlier else max(start, min([member.started_at, *(entry.at for entry in entries[:1])]))
    times = sorted(
        {begin + (ctx.now - begin) * n // POINTS for n in range(POINTS)} | {e.at for e in entries[-150:]}
    )
    first = replace(Mood(begin, begin), missed_them=True)
    levels = [
        *course(first, [*earlier, *entries], times, contact, ctx.installation.mood_rules),
        feelings.mood.emotions,
    ]
    listed = [entry for entry in reversed(entries) if (entry.type == kind if kind else entry.change)]
    pages = max(1, -(-len(listed) // PAGE))
    page = min(max(page, 0), pages - 1)
    picture = messages.history_picture([*times, ctx.now], levels, listed, begin, days, member.zone)
    return messages.history(
        listed[page * PAGE :][:PAGE], picture, (days, kind, page, pages), member.zone, ctx.now
    )
