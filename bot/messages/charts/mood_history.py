"""A mood over time: one small plot for each emotion, all on the same scales, and a row of events."""

from datetime import date, datetime, time, timedelta
from math import ceil
from typing import Any
from zoneinfo import ZoneInfo

from bot.messages.charts import theme
from bot.messages.charts.canvas import Canvas, card, on_pixel
from bot.messages.charts.dates import WEEKDAYS, day_and_month
from bot.messages.charts.mood import LOWEST, draw_labels, standing_out
from bot.messages.charts.parts import draw_heading
from bot.messages.charts.time_axis import TimeAxis
from domain.mood.model import CALM, Emotion
from domain.time import DAY, HOUR, instant, local

_PLOTS_TOP = 46
_PLOT_HEIGHT = 36
_ROW = _PLOT_HEIGHT + 4
_INSET = 2.5  # keeps a line at either bound inside its plot
_EVENTS_TOP = _PLOTS_TOP + len(Emotion) * _ROW
_EVENTS_HEIGHT = 14
_AXIS_TOP = _EVENTS_TOP + _EVENTS_HEIGHT

Ticks = list[tuple[int, str]]


def draw(history: dict[str, Any]) -> bytes:
    start, zone = history["start"], history["zone"]
    axis = TimeAxis(start, max(history["end"], start + HOUR), zone, theme.LEFT + 116, theme.RIGHT - 42)
    shown = [(index, axis.x(at)) for index, at in enumerate(history["times"]) if start <= at <= axis.end]
    latest = {name.value: history["emotions"][name][shown[-1][0]] for name in Emotion} if shown else {}
    strongest = standing_out(latest) if latest else None
    ticks = ticks_of(axis)

    with card(_AXIS_TOP + 50) as canvas:
        note = " – ".join(dict.fromkeys(day_and_month(local(at, zone).date()) for at in (start, axis.end)))
        draw_heading(canvas, history["title"], note)
        for row, name in enumerate(Emotion):
            top = _PLOTS_TOP + row * _ROW
            _draw_plot(canvas, axis, ticks, top)
            draw_labels(canvas, top + _PLOT_HEIGHT / 2 + 5, name, latest.get(name), name == strongest)
            if points := [(x, _y(top, history["emotions"][name][index])) for index, x in shown]:
                colour = theme.ORANGE if name == strongest else theme.BLUE
                canvas.line(points, colour, 1.5)
                canvas.dot(points[-1], 2.75, colour)
        _draw_events(canvas, axis, history["events"])
        for at, label in ticks:
            canvas.box(axis.x(at) - 0.5, _AXIS_TOP, 1, 4, theme.FAINT)
            canvas.text(axis.x(at), _AXIS_TOP + 17, label, align="center")
        key = "Each row runs from 0.1 to 1. The dotted line is calm." if shown else "Nothing recorded yet"
        canvas.text(theme.LEFT, _AXIS_TOP + 37, key)
        return canvas.png()


def ticks_of(axis: TimeAxis) -> Ticks:
    """Hours for a day or so; otherwise local midnights, named by weekday while that is unambiguous."""
    days = (axis.end - axis.start) / DAY
    if days <= 1.5:
        return axis.ticks()
    first, last = (local(at, axis.zone).date() for at in (axis.start, axis.end))
    by_weekday = days < 7.5
    step = (1 if days < 5.5 else 2) if by_weekday else ceil(days / 4)
    dates = [last - timedelta(days=back) for back in range(0, (last - first).days + 1, step)]
    return [
        (at, WEEKDAYS[on.weekday()] if by_weekday else day_and_month(on))
        for on in reversed(dates)
        if (at := _midnight(on, axis.zone)) >= axis.start
    ]


def _midnight(on: date, zone: str) -> int:
    return instant(datetime.combine(on, time(), ZoneInfo(zone)))


def _y(top: float, level: float) -> float:
    return top + _INSET + (_PLOT_HEIGHT - 2 * _INSET) * (1 - level) / (1 - LOWEST)


def _draw_plot(canvas: Canvas, axis: TimeAxis, ticks: Ticks, top: float) -> None:
    canvas.box(axis.left, top, axis.right - axis.left, _PLOT_HEIGHT, theme.PANEL, radius=3)
    for at, _ in ticks:
        canvas.box(axis.x(at) - 0.5, top, 1, _PLOT_HEIGHT, theme.CARD)
    canvas.line([(axis.left, _y(top, CALM)), (axis.right, _y(top, CALM))], theme.FAINT, 1.25, dotted=True)


def _draw_events(canvas: Canvas, axis: TimeAxis, events: list[int]) -> None:
    canvas.text(theme.LEFT, _EVENTS_TOP + 11.5, "Events", theme.BODY)
    canvas.box(axis.left, _EVENTS_TOP, axis.right - axis.left, _EVENTS_HEIGHT, theme.PANEL, radius=3)
    # However many events there are, only a few hundred places can show one.
    for x in {on_pixel(axis.x(at)) for at in events if axis.start <= at <= axis.end}:
        canvas.box(x - 0.5, _EVENTS_TOP + 2, 1, _EVENTS_HEIGHT - 4, theme.SCORE_ONLY)
