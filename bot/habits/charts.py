"""Draws the hours of a week, and each device's charge."""

from collections.abc import Set
from itertools import pairwise
from typing import Any

from bot.charts import canvas as chart_canvas
from bot.charts.canvas import Canvas, card
from bot.charts.parts import (
    HEADING_HEIGHT,
    WEEKDAYS,
    Headline,
    TimeAxis,
    day_and_month,
    draw_heading,
    draw_legend,
    duration,
)
from bot.core.words import clock_time
from domain.habits.battery import LOW_PERCENT, MAX_GAP
from domain.habits.points import ENOUGH_IN_SLOT
from domain.time import HOUR, MINUTE, local

_GRID_LEFT = chart_canvas.LEFT + 32
_ROW = 26
_GRID_BOTTOM = HEADING_HEIGHT + 7 * _ROW
_FEWEST_HOURS = 10
_ROOM_FOR_A_FIGURE = 17


_PLOT_HEIGHT = 104
_BELOW_PLOT = 26
_NAME_ROW = 28
_PANEL_LEFT, _RIGHT = chart_canvas.LEFT + 30, chart_canvas.RIGHT - 8
_FURTHEST_AHEAD = 8 * HOUR
_LEGEND = (
    ("On battery", chart_canvas.ORANGE),
    ("Plugged in", chart_canvas.BLUE),
    ("At this drain", chart_canvas.MUTED),
)


# -- A week as a grid: the mean score of each weekday's hours.


# For each band of scores: its highest, its name, its tile and the ink on that.
_BANDS = (
    (2, "1–2", chart_canvas.ORANGE, chart_canvas.CARD),
    (4, "3–4", chart_canvas.BAND_TILES[0], chart_canvas.INK),
    (6, "5–6", chart_canvas.BAND_TILES[1], chart_canvas.INK),
    (8, "7–8", chart_canvas.BAND_TILES[2], chart_canvas.INK),
    (10, "9–10", chart_canvas.BLUE, chart_canvas.CARD),
)


def draw_habits(habits: dict[str, Any]) -> bytes:
    cells = {(weekday, hour): (score, points) for weekday, hour, score, points in habits["cells"]}
    hours = _hours_shown({hour for _, hour in cells})
    width = (chart_canvas.RIGHT - _GRID_LEFT) / len(hours)
    headlines = [Headline(f"{habits['average']:.1f}", "average")]
    if habits["best"]:
        headlines.append(Headline(habits["best"], "best hours", chart_canvas.BLUE))
    if habits["slump"]:
        headlines.append(Headline(habits["slump"], "likely slump", chart_canvas.ORANGE))

    with card(_GRID_BOTTOM + 72) as canvas:
        draw_heading(canvas, "Your usual week", habits["note"], headlines)
        for weekday, name in enumerate(WEEKDAYS):
            top = HEADING_HEIGHT + weekday * _ROW
            canvas.text(chart_canvas.LEFT, top + 16.5, name)
            for column, hour in enumerate(hours):
                _draw_cell(canvas, _GRID_LEFT + column * width, top, width - 2, cells.get((weekday, hour)))
        for column, hour in enumerate(hours):
            if hour % (1 if width > 26 else 2) == 0:
                canvas.text(
                    _GRID_LEFT + (column + 0.5) * width - 1, _GRID_BOTTOM + 13, f"{hour:02}", align="center"
                )
        draw_legend(canvas, _GRID_BOTTOM + 37, [(name, tile) for _, name, tile, _ in _BANDS])
        canvas.text(
            chart_canvas.LEFT,
            _GRID_BOTTOM + 57,
            f"Mean score. A small tile has under {ENOUGH_IN_SLOT} points.",
        )
        return canvas.png()


