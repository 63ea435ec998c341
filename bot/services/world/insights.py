"""Looks for insights in a member's finished days, and keeps the stored ones true."""

from bisect import bisect_left
from dataclasses import replace
from datetime import date

from bot.messages.world.insights import stated
from bot.services.call import Call
from domain.focus.days import Day
from domain.time import MINUTE
from domain.world import insights
from domain.world.history import History, ScoredDay, scored_day, with_hours
from domain.world.model import INSIGHT, Discovery
from storage.focus import days
from storage.world import discoveries, scores


def holding(call: Call, until: date) -> dict[str, insights.Evidence]:
    """What the days up to this one show. It only reads."""
    stored = days.between(call.db, call.user_id, until - insights.WEEKDAYS_FROM, until)
    over = [day for day in stored if day.end <= call.now and not day.rest]
    history = History(
        _scored(call, [day for day in over if day.date > until - insights.SCORES_FROM]),
        {day.date: day.focused / MINUTE for day in over if day.focused},
    )
    standing = {old.name: old.extra.get("part", 0) for old in _stored(call) if not old.withdrawn_at}
    return insights.find(history, standing)


def renew(call: Call, today: date) -> bool:
    """True where there is a new one."""
    found, stored = holding(call, today), {old.name: old for old in _stored(call)}
    room = call.installation.caps.discoveries - sum(discoveries.counts(call.db, call.user_id).values())
    for old in stored.values():
        if old.name not in found and not old.withdrawn_at:
            discoveries.save(call.db, call.user_id, replace(old, withdrawn_at=call.now))
    any_new = False
    fresh = [name for name in found if name not in stored][: max(room, 0)]
    for name in (name for name in found if name in stored or name in fresh):
        new = Discovery(
            INSIGHT, name, stated(name, found[name]), "", call.now, 0, {"part": found[name].part.number}
        )
        if (was := stored.get(name)) and not was.withdrawn_at and was.extra == new.extra:
            new = replace(new, found_at=was.found_at)
        else:
            any_new = True
        if new != was:
            discoveries.save(call.db, call.user_id, new)
    return any_new


def _scored(call: Call, over: list[Day]) -> list[ScoredDay]:
    found = scores.between(call.db, call.user_id, over[0].start, over[-1].end) if over else []
    starts = [start for start, _ in found]
    own = (found[bisect_left(starts, day.start) : bisect_left(starts, day.end)] for day in over)
    return [scored_day(day.date, with_hours(day, each)) for day, each in zip(over, own, strict=True)]


def _stored(call: Call) -> list[Discovery]:
    return discoveries.newest(call.db, call.user_id, INSIGHT, call.installation.caps.discoveries)
