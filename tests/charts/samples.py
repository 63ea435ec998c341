"""Chart descriptions to start from, and ways to look at what was drawn."""

from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import numpy as np
from PIL import Image, ImageColor

from bot.charts.render import render
from domain.time import QUARTER, instant

ZONE = "Europe/Berlin"


def at(text, zone=ZONE):
    return instant(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)))


NINE = at("2026-12-25 09:00")


def interval(start=NINE, **changes):
    seconds = {"productive": 0, "neutral": 0, "distracting": 0, "paused": 0}
    return {"start": start, **seconds, "score": 5, "meter": 50, "counted": True} | changes


def quarters(start, count, **changes):
    return [interval(start + index * QUARTER, **changes) for index in range(count)]


def app(label="VS Code", **seconds):
    return {"label": label, "productive": 0, "neutral": 0, "distracting": 0} | seconds


def day(**changes):
    return {
        "kind": "day",
        "version": 1,
        "title": "Friday 25 December",
        "zone": ZONE,
        "start": at("2026-12-25 00:00"),
        "end": at("2026-12-26 00:00"),
        "now": None,
        "meter": 50,
        "bands": [40, 65],
        "focused_minutes": 0,
        "goal_minutes": 120,
        "intervals": [],
        "apps": [],
    } | changes


def past_day(date, **changes):
    figures = {"meter": 50, "bands": [40, 65], "focused_minutes": 90, "goal_met": False, "rest": False}
    return {"date": date, **figures} | changes


def history(**changes):
    return {
        "kind": "history",
        "version": 1,
        "title": "Last 5 weeks",
        "first": "2026-11-23",
        "last": "2026-12-25",
        "today": "2026-12-25",
        "streak": 0,
        "days": [],
        "apps": [],
    } | changes


def picture(description):
    return Image.open(BytesIO(render(description))).convert("RGBA")


def coloured(image, colour):
    """Which pixels, by row and column, have exactly the colour."""
    wanted = np.array(ImageColor.getcolor(colour, "RGBA"), np.uint8).view(np.uint32)
    return np.asarray(image).view(np.uint32)[:, :, 0] == wanted
