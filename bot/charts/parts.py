"""The pieces that charts have in common: heading, legend, top apps, dates and the time axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from bot.charts.canvas import ACROSS, BODY, CATEGORIES, EDGE, FIGURE, INK, LEFT, RIGHT, SMALL, TITLE, Canvas
from bot.core.words import clock_time
from domain.time import HOUR, QUARTER, local, quarter_of

HEADING_HEIGHT = 98
_APP_ROW = 21
_ACTIVE = ("productive", "neutral", "distracting")
# Spelled out because strftime and the calendar module follow the locale.
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MIN_SPAN = 3 * HOUR  # so that a lone quarter hour is a bar and not a wall
_LABEL_ROOM = 50


class Headline(NamedTuple):
    figure: str
    caption: str
    colour: str = INK


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return f"{rest}m"
    return f"{hours}h {rest:02}m" if rest else f"{hours}h"


def day_and_month(when: date) -> str:
    return f"{when.day} {MONTHS[when.month - 1]}"


def draw_heading(canvas: Canvas, title: str, note: str, headlines: Sequence[Headline] = ()) -> None:
    """Draws the title and a row of headlines, whose figures shrink until they fit."""
    room = ACROSS - canvas.width_of(note) - 8
    canvas.text(LEFT, 31, title, TITLE, INK, bold=True, room=room)
    canvas.text(RIGHT, 31, note, align="right")

    size: float = FIGURE
    while sum(widths := [_width(canvas, headline, size) for headline in headlines]) > ACROSS - 36:
        size -= 2
        if size <= BODY:
            break
    gap = min(56, (ACROSS - sum(widths)) / max(1, len(headlines) - 1))
    x: float = LEFT
    for headline, width in zip(headlines, widths, strict=True):
        canvas.text(x, 66, headline.figure, size, headline.colour, bold=True)
        canvas.text(x, 84, headline.caption, BODY)
        x += width + gap


def _width(canvas: Canvas, headline: Headline, size: float) -> float:
    figure = canvas.width_of(headline.figure, size, bold=True)
    return max(figure, canvas.width_of(headline.caption, BODY))


def draw_legend(canvas: Canvas, baseline: float, entries: Sequence[tuple[str, str]]) -> None:
    """One row of names, each after a swatch of its colour."""
    size = SMALL if len(entries) < 5 else SMALL - 1
    widths = [13 + canvas.width_of(name, size) for name, _ in entries]
    gap = min(14, (ACROSS - sum(widths)) / max(1, len(entries) - 1))
    x: float = LEFT
    for (name, colour), width in zip(entries, widths, strict=True):
        canvas.box(x, baseline - 9.5, 10, 10, colour, radius=2.5)
        canvas.text(x + 13, baseline, name, size)
        x += width + gap


def category_legend(*rows: dict[str, Any]) -> list[tuple[str, str]]:
    """The categories that any of the intervals or apps has time in."""
    return [
        (category.title(), colour)
        for category, colour in CATEGORIES.items()
        if any(row.get(category) for row in rows)
    ]


def active_seconds(row: dict[str, Any]) -> float:
    return float(sum(row[category] for category in _ACTIVE))


def apps_height(apps: Sequence[dict[str, Any]]) -> float:
    return 10 + _APP_ROW * len(apps) if apps else 0


def draw_apps(canvas: Canvas, top: float, apps: Sequence[dict[str, Any]]) -> None:
    """A row for each app: its name, a bar split by category, and its time."""
    if not apps:
        return
    canvas.box(LEFT, top, ACROSS, 0.5, EDGE)
    times = [duration(seconds / 60) if seconds >= 60 else "<1m" for seconds in map(active_seconds, apps)]
    name_room = min(150, max(canvas.width_of(app["label"], BODY) for app in apps) + 1)
    bar_left = LEFT + name_room + 10
    bar_room = RIGHT - max(canvas.width_of(time, BODY) for time in times) - 10 - bar_left
    longest = max(1, *map(active_seconds, apps))
    for row, (app, time) in enumerate(zip(apps, times, strict=True), start=1):
        baseline = top + 1 + row * _APP_ROW
        canvas.text(LEFT, baseline, app["label"], BODY, INK, room=name_room)
        canvas.text(RIGHT, baseline, time, BODY, align="right")
        x = bar_left
        for category in _ACTIVE:
            if width := bar_room * app[category] / longest:
                canvas.box(x, baseline - 10.5, max(1, width - 1), 11, CATEGORIES[category], radius=2.5)
                x += width


@dataclass(frozen=True)
class TimeAxis:
    """Runs in elapsed time, so a change of the clocks neither overlaps bars nor leaves a hole."""

    start: int
    end: int
    zone: str
    left: float
    right: float

    def x(self, at: int) -> float:
        return self.left + (self.right - self.left) * (at - self.start) / (self.end - self.start)

    def ticks(self) -> list[tuple[int, str]]:
        """Round local hours, as many as can be labelled without crowding."""
        hour_width = self.x(self.start + HOUR) - self.left
        step = next((hours for hours in (1, 2, 3, 4, 6, 12) if hours * hour_width >= _LABEL_ROOM), 24)
        ticks: list[tuple[int, str]] = []
        for at in range(quarter_of(self.start + QUARTER - 1), self.end + 1, QUARTER):
            moment = local(at, self.zone)
            crowded = ticks and self.x(at) - self.x(ticks[-1][0]) < 0.85 * _LABEL_ROOM
            repeated = moment.fold and step > 1  # the hour that comes again when the clocks go back
            if moment.minute == 0 and moment.hour % step == 0 and not crowded and not repeated:
                ticks.append((at, clock_time(at, self.zone)))
        return ticks


def hours_around(first: int, last: int, day_start: int, day_end: int, zone: str) -> tuple[int, int]:
    """Widens a stretch to whole local hours, and to a few of them, without leaving the day."""
    start = _hour_of(first, zone)
    end = min(day_end, max(_hour_of(last - 1, zone) + HOUR, start + _MIN_SPAN))
    return max(day_start, min(start, end - _MIN_SPAN)), end


def _hour_of(at: int, zone: str) -> int:
    return quarter_of(at) - local(at, zone).minute // 15 * QUARTER
