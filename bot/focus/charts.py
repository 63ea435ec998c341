"""Draws the chart of a day and the calendar of several weeks, from the descriptions in `messages`."""

from datetime import date, timedelta
from typing import Any

from bot.charts import canvas, parts
from bot.core.words import clock_time
from domain.time import HOUR, QUARTER, SECOND

_OPENING_METER = 50
_PLOT_LEFT = canvas.LEFT + 22
_METER_TOP = parts.HEADING_HEIGHT
_METER_HEIGHT = 96
_BARS_TOP = _METER_TOP + _METER_HEIGHT + 5
_BARS_HEIGHT = 42
_BARS_BOTTOM = _BARS_TOP + _BARS_HEIGHT
_EMPTY_HEIGHT = 64
_OFF_DUTY = "#7a5333"

_GAP = 3
_TILE_WIDTH = (canvas.ACROSS - 6 * _GAP) / 7
_TILE_HEIGHT = 48
_GRID_TOP = parts.HEADING_HEIGHT + 18


def draw_day(day: dict[str, Any]) -> bytes:
    """Draws the day's figures, the meter's line over a timeline of quarter hours, and the top apps."""
    apps_top = _BARS_BOTTOM + 51 if day["intervals"] else _METER_TOP + _EMPTY_HEIGHT + 8
    with canvas.card(apps_top + parts.apps_height(day["apps"]) + 8) as chart:
        running = day["now"] is not None
        note = f"at {clock_time(day['now'], day['zone'])}" if running else ""
        parts.draw_heading(chart, day["title"], note, _day_headlines(day))
        if day["intervals"]:
            axis = _axis(day)
            _draw_meter(chart, axis, day)
            _draw_timeline(chart, axis, day["intervals"])
            parts.draw_legend(chart, _BARS_BOTTOM + 40, _legend(day))
        else:
            words = "No activity yet" if running else "No activity recorded"
            chart.box(canvas.LEFT, _METER_TOP, canvas.ACROSS, _EMPTY_HEIGHT, canvas.PANEL, radius=8)
            chart.text(canvas.WIDTH / 2, _METER_TOP + 37, words, canvas.BODY, align="center")
        parts.draw_apps(chart, apps_top, day["apps"])
        return chart.png()


def _day_headlines(day: dict[str, Any]) -> list[parts.Headline]:
    focused, goal = day["focused_minutes"], day["goal_minutes"]
    ink = canvas.BAND_INKS[canvas.band_of(day["meter"], day["bands"])]
    headlines = [
        parts.Headline(str(day["meter"]), "meter", ink),
        parts.Headline(parts.duration(focused), "focused"),
    ]
    if goal and focused >= goal:
        headlines.append(parts.Headline("✓ Met", f"{parts.duration(goal)} goal", canvas.BLUE))
    elif goal:
        headlines.append(parts.Headline(f"{int(100 * focused / goal)}%", f"of {parts.duration(goal)} goal"))
    elif active := sum(map(parts.active_seconds, day["intervals"])):
        headlines.append(parts.Headline(parts.duration(active / 60), "active"))
    return headlines


def _axis(day: dict[str, Any]) -> parts.TimeAxis:
    first, last = day["intervals"][0]["start"], day["intervals"][-1]["start"] + QUARTER
    # A recent gap is worth seeing; a long one would squeeze the hours that have data.
    if day["now"] is not None and last < day["now"] <= last + 2 * HOUR:
        last = day["now"]
    start, end = parts.hours_around(first, last, day["start"], day["end"], day["zone"])
    return parts.TimeAxis(start, end, day["zone"], _PLOT_LEFT, canvas.RIGHT)