def _hours_shown(active: Set[int]) -> list[int]:
    """Leaves out the longest stretch without activity, so that a night owl's evening is in one piece."""
    if not active:
        return list(range(24))
    lengths = {first: max((hour - first) % 24 for hour in active) + 1 for first in sorted(active)}
    first = min(lengths, key=lengths.__getitem__)
    padding = max(0, _FEWEST_HOURS - lengths[first])
    return [(first - padding // 2 + step) % 24 for step in range(lengths[first] + padding)]


def _draw_cell(canvas: Canvas, x: float, y: float, width: float, cell: tuple[float, int] | None) -> None:
    height = _ROW - 2
    canvas.box(x, y, width, height, chart_canvas.PANEL, radius=3)
    if cell is None:
        return
    score, points = int(cell[0] + 0.5), cell[1]
    tile, ink = next((tile, ink) for highest, _, tile, ink in _BANDS if score <= highest)
    inset = 0 if points >= ENOUGH_IN_SLOT else min(4, width / 6)
    canvas.box(x + inset, y + inset, width - 2 * inset, height - 2 * inset, tile, radius=3)
    if width - 2 * inset >= _ROOM_FOR_A_FIGURE - inset:
        canvas.text(
            x + width / 2, y + 16, str(score), chart_canvas.SMALL - 1 - inset / 4, ink, align="center"
        )


# -- Each device's charge over its last hours, and where its drain leads.


def draw_battery(battery: dict[str, Any]) -> bytes:
    """The device that was last heard from has the heading, and each other one a line."""
    (first, *others), zone = battery["devices"], battery["zone"]
    panel = _NAME_ROW + _PLOT_HEIGHT + _BELOW_PLOT
    bottom = HEADING_HEIGHT + _PLOT_HEIGHT + _BELOW_PLOT + panel * len(others)
    with card(bottom + 32) as canvas:
        draw_heading(canvas, first["name"], _heard(first, zone), _headlines(first))
        _draw_plot(canvas, HEADING_HEIGHT, first, zone)
        for row, device in enumerate(others, start=1):
            top = HEADING_HEIGHT + row * panel
            note = f"{device['readings'][-1][1]:.0f}% {_heard(device, zone)}"
            room = chart_canvas.ACROSS - canvas.width_of(note) - 8
            canvas.text(
                chart_canvas.LEFT,
                top - 11,
                device["name"],
                chart_canvas.BODY,
                chart_canvas.INK,
                bold=True,
                room=room,
            )
            canvas.text(chart_canvas.RIGHT, top - 11, note, align="right")
            _draw_plot(canvas, top, device, zone)
        draw_legend(canvas, bottom + 15, _LEGEND)
        return canvas.png()


def _heard(device: dict[str, Any], zone: str) -> str:
    at = device["readings"][-1][0]
    return f"at {clock_time(at, zone)}" + (
        "" if device["fresh"] else f", {day_and_month(local(at, zone).date())}"
    )


def _headlines(device: dict[str, Any]) -> list[Headline]:
    _, percent, on_battery = device["readings"][-1]
    colour = chart_canvas.ORANGE if on_battery else chart_canvas.BLUE
    headlines = [Headline(f"{percent:.0f}%", "on battery" if on_battery else "plugged in", colour)]
    if device["drain_per_hour"]:
        headlines.append(Headline(f"{device['drain_per_hour']:.1f}%", "an hour"))
    if device["minutes_left"] is not None:
        headlines.append(Headline(duration(device["minutes_left"]), "left"))
    return headlines


def _draw_plot(canvas: Canvas, top: float, device: dict[str, Any], zone: str) -> None:
    def y(percent: float) -> float:
        return top + 3 + (_PLOT_HEIGHT - 6) * (1 - percent / 100)

    readings, drain = device["readings"], device["drain_per_hour"] if device["fresh"] else None
    last_at, last_percent, on_battery = readings[-1]
    ahead = min(round(last_percent / drain * HOUR), _FURTHEST_AHEAD) if drain else 0
    end = last_at + ahead + 10 * MINUTE
    axis = TimeAxis(min(readings[0][0] - 5 * MINUTE, end - 2 * HOUR), end, zone, _PANEL_LEFT, _RIGHT)

    canvas.box(_PANEL_LEFT, top, _RIGHT - _PANEL_LEFT, _PLOT_HEIGHT, chart_canvas.PANEL, radius=3)
    canvas.box(
        _PANEL_LEFT,
        y(LOW_PERCENT),
        _RIGHT - _PANEL_LEFT,
        top + _PLOT_HEIGHT - y(LOW_PERCENT),
        chart_canvas.BAND_WASHES[0],
        radius=3,
    )
    canvas.box(_PANEL_LEFT, y(50) - 0.5, _RIGHT - _PANEL_LEFT, 1, chart_canvas.CARD)
    for percent in (0, 50, 100):
        canvas.text(_PANEL_LEFT - 6, y(percent) + 4, str(percent), align="right")
    for at, label in axis.ticks():
        canvas.box(axis.x(at) - 0.5, top, 1, _PLOT_HEIGHT, chart_canvas.CARD)
        canvas.text(axis.x(at), top + _PLOT_HEIGHT + 16, label, align="center")

    if drain:
        reached = (axis.x(last_at + ahead), y(last_percent - drain * ahead / HOUR))
        canvas.line([(axis.x(last_at), y(last_percent)), reached], chart_canvas.MUTED, 2, dotted=True)
    for (at, percent, unplugged), (next_at, next_percent, _) in pairwise(readings):
        colour = chart_canvas.ORANGE if unplugged else chart_canvas.BLUE
        if next_at - at <= MAX_GAP:
            canvas.line([(axis.x(at), y(percent)), (axis.x(next_at), y(next_percent))], colour, 2)
        else:
            canvas.dot((axis.x(at), y(percent)), 1.5, colour)
    canvas.dot(
        (axis.x(last_at), y(last_percent)), 3.5, chart_canvas.ORANGE if on_battery else chart_canvas.BLUE
    )
