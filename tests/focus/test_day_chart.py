import numpy as np
import pytest

from bot.charts import canvas
from bot.charts.canvas import PIXELS_PER_UNIT
from bot.charts.parts import HEADING_HEIGHT, duration
from domain.time import HOUR, QUARTER
from tests.charts.samples import NINE, app, at, coloured, day, interval, picture, quarters

HEADING = slice(0, HEADING_HEIGHT * PIXELS_PER_UNIT)
METER = slice(HEADING.stop, 194 * PIXELS_PER_UNIT)
BARS = slice(199 * PIXELS_PER_UNIT, 241 * PIXELS_PER_UNIT)


def bars(image, category):
    return coloured(image, canvas.CATEGORIES[category])[BARS]


def test_a_bar_stacks_its_categories_in_proportion():
    image = picture(day(intervals=[interval(productive=400, neutral=200, distracting=100, paused=200)]))
    rows = [np.flatnonzero(bars(image, category).any(axis=1)) for category in canvas.CATEGORIES]
    assert [len(part) for part in rows] == pytest.approx([37, 19, 9, 19], abs=1)
    assert rows[0].min() > rows[1].min() > rows[2].min() > rows[3].min()


def test_bars_stand_at_their_time_and_a_gap_stays_empty():
    image = picture(day(intervals=[interval(productive=900), interval(NINE + 5 * QUARTER, distracting=900)]))
    first = np.flatnonzero(bars(image, "productive").any(axis=0))
    second = np.flatnonzero(bars(image, "distracting").any(axis=0))
    assert (second[0] - first[0]) / len(first) == pytest.approx(5, abs=0.3)
    assert coloured(image, canvas.PANEL)[BARS, first[-1] + 2 : second[0] - 1].all()


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("2026-12-25 00:00", "2026-12-26 00:00"),
        ("2026-10-25 00:00", "2026-10-26 00:00"),
        ("2026-12-25 04:00", "2026-12-27 06:00"),
        ("2026-12-25 23:00", "2026-12-26 00:00"),
    ],
    ids=["24 hours", "25 hours", "50 hours", "1 hour"],
)
def test_a_full_day_fills_the_timeline_from_its_first_quarter_to_its_last(start, end):
    start, end = at(start), at(end)
    intervals = quarters(start, (end - start) // QUARTER - 1, productive=900)
    image = picture(day(start=start, end=end, intervals=[*intervals, interval(end - QUARTER, neutral=900)]))
    early = np.flatnonzero(bars(image, "productive").any(axis=0))
    late = np.flatnonzero(bars(image, "neutral").any(axis=0))
    assert early[0] < 0.11 * image.width
    assert late[-1] == pytest.approx(canvas.RIGHT * PIXELS_PER_UNIT, abs=3)
    assert early[-1] < late[0]
    if len(intervals) > 90:
        assert len(early) == early[-1] - early[0] + 1, "thin bars must touch"


@pytest.mark.parametrize(("meter", "band"), [(5, 0), (52, 1), (95, 2)])
def test_the_line_runs_through_the_band_of_the_meter(meter, band):
    image = picture(day(intervals=quarters(NINE, 12, neutral=900, meter=meter)))
    column = image.width // 2
    line = np.flatnonzero(coloured(image, canvas.INK)[METER, column])
    wash = np.flatnonzero(coloured(image, canvas.BAND_WASHES[band])[METER, column])
    assert wash[0] < line[0] <= line[-1] < wash[-1]


def test_the_line_is_dotted_where_nothing_counted():
    image = picture(day(intervals=quarters(NINE, 12, distracting=900, score=1, counted=False)))
    middle = (METER, slice(200, 600))
    assert not coloured(image, canvas.INK)[middle].any()
    assert 0.1 < coloured(image, canvas.MUTED)[middle].any(axis=0).mean() < 0.6


def test_an_imported_score_without_seconds_has_a_bar_of_its_own():
    image = picture(day(intervals=[interval(score=10), interval(NINE + HOUR, score=5)]))
    assert set(coloured(image, canvas.SCORE_ONLY)[BARS].sum(axis=0)) == {0, 42, 84}


@pytest.mark.parametrize(
    ("figures", "accents"),
    [
        ({"meter": 40}, {canvas.ORANGE}),
        ({"meter": 65, "focused_minutes": 119}, set()),
        ({"meter": 66}, {canvas.BLUE}),
        ({"focused_minutes": 120}, {canvas.BLUE}),
        ({"focused_minutes": 120, "goal_minutes": 0}, set()),
    ],
)
def test_the_heading_colours_an_outer_band_and_a_met_goal(figures, accents):
    image = picture(day(**figures))
    assert {ink for ink in (canvas.ORANGE, canvas.BLUE) if coloured(image, ink)[HEADING].any()} == accents


def test_app_bars_share_one_scale():
    image = picture(day(apps=[app(productive=3000), app("Steam", distracting=1000)]))
    longer, shorter = (coloured(image, ink).any(axis=0).sum() for ink in (canvas.BLUE, canvas.ORANGE))
    assert longer / shorter == pytest.approx(3, abs=0.1)


def test_a_long_label_stops_short_of_its_bar():
    image = picture(day(apps=[app("W" * 500, distracting=600)]))
    rows, columns = np.nonzero(coloured(image, canvas.ORANGE))
    label = np.flatnonzero(coloured(image, canvas.INK)[rows.min() : rows.max()].any(axis=0))
    assert 200 < label[-1] < columns.min()


def test_durations_read_naturally():
    assert [duration(minutes) for minutes in (0, 59.7, 65, 135)] == ["0m", "1h", "1h 05m", "2h 15m"]
