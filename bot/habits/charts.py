"""Draws the usual week as a grid of mean scores, and each device's charge over its last hours."""

from collections.abc import Set
from itertools import pairwise
from typing import Any

from bot.charts import parts
from bot.charts.canvas import (
    ACROSS,
    BAND_TILES,
    BAND_WASHES,
    BLUE,
    BODY,
    CARD,
    INK,
    LEFT,
    MUTED,
    ORANGE,
    PANEL,
    RIGHT,
    SMALL,
    Canvas,
    card,
)
from bot.core.words import clock_time
from domain.habits.battery import LOW_PERCENT, MAX_GAP
from domain.habits.points import ENOUGH_IN_SLOT
from domain.time import HOUR, MINUTE, local

_GRID_LEFT = LEFT + 32
_ROW = 26
_GRID_BOTTOM = parts.HEADING_HEIGHT + 7 * _ROW
_MIN_HOURS = 10
_ROOM_FOR_A_FIGURE = 17
# For each band of scores: its highest, its name, its tile and the ink on that.
_BANDS = (
    (2, "1–2", ORANGE, CARD),
    (4, "3–4", BAND_TILES[0], INK),
    (6, "5–6", BAND_TILES[1], INK),
    (8, "7–8", BAND_TILES[2], INK),
    (10, "9–10", BLUE, CARD),
)

_PLOT_HEIGHT = 104
_BELOW_PLOT = 26
_NAME_ROW = 28
_PANEL_LEFT, _PANEL_RIGHT = LEFT + 30, RIGHT - 8
_MAX_AHEAD = 8 * HOUR
_LEGEND = (("On battery", ORANGE), ("Plugged in", BLUE), ("At this drain", MUTED))


def draw_habits(habits: dict[str, Any]) -> bytes:
    cells = {(weekday, hour): (score, points) for weekday, hour, score, points in habits["cells"]}
    hours = _hours_shown({hour for _, hour in cells})
    width = (RIGHT - _GRID_LEFT) / len(hours)
    headlines = [parts.Headline(f"{habits['average']:.1f}", "average")]
    if habits["best"]:
        headlines.append(parts.Headline(habits["best"], "best hours", BLUE))
    if habits["slump"]:
        headlines.append(parts.Headline(habits["slump"], "likely slump", ORANGE))

    with card(_GRID_BOTTOM + 72) as canvas:
        parts.draw_heading(canvas, "Your usual week", habits["note"], headlines)
        for weekday, name in enumerate(parts.WEEKDAYS):
            top = parts.HEADING_HEIGHT + weekday * _ROW
            canvas.text(LEFT, top + 16.5, name)
            for column, hour in enumerate(hours):
                _draw_cell(canvas, _GRID_LEFT + column * width, top, width - 2, cells.get((weekday, hour)))
        for column, hour in enumerate(hours):
            if hour % (1 if width > 26 else 2) == 0:
                middle = _GRID_LEFT + (column + 0.5) * width - 1
                canvas.text(middle, _GRID_BOTTOM + 13, f"{hour:02}", align="center")
        parts.draw_legend(canvas, _GRID_BOTTOM + 37, [(name, tile) for _, name, tile, _ in _BANDS])
        canvas.text(LEFT, _GRID_BOTTOM + 57, f"Mean score. A small tile has under {ENOUGH_IN_SLOT} points.")
        return canvas.png()


