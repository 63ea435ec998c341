from dataclasses import replace
from typing import Any

from bot.messages import mood as messages
from bot.messages.model import Message
from bot.services.call import Call
from bot.services.mood.feelings import Feelings, excused
from domain.focus.ranges import mask
from domain.mood.course import course
from domain.mood.model import Mood
from domain.time import DAY
from storage.focus import intervals
from storage.mood import log

PAGE = 8
POINTS = 240


def mood_as_json(call: Call) -> dict[str, Any]:
    mood = Feelings(call).mood
    return {"emotions": mood.emotions, "momentum": mood.momentum}


def show_mood(call: Call) -> Message:
    feelings = Feelings(call)
    latest = [*reversed(feelings.unsaved), *log.newest(call.db, call.user_id, 50)]
    return messages.overview(feelings.mood, feelings.speaker(""), latest, call.member.zone, call.now)


def show_history(call: Call, days: int, kind: str, page: int) -> Message:
    db, member, feelings = call.db, call.member, Feelings(call)
    start = call.now - days * DAY
    entries = [*log.between(db, member.id, start, call.now + 1), *feelings.unsaved]
    # A scored quarter hour is contact too, and leaves no entry.
    scored = [(i.start, i.end) for i in intervals.stream(db, member.id, start, call.now) if i.score]
    contact = mask([*scored, *((layer.start, layer.end) for layer in excused(call, start))])
    earlier = log.newest(db, member.id, 1, before=start)
    begin = start if earlier else max(start, min([member.started_at, *(entry.at for entry in entries[:1])]))
    times = sorted(
        {begin + (call.now - begin) * n // POINTS for n in range(POINTS)} | {e.at for e in entries[-150:]}
    )
    first = replace(Mood(begin, begin), missed_them=True)
    levels = [
        *course(first, [*earlier, *entries], times, contact, call.installation.mood_rules),
        feelings.mood.emotions,
    ]
    listed = [entry for entry in reversed(entries) if (entry.type == kind if kind else entry.change)]
    pages = max(1, -(-len(listed) // PAGE))
    page = min(max(page, 0), pages - 1)
    picture = messages.history_picture([*times, call.now], levels, listed, begin, days, member.zone)
    return messages.history(
        listed[page * PAGE :][:PAGE], picture, (days, kind, page, pages), member.zone, call.now
    )
