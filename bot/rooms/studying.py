"""Turns being in a study room into focused time."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.core import hooks, words
from bot.core.app import App
from bot.core.context import Context, SystemContext
from bot.core.messages import Button, Message, Style, to_json
from bot.focus import corrections, intake
from bot.focus.span_formats import Read
from bot.members.membership import speak
from domain.focus.spans import Span
from domain.members import Speech
from domain.refusal import Refusal, TooFast
from domain.rooms import MAX_ROOMS, ROOM_TIME, SEEN_EVERY, Sighting, Stay, is_news
from domain.time import HOUR, MINUTE
from storage import jobs, members, outbox, rooms
from storage.errors import SaveFailed
from storage.focus import spans
from storage.jobs import Job

FOLLOW_STAY, WATCH_ROOMS = "follow_stay", "watch_rooms"


_HERE = ((Button("I'm still here", "room.check_in", Style.GOOD),),)
_RULE = "except while your computer or phone reports something else"
_WORTH_A_BREAK = 90 * MINUTE

NOT_IN_A_ROOM = Message(
    f"You aren't in a study room. Time in one counts as focus, {_RULE}. A server's managers name "
    "its rooms with `/server rooms`."
)
TURNED_ON = Message(f"Your time in study rooms counts as focus, {_RULE}.")
TURNED_OFF = Message("Your time in study rooms does not count. `/focus room counts:True` turns it on.")
NOT_COLLECTING = Message(
    "Collection is paused, so no room time is stored. `/data privacy` turns it on again."
)
NO_METER = Message(
    "You chose to just talk, so room time does not count. `/settings just_talk:False` ends that."
)


def would_change(ctx: Context, sightings: Iterable[Sighting]) -> bool:
    """Asked before a unit, so that the calls of a busy server cost no writes."""
    if not members.exists(ctx.db, ctx.user_id):
        return False
    stay = rooms.get_stay(ctx.db, ctx.user_id)
    return any(is_news(stay, _as_it_counts(ctx, seen), ctx.now) for seen in sightings)


def see(ctx: Context, seen: Sighting) -> None:
    """A join, a move, a leave, or what was found after the bot had been away."""
    if not members.exists(ctx.db, ctx.user_id):
        return
    stay, seen = rooms.get_stay(ctx.db, ctx.user_id), _as_it_counts(ctx, seen)
    if not is_news(stay, seen, ctx.now):
        return
    if stay and seen.channel_id and stay.goes_on_in(seen):
        _keep(ctx, _counted(ctx, replace(stay, channel_id=seen.channel_id, seen_at=ctx.now, watched=True)))
        return
    if stay:
        _end(ctx, stay)
    if seen.channel_id:
        place = seen.server_id, seen.channel_id, seen.voice_session
        begun = Stay(ctx.user_id, *place, checked_in_at=ctx.now, counted_until=ctx.now, seen_at=ctx.now)
        _keep(ctx, begun)
        welcome_once(ctx, begun)


def check_in(ctx: Context) -> Message:
    stay = rooms.get_stay(ctx.db, ctx.member.id)
    if stay is None:
        return _why_not_counted(ctx) or NOT_IN_A_ROOM
    renewed = replace(_counted(ctx, stay), checked_in_at=ctx.now, asks=0)
    if stay.runs_out_at < ctx.now:
        renewed = replace(renewed, counted_until=ctx.now, seen_at=ctx.now)
    _keep(ctx, renewed)
    return checked_in(stay, renewed, ctx.member.zone, at_cap=_at_cap(ctx))


def choose_counting(ctx: Context, counts: bool) -> Message:
    rooms.save_choice(ctx.db, ctx.member.id, rooms.choice(ctx.db, ctx.user_id)._replace(counts=counts))
    ctx.record_tombstone(rooms.ROOM_TIME_CHOSEN, f"{ctx.user_id}/{counts:d}")
    if not counts and (stay := rooms.get_stay(ctx.db, ctx.user_id)):
        _end(ctx, stay)
    return _why_not_counted(ctx) or TURNED_ON


@hooks.job(FOLLOW_STAY)
def follow_stay(ctx: Context, _: Job) -> None:
    """One that is out of sight rests until it is seen again, or found to be over."""
    if stay := rooms.get_stay(ctx.db, ctx.user_id):
        stay = _counted(ctx, stay)
        if stay.in_sight(ctx.now):
            _keep(ctx, ask_if_due(ctx, stay))
        else:
            rooms.save_stay(ctx.db, stay)


def count_until_now(ctx: Context) -> None:
    """For what cannot wait for the quarter hour's end."""
    if stay := rooms.get_stay(ctx.db, ctx.user_id):
        rooms.save_stay(ctx.db, _counted(ctx, stay))


