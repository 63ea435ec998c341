"""Pays for focused hours, breaks and conversations."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from bot.services.call import Call
from domain.focus.days import Day, natural_date
from domain.focus.intervals import Interval
from domain.time import HOUR
from domain.world.earning import Earnings, rests_in
from storage.focus import breaks, days, intervals
from storage.world import earnings


def pay_for_day(call: Call, day: Day, measured: Iterable[Interval]) -> None:
    """After any change to the day's intervals."""
    rests = _rests(call, day, measured)
    earnings.note_rests(call.db, call.user_id, day.date, rests)
    focused = earnings.focused_in_all(call.db, call.user_id)
    raise_to(call, _history(call, focused, day.date, rests))


def pay_for_talking(call: Call) -> None:
    paid, today = earnings.get(call.db, call.user_id), natural_date(call.member, call.now).isoformat()
    if paid.talked_on < today:
        earnings.save(call.db, call.user_id, replace(paid, talks=paid.talks + 1, talked_on=today))


def raise_to(call: Call, least: Earnings) -> None:
    paid = earnings.get(call.db, call.user_id)
    if (raised := paid.at_least(least)) != paid:
        earnings.save(call.db, call.user_id, raised)


def up_to_the_minute(call: Call) -> tuple[Earnings, int]:
    """The earnings and all focused time. It only reads, and counts a pause that no score has followed yet."""
    paid, focused = earnings.get(call.db, call.user_id), earnings.focused_in_all(call.db, call.user_id)
    if latest := days.last_begun_by(call.db, call.user_id, call.now):
        rests = _rests(call, latest, intervals.between(call.db, call.user_id, latest.start, latest.end))
        paid = paid.at_least(_history(call, focused, latest.date, rests))
    return paid, focused


def _history(call: Call, focused: int, on: date, rests_then: int) -> Earnings:
    return Earnings(focused // HOUR, rests_then + earnings.rests_besides(call.db, call.user_id, on))


def _rests(call: Call, day: Day, measured: Iterable[Interval]) -> int:
    return rests_in(measured, breaks.overlapping(call.db, call.user_id, day.start, day.end), call.now)