def _hours_shown(active: Set[int]) -> list[int]:
    """All hours but the longest stretch without activity, so that a night owl's evening is in one piece."""
    if not active:
        return list(range(24))
    lengths = {first: max((hour - first) % 24 for hour in active) + 1 for first in sorted(active)}
    first = min(lengths, key=lengths.__getitem__)
    padding = max(0, _MIN_HOURS - lengths[first])
    return [(first - padding // 2 + step) % 24 for step in range(lengths[first] + padding)]


def _draw_cell(canvas: Canvas, x: float, y: float, width: float, cell: tuple[float, int] | None) -> None:
    height = _ROW - 2
    canvas.box(x, y, width, height, PANEL, radius=3)
    if cell is None:
        return
    score, points = int(cell[0] + 0.5), cell[1]
    tile, ink = next((tile, ink) for highest, _, tile, ink in _BANDS if score <= highest)
    inset = 0 if points >= ENOUGH_IN_SLOT else min(4, width / 6)
    canvas.box(x + inset, y + inset, width - 2 * inset, height - 2 * inset, tile, radius=3)
    if width - 2 * inset >= _ROOM_FOR_A_FIGURE - inset:
        canvas.text(x + width / 2, y + 16, str(score), SMALL - 1 - inset / 4, ink, align="center")


def draw_battery(battery: dict[str, Any]) -> bytes:
    """The device that reported last gets the heading, and each other one a line above its plot."""
    (first, *others), zone = battery["devices"], battery["zone"]
    panel = _NAME_ROW + _PLOT_HEIGHT + _BELOW_PLOT
    bottom = parts.HEADING_HEIGHT + _PLOT_HEIGHT + _BELOW_PLOT + panel * len(others)
    with card(bottom + 32) as canvas:
        parts.draw_heading(canvas, first["name"], _reported_at(first, zone), _headlines(first))
        _draw_plot(canvas, parts.HEADING_HEIGHT, first, zone)
        for row, device in enumerate(others, start=1):
            top = parts.HEADING_HEIGHT + row * panel
            note = f"{device['readings'][-1][1]:.0f}% {_reported_at(device, zone)}"
            room = ACROSS - canvas.width_of(note) - 8
            canvas.text(LEFT, top - 11, device["name"], BODY, INK, bold=True, room=room)
            canvas.text(RIGHT, top - 11, note, align="right")
            _draw_plot(canvas, top, device, zone)
        parts.draw_legend(canvas, bottom + 15, _LEGEND)
        return canvas.png()


def _reported_at(device: dict[str, Any], zone: str) -> str:
    at = device["readings"][-1][0]
    day = "" if device["fresh"] else f", {parts.day_and_month(local(at, zone).date())}"
    return f"at {clock_time(at, zone)}{day}"


def _headlines(device: dict[str, Any]) -> list[parts.Headline]:
    _, percent, on_battery = device["readings"][-1]
    colour = ORANGE if on_battery else BLUE
    headlines = [parts.Headline(f"{percent:.0f}%", "on battery" if on_battery else "plugged in", colour)]
    if device["drain_per_hour"]:
        headlines.append(parts.Headline(f"{device['drain_per_hour']:.1f}%", "an hour"))
    if device["minutes_left"] is not None:
        headlines.append(parts.Headline(parts.duration(device["minutes_left"]), "left"))
    return headlines


def _draw_plot(canvas: Canvas, top: float, device: dict[str, Any], zone: str) -> None:
    def y(percent: float) -> float:
        return top + 3 + (_PLOT_HEIGHT - 6) * (1 - percent / 100)

    readings, drain = device["readings"], device["drain_per_hour"] if device["fresh"] else None
    last_at, last_percent, on_battery = readings[-1]
    ahead = min(round(last_percent / drain * HOUR), _MAX_AHEAD) if drain else 0
    end = last_at + ahead + 10 * MINUTE
    start = min(readings[0][0] - 5 * MINUTE, end - 2 * HOUR)
    axis = parts.TimeAxis(start, end, zone, _PANEL_LEFT, _PANEL_RIGHT)

    width, low = _PANEL_RIGHT - _PANEL_LEFT, y(LOW_PERCENT)
    canvas.box(_PANEL_LEFT, top, width, _PLOT_HEIGHT, PANEL, radius=3)
    canvas.box(_PANEL_LEFT, low, width, top + _PLOT_HEIGHT - low, BAND_WASHES[0], radius=3)
    canvas.box(_PANEL_LEFT, y(50) - 0.5, width, 1, CARD)
    for percent in (0, 50, 100):
        canvas.text(_PANEL_LEFT - 6, y(percent) + 4, str(percent), align="right")
    for at, label in axis.ticks():
        canvas.box(axis.x(at) - 0.5, top, 1, _PLOT_HEIGHT, CARD)
        canvas.text(axis.x(at), top + _PLOT_HEIGHT + 16, label, align="center")

    if drain:
        reached = (axis.x(last_at + ahead), y(last_percent - drain * ahead / HOUR))
        canvas.line([(axis.x(last_at), y(last_percent)), reached], MUTED, 2, dotted=True)
    for (at, percent, unplugged), (next_at, next_percent, _) in pairwise(readings):
        colour = ORANGE if unplugged else BLUE
        if next_at - at <= MAX_GAP:
            canvas.line([(axis.x(at), y(percent)), (axis.x(next_at), y(next_percent))], colour, 2)
        else:
            canvas.dot((axis.x(at), y(percent)), 1.5, colour)
    canvas.dot((axis.x(last_at), y(last_percent)), 3.5, ORANGE if on_battery else BLUE)