@hooks.job(WATCH_ROOMS)
def watch_rooms(ctx: SystemContext, job: Job) -> None:
    """One write a minute for everybody. After a kill it says how long they are known to have stayed."""
    if rooms.note_seen(ctx.db, ctx.now):
        jobs.schedule(ctx.db, job._replace(due_at=ctx.now + SEEN_EVERY, attempts=0))


def _as_it_counts(ctx: Context, seen: Sighting) -> Sighting:
    in_a_room = seen.channel_id is not None and rooms.is_room(ctx.db, seen.channel_id)
    counts = in_a_room and not _why_not_counted(ctx) and not members.is_blocked(ctx.db, ctx.user_id)
    return seen if counts else Sighting(seen.server_id)


def _why_not_counted(ctx: Context) -> Message | None:
    if not rooms.choice(ctx.db, ctx.user_id).counts:
        return TURNED_OFF
    if ctx.member.just_talk:
        return NO_METER
    return None if corrections.is_collecting(ctx) else NOT_COLLECTING


def _counted(ctx: Context, stay: Stay) -> Stay:
    until = min(stay.present_until(ctx.now), stay.runs_out_at)
    if until <= stay.counted_until:
        return stay
    with contextlib.suppress(TooFast):  # at the member's cap; a check-in says so
        intake.take_spans(ctx, Read([Span(stay.counted_until, until, ROOM_TIME)], 1))
    return replace(stay, counted_until=until)


def _at_cap(ctx: Context) -> bool:
    try:
        intake.check_room(ctx, spans.size_of([Span(0, 0, ROOM_TIME)]))
    except TooFast:
        return True
    return False


def _keep(ctx: Context, stay: Stay) -> None:
    rooms.save_stay(ctx.db, stay)
    if due_at := stay.next_look_at(ctx.now):
        jobs.schedule(ctx.db, Job(FOLLOW_STAY, ctx.user_id, due_at))
        jobs.schedule(ctx.db, Job(WATCH_ROOMS, None, ctx.now + SEEN_EVERY))


def _end(ctx: Context, stay: Stay) -> None:
    _counted(ctx, stay)
    rooms.remove_stay(ctx.db, ctx.user_id)
    jobs.cancel(ctx.db, Job(FOLLOW_STAY, ctx.user_id, ctx.now))


async def unwatch_stays(app: App) -> None:
    """Before any job runs: nobody saw who left while the bot was stopped."""
    ours = [
        stay for stay in await app.db.read(rooms.all_stays) if app.settings.shards.includes(stay.server_id)
    ]
    if watched := [stay.member_id for stay in ours if stay.watched]:
        with contextlib.suppress(SaveFailed):
            await app.db.transact(None, rooms.mark_unwatched, watched)


# -- Asking whether somebody is still studying.


def welcome_once(ctx: Context, stay: Stay) -> None:
    choice = rooms.choice(ctx.db, ctx.user_id)
    if not choice.welcomed and speak(ctx, Speech.NOTICE, welcome(stay), ctx.now):
        rooms.save_choice(ctx.db, ctx.user_id, choice._replace(welcomed=True))


