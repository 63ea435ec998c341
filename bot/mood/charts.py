"""Draws a mood, and a mood over time."""

from datetime import date, datetime, time, timedelta
from math import ceil
from typing import Any
from zoneinfo import ZoneInfo

from bot.charts.canvas import (
    BLUE,
    BODY,
    CARD,
    FAINT,
    INK,
    LEFT,
    MUTED,
    ORANGE,
    PANEL,
    RIGHT,
    SCORE_ONLY,
    Canvas,
    card,
    on_pixel,
)
from bot.charts.parts import WEEKDAYS, TimeAxis, day_and_month, draw_heading, draw_legend
from domain.mood import CALM, Emotion
from domain.time import DAY, HOUR, instant, local

LOWEST = 0.1
_STANDS_OUT_ABOVE = 0.55
_ROWS_TOP = 66
_BAR_ROW = 26
_ROWS_BOTTOM = _ROWS_TOP + len(Emotion) * _BAR_ROW
_PLOT_LEFT = LEFT + 116
_PLOT_RIGHT = RIGHT - 42
_BAR = 14

_PLOTS_TOP = 46
_PLOT_HEIGHT = 36
_PLOT_ROW = _PLOT_HEIGHT + 4
_INSET = 2.5  # keeps a line at either bound inside its plot
_EVENTS_TOP = _PLOTS_TOP + len(Emotion) * _PLOT_ROW
_EVENTS_HEIGHT = 14
_AXIS_TOP = _EVENTS_TOP + _EVENTS_HEIGHT

Ticks = list[tuple[int, str]]


def draw_mood(mood: dict[str, Any]) -> bytes:
    """Draws nine bars that grow either way from calm, the strongest first."""
    levels = mood["emotions"]
    momentum = {name: mood["momentum"].get(name, 0) for name in Emotion}
    ranked = sorted(Emotion, key=lambda name: -levels[name] - momentum[name])
    strongest = _standing_out({name: levels[name] + momentum[name] for name in Emotion})
    highest = max(1, *(levels[name] + momentum[name] for name in Emotion))

    def x(level: float) -> float:
        return float(_PLOT_LEFT + (_PLOT_RIGHT - _PLOT_LEFT) * (level - LOWEST) / (highest - LOWEST))

    with card(_ROWS_BOTTOM + (36 if any(momentum.values()) else 12)) as canvas:
        draw_heading(canvas, mood["title"], "")
        canvas.text(x(LOWEST), _ROWS_TOP - 8, "low")
        canvas.text(x(CALM), _ROWS_TOP - 8, "calm", align="center")
        canvas.text(x(1), _ROWS_TOP - 8, "full", align="right")
        for row, name in enumerate(ranked):
            top, level = _ROWS_TOP + row * _BAR_ROW + (_BAR_ROW - _BAR) / 2, levels[name]
            colour = ORANGE if name == strongest else BLUE if level > CALM else FAINT
            canvas.box(x(LOWEST), top, x(1) - x(LOWEST), _BAR, PANEL, radius=3)
            if length := abs(x(level) - x(CALM)):
                canvas.box(x(min(level, CALM)), top, length, _BAR, colour, radius=3)
            if momentum[name]:
                length = max(2, x(level + momentum[name]) - x(level) - 1.5)
                canvas.box(x(level) + 1.5, top + 3, length, _BAR - 6, SCORE_ONLY, radius=2)
            _draw_labels(canvas, top + 11.5, name, level, name == strongest)
        canvas.box(x(CALM) - 0.5, _ROWS_TOP, 1, _ROWS_BOTTOM - _ROWS_TOP, MUTED)
        if any(momentum.values()):
            key = [("Momentum: used up before the feeling fades", SCORE_ONLY)]
            draw_legend(canvas, _ROWS_BOTTOM + 20, key)
        return canvas.png()


def draw_mood_history(history: dict[str, Any]) -> bytes:
    """Draws one small plot for each emotion, all on the same scales, and a row of events."""
    start, zone = history["start"], history["zone"]
    axis = TimeAxis(start, max(history["end"], start + HOUR), zone, _PLOT_LEFT, _PLOT_RIGHT)
    shown = [(index, axis.x(at)) for index, at in enumerate(history["times"]) if start <= at <= axis.end]
    latest = {name.value: history["emotions"][name][shown[-1][0]] for name in Emotion} if shown else {}
    strongest = _standing_out(latest) if latest else None
    ticks = ticks_of(axis)

    with card(_AXIS_TOP + 50) as canvas:
        note = " – ".join(dict.fromkeys(day_and_month(local(at, zone).date()) for at in (start, axis.end)))
        draw_heading(canvas, history["title"], note)
        for row, name in enumerate(Emotion):
            top = _PLOTS_TOP + row * _PLOT_ROW
            _draw_plot(canvas, axis, ticks, top)
            _draw_labels(canvas, top + _PLOT_HEIGHT / 2 + 5, name, latest.get(name), name == strongest)
            if points := [(x, _y(top, history["emotions"][name][index])) for index, x in shown]:
                colour = ORANGE if name == strongest else BLUE
                canvas.line(points, colour, 1.5)
                canvas.dot(points[-1], 2.75, colour)
        _draw_events(canvas, axis, history["events"])
        for at, label in ticks:
            canvas.box(axis.x(at) - 0.5, _AXIS_TOP, 1, 4, FAINT)
            canvas.text(axis.x(at), _AXIS_TOP + 17, label, align="center")
        key = "Each row runs from 0.1 to 1. The dotted line is calm." if shown else "Nothing recorded yet"
        canvas.text(LEFT, _AXIS_TOP + 37, key)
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
    canvas.box(axis.left, top, axis.right - axis.left, _PLOT_HEIGHT, PANEL, radius=3)
    for at, _ in ticks:
        canvas.box(axis.x(at) - 0.5, top, 1, _PLOT_HEIGHT, CARD)
    canvas.line([(axis.left, _y(top, CALM)), (axis.right, _y(top, CALM))], FAINT, 1.25, dotted=True)


def _draw_events(canvas: Canvas, axis: TimeAxis, events: list[int]) -> None:
    canvas.text(LEFT, _EVENTS_TOP + 11.5, "Events", BODY)
    canvas.box(axis.left, _EVENTS_TOP, axis.right - axis.left, _EVENTS_HEIGHT, PANEL, radius=3)
    # However many events there are, only a few hundred places can show one.
    for x in {on_pixel(axis.x(at)) for at in events if axis.start <= at <= axis.end}:
        canvas.box(x - 0.5, _EVENTS_TOP + 2, 1, _EVENTS_HEIGHT - 4, SCORE_ONLY)


def _standing_out(levels: dict[str, float]) -> str | None:
    strongest = max(levels, key=levels.__getitem__)
    return strongest if levels[strongest] > _STANDS_OUT_ABOVE else None


def _draw_labels(canvas: Canvas, baseline: float, name: str, level: float | None, strongest: bool) -> None:
    """An emotion's name and figure, on either side of its row. Bold backs up the colour."""
    colour = ORANGE if strongest else INK
    canvas.text(LEFT, baseline, name.title(), BODY, colour, bold=strongest)
    figure = "–" if level is None else f"{level:.2f}"
    colour = ORANGE if strongest else MUTED
    canvas.text(RIGHT, baseline, figure, BODY, colour, bold=strongest, align="right")
