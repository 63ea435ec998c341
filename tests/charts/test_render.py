import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pytest

from bot.charts import canvas
from bot.charts.render import render
from tests.charts.samples import NINE, app, coloured, day, history, past_day, picture, quarters


@pytest.mark.parametrize(
    "description", [{}, {"kind": "pie", "version": 1}, day(version=2), {"kind": ["day"], "version": 1}]
)
def test_an_unknown_kind_or_version_is_refused(description):
    with pytest.raises(ValueError, match="no chart"):
        render(description)


def test_the_bot_process_does_not_load_the_drawing_libraries():
    script = "import sys, bot.charts.render; print({'matplotlib', 'PIL', 'numpy'} & set(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True)
    assert loaded.strip() == "set()"


@pytest.mark.parametrize("description", [day(), history()], ids=["day", "history"])
def test_even_an_empty_chart_is_a_solid_card_with_clear_corners(description):
    image = picture(description)
    alpha = np.asarray(image)[:, :, 3]
    assert [alpha[0, 0], alpha[0, -1], alpha[-1, 0], alpha[-1, -1]] == [0, 0, 0, 0]
    assert (alpha[40:-40] == 255).all()
    assert coloured(image, canvas.INK).any()


def test_matplotlib_settings_neither_shape_a_chart_nor_are_changed_by_it():
    description = day(intervals=quarters(NINE, 4, productive=900), apps=[app(productive=3600)])
    plain = render(description)
    theirs = {"font.style": "italic", "text.antialiased": False, "path.snap": False, "text.usetex": True}
    with matplotlib.rc_context(theirs):
        before = matplotlib.rcParams.copy()
        assert render(description) == plain
        assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_the_busiest_chart_is_a_small_upload():
    dates = np.arange("2026-11-16", "2026-12-28", dtype="datetime64[D]").astype(str)
    days = [
        past_day(date, meter=index * 37 % 101, focused_minutes=index * 17, goal_met=index > 6)
        for index, date in enumerate(dates)
    ]
    apps = [app(f"Application {index}", productive=9000, neutral=900) for index in range(5)]
    assert len(render(history(first=dates[0], last=dates[-1], days=days, apps=apps))) < 100_000