def _draw_meter(chart: canvas.Canvas, axis: parts.TimeAxis, day: dict[str, Any]) -> None:
    intervals, (low, high) = day["intervals"], day["bands"]
    # The scale closes in on the line, but always shows some of every band.
    shown = [_OPENING_METER, low, high, *(interval["meter"] for interval in intervals)]
    floor, ceiling = max(-5, min(shown) - 12), min(105, max(shown) + 12)

    def y(meter: float) -> float:
        return float(_METER_TOP + _METER_HEIGHT * (ceiling - meter) / (ceiling - floor))

    for bottom, top, wash in zip((floor, low, high), (low, high, ceiling), canvas.BAND_WASHES, strict=True):
        chart.box(axis.left, y(top), axis.right - axis.left, y(bottom) - y(top), wash)
    for at, _ in axis.ticks():
        if axis.start < at < axis.end:
            chart.box(axis.x(at) - 0.5, _METER_TOP, 1, _METER_HEIGHT, canvas.CARD)
    spread = max(0, canvas.SMALL - (y(low) - y(high))) / 2  # separates the labels of a narrow middle band
    chart.text(axis.left - 5, y(high) + 4.5 - spread, str(high), align="right")
    chart.text(axis.left - 5, y(low) + 4.5 + spread, str(low), align="right")

    # The line is solid where a score moved it, and dotted where nothing counted.
    tip = (axis.x(intervals[0]["start"]), y(_OPENING_METER))
    for interval in intervals:
        if interval["counted"]:
            begin = (axis.x(interval["start"]), tip[1])
            if begin != tip:
                chart.line([tip, begin], canvas.MUTED, 2, dotted=True)
            tip = (axis.x(interval["start"] + QUARTER), y(interval["meter"]))
            chart.line([begin, tip], canvas.INK, 2.5)
    last = (axis.x(intervals[-1]["start"] + QUARTER), y(intervals[-1]["meter"]))
    if last != tip:
        chart.line([tip, last], canvas.MUTED, 2, dotted=True)
    chart.dot(last, 6.5, canvas.CARD)
    chart.dot(last, 4.5, canvas.BAND_INKS[canvas.band_of(intervals[-1]["meter"], day["bands"])])


def _draw_timeline(chart: canvas.Canvas, axis: parts.TimeAxis, intervals: list[dict[str, Any]]) -> None:
    chart.box(axis.left, _BARS_TOP, axis.right - axis.left, _BARS_HEIGHT, canvas.PANEL)
    pitch = axis.x(axis.start + QUARTER) - axis.left
    gap = 1 if pitch >= 6 else 0  # between thin bars, gaps shimmer when the picture is scaled
    for interval in intervals:
        left, right = (canvas.on_pixel(axis.x(interval["start"] + offset)) for offset in (0, QUARTER))
        bottom: float = _BARS_BOTTOM
        for share, colour in _stack(interval):
            off_duty = colour == canvas.ORANGE and _is_off_duty_play(interval)
            height = share * _BARS_HEIGHT
            bottom -= height
            chart.box(left + gap / 2, bottom, right - left - gap, height, _OFF_DUTY if off_duty else colour)
    for at, label in axis.ticks():
        chart.box(axis.x(at) - 0.5, _BARS_BOTTOM, 1, 4, canvas.FAINT)
        chart.text(min(axis.x(at), canvas.RIGHT - 10), _BARS_BOTTOM + 17, label, align="center")


def _stack(interval: dict[str, Any]) -> list[tuple[float, str]]:
    """Returns a bar's parts from the bottom up. Their fixed order tells them apart without colour."""
    if _has_score_only(interval):
        return [(interval["score"] / 10, canvas.SCORE_ONLY)]
    return [
        (interval[category] * SECOND / QUARTER, colour)
        for category, colour in canvas.CATEGORIES.items()
        if interval[category]
    ]


def _is_off_duty_play(interval: dict[str, Any]) -> bool:
    """Whether the interval held distraction that left the meter alone because it was off duty."""
    return bool(interval.get("off_duty") and interval["distracting"] and not interval["counted"])


def _has_score_only(interval: dict[str, Any]) -> bool:
    return interval["score"] is not None and not any(interval[name] for name in canvas.CATEGORIES)


def _legend(day: dict[str, Any]) -> list[tuple[str, str]]:
    legend = parts.category_legend(*day["intervals"], *day["apps"])
    if any(map(_is_off_duty_play, day["intervals"])):
        legend.append(("Off duty", _OFF_DUTY))
    if any(map(_has_score_only, day["intervals"])):
        legend.append(("Score only", canvas.SCORE_ONLY))
    return legend


def draw_history(history: dict[str, Any]) -> bytes:
    """Draws the totals of several weeks, a calendar of their days, and the top apps."""
    first, last = date.fromisoformat(history["first"]), date.fromisoformat(history["last"])
    weeks = (last - first).days // 7 + 1
    legend_baseline = _GRID_TOP + weeks * (_TILE_HEIGHT + _GAP) + 16
    apps_top = legend_baseline + 11
    apps_legend = parts.category_legend(*history["apps"])
    apps_bottom = apps_top + parts.apps_height(history["apps"])
    with canvas.card(apps_bottom + (28 if apps_legend else 8)) as chart:
        note = f"{parts.day_and_month(first)} – {parts.day_and_month(last)}"
        parts.draw_heading(chart, history["title"], note, _history_headlines(history))
        _draw_calendar(chart, first, last, history)
        _draw_key(chart, legend_baseline, history["days"])
        parts.draw_apps(chart, apps_top, history["apps"])
        parts.draw_legend(chart, apps_bottom + 12, apps_legend)
        return chart.png()


