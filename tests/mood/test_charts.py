import numpy as np
import pytest

from bot.charts import canvas
from bot.charts.canvas import PIXELS_PER_UNIT
from bot.charts.parts import TimeAxis
from bot.mood.charts import ticks_of
from domain.mood import Emotion
from domain.time import DAY, local
from tests.charts.samples import NINE, ZONE, at, coloured, picture

START = NINE - 7 * DAY


def mood(momentum=(), **emotions):
    return {
        "kind": "mood",
        "version": 1,
        "title": "Feeling lonely",
        "emotions": {name.value: 0.5 for name in Emotion} | emotions,
        "momentum": {name.value: 0 for name in Emotion} | dict(momentum),
    }


def mood_history(times=(START, NINE), events=(), **emotions):
    return {
        "kind": "mood_history",
        "version": 1,
        "title": "Last 7 days",
        "zone": ZONE,
        "start": START,
        "end": NINE,
        "times": list(times),
        "emotions": {name.value: [0.5] * len(times) for name in Emotion} | emotions,
        "events": list(events),
    }


def marks(image, colour):
    """The rows and columns, in units, where the plot between names and figures has the colour."""
    rows, columns = np.array(np.nonzero(coloured(image, colour))) / PIXELS_PER_UNIT
    inside = (columns > 130) & (columns < 346) & (rows > 44)
    return rows[inside], columns[inside]


def test_a_calm_mood_has_no_bars():
    image = picture(mood())
    assert not any(coloured(image, colour).any() for colour in (canvas.ORANGE, canvas.BLUE))


def test_the_strongest_emotion_leads_in_its_own_colour_and_bars_grow_from_calm():
    image = picture(mood(affection=0.9, jealousy=0.7, excitement=0.3))
    strongest, raised, lowered = (marks(image, c) for c in (canvas.ORANGE, canvas.BLUE, canvas.FAINT))
    assert strongest[0].max() < raised[0].min()
    assert np.ptp(strongest[1]) == pytest.approx(2 * np.ptp(raised[1]), abs=4)
    assert np.median(lowered[1]) < raised[1].min()


def test_momentum_runs_on_beyond_a_full_bar():
    image = picture(mood({"excitement": 0.5}, loneliness=1, excitement=1))
    (bar_rows, bar_columns), (rows, columns) = (marks(image, c) for c in (canvas.ORANGE, canvas.SCORE_ONLY))
    assert bar_rows.min() < rows.min() < bar_rows.max()
    assert columns.min() > bar_columns.max()


def test_each_emotion_keeps_to_its_own_plot_even_at_a_jump():
    times = [START, START + DAY, START + DAY, NINE]
    rows, _ = marks(picture(mood_history(times, excitement=[0.1, 0.1, 1, 1])), canvas.ORANGE)
    assert 86 <= rows.min() < 90
    assert 118 < rows.max() <= 122


def test_nothing_is_drawn_before_the_first_reading():
    _, columns = marks(picture(mood_history([NINE - DAY, NINE])), canvas.BLUE)
    assert columns.min() == pytest.approx(312, abs=2)


def test_events_are_marked_at_their_time_and_only_within_the_period():
    _, columns = marks(picture(mood_history(events=[START - 1000_000, START + DAY])), canvas.SCORE_ONLY)
    assert columns == pytest.approx(162, abs=1)


@pytest.mark.parametrize(("times", "drawn"), [((), False), ((NINE,), True)])
def test_a_history_of_one_reading_or_none_is_still_a_chart(times, drawn):
    assert coloured(picture(mood_history(times)), canvas.BLUE).any() == drawn


def test_every_period_has_distinct_labels_with_room_between_them():
    end = at("2026-10-27 09:00")  # just after the clocks went back
    for days in range(1, 91):
        axis = TimeAxis(end - days * DAY, end, ZONE, 132, 342)
        times, labels = zip(*ticks_of(axis), strict=True)
        assert len(set(labels)) == len(labels) >= 2
        assert np.diff([axis.x(time) for time in times]).min() >= (40 if days < 8 else 46), days
        assert days == 1 or {local(time, ZONE).hour for time in times} == {0}
