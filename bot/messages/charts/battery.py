"""Each device's charge over its last hours, and where its drain leads."""

from itertools import pairwise
from typing import Any

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas, card
from bot.messages.charts.dates import day_and_month
from bot.messages.charts.parts import HEADING_HEIGHT, Headline, draw_heading, draw_legend, duration
from bot.messages.charts.time_axis import TimeAxis
from bot.messages.words import clock_time
from domain.habits.battery import LONGEST_GAP, LOW_PERCENT
from domain.time import HOUR, MINUTE, local

_PLOT_HEIGHT = 104
_BELOW_PLOT = 26
_NAME_ROW = 28
_LEFT, _RIGHT = theme.LEFT + 30, theme.RIGHT - 8
_FURTHEST_AHEAD = 8 * HOUR
_LEGEND = (("On battery", theme.ORANGE), ("Plugged in", theme.BLUE), ("At this drain", theme.MUTED))


def draw(battery: dict[str, Any]) -> bytes:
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
            room = theme.ACROSS - canvas.width_of(note) - 8
            canvas.text(theme.LEFT, top - 11, device["name"], theme.BODY, theme.INK, bold=True, room=room)
            canvas.text(theme.RIGHT, top - 11, note, align="right")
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
    colour = theme.ORANGE if on_battery else theme.BLUE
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
    axis = TimeAxis(min(readings[0][0] - 5 * MINUTE, end - 2 * HOUR), end, zone, _LEFT, _RIGHT)

    canvas.box(_LEFT, top, _RIGHT - _LEFT, _PLOT_HEIGHT, theme.PANEL, radius=3)
    canvas.box(
        _LEFT,
        y(LOW_PERCENT),
        _RIGHT - _LEFT,
        top + _PLOT_HEIGHT - y(LOW_PERCENT),
        theme.BAND_WASHES[0],
        radius=3,
    )
    canvas.box(_LEFT, y(50) - 0.5, _RIGHT - _LEFT, 1, theme.CARD)
    for percent in (0, 50, 100):
        canvas.text(_LEFT - 6, y(percent) + 4, str(percent), align="right")
    for at, label in axis.ticks():
        canvas.box(axis.x(at) - 0.5, top, 1, _PLOT_HEIGHT, theme.CARD)
        canvas.text(axis.x(at), top + _PLOT_HEIGHT + 16, label, align="center")

    if drain:
        reached = (axis.x(last_at + ahead), y(last_percent - drain * ahead / HOUR))
        canvas.line([(axis.x(last_at), y(last_percent)), reached], theme.MUTED, 2, dotted=True)
    for (at, percent, unplugged), (next_at, next_percent, _) in pairwise(readings):
        colour = theme.ORANGE if unplugged else theme.BLUE
        if next_at - at <= LONGEST_GAP:
            canvas.line([(axis.x(at), y(percent)), (axis.x(next_at), y(next_percent))], colour, 2)
        else:
            canvas.dot((axis.x(at), y(percent)), 1.5, colour)
    canvas.dot((axis.x(last_at), y(last_percent)), 3.5, theme.ORANGE if on_battery else theme.BLUE)
