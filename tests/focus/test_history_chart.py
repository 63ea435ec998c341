import numpy as np

from bot.charts import canvas
from bot.charts.canvas import PIXELS_PER_UNIT
from tests.charts.samples import coloured, history, past_day, picture

WEEK_HEIGHT = 51


def tile(week, weekday):
    """The rows and columns of one day in the calendar."""
    top, left = (115 + week * WEEK_HEIGHT) * PIXELS_PER_UNIT, (15 + weekday * 53) * PIXELS_PER_UNIT
    return slice(top, top + 50 * PIXELS_PER_UNIT), slice(left, left + 52 * PIXELS_PER_UNIT)


def fill(image, week, weekday):
    colours = (*canvas.BAND_TILES, canvas.PANEL, canvas.CARD)
    return max(colours, key=lambda colour: coloured(image, colour)[tile(week, weekday)].sum())


def test_each_day_has_its_place_and_the_colour_of_its_own_band():
    days = [
        past_day("2026-11-23", meter=40),
        past_day("2026-11-29", meter=65),
        past_day("2026-12-01", meter=66),
        past_day("2026-12-25", meter=66, bands=[70, 90]),
    ]
    image = picture(history(days=days))
    low, middle, high = canvas.BAND_TILES
    assert [fill(image, *place) for place in [(0, 0), (0, 6), (1, 1), (4, 4)]] == [low, middle, high, low]
    assert fill(image, 0, 1) == canvas.PANEL
    assert fill(image, 4, 5) == canvas.CARD


def test_a_days_figures_show_on_its_tile_alone():
    def pixels(**figures):
        days = [past_day("2026-11-24", **figures), past_day("2026-11-25")]
        return np.asarray(picture(history(last="2026-11-25", days=days)), dtype=int)

    plain = pixels()
    for change in ({"goal_met": True}, {"rest": True}, {"focused_minutes": 5}, {"meter": 60}):
        difference = abs(plain - pixels(**change))
        assert (difference[tile(0, 1)].max(axis=2) > 60).sum() > 50, change
        assert difference[tile(0, 2)].max() <= 60, change


def test_today_is_outlined():
    outline = coloured(picture(history(today="2026-12-23")), canvas.INK)
    assert outline[tile(4, 2)].sum() > 300
    assert not outline[tile(4, 4)].any()


def test_the_card_grows_by_a_row_for_each_week():
    one, two = (picture(history(last=last)) for last in ("2026-11-29", "2026-11-30"))
    assert two.height - one.height == WEEK_HEIGHT * PIXELS_PER_UNIT
