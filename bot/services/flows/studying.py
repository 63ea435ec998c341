"""Turns being in a study room into focused time."""

import contextlib
from collections.abc import Iterable
from dataclasses import replace

from bot.formats.spans import Read
from bot.messages.model import Message
from bot.messages.rooms import rooms as messages
from bot.services.call import Call
from bot.services.focus import breaks, intake
from bot.services.rooms import check_ins
from domain.focus.spans import Span
from domain.refusal import TooFast
from domain.rooms.stays import ROOM_TIME, SEEN_EVERY, Sighting, Stay, is_news
from storage import blocked, jobs, members
from storage.focus import spans
from storage.jobs import Job
from storage.rooms import rooms, stays

FOLLOW_STAY, WATCH_ROOMS = "follow_stay", "watch_rooms"


def would_change(call: Call, sightings: Iterable[Sighting]) -> bool:
    """Asked before a unit, so that the calls of a busy server cost no writes."""
    if not members.exists(call.db, call.user_id):
        return False
    stay = stays.get(call.db, call.user_id)
    return any(is_news(stay, _as_it_counts(call, seen), call.now) for seen in sightings)


def see(call: Call, seen: Sighting) -> None:
    """A join, a move, a leave, or what was found after the bot had been away."""
    if not members.exists(call.db, call.user_id):
        return
    stay, seen = stays.get(call.db, call.user_id), _as_it_counts(call, seen)
    if not is_news(stay, seen, call.now):
        return
    if stay and seen.channel_id and stay.goes_on_in(seen):
        _keep(call, _counted(call, replace(stay, channel_id=seen.channel_id, seen_at=call.now, watched=True)))
        return
    if stay:
        _end(call, stay)
    if seen.channel_id:
        place = seen.server_id, seen.channel_id, seen.voice_session
        begun = Stay(call.user_id, *place, checked_in_at=call.now, counted_until=call.now, seen_at=call.now)
        _keep(call, begun)
        check_ins.welcome_once(call, begun)


def check_in(call: Call) -> Message:
    stay = stays.get(call.db, call.member.id)
    if stay is None:
        return _why_not_counted(call) or messages.NOT_IN_A_ROOM
    renewed = replace(_counted(call, stay), checked_in_at=call.now, asks=0)
    if stay.runs_out_at < call.now:
        renewed = replace(renewed, counted_until=call.now, seen_at=call.now)
    _keep(call, renewed)
    return messages.checked_in(stay, renewed, call.member.zone, at_cap=_at_cap(call))


def choose_counting(call: Call, counts: bool) -> Message:
    rooms.save_choice(call.db, call.member.id, rooms.choice(call.db, call.user_id)._replace(counts=counts))
    call.outlast_restores(rooms.ROOM_TIME_CHOSEN, f"{call.user_id}/{counts:d}")
    if not counts and (stay := stays.get(call.db, call.user_id)):
        _end(call, stay)
    return _why_not_counted(call) or messages.TURNED_ON


def follow_stay(call: Call, _: Job) -> None:
    """One that is out of sight rests until it is seen again, or found to be over."""
    if stay := stays.get(call.db, call.user_id):
        stay = _counted(call, stay)
        if stay.in_sight(call.now):
            _keep(call, check_ins.ask_if_due(call, stay))
        else:
            stays.save(call.db, stay)


def count_until_now(call: Call) -> None:
    """For what cannot wait for the quarter hour's end."""
    if stay := stays.get(call.db, call.user_id):
        stays.save(call.db, _counted(call, stay))


def watch_rooms(call: Call, job: Job) -> None:
    """One write a minute for everybody. After a kill it says how long they are known to have stayed."""
    if stays.note_seen(call.db, call.now):
        jobs.schedule(call.db, job._replace(due_at=call.now + SEEN_EVERY, attempts=0))


def _as_it_counts(call: Call, seen: Sighting) -> Sighting:
    in_a_room = seen.channel_id is not None and rooms.is_room(call.db, seen.channel_id)
    counts = in_a_room and not _why_not_counted(call) and not blocked.contains(call.db, call.user_id)
    return seen if counts else Sighting(seen.server_id)


def _why_not_counted(call: Call) -> Message | None:
    if not rooms.choice(call.db, call.user_id).counts:
        return messages.TURNED_OFF
    if call.member.just_talk:
        return messages.NO_METER
    return None if breaks.is_collecting(call) else messages.NOT_COLLECTING


def _counted(call: Call, stay: Stay) -> Stay:
    until = min(stay.present_until(call.now), stay.runs_out_at)
    if until <= stay.counted_until:
        return stay
    with contextlib.suppress(TooFast):  # at the member's cap; a check-in says so
        intake.take_spans(call, Read([Span(stay.counted_until, until, ROOM_TIME)], 1))
    return replace(stay, counted_until=until)


def _at_cap(call: Call) -> bool:
    try:
        intake.check_room(call, spans.size_of([Span(0, 0, ROOM_TIME)]))
    except TooFast:
        return True
    return False


def _keep(call: Call, stay: Stay) -> None:
    stays.save(call.db, stay)
    if due_at := stay.next_look_at(call.now):
        jobs.schedule(call.db, Job(FOLLOW_STAY, call.user_id, due_at))
        jobs.schedule(call.db, Job(WATCH_ROOMS, None, call.now + SEEN_EVERY))


def _end(call: Call, stay: Stay) -> None:
    _counted(call, stay)
    stays.remove(call.db, call.user_id)
    jobs.cancel(call.db, Job(FOLLOW_STAY, call.user_id, call.now))
