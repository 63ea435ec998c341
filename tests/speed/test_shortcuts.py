"""Each shortcut gives what the long way gives, and compact forms are read back whole."""

import random
from dataclasses import replace
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot.services.focus import calendar
from domain.categories.model import Category
from domain.focus.breaks import Break, BreakKind
from domain.focus.intervals import Interval, Use
from domain.focus.ranges import Layer, side_by_side, topmost
from domain.mood.model import Emotion, Entry, Mood
from domain.time import DAY, HOUR, QUARTER
from storage.focus import breaks, days, intervals
from storage.mood import log, states

USES = (Use('a "b"\n', Category.PRODUCTIVE, True, 5), Use("", Category.NEUTRAL, False, 3))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 4)), max_size=5))
def test_layers_side_by_side_are_those_seen_from_above(stretches):
    layers = [Layer(start, start + length, n) for n, (start, length) in enumerate(stretches)]
    assert side_by_side(layers) in (None, topmost(enumerate(layers)))


def streak_day_by_day(call, day):
    length = int(day.goal_met)
    while days.last_begun_by(call.db, call.user_id, day.start - 1):
        day = calendar.day_at(call, day.start - 1)
        if calendar._breaks_streak(call, day):
            break
        length += day.goal_met
    return length


async def test_a_streak_is_that_of_walking_back_day_by_day(desk):
    await desk.change(rest_days=frozenset({5, 6}))

    def streaks(call):
        chance, today = random.Random(3), calendar.today(call)
        past = [calendar.day_on(call, today.date - timedelta(days=n)) for n in range(400)]
        for day in past:
            missed = chance.random() < 0.06
            if missed and chance.random() < 0.7:
                breaks.save(call.db, call.user_id, Break(BreakKind.PAUSE, day.start, day.start + 3 * HOUR))
            if not (missed or day.rest) or chance.random() < 0.5:
                days.save(call.db, call.user_id, replace(day, focused=HOUR if missed else 3 * HOUR))
        asked = [day for day in days.overlapping(call.db, call.user_id, 0, call.now) if day.goal_met][::9]
        return [calendar.streak(call, day) for day in asked], [streak_day_by_day(call, day) for day in asked]

    quick, slow = await desk.save(streaks)
    assert quick == slow
    assert min(slow) < 5 < 20 < max(slow)


async def test_uses_are_read_back_singly_and_added_up(desk):
    def both(call):
        for start in (0, QUARTER):
            intervals.save(call.db, call.user_id, Interval(start, 5, 3, uses=USES))
        bounds = (call.db, call.user_id, 0, DAY)
        return [each.uses for each in intervals.between(*bounds)], intervals.uses_between(*bounds)

    assert await desk.save(both) == ([USES, USES], [use._replace(time=2 * use.time) for use in USES])


async def test_a_moods_log_is_read_back(desk):
    parts = [[0.5, 0, 1, 0.123456, *[0.5] * 5], [0.5, 0.000001, 0.1, *[0.5] * 6], [0] * 8 + [0.25]]
    entry = Entry(1, "reunion", *(dict(zip(Emotion, part, strict=True)) for part in parts))

    def both(call):
        log.add(call.db, call.user_id, entry)
        return list(log.between(call.db, call.user_id, 0, 2)), log.holds(call.db, call.user_id, entry)

    assert await desk.save(both) == ([entry], True)


def test_a_mood_is_read_back():
    mood = Mood(1, 2, {emotion: n / 9 for n, emotion in enumerate(Emotion)})
    assert states.decoded(states.encoded(mood)) == mood