def ask_if_due(ctx: Context, stay: Stay) -> Stay:
    if stay.next_ask_at is None or ctx.now < stay.next_ask_at:
        return stay
    if stay.asks == 0:
        speak(ctx, Speech.ASKED_FOR, _check_in_question(stay, ctx.member.zone, ctx.now), ctx.now)
    elif ctx.member.unreachable:
        in_the_room = to_json(check_in_in_the_room(stay))
        outbox.add(ctx.db, ctx.user_id, f"{outbox.CHANNEL}:{stay.channel_id}", in_the_room, ctx.now + HOUR)
    return replace(stay, asks=stay.asks + 1)


# -- A server's list of study rooms.


def show_rooms(ctx: Context, server_id: int) -> Message:
    return rooms_of_server(rooms.of_server(ctx.db, server_id))


def add_room(ctx: Context, server_id: int, channel_id: int) -> Message:
    if len({*rooms.of_server(ctx.db, server_id), channel_id}) > MAX_ROOMS:
        raise Refusal(f"This server has {MAX_ROOMS} study rooms, which is the limit.")
    rooms.add_room(ctx.db, server_id, channel_id)
    return show_rooms(ctx, server_id)


def remove_rooms(ctx: Context, server_id: int, channel_id: int | None) -> Message:
    """Without a channel, all of them."""
    named = rooms.of_server(ctx.db, server_id)
    if channel_id and channel_id not in named:
        raise Refusal("That channel is no study room. `/server rooms` shows those that are.")
    for room in [channel_id] if channel_id else named:
        rooms.remove_room(ctx.db, server_id, room)
    return show_rooms(ctx, server_id)


# -- What is said of study rooms.


def welcome(stay: Stay) -> Message:
    return Message(
        f"📚 <#{stay.channel_id}> is a study room, so your time in it counts as focus, {_RULE}. Check in "
        "every two hours: I'll send a button, and `/focus room` works too.",
        rows=((Button("Don't count my room time", "room.off"),),),
    )


def _check_in_question(stay: Stay, zone: str, now: int) -> Message:
    if now < stay.runs_out_at:
        state = (
            f"Your time there stops counting at {words.clock_time(stay.runs_out_at, zone)} "
            "unless you check in."
        )
    else:
        when = words.moment(stay.runs_out_at, zone, now)
        state = f"Your time there stopped counting at {when}. Check in, and it counts again."
    return Message(f"📚 Still studying in <#{stay.channel_id}>? {state}", rows=_HERE)


def check_in_in_the_room(stay: Stay) -> Message:
    return Message(
        f"📚 <@{stay.member_id}>, I can't message you. Still studying? Press this, or use `/focus room`, "
        "so that your time here goes on counting.",
        rows=_HERE,
        ping_users=(stay.member_id,),
    )


def checked_in(before: Stay, after: Stay, zone: str, *, at_cap: bool) -> Message:
    now = after.checked_in_at
    text = (
        f"📚 Checked in. Your time in <#{after.channel_id}> counts until "
        f"{words.clock_time(after.runs_out_at, zone)}."
    )
    if now - before.runs_out_at >= MINUTE:
        text += f" The {words.duration(now - before.runs_out_at)} without a check-in did not count."
    elif now - before.checked_in_at >= _WORTH_A_BREAK:
        text += " ☕ A good moment to stand up for a bit."
    if at_cap:
        text += "\n⚠️ Your stored activity is at its cap, so none is added. `/data privacy` can keep less."
    return Message(text)


def rooms_of_server(channel_ids: Sequence[int]) -> Message:
    if not channel_ids:
        return Message("This server has no study rooms. `/server rooms` with a voice channel makes it one.")
    return Message(
        title="Study rooms",
        body="\n".join(f"<#{channel_id}>" for channel_id in channel_ids)
        + "\n\nTime in these counts as focus for members who have run `/start`, with a check-in every two "
        "hours. I see who is there, and never join or listen.",
    )
