"""Adds an imported mood, its log and its snapshots. A repeat changes nothing."""

from dataclasses import replace
from typing import Any

from bot.formats.export.mood_records import LogRecord, MoodRecord, SnapshotRecord
from bot.services import job_kinds
from bot.services.call import Call
from bot.services.mood.feelings import Feelings
from bot.services.mood.snapshots import AUTOMATIC_KEPT, LOG_KEPT, MOST_MANUAL
from domain.chat.turns import TEXT_KEPT
from domain.mood.ageing import aged
from domain.mood.model import Event, Mood, Snapshot
from storage import jobs
from storage.mood import log, states

Records = list[dict[str, Any]]


def adopt_mood(call: Call, records: Records) -> None:
    """Only for a member with whom nothing has happened here yet."""
    if not log.newest(call.db, call.user_id, 1):
        mood = MoodRecord.model_validate(records[0]).as_mood()
        states.save(call.db, call.user_id, _bounded(call, mood))
        if mood.serious_until:
            _expire_serious_talk(call)


def take_over_mood(call: Call, records: Records) -> None:
    """Another companion's state, aged to now, replaces ours once. The member has not been away from us."""
    given = MoodRecord.model_validate(records[0]).as_mood()
    mood, feelings = _bounded(call, given), Feelings(call)
    if states.add_snapshot(call.db, call.user_id, Snapshot(given.aged_to, "imported", mood)):
        states.add_snapshot(call.db, call.user_id, Snapshot(call.now, "before import", feelings.mood))
        feelings.become(aged(mood, call.now, (), call.installation.mood_rules)[0])
        feelings.save()


def add_log(call: Call, records: Records) -> None:
    entries = [LogRecord.model_validate(record).as_entry() for record in records]
    for entry in [entry for entry in entries if not log.holds(call.db, call.user_id, entry)]:
        log.add(
            call.db, call.user_id, entry if call.now - entry.at < TEXT_KEPT else replace(entry, message="")
        )
    log.trim(call.db, call.user_id, LOG_KEPT)
    if any(entry.type == Event.SERIOUS_TALK for entry in entries):
        _expire_serious_talk(call)


def add_snapshots(call: Call, records: Records) -> None:
    room = MOST_MANUAL - sum(
        snapshot.kind == "manual" for snapshot in states.snapshots(call.db, call.user_id)
    )
    for snapshot in (SnapshotRecord.model_validate(record).as_snapshot() for record in records):
        if snapshot.kind != "manual" or room > 0:
            added = states.add_snapshot(
                call.db, call.user_id, replace(snapshot, mood=_bounded(call, snapshot.mood))
            )
            room -= added and snapshot.kind == "manual"
    states.trim_snapshots(call.db, call.user_id, AUTOMATIC_KEPT)


def _expire_serious_talk(call: Call) -> None:
    jobs.schedule(call.db, jobs.Job(job_kinds.FORGET_SERIOUS_TALK, call.user_id, call.now))


def _bounded(call: Call, mood: Mood) -> Mood:
    tempers = call.installation.mood_rules.tempers
    return replace(
        mood,
        aged_to=min(mood.aged_to, call.now),
        contact_at=min(mood.contact_at, call.now),
        emotions={emotion: max(tempers[emotion].floor, value) for emotion, value in mood.emotions.items()},
    )