def _history_headlines(history: dict[str, Any]) -> list[parts.Headline]:
    days = history["days"]
    focused = sum(day["focused_minutes"] for day in days)
    streak, met = history["streak"], sum(day["goal_met"] for day in days)
    average = str(round(sum(day["meter"] for day in days) / len(days))) if days else "–"
    return [
        parts.Headline(parts.duration(focused if focused < 600 else 60 * round(focused / 60)), "focused"),
        parts.Headline(average, "avg meter"),
        parts.Headline(str(met), "goal met" if met == 1 else "goals met"),
        parts.Headline(str(streak), "day streak", canvas.BLUE if streak else canvas.INK),
    ]


def _draw_calendar(chart: canvas.Canvas, first: date, last: date, history: dict[str, Any]) -> None:
    for column, weekday in enumerate(parts.WEEKDAYS):
        centre = canvas.LEFT + column * (_TILE_WIDTH + _GAP) + _TILE_WIDTH / 2
        chart.text(centre, _GRID_TOP - 7, weekday, align="center")
    days = {day["date"]: day for day in history["days"]}
    for offset in range((last - first).days + 1):
        when = first + timedelta(days=offset)
        row, column = divmod(offset, 7)
        x, y = canvas.LEFT + column * (_TILE_WIDTH + _GAP), _GRID_TOP + row * (_TILE_HEIGHT + _GAP)
        if when.isoformat() == history["today"]:
            chart.box(x - 1.5, y - 1.5, _TILE_WIDTH + 3, _TILE_HEIGHT + 3, canvas.INK, radius=7.5)
        _draw_tile(chart, x, y, when, days.get(when.isoformat()))


def _draw_tile(chart: canvas.Canvas, x: float, y: float, when: date, day: dict[str, Any] | None) -> None:
    colour = canvas.BAND_TILES[canvas.band_of(day["meter"], day["bands"])] if day else canvas.PANEL
    chart.box(x, y, _TILE_WIDTH, _TILE_HEIGHT, colour, radius=6)
    label = parts.MONTHS[when.month - 1] if when.day == 1 else str(when.day)
    chart.text(x + 4, y + 12, label, 10.5, canvas.TILE_INK if day else canvas.FAINT)
    if day is None:
        return
    centre = x + _TILE_WIDTH / 2
    chart.text(centre, y + 29.5, str(day["meter"]), 17, canvas.INK, bold=True, align="center")
    hours, minutes = divmod(round(day["focused_minutes"]), 60)
    focused = f"{hours}h{minutes:02}" if hours else f"{minutes}m"
    chart.text(centre, y + 43, focused, 11.5, canvas.TILE_INK, align="center")
    if day["goal_met"]:
        _draw_goal_mark(chart, x + _TILE_WIDTH - 9, y + 9)
    elif day["rest"]:
        chart.text(x + _TILE_WIDTH - 3, y + 12, "rest", 9.5, canvas.TILE_INK, align="right")


def _draw_goal_mark(chart: canvas.Canvas, x: float, y: float) -> None:
    chart.dot((x, y), 5.5, canvas.INK)
    chart.line([(x - 2.6, y + 0.2), (x - 0.8, y + 2.1), (x + 2.6, y - 2)], canvas.CARD, 1.6)


def _draw_key(chart: canvas.Canvas, baseline: float, days: list[dict[str, Any]]) -> None:
    if not days:
        chart.text(canvas.WIDTH / 2, baseline, "No days recorded yet", canvas.BODY, align="center")
        return
    # Bands go by name, not by number: they are the persona's, and may differ from day to day.
    names = ("Low meter", "Middle", "High")
    parts.draw_legend(chart, baseline, list(zip(names, canvas.BAND_TILES, strict=True)))
    chart.text(canvas.RIGHT, baseline, "Goal met", align="right")
    _draw_goal_mark(chart, canvas.RIGHT - chart.width_of("Goal met") - 10, baseline - 4.5)
